"""From the paths and calls of a command line to a stream of cases."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from conformance.cases.identity import digest
from conformance.cases.line import GREP_PREFIX, MAX_LINE, LineError, parse_line
from conformance.cases.spool import Spool
from conformance.cases.text import GREPPED_FILE, UNDECODED, encodable, read_blocks, read_lines, read_yaml_blocks
from conformance.cases.yaml_cases import MAX_FILE_BYTES, YamlReader
from conformance.model.case import BadLine, Case
from conformance.model.errors import UsageError

_SUFFIXES = (".yaml", ".yml", ".txt")
_SHOWN_OF_OVERLONG_LINE = 1000
_CALL_START = r"[ \t\ufeff]*([A-Za-z_]\w*)\.[\w.]+ *\("
# The two scans of a list. Both match at a line's start: the first finds a call's framework, and the second a line
# that is blank or a comment. Either may have grep's prefix.
_FRAMEWORK = re.compile(rf"\n(?:(?!(?:{GREPPED_FILE})?[ \t\ufeff]*#)(?:{GREP_PREFIX}))??{_CALL_START}")
_NO_CALL = re.compile(rf"\n(?:{GREPPED_FILE})?[ \t\ufeff]*(?=[#\n])")


class CaseSource:
    """The cases of some files, folders and single calls, in order and with repeats.

    YAML is read at once, so that a bad file stops a run before it starts, and its cases wait on disk.
    Lists are streamed on each iteration.
    With `keep_going`, errors are left in `errors` and the sound cases can still be read.
    """

    def __init__(self, paths: Iterable[str | Path] = (), calls: Iterable[str] = (), keep_going: bool = False) -> None:
        self.errors: list[str] = []
        self.files = self._find(map(Path, paths))
        self._lists: set[Path] = set()
        self._yaml_cases: Spool[Case] = Spool()
        self._yaml_counts: Counter[Path] = Counter()  # how many of those each file gave
        self._yaml_frameworks: set[str] = set()
        for path in self.files:
            self._load(path)
        self._calls = [read_call(call, f"--call {number}") for number, call in enumerate(calls, 1)]
        if keep_going or not self.errors:
            return
        if len(self.errors) == 1:
            raise UsageError(self.errors[0])
        raise UsageError("\n".join([f"{len(self.errors)} errors in the case files", *self.errors]))

    def __iter__(self) -> Iterator[Case | BadLine]:
        yaml_cases = iter(self._yaml_cases)
        for path in self.files:
            if path in self._lists:
                yield from _read_list(path)
            else:
                yield from islice(yaml_cases, self._yaml_counts[path])
        yield from self._calls

    def estimate(self) -> int:
        """How many items iteration yields, found without parsing lists."""
        total = len(self._yaml_cases) + len(self._calls)
        for path in self._lists:
            for block in read_blocks(path):
                lines = "\n" + block.removesuffix("\n") + "\n"
                total += lines.count("\n") - 1 - len(_NO_CALL.findall(lines))
        return total

    def frameworks(self) -> set[str]:
        """The first components of the APIs' names. Lists are not parsed, so their bad lines may add to it."""
        found = self._yaml_frameworks | {_framework_of(call) for call in self._calls if isinstance(call, Case)}
        for path in self._lists:
            for block in read_blocks(path):
                found.update(_FRAMEWORK.findall("\n" + block))
        return found

    def _find(self, paths: Iterable[Path]) -> list[Path]:
        """Each file once, under the first name that leads to it."""
        files: dict[str, Path] = {}
        for path in paths:
            for file in self._files_at(path):
                files.setdefault(os.path.realpath(file), file)
        return list(files.values())

    def _files_at(self, path: Path) -> list[Path]:
        if path.is_dir():
            return self._walk(path, set())
        if not path.exists():
            self.errors.append(f"{path}: no such file or folder")
            return []
        if not is_case_file_name(path):
            self.errors.append(f"{path}: not a case file; use .yaml or .yml, or .txt for one call a line")
            return []
        return [path]

    def _walk(self, folder: Path, seen: set[str]) -> list[Path]:
        if (real := os.path.realpath(folder)) in seen:  # a link may lead back to a folder above
            return []
        seen.add(real)
        found = []
        try:
            for path in sorted(folder.iterdir()):
                if path.name.startswith("."):
                    continue
                if path.is_dir():
                    found += self._walk(path, seen)
                elif is_case_file_name(path):
                    found.append(path)
        except OSError as error:
            self.errors.append(f"{folder}: cannot be read: {error.strerror}")
        return found

    def _load(self, path: Path) -> None:
        if not path.is_file():
            self.errors.append(f"{path}: not a regular file; a case file is read more than once")
            return
        try:
            if path.suffix.lower() == ".txt":
                path.open("rb").close()
                self._lists.add(path)
            else:
                self._load_yaml(path)
        except OSError as error:
            self.errors.append(f"{path}: cannot be read: {error.strerror}")

    def _load_yaml(self, path: Path) -> None:
        shown = encodable(str(path))
        if path.stat().st_size > MAX_FILE_BYTES:
            cause = f"the file is past the size limit of {MAX_FILE_BYTES >> 20} MiB"
            self.errors.append(f"{shown}:1: {cause}; split it, or use a .txt list of calls")
            return
        reader = YamlReader(lambda: read_yaml_blocks(path), shown)
        for case in reader.cases():
            self._yaml_cases.append(case)
            self._yaml_counts[path] += 1
            self._yaml_frameworks.add(_framework_of(case))
        self.errors += reader.errors()


def _framework_of(case: Case) -> str:
    return case.api.partition(".")[0]


def _read_list(path: Path) -> Iterator[Case | BadLine]:
    shown = encodable(str(path))
    for number, text in read_lines(path):
        yield read_call(text, f"{shown}:{number}")


def is_case_file_name(path: str | Path) -> bool:
    return Path(path).suffix.lower() in _SUFFIXES


def read_call(text: str, source: str) -> Case | BadLine:
    """One line of a list, as a case or as the reason why it is none."""
    try:
        if not text.isascii() and (found := UNDECODED.search(text)):
            raise LineError(found.start() + 1, "these bytes are not valid text; save the file as UTF-8")
        return parse_line(text, source)
    except LineError as error:
        shown = text.strip()
        if len(text) > MAX_LINE:
            shown = text[:_SHOWN_OF_OVERLONG_LINE] + "..."
        return BadLine(digest(f"bad line {text.strip()}"), encodable(shown), source, str(error))


def in_batches(cases: Iterator[Case], size: int = 32) -> Iterator[list[Case]]:
    while batch := list(islice(cases, size)):
        yield batch


def cases_or_suite(paths: Sequence[str | Path], calls: Sequence[str]) -> CaseSource:
    """The bundled suite, if there are neither paths nor calls."""
    if not paths and not calls:
        return CaseSource([bundled_suite()])
    return CaseSource(paths, calls)


def bundled_suite() -> Path:
    """The suite inside an installed package, or the checkout's `cases` folder."""
    package = Path(__file__).resolve().parent.parent
    suite = package / "suite"
    if not suite.is_dir():
        suite = package.parent / "cases"
    if suite.parent == Path.cwd():
        return Path(suite.name)  # short, since every result names its source
    return suite
