"""`-k` patterns."""

import fnmatch
import functools
import re
from collections.abc import Callable

from conformance.model.case import BadLine, Case
from conformance.model.errors import UsageError

Test = Callable[[str, list[str]], bool]  # takes a case's id, and its other texts in lower case
_OPERATORS = ("and", "or", "not")
_MAX_WORDS = 200  # bounds the recursion
_SHORTEST_ID = 6  # `add` and `64` occur in many hashes


def selects(pattern: str, case: Case | BadLine) -> bool:
    """Whether a substring or a glob occurs in the case's name, API, tags, id or call, ignoring case.

    Terms combine with `and`, `or`, `not` and parentheses.
    """
    return _compile(pattern)(case.id, [text.lower() for text in _texts(case)])


def _texts(case: Case | BadLine) -> list[str]:
    if isinstance(case, BadLine):
        return [case.text]
    return [case.name, case.api, *case.tags, case.call]


@functools.lru_cache(maxsize=16)
def _compile(pattern: str) -> Test:
    words = re.findall(r"[()]|[^\s()]+", pattern)
    if not any(word in _OPERATORS for word in words):
        return _term(pattern.strip())  # may be a piece of a call, with spaces and parentheses
    pending = words[::-1]  # the next word is the last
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
    is_glob = "*" in text or "?" in text

    def test(case_id: str, fields: list[str]) -> bool:
        if len(text) >= _SHORTEST_ID and case_id.startswith(text.rstrip("*")):
            return True
        if any(text in field for field in fields):
            return True
        return is_glob and any(fnmatch.fnmatchcase(field, f"*{text}*") for field in fields)

    return test


def _any_of(pending: list[str]) -> Test:
    tests = _joined(pending, "or", _all_of)
    return lambda case_id, fields: any(test(case_id, fields) for test in tests)


def _all_of(pending: list[str]) -> Test:
    tests = _joined(pending, "and", _operand)
    return lambda case_id, fields: all(test(case_id, fields) for test in tests)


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
        return lambda case_id, fields: not negated(case_id, fields)
    if word != "(":
        return _term(word)
    test = _any_of(pending)
    if not pending or pending.pop() != ")":
        raise ValueError(word)
    return test
