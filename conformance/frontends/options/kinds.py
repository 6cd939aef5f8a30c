"""How an option is described. Every pytest run imports this file, so it imports no library."""

from dataclasses import dataclass
from enum import Flag, auto


class Offered(Flag):
    """The places where an option can be given."""

    RUN = auto()
    SWEEP = auto()
    CHECK = auto()
    OPS = auto()
    REPORT = auto()
    DIFF = auto()
    BISECT = auto()
    RECORD = auto()
    PYTEST = auto()
    PYTHON = auto()  # `conformance.run_cases`
    PROJECT = auto()  # `[tool.conformance]` in pyproject.toml


class Kind:
    """What an option's value is."""

    metavar = "TEXT"
    toml_types: tuple[type, ...] = (str,)
    toml_wording = "text in quotes"


class Text(Kind):
    pass


class Size(Kind):
    """A number of bytes, or text such as 16GB."""

    metavar = "SIZE"
    toml_types = (str, int)


class Location(Kind):
    """A file or a folder."""

    metavar = "PATH"


class Interpreter(Kind):
    """A program's path, or its name on PATH."""

    metavar = "EXE"


class Reference(Kind):
    """A name, a module or a Python file, perhaps with `:attribute`."""

    metavar = "NAME"


class Switch(Kind):
    toml_types = (bool,)
    toml_wording = "true or false"


class OneOf(Kind):
    def __init__(self, *choices: str) -> None:
        self.choices = choices
        self.metavar = f"[{'|'.join(choices)}]"


class Integer(Kind):
    metavar = "N"
    toml_types = (int,)
    toml_wording = "a whole number"

    def __init__(self, least: int, most: int | None = None) -> None:
        self.least = least
        self.most = most


class Number(Kind):
    """Never negative, and never infinite."""

    metavar = "NUMBER"
    toml_types = (int, float)
    toml_wording = "a number"

    def __init__(self, most: float = 1e300, may_be_zero: bool = True) -> None:
        self.most = most
        self.may_be_zero = may_be_zero


@dataclass(frozen=True)
class Option:
    name: str  # of its field in Options
    kind: Kind
    offered: Offered
    help: str
    default: object
    flags: tuple[str, ...]  # on the command line, the long one first; none for a positional argument
    metavar: str

    @property
    def repeats(self) -> bool:
        """Whether it can be given several times. Its value is then a tuple."""
        return isinstance(self.default, tuple)

    @property
    def has_negation(self) -> bool:
        """A switch that a project can turn on needs a `--no-` form, to turn it off for one run."""
        return isinstance(self.kind, Switch) and Offered.PROJECT in self.offered

    @property
    def spellings(self) -> list[str]:
        """Its keys in pyproject.toml, written with dashes."""
        long_flags = [flag.removeprefix("--") for flag in self.flags if flag.startswith("--")]
        return [self.name.replace("_", "-"), *long_flags]
