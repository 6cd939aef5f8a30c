"""Reading and writing the files of a run's folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import msgspec

from conformance.model.errors import UsageError
from conformance.model.records import Result
from conformance.model.run import RUN_FORMAT, Group, RunInfo

_decode_result = msgspec.json.Decoder(Result).decode


class RunFolder:
    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self.info_file = self.path / "run.json"
        self.journal_file = self.path / "results.jsonl"
        self.groups_file = self.path / "groups.json"

    def info(self) -> RunInfo:
        try:
            stored = msgspec.json.decode(self.info_file.read_bytes())
            version = stored.get("format_version") if isinstance(stored, dict) else None
            if not isinstance(version, int):
                raise UsageError(f"{self.info_file}: not written by conformance (it has no format_version)")
            if version > RUN_FORMAT:
                raise UsageError(f"{self.info_file}: format {version} needs a newer release of conformance")
            return msgspec.convert(stored, RunInfo)
        except (FileNotFoundError, NotADirectoryError):
            raise UsageError(f"{self.path}: not a run's folder (it has no run.json)") from None
        except (OSError, msgspec.DecodeError) as error:
            raise UsageError(f"{self.info_file}: cannot be read: {error}") from None

    def results(self) -> Iterator[Result]:
        """Stream the journal. A last line that a kill or a full disk tore is left out."""
        if not self.journal_file.exists():
            return
        with self.journal_file.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                try:
                    yield _decode_result(line)
                except (msgspec.DecodeError, UnicodeDecodeError) as error:
                    if line.endswith(b"\n") and line.strip():
                        raise UsageError(f"{self.journal_file}:{number}: not a result: {error}") from None

    def groups(self) -> list[Group]:
        """The groups of failures, worst first."""
        try:
            return msgspec.json.decode(self.groups_file.read_bytes(), type=list[Group])
        except FileNotFoundError:
            return []
        except msgspec.DecodeError as error:
            raise UsageError(f"{self.groups_file}: cannot be read: {error}") from None

    def write_info(self, info: RunInfo) -> None:
        with replacing(self.info_file) as file:
            file.write(msgspec.json.format(msgspec.json.encode(info)) + b"\n")

    def write_groups(self, groups: list[Group]) -> None:
        with replacing(self.groups_file) as file:
            file.write(msgspec.json.encode(groups) + b"\n")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write a file so that a kill leaves the old one or the new one, never a part."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)
