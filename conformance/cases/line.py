"""The parser of the one-line format. A line is data: no part of it is evaluated."""

import math
import re
from collections.abc import Callable
from itertools import islice
from typing import NoReturn
from urllib.parse import unquote

from conformance.cases import rules
from conformance.cases.identity import make_case
from conformance.cases.rules import MAX_NESTING, Invalid, brief
from conformance.model import dtypes
from conformance.model.case import Case
from conformance.model.values import DTypeName, Place, TensorSpec, Value

MAX_LINE = 4_000_000
# grep's `path:` or `path:12:`. A path with parentheses must end in a suffix, or it could be a call that was cut short.
GREP_PREFIX = r'[^"(\n]*:|[^"\[,\n]*?\.[a-z]+:(?:[0-9]+:)?'

_HEAD = re.compile(rf"\s*({rules.API_NAME})\s*\(")
_PREFIXED_HEAD = re.compile(rf"(?:{GREP_PREFIX})\s*({rules.API_NAME})\s*\(")
_REAL = r"(?:(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|inf|nan)"
_INTEGER = re.compile(r"[-+]?[0-9]+")
_FLOAT = re.compile(rf"[-+]?(?:{_REAL}|math\.inf|math\.nan)")
_COMPLEX = re.compile(rf"[-+]?{_REAL}(?:[-+]{_REAL})?[jJ]")
# A tensor without further fields is one token, so that most of a typical line is answered from the cache.
_PLAIN_TENSOR = r'Tensor\((?:\[[0-9, ]*\]|paddle\.Size\(\[[0-9, ]*\]\)),"\w+"\)'
_WORD = r"[-+]?[\w.]+(?:[-+][\w.]+)*"
_TOKEN = re.compile(rf'[,)\]]|{_PLAIN_TENSOR}|"[^"]*"|{_WORD}|#.*|\S')
_INNER_TOKEN = re.compile(rf'"[^"]*"|{_WORD}|\S')
_END = ""

_CONSTANTS: dict[str, Value] = {"None": None, "True": True, "False": False, "Ellipsis": Ellipsis}
_FIELDS = ("place", "is_contiguous", "strides", "values", "range", "fill", "layout", "grad")
_HINTS = {
    '"': "this string has no closing quote",
    "'": "strings take double quotes",
    "(": "write a tuple as tuple(1,2,)",
    "...": "write Ellipsis if that is meant",
    "true": "write True",
    "false": "write False",
    "null": "write None",
}
_CACHE_ENTRIES, _CACHE_TOKEN_LENGTH = 20_000, 120
_cache = dict(_CONSTANTS)  # only immutable values, by token


class LineError(ValueError):
    """A line that cannot be read. Columns count from 1."""

    def __init__(self, column: int, cause: str) -> None:
        super().__init__(column, cause)
        self.column, self.cause = column, cause

    def __str__(self) -> str:
        return f"column {self.column}: {self.cause}"


def parse_line(text: str, source: str = "") -> Case:
    _check_length(text)
    head = (":" in text and _PREFIXED_HEAD.match(text)) or _HEAD.match(text)
    if not head:
        start = len(text) - len(text.lstrip())
        raise LineError(start + 1, f"expected a call such as paddle.abs(...), found {brief(text.strip())}")
    parser = _Parser(text, head.end(), _TOKEN)
    args, kwargs = parser.arguments()
    parser.finish()
    return make_case(head[1], args, kwargs, source=source)


def parse_value(text: str) -> Value:
    _check_length(text)
    parser = _Parser(text, 0, _TOKEN)
    value = parser.value(0)
    parser.finish()
    return value


def number(word: str) -> int | float | complex | None:
    """The number that a word spells, if any."""
    if _INTEGER.fullmatch(word):
        return rules.integer(word)
    if _FLOAT.fullmatch(word):
        return math.nan if word.endswith("nan") else float(word.replace("math.", ""))
    return complex(word) if _COMPLEX.fullmatch(word) else None


def _check_length(text: str) -> None:
    if len(text) > MAX_LINE:
        raise LineError(MAX_LINE + 1, f"the line is past the limit of {MAX_LINE:,} characters")


class _Parser:
    """Recursive descent over a list of tokens. Columns are worked out only for an error."""

    __slots__ = ("at", "pattern", "start", "text", "tokens")

    def __init__(self, text: str, start: int, pattern: re.Pattern[str]) -> None:
        self.text, self.start, self.pattern, self.at = text, start, pattern, 0
        self.tokens: list[str] = pattern.findall(text, start)
        self.tokens += (_END, _END)  # two, so that looking ahead needs no bounds check

    def arguments(self) -> tuple[list[Value], dict[str, Value]]:
        tokens = self.tokens
        args: list[Value] = []
        kwargs: dict[str, Value] = {}
        while (token := tokens[self.at]) != ")":
            if tokens[self.at + 1] == "=":
                if not rules.is_keyword_name(token):
                    self.expected("a keyword's name")
                if token in kwargs:
                    self.fail(f"keyword {brief(token)} is given twice; keep one")
                self.at += 2
                value = self.value(0)
                kwargs[token] = rules.dtype_keyword(value) if token == "dtype" else value
            elif kwargs and token:
                self.fail("a positional argument follows a keyword argument; move it before the keywords")
            else:
                args.append(self.value(0))
            if tokens[self.at] == ",":
                self.at += 1
            elif tokens[self.at] != ")":
                self.expected("',' or ')'")
        self.at += 1
        return args, kwargs

    def finish(self) -> None:
        if self.tokens[self.at][:1] not in (_END, "#"):
            self.fail(f"{brief(self.tokens[self.at])} follows the closing bracket; write one call a line")

    def value(self, depth: int) -> Value:
        at = self.at
        token = self.tokens[at]
        if token in _cache:
            self.at = at + 1
            return _cache[token]
        if depth >= MAX_NESTING:
            self.fail(f"nesting is past the limit of {MAX_NESTING} levels")
        try:
            if token == "[" or (token == "list" and self.tokens[at + 1] == "["):
                self.at += 1 + (token == "list")
                return self.items("]", depth)
            if token == "(" and _COMPLEX.fullmatch(self.tokens[at + 1]) and self.tokens[at + 2] == ")":
                self.at += 3
                return complex(self.tokens[at + 1])
            if token in _FORMS and self.tokens[at + 1] == "(":
                self.at += 2
                return _FORMS[token](self, depth)
            value = self.atom(token)
        except Invalid as error:
            self.fail(str(error), at)
        if len(token) <= _CACHE_TOKEN_LENGTH:
            if len(_cache) >= _CACHE_ENTRIES:
                _cache.clear()
                _cache.update(_CONSTANTS)
            _cache[token] = value
        self.at += 1
        return value

    def atom(self, token: str) -> Value:
        if token in _CONSTANTS:
            return _CONSTANTS[token]
        if len(token) > 1 and token[0] == '"':
            return token[1:-1]
        if token.startswith("Tensor("):
            try:
                return _Parser(token, 0, _INNER_TOKEN).value(0)
            except LineError as error:
                raise LineError(self.column(self.at) + error.column - 1, error.cause) from None
        if (found := number(token)) is not None:
            return found
        if "." in token[1:] and (dtype := dtypes.canonical(token)):
            return DTypeName(dtype)
        self.expected("a value", _HINTS.get(token, ""))

    def items(self, closer: str, depth: int) -> list[Value]:
        tokens = self.tokens
        found = []
        while tokens[self.at] != closer:
            found.append(self.value(depth + 1))
            if tokens[self.at] == ",":
                self.at += 1
            elif tokens[self.at] != closer:
                self.expected(f"',' or '{closer}'")
        self.at += 1
        return found

    def tensor(self, depth: int) -> TensorSpec:
        tokens = self.tokens
        wrapped = tokens[self.at] in ("paddle.Size", "torch.Size") and tokens[self.at + 1] == "("
        self.at += 2 * wrapped
        fields = {"shape": self.checked(rules.dims, depth)}
        if wrapped:
            self.take(")")
        self.take(",")
        fields["dtype"] = self.checked(rules.dtype_name, depth)
        positions: dict[str, int] = {}
        while tokens[self.at] == "," and tokens[self.at + 1] != ")":
            self.at += 1
            field = tokens[self.at]
            if not field.isidentifier():
                self.expected("a tensor's field or ')'")
            if field not in _FIELDS:
                self.fail(rules.unknown("tensor field", field, _FIELDS))
            if field in fields:
                self.fail(f"field {field!r} is given twice; keep one")
            positions[field] = self.at
            self.at += 1
            self.take("=")
            fields[field] = self.checked(_FIELD_CHECKS.get(field, lambda value: value), depth)
        self.at += tokens[self.at] == ","
        self.take(")")
        if fields.get("is_contiguous") is False and "strides" not in fields:
            fields.setdefault("layout", "strided")
        try:
            return rules.tensor(fields)
        except Invalid as error:
            self.fail(str(error), positions.get(error.field, self.at - 1))

    def checked(self, check: Callable[[Value], Value], depth: int) -> Value:
        at = self.at
        try:
            return check(self.value(depth + 1))
        except Invalid as error:
            self.fail(str(error), at)

    def name(self) -> str:
        """What stands between the parentheses of Dtype(), type() and Place()."""
        tokens, at = self.tokens, self.at
        if not tokens[at][:1].isidentifier():
            self.expected("a name")
        self.at += 3 if tokens[at + 1] == ":" else 1
        self.take(")")
        return "".join(tokens[at : self.at - 1])

    def escaped_text(self, depth: int) -> str:
        found = self.items(")", depth)
        if len(found) != 1 or type(found[0]) is not str:
            raise Invalid("text() takes one percent-encoded string")
        try:
            return unquote(found[0], errors="surrogatepass")
        except UnicodeError:
            raise Invalid("the percent escapes in text() are not UTF-8") from None

    def take(self, token: str) -> None:
        if self.tokens[self.at] != token:
            self.expected(repr(token))
        self.at += 1

    def expected(self, what: str, hint: str = "") -> NoReturn:
        token = self.tokens[self.at]
        found = f"found {brief(token)}" if token else "but the line ends; was it cut short?"
        self.fail(f"expected {what}, {found}" + (f"; {hint}" if hint else ""))

    def fail(self, cause: str, at: int | None = None) -> NoReturn:
        raise LineError(self.column(self.at if at is None else at), cause) from None

    def column(self, at: int) -> int:
        token = next(islice(self.pattern.finditer(self.text, self.start), at, None), None)
        return 1 + (token.start() if token else len(self.text.rstrip()))


def _flag(value: Value) -> bool:
    if type(value) is not bool:
        raise Invalid(f"expected True or False, found {brief(value)}")
    return value


def _place_name(value: Value) -> str:
    if type(value) is not Place:
        raise Invalid(f"expected a place such as Place(cpu), found {brief(value)}")
    return value.name


_FIELD_CHECKS: dict[str, Callable[[Value], Value]] = {
    "place": _place_name,
    "is_contiguous": _flag,
    "grad": _flag,
    "strides": lambda value: rules.dims(value, "stride"),
}
_FORMS: dict[str, Callable[[_Parser, int], Value]] = {
    "Tensor": _Parser.tensor,
    "text": _Parser.escaped_text,
    "tuple": lambda parser, depth: tuple(parser.items(")", depth)),
    "slice": lambda parser, depth: rules.slice_of(parser.items(")", depth)),
    "complex": lambda parser, depth: rules.complex_number(parser.items(")", depth)),
    "Dtype": lambda parser, _: DTypeName(rules.dtype_name(parser.name())),
    "VarType": lambda parser, _: DTypeName(rules.dtype_name(parser.name())),
    "type": lambda parser, _: rules.type_name(parser.name()),
    "Place": lambda parser, _: rules.place(parser.name()),
}
