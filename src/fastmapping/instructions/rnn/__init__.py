"""The sequence-to-sequence networks that the paper compares people with."""
