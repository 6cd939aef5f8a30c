"""Where in the user's files a case was written."""

import re
from typing import NamedTuple

_FILE_AND_LINE = re.compile(r"(.+\.(?:ya?ml|txt)):(\d+)(?::\d+)?", re.IGNORECASE)


class Place(NamedTuple):
    file: str
    line: int


def place_of(source: str) -> Place | None:
    """None for a case that no file holds, such as a sweep's."""
    match = _FILE_AND_LINE.fullmatch(source)
    if match is None:
        return None
    return Place(match[1], int(match[2]))
