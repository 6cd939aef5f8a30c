"""`-k` patterns."""

import fnmatch
import functools
import re
from collections.abc import Callable

from conformance.model.case import BadLine, Case
from conformance.model.errors import UsageError

Test = Callable[[list[str]], bool]
_OPERATORS = ("and", "or", "not")
_MAX_WORDS = 200


def selects(pattern: str, case: Case | BadLine) -> bool:
    """Whether a substring or a glob occurs in the case's name, API, tags, id or call, ignoring case.

    Terms combine with `and`, `or`, `not` and parentheses.
    """
    fields = [case.name, case.api, *case.tags, case.call] if isinstance(case, Case) else [case.text]
    return _compile(pattern)([case.id, *(field.lower() for field in fields)])


@functools.lru_cache(maxsize=16)
def _compile(pattern: str) -> Test:
    words = re.findall(r"[()]|[^\s()]+", pattern)
    if not any(word in _OPERATORS for word in words):
        return _term(pattern.strip())  # may be a piece of a call, with spaces and parentheses
    pending = words[::-1]
    try:
        if len(words) <= _MAX_WORDS:
            test = _any_of(pending)
            if not pending:
                return test
    except ValueError:
        pass
    raise UsageError(f"-k {pattern!r} cannot be read; write it like 'sum and not (float16 or zero-size)'")


def _term(text: str) -> Test:
    text = text.lower()
    glob = re.compile(fnmatch.translate(f"*{text}*")) if "*" in text or "?" in text else None

    def test(fields: list[str]) -> bool:
        # Ids match from their start, and only six characters or more: `add` and `64` occur in many hashes.
        if len(text) >= 6 and fields[0].startswith(text.rstrip("*")):
            return True
        return any(text in field or (glob is not None and glob.match(field)) for field in fields[1:])

    return test


def _any_of(pending: list[str]) -> Test:
    tests = _joined(pending, "or", _all_of)
    return lambda fields: any(test(fields) for test in tests)


def _all_of(pending: list[str]) -> Test:
    tests = _joined(pending, "and", _operand)
    return lambda fields: all(test(fields) for test in tests)


def _joined(pending: list[str], operator: str, parse: Callable[[list[str]], Test]) -> list[Test]:
    tests = [parse(pending)]
    while pending[-1:] == [operator]:
        pending.pop()
        tests.append(parse(pending))
    return tests


def _operand(pending: list[str]) -> Test:
    word = pending.pop() if pending else ")"
    if word in ("and", "or", ")"):
        raise ValueError(word)
    if word == "not":
        negated = _operand(pending)
        return lambda fields: not negated(fields)
    if word != "(":
        return _term(word)
    test = _any_of(pending)
    if not pending or pending.pop() != ")":
        raise ValueError(word)
    return test
