"""A paper outside the package, with one claim and its figure."""
