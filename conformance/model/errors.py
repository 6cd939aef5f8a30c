"""The error that users see without a traceback."""

from enum import Enum


class UsageError(Exception):
    """Bad usage, a bad file or a target that cannot start. The command line prints it and exits 2."""


class Remedy(Enum):
    """The way out of a FolderError. Each value words it with the options of `conformance run`."""

    OWN_FOLDER = "; give this one its own --out"
    OTHER_FOLDER = "; use another --out"
    START_AFRESH = ". Start afresh, or in another --out"


class FolderError(UsageError):
    """A run cannot use its folder. A front end with other options words the remedy itself."""

    def __init__(self, problem: str, remedy: Remedy) -> None:
        super().__init__(problem, remedy)
        self.problem = problem
        self.remedy = remedy

    def __str__(self) -> str:
        return self.problem + self.remedy.value


def first_line(error: BaseException) -> str:
    """An exception as one short line."""
    message = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {message[:300]}"
