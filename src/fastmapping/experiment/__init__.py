"""Runs the paper's three experiments in a browser, stores the responses and exports them."""
