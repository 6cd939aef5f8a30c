"""The reader of YAML case files: from documents to entries, and from entries to cases."""

import contextlib
import difflib
from collections.abc import Collection, Iterable, Iterator
from typing import Annotated

from msgspec import Meta, field

from conformance.cases.spool import Spool
from conformance.cases.text import Blocks
from conformance.cases.yaml_decoder import AlreadyReported, Decoder, Section, keys_of
from conformance.cases.yaml_entry import Entry
from conformance.cases.yaml_matrix import Matrix
from conformance.cases.yaml_mistakes import Mistake, Mistakes
from conformance.cases.yaml_tree import Node, documents, items_of
from conformance.model.case import Case
from conformance.model.values import Value

FORMAT_VERSION = 1
MAX_FILE_BYTES = 64 * 2**20
MAX_FILE_CASES = 1_000_000
MAX_FILE_VALUES = 30_000_000
DEFINITIONS_PREFIX = "x-"


class Document(Section):
    """A case file. Keys that start with x- are a place for anchors."""

    cases: list[Entry] | None = None
    version: Annotated[int, Meta(ge=1, le=FORMAT_VERSION)] = FORMAT_VERSION
    schema: str = field(default="", name="$schema")


def parse_yaml(text: str, path: str) -> tuple[list[Case], list[str]]:
    """The cases and the errors of a file's text."""
    reader = YamlReader(lambda: [text], path)
    return list(reader.cases()), reader.errors()


class YamlReader:
    """Reads one file. It holds only a few entries in memory at a time."""

    def __init__(self, blocks: Blocks, path: str) -> None:
        self.blocks = blocks
        self.path = path
        self.mistakes = Mistakes(blocks)
        self.decoder = Decoder(self.mistakes)

    def errors(self) -> list[str]:
        """Each as `path:line: cause; suggestion`. They are complete once `cases` has ended."""
        return [f"{self.path}:{line}: {cause}" for line, cause in sorted(self.mistakes.found)]

    def cases(self) -> Iterator[Case]:
        for matrix in self.matrices():
            try:
                for node in matrix:
                    with contextlib.suppress(AlreadyReported):
                        yield from self.decoder.section(node, Entry, "a case").cases(f"{self.path}:{node.line}")
            except Mistake as error:
                self.mistakes.add(error.line, error.cause)

    def matrices(self) -> Iterable[Matrix]:
        """Every entry, measured, so that a file past a limit is refused before any work is done."""
        found: Spool[Matrix] = Spool()
        cases = values = 0
        for entry in self.entries():
            matrix = self.matrix(entry)
            if matrix is None:
                continue
            found.append(matrix)
            cases += matrix.cases
            values += matrix.values
            for count, limit, what in ((cases, MAX_FILE_CASES, "cases"), (values, MAX_FILE_VALUES, "values")):
                if count > limit:
                    cause = f"with this matrix the file expands past the limit of {limit:,} {what}; split it"
                    self.mistakes.add(entry.line, cause)
                    return []
        return found

    def matrix(self, entry: Node) -> Matrix | None:
        """None if the entry cannot be expanded."""
        if type(entry.value) is not dict:
            self.report(entry, f"a case is {entry.describe()}; write `- api: ...` or `- call: ...`")
            return None
        before = self.mistakes.count
        try:
            choices = self.read_keys(entry, ["matrix"]).get("matrix") or {}
            matrix = Matrix(entry, choices, self.mistakes)
            self.decoder.stop_if_mistakes(before)
            return matrix
        except Mistake as error:
            self.mistakes.add(error.line, error.cause)
        except AlreadyReported:
            # The keys that do not depend on the matrix can still be checked.
            with contextlib.suppress(AlreadyReported):
                self.read_keys(entry, [key for key, node in entry.value.items() if _is_fixed(key, node)])
        return None

    def read_keys(self, entry: Node, keys: Collection[str]) -> dict[str, Value]:
        part = entry.with_value({key: entry.value[key] for key in keys if key in entry.value})
        return self.decoder.fields(part, Entry, "a case")

    def entries(self) -> Iterator[Node]:
        for document in documents(self.blocks, self.mistakes):
            if type(document.value) is list:
                yield from items_of(document)
            elif _is_entry(document) and "cases" not in document.value:
                yield document
            elif type(document.value) is dict:
                yield from self.entries_under_cases(document)
            elif document.value is not None:
                cause = f"expected `cases:` or a list of cases, found {document.describe()}"
                self.report(document, f"{cause}; a list with one call a line must be named .txt")

    def entries_under_cases(self, document: Node) -> Iterable[Node]:
        # A newer version may have keys that this one does not know, so nothing more is said about it.
        if "version" in document.value and not self.check_version(document.value["version"]):
            return []
        keys = keys_of(Document)
        for key, node in document.value.items():
            if key not in keys and not _holds_definitions(key, node):
                self.decoder.report_key(document, key, "a case file", keys)
        cases = document.value.get("cases")
        if cases is None or cases.value is None:
            return []
        if type(cases.value) is not list:
            self.report(cases, f"`cases` is {cases.describe()}, not a list; start each case with '- '")
            return []
        return items_of(cases)

    def check_version(self, version: Node) -> bool:
        if version.text in ("1", "1.0"):
            return True
        advice = f"write `version: {FORMAT_VERSION}`"
        if type(version.value) in (int, float) and version.value > FORMAT_VERSION:
            advice = "upgrade conformance to read this newer file"
        self.report(version, f"format version {version.describe()} is not supported; {advice}")
        return False

    def report(self, node: Node, cause: str) -> None:
        """Record a mistake. If the node holds a lookalike, that is the likelier cause."""
        if not self.decoder.report_lookalike(node):
            self.mistakes.add(node.line, cause)


def _is_fixed(key: str, node: Node) -> bool:
    """Whether a key can be checked without the matrix. An unknown key can: it is wrong whatever it holds."""
    return not node.has_variable or key not in keys_of(Entry)


def _holds_definitions(key: str, node: Node) -> bool:
    """Anchors need a key to live under. A misspelt `cases` must not pass for one, or its cases would be lost."""
    if key.startswith(DEFINITIONS_PREFIX):
        return True
    if not node.has_anchor or difflib.get_close_matches(key.lower(), ["cases"], cutoff=0.75):
        return False
    if type(node.value) is not list:
        return True
    return all(item.has_anchor for item in node.value if _is_entry(item))


def _is_entry(node: Node) -> bool:
    return type(node.value) is dict and any(key in node.value for key in ("api", "call", "steps"))
