"""The error that users see without a traceback."""


class UsageError(Exception):
    """Bad usage, a bad file or a target that cannot start. The command line prints it and exits 2."""
