"""A bundle's file: a zip archive with a manifest, the cases, and two members for each case.

Only one case's members are in memory at a time. The archive's checksums and its closing index show damage and cuts.
"""

import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

import msgspec
from msgspec import Struct

from conformance.cases.line import LineError
from conformance.cases.stored import case_of, result_for, result_for_unreadable
from conformance.model.case import BadLine, Case
from conformance.model.errors import UsageError, first_line
from conformance.model.reason import Reason
from conformance.model.records import Result
from conformance.model.run import Side

BUNDLE_FORMAT = 1
SUFFIX = ".bundle"

_MANIFEST = "manifest.json"
_CASES = "cases.jsonl"
# What zipfile and the decoders raise on bytes that are not what was written.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, msgspec.DecodeError, LineError),
    *(KeyError, TypeError, EOFError, ValueError, RuntimeError, OSError),
)


class _Versioned(Struct):
    format_version: int


class Manifest(_Versioned):
    """A stored format. Add fields with defaults; to change one, raise BUNDLE_FORMAT and migrate."""

    release: str  # of conformance
    recorded: str  # ISO 8601, UTC
    oracle: Side
    seed: int
    allow: tuple[str, ...]
    cases: int = 0
    frameworks: list[str] = []  # the first words of the cases' APIs


class Entry(NamedTuple):
    """A case and its members. One that cannot run has none."""

    case: Case | BadLine
    answer: bytes = b""
    evidence: bytes = b""


def write_bundle(file: BinaryIO, manifest: Manifest, entries: Iterable[Entry]) -> None:
    """Sets the manifest's `cases` and `frameworks`."""
    frameworks = set()
    with (
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        tempfile.TemporaryFile() as cases,
    ):
        for case, answer, evidence in entries:
            manifest.cases += 1
            if isinstance(case, BadLine):
                cases.write(msgspec.json.encode(result_for_unreadable(case)) + b"\n")
                continue
            cases.write(msgspec.json.encode(result_for(case, "")) + b"\n")
            frameworks.add(case.api.partition(".")[0])
            archive.writestr(f"{case.id}/answer", answer)
            archive.writestr(f"{case.id}/evidence", evidence)
        cases.seek(0)
        with archive.open(_CASES, "w", force_zip64=True) as member:
            shutil.copyfileobj(cases, member)
        manifest.frameworks = sorted(frameworks)
        archive.writestr(_MANIFEST, msgspec.json.encode(manifest))


class Bundle:
    """Raises UsageError, which names the file, for all that is wrong with it."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        if not self.path.is_file():
            raise UsageError(f"{path}: no such file")
        with self.reading():
            self._archive = zipfile.ZipFile(path)
            stored = self._archive.read(_MANIFEST)
            version = msgspec.json.decode(stored, type=_Versioned).format_version
            if version > BUNDLE_FORMAT:
                raise UsageError(f"{path}: format {version} needs a newer release of conformance")
            self.manifest = msgspec.json.decode(stored, type=Manifest)

    def verify(self) -> None:
        """Read the whole file once, so that damage stops a run before it starts."""
        with self.reading():
            if member := self._archive.testzip():
                raise ValueError(f"{member} is not as it was written")
            for case in self.cases():
                if isinstance(case, Case):
                    self._archive.getinfo(f"{case.id}/answer")
                    self._archive.getinfo(f"{case.id}/evidence")

    def cases(self) -> Iterator[Case | BadLine]:
        with self.reading(), self._archive.open(_CASES) as lines:
            for line in lines:
                stored = msgspec.json.decode(line, type=Result)
                if stored.reason_code is Reason.UNREADABLE:
                    yield BadLine(stored.id, stored.call, stored.source, stored.reason)
                else:
                    yield case_of(stored)

    def answer(self, case_id: str) -> bytes:
        """Empty if the case was not recorded."""
        return self._member(f"{case_id}/answer")

    def evidence(self, case_id: str) -> bytes:
        return self._member(f"{case_id}/evidence")

    def _member(self, name: str) -> bytes:
        try:
            member = self._archive.getinfo(name)
        except KeyError:
            return b""
        with self.reading():
            return self._archive.read(member)

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except PermissionError as error:
            raise UsageError(f"{self.path}: cannot be read: {error.strerror}") from None
        except _DAMAGE as error:
            raise UsageError(
                f"{self.path}: damaged, cut short or not a bundle ({first_line(error)}). Copy it or record it again"
            ) from None
