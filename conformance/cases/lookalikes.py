"""Characters that stand for ASCII ones, as a Chinese keyboard or a word processor types them.

The readers name such a character and do not replace it: `1，000` may be one number or two.
"""

import re
import unicodedata

_FULL_WIDTH_OFFSET = ord("！") - ord("!")
_MEANT = {chr(code + _FULL_WIDTH_OFFSET): chr(code) for code in range(ord("!"), ord("~") + 1)}
_OTHER_FORMS = {
    ",": "、､﹐﹑",
    ".": "。｡·﹒",
    ":": "∶﹕︰",
    "[": "【〔〖",
    "]": "】〕〗",
    "{": "﹛",
    "}": "﹜",
    "(": "﹙",
    ")": "﹚",
    "<": "《〈",
    ">": "》〉",
    '"': "“”„「」『』｢｣〝〞",
    "'": "‘’",
    "-": "‐‑‒–—―−﹣",
    "~": "〜",
    "$": "￥¥",
    "...": "…",
    "->": "→",
    "inf": "∞",
    " ": "\xa0\u2002\u2003\u2009\u202f\u3000",
    "": "\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff",
}
_MEANT.update({form: meant for meant, forms in _OTHER_FORMS.items() for form in forms})

LOOKALIKE = re.compile(f"[{''.join(_MEANT)}]")
# Quoted strings and comments may hold any text.
_STRING_OR_COMMENT = re.compile(r""""[^"]*"|'[^']*'|#.*""")


def find_in_code(line: str, start: int = 0) -> re.Match[str] | None:
    """The first lookalike from `start` on that is outside quoted strings and comments."""
    code = _STRING_OR_COMMENT.sub(lambda found: " " * len(found[0]), line)
    return LOOKALIKE.search(code, start)


def explain(character: str) -> str:
    """The cause and the remedy, for an error message."""
    name = f"U+{ord(character):04X}, {unicodedata.name(character).lower()}"
    if not _MEANT[character]:
        return f"an invisible character ({name}) stands here; remove it"
    return f"{character!r} ({name}) is not ASCII; type {_MEANT[character]!r} in its place"
