"""Reproductions of two papers on learning from few examples, and the library under them."""
