"""How both formats spell numbers."""

import math
import re

from conformance.cases.rules import Invalid

MAX_DIGITS = 300  # keeps every integer convertible to a float
_MAX_DIGITS_IN_OTHER_BASES = MAX_DIGITS * 3 // 4  # a hexadecimal digit is worth more

_REAL = r"(?:(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|inf|nan)"
_INTEGER = re.compile(r"[-+]?[0-9]+")
_FLOAT = re.compile(rf"[-+]?(?:{_REAL}|math\.inf|math\.nan)")
COMPLEX = re.compile(rf"[-+]?{_REAL}(?:[-+]{_REAL})?[jJ]")


def parse(word: str) -> int | float | complex | None:
    """The number that a word spells, if any."""
    if _INTEGER.fullmatch(word):
        _check_digits(word, MAX_DIGITS)
        return int(word)
    if _FLOAT.fullmatch(word):
        if word.endswith("nan"):
            return math.nan  # without its sign, which an id does not show
        return float(word.replace("math.", ""))
    if COMPLEX.fullmatch(word):
        return complex(word)
    return None


def parse_with_base(word: str) -> int:
    """An integer that starts with 0x, 0o or 0b."""
    _check_digits(word, _MAX_DIGITS_IN_OTHER_BASES)
    return int(word, 0)


def _check_digits(word: str, limit: int) -> None:
    if len(word) > limit:
        raise Invalid(f"this integer is past the limit of {MAX_DIGITS} digits")
