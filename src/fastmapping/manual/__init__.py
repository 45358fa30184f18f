"""Takes the numbers and tables in the README and the manual from the recorded runs."""
