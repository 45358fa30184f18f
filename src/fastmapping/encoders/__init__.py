"""The shared encoder, the ways to train it, and the jobs that run it in a world."""
