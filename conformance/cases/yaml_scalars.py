"""What an unquoted YAML scalar means. PyYAML's own rules misread `1e-5`, `no`, `010` and `1:3`."""

import functools
import re

from conformance.cases import numbers, rules
from conformance.model.values import Value

_WORDS: dict[str, Value] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL", "None")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    **dict.fromkeys(("...", "Ellipsis"), Ellipsis),
}
_NOT_FINITE = re.compile(r"([-+]?)(?:\.|np\.|numpy\.)?(inf|nan)(?:(?<=f)inity)?", re.IGNORECASE | re.ASCII)
_OTHER_BASE = re.compile(r"[-+]?0(?:x[0-9a-fA-F]+|o[0-7]+|b[01]+)")
_DIGIT_SEPARATOR = re.compile(r"(?<=[0-9])_(?=[0-9])")


@functools.lru_cache(maxsize=4096)
def resolve(text: str) -> Value:
    if text != text.strip():  # a no-break space, which YAML keeps, must not turn a pasted number into text
        return resolve(text.strip())
    if text in _WORDS:
        return _WORDS[text]
    if found := _NOT_FINITE.fullmatch(text):
        return numbers.parse(found[1] + found[2].lower())
    if _OTHER_BASE.fullmatch(text):
        return numbers.parse_with_base(text)
    if text[0] == "(" and text.endswith("j)") and (number := numbers.parse(text[1:-1])) is not None:
        return number
    number = numbers.parse(_DIGIT_SEPARATOR.sub("", text).replace("\N{MINUS SIGN}", "-"))
    if number is None:
        return text
    return number


def unquoted(value: Value) -> Value:
    """Where only numbers belong, quotes change nothing: JSON can write `nan` no other way."""
    if type(value) is str:
        return resolve(value)
    return value


def resolve_tagged(text: str, tag: str) -> Value:
    """A scalar with a tag of YAML's core schema, such as `!!str`."""
    kind = tag.removeprefix("tag:yaml.org,2002:")
    if kind in ("str", "!"):
        return text
    wanted = {"int": int, "float": float, "bool": bool, "null": type(None)}.get(kind)
    if wanted is None:
        raise rules.Invalid(refused_tag(tag))
    value = resolve(text)
    if wanted is float and type(value) is int:
        return float(value)
    if type(value) is not wanted:
        raise rules.Invalid(f"{rules.brief(text)} is not a valid !!{kind}; remove the tag")
    return value


def refused_tag(tag: str) -> str:
    shown = rules.brief(tag.replace("tag:yaml.org,2002:", "!!"))
    return f"the tag {shown} is not supported, as a case file is plain data; remove it"
