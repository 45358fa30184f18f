"""Reads the activations of any PyTorch model, for `layer_activations` and `concepts encode`."""
