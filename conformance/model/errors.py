"""The error that users see without a traceback."""


class UsageError(Exception):
    """Bad usage, a bad file or a target that cannot start. The command line prints it and exits 2."""


def first_line(error: BaseException) -> str:
    """An exception as one short line."""
    message = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {message[:300]}"
