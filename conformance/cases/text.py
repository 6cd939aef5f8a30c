"""Case files as text, whatever encoding and line ends they were saved with."""

import codecs
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TextIO

from conformance.cases.line import MAX_LINE

UNDECODED = re.compile("[\ud800-\udfff]")
_BLOCK_LENGTH = 1 << 20
_YAML_BLOCK_LENGTH = 1 << 16
GREPPED_FILE = r'[^"(#:\n]*\.\w+:(?:[0-9]+:)?'
_GREPPED_COMMENT = re.compile(rf"{GREPPED_FILE}\s*(?:#|$)")

# A text that can be read several times, in pieces that end at line ends.
Blocks = Callable[[], Iterable[str]]


def _mark_undecoded(error: UnicodeError) -> tuple[str, int]:
    """Like `surrogateescape`, which cannot handle a broken UTF-16 unit."""
    assert isinstance(error, UnicodeDecodeError)
    return "".join(chr(0xDC00 + byte) for byte in error.object[error.start : error.end]), error.end


codecs.register_error("conformance.mark", _mark_undecoded)


def open_text(path: str | Path, errors: str = "conformance.mark") -> TextIO:
    """Open UTF-8, UTF-16 or UTF-32. By default, bytes that do not decode become characters that `UNDECODED` matches."""
    file = open(path, "rb")  # noqa: SIM115 - the wrapper closes it
    return io.TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]), errors)


def read_text(path: str | Path) -> str:
    """A whole file, with `\\n` for every line end. Raises UnicodeDecodeError if it is not valid text."""
    with open_text(path, errors="strict") as file:
        return file.read()


def read_lines(path: str | Path, keep_spaces: bool = False) -> Iterator[tuple[int, str]]:
    """The numbered lines of a list, without blank lines and comments. An overlong line is cut just past the limit."""
    with open_text(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), 1):
            if len(line) > MAX_LINE and line[-1] != "\n":
                _skip_rest_of_line(file)
                yield number, line
                continue
            line = line.lstrip("\ufeff")  # joining files leaves BOMs in the middle
            trimmed = line.rstrip()
            if not trimmed or _is_comment(trimmed):
                continue
            if keep_spaces:
                yield number, line.removesuffix("\n")
            else:
                yield number, trimmed


def _skip_rest_of_line(file: TextIO) -> None:
    while (piece := file.readline(MAX_LINE)) and piece[-1] != "\n":
        pass


def _is_comment(line: str) -> bool:
    if line.lstrip()[0] == "#":
        return True
    return ":" in line and _GREPPED_COMMENT.match(line) is not None


def read_blocks(path: str | Path) -> Iterator[str]:
    """A list in large pieces that end at line ends, for scans that need no parsing."""
    with open_text(path) as file:
        while block := file.read(_BLOCK_LENGTH):
            yield block + file.readline(MAX_LINE)


def read_yaml_blocks(path: str | Path) -> Iterator[str]:
    """A YAML file in pieces that end at line ends, without the BOMs that joining files leaves in the middle."""
    with open_text(path) as file:
        yield file.readline()
        while lines := file.readlines(_YAML_BLOCK_LENGTH):
            yield "".join([line.removeprefix("\ufeff") for line in lines])


def encodable(text: str) -> str:
    """Text that any UTF-8 file can hold, with undecoded bytes spelt out.

    It is stored, so all else stays as it is. Reports escape control characters when they show it.
    """
    if text.isascii():
        return text
    return UNDECODED.sub(lambda found: f"\\x{ord(found[0]) & 0xFF:02x}", text)
