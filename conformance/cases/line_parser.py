"""The arguments and values of the one-line format, by recursive descent over a list of tokens.

Lists have millions of lines, so the common path is kept short: columns are worked out only for an error.
"""

import re
from collections.abc import Callable
from itertools import islice
from typing import NoReturn
from urllib.parse import unquote

from conformance.cases import lookalikes, numbers, rules
from conformance.cases.rules import MAX_NESTING, Invalid, brief
from conformance.model import dtypes
from conformance.model.values import DTypeName, Place, TensorSpec, Value

# A tensor without further fields is one token, so that most of a typical line is answered from the cache.
_PLAIN_TENSOR = r'Tensor\((?:\[[0-9, ]*\]|paddle\.Size\(\[[0-9, ]*\]\)),"\w+"\)'
_WORD = r"[-+]?[\w.]+(?:[-+][\w.]+)*"
_TOKEN = re.compile(rf'[,)\]]|{_PLAIN_TENSOR}|"[^"]*"|{_WORD}|#.*|\S')
_TOKEN_IN_TENSOR = re.compile(rf'"[^"]*"|{_WORD}|\S')
_CURLY_CLOSING_QUOTE = re.compile(r'"[^"“”]*[“”](?=\s*[,，)）\]】])')
END = ""

_CONSTANTS: dict[str, Value] = {"None": None, "True": True, "False": False, "Ellipsis": Ellipsis}
_HINTS = {
    '"': "this string has no closing quote",
    "'": "strings take double quotes",
    "(": "write a tuple as tuple(1,2,)",
    "...": "write Ellipsis if that is meant",
    "true": "write True",
    "false": "write False",
    "null": "write None",
}
_CACHE_ENTRIES = 20_000
_LONGEST_CACHED_TOKEN = 120
_cache = dict(_CONSTANTS)  # values by token; only immutable ones, since cases share them


class LineError(ValueError):
    """A line that cannot be read. Columns count from 1."""

    def __init__(self, column: int, cause: str) -> None:
        super().__init__(column, cause)
        self.column = column
        self.cause = cause

    def __str__(self) -> str:
        return f"column {self.column}: {self.cause}"


class Parser:
    """Reads `text` from `start` on. `at` is the index of the next token, and each method moves it past what it read."""

    __slots__ = ("at", "pattern", "start", "text", "tokens")

    def __init__(self, text: str, start: int = 0, pattern: re.Pattern[str] = _TOKEN) -> None:
        self.text = text
        self.start = start
        self.pattern = pattern
        self.at = 0
        self.tokens: list[str] = pattern.findall(text, start)
        self.tokens += (END, END)  # two, so that looking ahead needs no bounds check

    def arguments(self) -> tuple[list[Value], dict[str, Value]]:
        """A call's arguments, from after its opening parenthesis to after its closing one."""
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
                if token == "dtype":
                    value = rules.dtype_keyword(value)
                kwargs[token] = value
            elif kwargs and token != END:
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
        """Only a comment may follow."""
        token = self.tokens[self.at]
        if token != END and token[0] != "#":
            self.fail(f"{brief(token)} follows the closing bracket; write one call a line")

    def value(self, depth: int) -> Value:
        at = self.at
        token = self.tokens[at]
        if token in _cache:
            self.at = at + 1
            return _cache[token]
        if depth >= MAX_NESTING:
            self.fail(f"nesting is past the limit of {MAX_NESTING} levels")
        following = self.tokens[at + 1]
        try:
            if following == "[" and token == "list":
                self.at += 2
                return self.items("]", depth)
            if token == "[":
                self.at += 1
                return self.items("]", depth)
            if following == "(" and token in _FORMS:
                self.at += 2
                return _FORMS[token](self, depth)
            if token == "(" and numbers.COMPLEX.fullmatch(following) and self.tokens[at + 2] == ")":
                self.at += 3
                return complex(following)  # as Python prints it: (1+2j)
            value = self.single_token(token)
        except Invalid as error:
            self.fail(str(error), at)
        _remember(token, value)
        self.at += 1
        return value

    def single_token(self, token: str) -> Value:
        if len(token) > 1 and token[0] == '"':
            return token[1:-1]
        if token.startswith("Tensor("):
            try:
                return Parser(token, 0, _TOKEN_IN_TENSOR).value(0)
            except LineError as error:
                raise LineError(self.column(self.at) + error.column - 1, error.cause) from None
        if (number := numbers.parse(token)) is not None:
            return number
        if "." in token[1:] and (dtype := dtypes.canonical(token)):
            return DTypeName(dtype)
        if token in _CONSTANTS:  # another thread is refilling the cache
            return _CONSTANTS[token]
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

    def size(self, depth: int) -> list[Value]:
        """`paddle.Size([2, 3])` is a list, so it has the id of one."""
        if self.tokens[self.at] not in ("[", "list", "tuple"):
            self.expected("a list such as [2, 3]")
        sizes = list(self.value(depth))
        self.take(")")
        return sizes

    def tensor(self, depth: int) -> TensorSpec:
        fields = {"shape": self.checked(rules.dims, depth)}
        self.take(",")
        fields["dtype"] = self.checked(rules.dtype_name, depth)
        positions: dict[str, int] = {}
        while self.skip(",") and self.tokens[self.at] != ")":
            field = self.tokens[self.at]
            if not field.isidentifier():
                self.expected("a tensor's field or ')'")
            if field not in _TENSOR_FIELDS:
                self.fail(rules.unknown("tensor field", field, _TENSOR_FIELDS))
            if field in fields:
                self.fail(f"field {field!r} is given twice; keep one")
            positions[field] = self.at
            self.at += 1
            self.take("=")
            fields[field] = self.checked(_TENSOR_FIELDS[field], depth)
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
        first = self.at
        if not self.tokens[first][:1].isidentifier():
            self.expected("a name")
        self.at += 1
        if self.skip(":"):  # gpu:0
            self.at += 1
        name = "".join(self.tokens[first : self.at])
        self.take(")")
        return name

    def percent_encoded(self, depth: int) -> str:
        found = self.items(")", depth)
        if len(found) != 1 or type(found[0]) is not str:
            raise Invalid("text() takes one percent-encoded string")
        try:
            return unquote(found[0], errors="surrogatepass")
        except UnicodeError:
            raise Invalid("the percent escapes in text() are not UTF-8") from None

    def skip(self, token: str) -> bool:
        """Move past the token if it is next."""
        if self.tokens[self.at] != token:
            return False
        self.at += 1
        return True

    def take(self, token: str) -> None:
        if self.tokens[self.at] != token:
            self.expected(repr(token))
        self.at += 1

    def expected(self, what: str, hint: str = "") -> NoReturn:
        token = self.tokens[self.at]
        if token == END:
            self.fail(f"expected {what}, but the line ends; was it cut short?")
        cause = f"expected {what}, found {brief(token)}"
        if hint:
            cause += f"; {hint}"
        self.fail(cause)

    def fail(self, cause: str, at: int | None = None) -> NoReturn:
        if at is None:
            at = self.at
        self.refuse_lookalike(at)
        raise LineError(self.column(at), cause) from None

    def refuse_lookalike(self, first: int) -> None:
        """A lookalike at the fault is its real cause. In `list【0】` it comes one token after the one that fails."""
        for at in range(first, min(self.at + 2, len(self.tokens))):
            if found := lookalikes.find_in_code(self.tokens[at]):
                raise LineError(self.column(at) + found.start(), lookalikes.explain(found[0])) from None
        # A string that ends in a curly quote has no closing quote, or runs on to the next string.
        for at in (first, first - 1):
            is_string = at >= 0 and self.tokens[at].startswith('"')
            if is_string and (found := _CURLY_CLOSING_QUOTE.match(self.text, self.column(at) - 1)):
                raise LineError(found.end(), lookalikes.explain(found[0][-1])) from None

    def column(self, at: int) -> int:
        token = next(islice(self.pattern.finditer(self.text, self.start), at, None), None)
        if token is None:
            return len(self.text.rstrip()) + 1
        return token.start() + 1


def _remember(token: str, value: Value) -> None:
    if len(token) > _LONGEST_CACHED_TOKEN:
        return
    if len(_cache) >= _CACHE_ENTRIES:
        _cache.clear()
        _cache.update(_CONSTANTS)
    _cache[token] = value


def _flag(value: Value) -> bool:
    if type(value) is not bool:
        raise Invalid(f"expected True or False, found {brief(value)}")
    return value


def _place_name(value: Value) -> str:
    if type(value) is not Place:
        raise Invalid(f"expected a place such as Place(cpu), found {brief(value)}")
    return value.name


def _checked_with_the_tensor(value: Value) -> Value:
    return value


_TENSOR_FIELDS: dict[str, Callable[[Value], Value]] = {
    "place": _place_name,
    "is_contiguous": _flag,
    "strides": lambda value: rules.dims(value, "stride"),
    "values": _checked_with_the_tensor,
    "range": _checked_with_the_tensor,
    "fill": _checked_with_the_tensor,
    "layout": _checked_with_the_tensor,
    "grad": _flag,
}
# What `NAME(` starts. Each reader goes on to the closing parenthesis.
_FORMS: dict[str, Callable[[Parser, int], Value]] = {
    "Tensor": Parser.tensor,
    "paddle.Size": Parser.size,
    "torch.Size": Parser.size,
    "text": Parser.percent_encoded,
    "tuple": lambda parser, depth: tuple(parser.items(")", depth)),
    "slice": lambda parser, depth: rules.slice_of(parser.items(")", depth)),
    "complex": lambda parser, depth: rules.complex_number(parser.items(")", depth)),
    "Dtype": lambda parser, _: DTypeName(rules.dtype_name(parser.name())),
    "VarType": lambda parser, _: DTypeName(rules.dtype_name(parser.name())),
    "type": lambda parser, _: rules.type_name(parser.name()),
    "Place": lambda parser, _: rules.place(parser.name()),
}
