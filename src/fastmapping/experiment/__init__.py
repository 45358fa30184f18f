"""The three human experiments in a browser: the study, its store, and its export."""
