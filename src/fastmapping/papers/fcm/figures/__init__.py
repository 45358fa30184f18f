"""The figures on fast concept mapping."""
