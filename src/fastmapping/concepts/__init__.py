"""Learns concepts from a few examples of a network's activations, and evaluates how well.

An encoding is the vector of activations for one input, and a code is the encodings of many inputs.
A read-out is a method that learns a concept from a few encodings. Fast concept mapping (FCM) is the
read-out that this package is built around. Nothing here depends on a world, a paper or PyTorch.
"""
