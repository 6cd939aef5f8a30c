"""Keeping text from case files and targets as text, in every format that a report is written in."""

import re
from urllib.parse import urlsplit

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_MARKDOWN_SYNTAX = re.compile(r"([\\`*\[\]|~$#!]|(?<![^\W_])_|_(?![^\W_]))")  # `_` is harmless inside a word
_BACKTICKS = re.compile(r"`+")
# CI systems obey `::name` at the start of a log line, and `##[name]` or `##teamcity[...]` anywhere in one.
_CI_COMMAND = re.compile(r"^(\s*:)(?=:)|(##\w*)(?=\[)")


def clip(text: str, limit: int) -> str:
    """Cut out the middle: a call's last arguments and a traceback's last lines say the most."""
    if len(text) <= limit:
        return text
    tail = limit // 3
    return f"{text[: limit - tail - 3]}...{text[len(text) - tail :]}"


def escaped(text: str, keep: str = "") -> str:
    """The text with an escape such as `\\x1b` for each character that is not printable, and not in `keep`."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() or char in keep else ascii(char)[1:-1] for char in text)


def _visible(text: str) -> str:
    if text.isprintable():
        return text
    return escaped(_COLOUR_CODE.sub("", text).replace("\t", "    "))


def line(text: str, limit: int = 300) -> str:
    """One printable line. Control characters, direction marks and lone surrogates become escapes."""
    if len(text) <= limit and text.isprintable():
        return text
    parts = (part.strip() for part in clip(text, 2 * limit).split("\n"))
    return clip(_visible(" ".join(part for part in parts if part)), limit)


def gist(text: str, limit: int = 160) -> str:
    """The start of a message, ending at a sentence if it is too long to show whole."""
    text = line(text[: 4 * limit], 100 * limit)
    if len(text) <= limit:
        return text
    end = text.rfind(". ", limit // 3, limit)
    return text[: end + 1] if end > 0 else text[: limit - 3] + "..."


def block(text: str, limit: int = 4000) -> str:
    """Printable lines."""
    return "\n".join(_visible(part.removesuffix("\r")) for part in clip(text, limit).split("\n"))


def log_line(text: str) -> str:
    """A printable line that no CI system takes for a command."""
    return _CI_COMMAND.sub(lambda match: match[0] + "\\", _visible(text))


def xml(text: str) -> str:
    """Printable text as an XML attribute or content."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")


def prose(text: str, limit: int = 300) -> str:
    """The tool's own sentence in Markdown. Others' text goes in `code`, where nothing is linked or mentioned."""
    plain = _MARKDOWN_SYNTAX.sub(r"\\\1", line(text, limit))
    return plain.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def code(text: str, limit: int = 300) -> str:
    """A Markdown code span, for use outside tables."""
    text = line(text, limit).strip()
    if not text:
        return ""
    ticks = _more_backticks_than(text, at_least=1)
    pad = " " if "`" in text else ""
    return f"{ticks}{pad}{text}{pad}{ticks}"


def fenced(text: str, language: str = "", limit: int = 4000) -> str:
    text = block(text, limit)
    fence = _more_backticks_than(text, at_least=3)
    return f"{fence}{language}\n{text}\n{fence}"


def _more_backticks_than(text: str, at_least: int) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in _BACKTICKS.findall(text))])


def is_web_link(ref: str) -> bool:
    try:
        return ref.isprintable() and ref.startswith(("http://", "https://")) and bool(urlsplit(ref).netloc)
    except ValueError:
        return False


def counted(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"
