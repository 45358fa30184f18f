"""The error that the command line prints as one message, with no traceback."""


class InputError(ValueError):
    """A file, setting or argument that the user can correct."""
