"""The reader of YAML case files."""

import difflib
import math
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from conformance.cases import rules
from conformance.cases.identity import make_case, render
from conformance.cases.line import LineError, parse_line
from conformance.cases.rules import Invalid, brief
from conformance.cases.text import encodable, open_text
from conformance.cases.yaml_matrix import MAX_FILE_CASES, MAX_FILE_VALUES, Matrix
from conformance.cases.yaml_tree import Mistake, Mistakes, Node, documents
from conformance.cases.yaml_values import ValueReader, bad_key, describe, flag
from conformance.model.case import Case, Expect, Tolerance
from conformance.model.values import DTypeName, Value

FORMAT_VERSION = 1
MAX_FILE_BYTES = 64 * 2**20
_API = re.compile(rules.API_NAME)


def read_yaml(path: Path) -> tuple[list[Case], list[str]]:
    """A file's cases, and its errors as `path:line: cause; suggestion`."""
    shown = encodable(str(path))
    if path.stat().st_size > MAX_FILE_BYTES:
        limit = f"{MAX_FILE_BYTES >> 20} MiB"
        return [], [f"{shown}:1: the file is past the size limit of {limit}; split it, or use a .txt list of calls"]
    with open_text(path) as file:
        return parse_yaml(file.read(), shown)


def parse_yaml(text: str, path: str) -> tuple[list[Case], list[str]]:
    reader = _CaseReader(path)
    cases = reader.read(text.replace("\n\ufeff", "\n"))  # joining files leaves BOMs in the middle
    return cases, [f"{path}:{line}: {cause}" for line, cause in sorted(reader.mistakes.found)]


class _CaseReader(ValueReader):
    def __init__(self, path: str) -> None:
        super().__init__(Mistakes())
        self.path = path
        self.case_fields: dict[str, Callable[[Node], Any]] = {
            "name": _label,
            "api": _apis,
            "call": _call,
            "args": self.args,
            "kwargs": self.kwargs,
            "grad": self.grad,
            "expect": self.expect,
            "tolerance": self.tolerance,
            "tags": _tags,
            "ref": _label,
        }

    def read(self, text: str) -> list[Case]:
        cases: list[Case] = []
        for matrix in self.matrices(text):
            try:
                for entry in matrix:
                    cases += self.cases(entry)
            except Mistake as error:
                self.mistakes.add(error.line, error.cause)
        return cases

    def matrices(self, text: str) -> list[Matrix]:
        """Every entry, measured, so that a file past a limit is refused before any work is done."""
        found = []
        cases = values = 0
        for entry in (entry for document in documents(text, self.mistakes) for entry in self.entries(document)):
            before = self.mistakes.count
            try:
                if type(entry.value) is not dict:
                    raise Mistake(entry.line, f"a case is {describe(entry)}; write `- api: ...` or `- call: ...`")
                matrix = Matrix(entry, self.mistakes)
            except Mistake as error:
                self.mistakes.add(error.line, error.cause)
                continue
            cases, values = cases + matrix.cases, values + matrix.values
            if cases > MAX_FILE_CASES or values > MAX_FILE_VALUES:
                limit = f"{MAX_FILE_CASES:,} cases" if cases > MAX_FILE_CASES else f"{MAX_FILE_VALUES:,} values"
                self.mistakes.add(entry.line, f"with this matrix the file expands past the limit of {limit}; split it")
                return []
            if self.mistakes.count == before:
                found.append(matrix)
            else:
                self.check_fixed_fields(matrix.body)
        return found

    def check_fixed_fields(self, body: Node) -> None:
        """Of an entry whose matrix is broken, check what does not depend on it."""
        readers = {
            key: (lambda _: None) if key in body.value and body.value[key].has_variable else reader
            for key, reader in self.case_fields.items()
        }
        self.fields(body, readers, "a case", also_suggest=["matrix"])

    def entries(self, document: Node) -> list[Node]:
        if document.value is None:
            return []
        if type(document.value) is list:
            return list(document.value)
        if type(document.value) is not dict:
            cause = f"expected `cases:` or a list of cases, found {describe(document)}"
            self.mistakes.add(document.line, f"{cause}; a list with one call a line must be named .txt")
            return []
        if "cases" not in document.value and _is_case(document):
            return [document]
        if (version := document.value.get("version")) is not None and version.text not in ("1", "1.0"):
            newer = type(version.value) in (int, float) and version.value > FORMAT_VERSION
            advice = "upgrade conformance to read this newer file" if newer else f"write `version: {FORMAT_VERSION}`"
            self.mistakes.add(version.line, f"format version {describe(version)} is not supported; {advice}")
            return []
        for key, node in document.value.items():
            if key not in ("cases", "version", "$schema") and not _holds_definitions(key, node):
                self.mistakes.add(document.line_of(key), bad_key(key, "a case file", ("cases", "version")))
        cases = document.value.get("cases")
        if cases is None or cases.value is None:
            return []
        if type(cases.value) is not list:
            self.mistakes.add(cases.line, f"`cases` is {describe(cases)}, not a list; start each case with '- '")
            return []
        return list(cases.value)

    def cases(self, entry: Node) -> Iterator[Case]:
        before = self.mistakes.count
        fields = self.fields(entry, self.case_fields, "a case", also_suggest=["matrix"])
        if "call" in entry.value:
            for key in {"api", "args", "kwargs"}.intersection(entry.value):
                self.mistakes.add(entry.line_of(key), f"a case has both `call` and `{key}`; keep one of them")
        elif "api" not in entry.value and self.mistakes.count == before:
            self.mistakes.add(entry.line, "a case names no API; add `api` or `call`")
        if self.mistakes.count > before:
            return
        if (call := fields.pop("call", None)) is not None:
            fields.update(api=[call.api], args=call.args, kwargs=call.kwargs)
        for api in fields.pop("api"):
            yield make_case(api, **fields, source=f"{self.path}:{entry.line}")

    def args(self, node: Node) -> list[Value]:
        if node.value is not None and type(node.value) is not list:
            raise Invalid(f"`args` is {describe(node)}, not a list; put it in [ ], or use `kwargs` for named arguments")
        items = node.value or []
        args = [self.positional(item) for item in items]
        if args and type(args[0]) is DTypeName:
            cause = "a tensor needs a shape or values, as in {shape: [2, 3]}; to pass a dtype first, use `call`"
            self.mistakes.add(items[0].line, cause)
        return args

    def kwargs(self, node: Node) -> dict[str, Value]:
        if node.value is not None and type(node.value) is not dict:
            raise Invalid(f"`kwargs` is {describe(node)}, not a mapping; write it as {{axis: 0}}")
        for key in node.value or ():
            if not rules.is_keyword_name(key):
                self.mistakes.add(node.line_of(key), bad_key(key, "a keyword argument", ()))
        return {key: self.keyword(key, child) for key, child in (node.value or {}).items()}

    def grad(self, node: Node) -> bool | tuple[int, ...]:
        if node.text is not None:
            return flag(node)
        before = self.mistakes.count
        outputs = self.fields(node, {"outputs": self.outputs}, "`grad`").get("outputs")
        if not outputs and self.mistakes.count == before:
            raise Invalid("`grad` names no output; write {outputs: [0]}, or false")
        return outputs or ()

    def outputs(self, node: Node) -> tuple[int, ...]:
        indices = self.value(node)
        if type(indices) is not list or any(type(index) is not int or index < 0 for index in indices):
            raise Invalid(f"`outputs` is {brief(indices)}; list the outputs' positions, counting from 0, as in [0]")
        return tuple(sorted(set(indices)))

    def expect(self, node: Node) -> Expect | None:
        if node.value is None:
            return None
        readers = {key: self.tensor_fields[key] for key in ("dtype", "shape")}
        expect = Expect(**self.fields(node, readers | {"values": self.expected_values, "error": flag}, "`expect`"))
        if expect.error and expect != Expect(error=True):
            raise Invalid("`expect` has `error: true` and also pins the answer; keep one of them")
        return None if expect == Expect() else expect

    def expected_values(self, node: Node) -> str:
        values = self.numbers(node)
        rules.flatten(values)
        return render(values)

    def tolerance(self, node: Node) -> Tolerance | None:
        if node.value is None:
            return None
        fields = self.fields(node, {"rtol": self.bound, "atol": self.bound, "bitwise": flag}, "`tolerance`")
        return Tolerance(**fields) if fields else None

    def bound(self, node: Node) -> float:
        bound = self.numbers(node)
        if type(bound) not in (int, float) or not 0 <= bound < math.inf:
            raise Invalid(f"a tolerance is {describe(node)}; use a finite number, 0 or more, such as 1e-5")
        return abs(float(bound))


def _holds_definitions(key: str, node: Node) -> bool:
    """Anchors need a key to live under. A misspelt `cases` must not pass for one, or its cases would be lost."""
    if key.startswith("x-"):
        return True
    if not node.shared or difflib.get_close_matches(key.lower(), ["cases"], cutoff=0.75):
        return False
    return type(node.value) is not list or all(item.shared for item in node.value if _is_case(item))


def _is_case(node: Node) -> bool:
    return type(node.value) is dict and ("api" in node.value or "call" in node.value)


def _label(node: Node) -> str:
    """Text as it was written: a tag `3.10` is not the number 3.1."""
    if node.text is None:
        raise Invalid(f"expected text, found {describe(node)}; put it in quotes")
    return "" if node.plain and node.text in ("~", "null") else node.text


def _one_or_more(node: Node) -> list[Node]:
    return list(node.value) if type(node.value) is list else [node]


def _tags(node: Node) -> tuple[str, ...]:
    return tuple(filter(None, map(_label, _one_or_more(node))))


def _apis(node: Node) -> list[str]:
    if node.value == []:
        raise Invalid("`api` is an empty list; name at least one API")
    for item in _one_or_more(node):
        if type(item.value) is not str or not _API.fullmatch(item.value.strip()):
            advice = "write a dotted name such as paddle.sum, several in [ ], or a whole call under `call`"
            raise Invalid(f"{describe(item)} is not an API's name; {advice}")
    return [item.value.strip() for item in _one_or_more(node)]


def _call(node: Node) -> Case:
    try:
        return parse_line(_label(node))
    except LineError as error:
        raise Invalid(f"in `call`, {error}") from None
