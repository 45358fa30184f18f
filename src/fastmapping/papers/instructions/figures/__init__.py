"""The figures on compositional instructions."""
