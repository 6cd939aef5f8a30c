"""Reading and writing the files of a run's folder."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import msgspec

from conformance.model.errors import UsageError
from conformance.model.records import Result
from conformance.model.run import RUN_FORMAT, Group, RunInfo

_decode_result = msgspec.json.Decoder(Result).decode
_is_case_id = re.compile("[0-9a-f]{16}").fullmatch


class RunFolder:
    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self.info_file = self.path / "run.json"
        self.journal_file = self.path / "results.jsonl"
        self.groups_file = self.path / "groups.json"
        self.scripts_folder = self.path / "repro"
        self.html_file = self.path / "report.html"
        self.markdown_file = self.path / "summary.md"
        self.junit_file = self.path / "junit.xml"
        self.support_file = self.path / "support.csv"
        self.report_files = (self.html_file, self.markdown_file, self.junit_file, self.support_file)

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

    def checked_info(self) -> RunInfo:
        """The run's facts, once it is sure that the journal holds all that the run found.

        An unfinished run has no counts yet, and never passes a gate.
        """
        info = self.info()
        if info.superseded:
            raise UsageError(
                f"{self.path}: the last run in this folder did not start, so these results are an earlier run's."
                " Run it again, or add --resume to keep them"
            )
        if not info.complete:
            return info
        recorded = Counter(info.counts)
        found = Counter(result.verdict for result in self.results())
        if found == recorded:
            return info
        if not self.journal_file.exists():
            problem = f"is missing, and the run had {recorded.total():,} results"
        elif lost := recorded - found:
            problem = f"has lost results that run.json counts ({_listed(lost)})"
        else:
            problem = f"holds results that run.json does not count ({_listed(found - recorded)})"
        raise UsageError(f"{self.journal_file} {problem}. Copy the folder again, or repeat the run with --resume")

    def results(self) -> Iterator[Result]:
        return read_journal(self.journal_file)

    def script_file(self, group: Group) -> Path:
        """Only the name is taken from the record, so a folder from elsewhere cannot point to other files."""
        return self.scripts_folder / Path(group.repro).name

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


def read_journal(path: Path) -> Iterator[Result]:
    """Stream a journal. A last line that a kill or a full disk tore is left out."""
    if not path.exists():
        return
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            try:
                result = _decode_result(line)
            except (msgspec.DecodeError, UnicodeDecodeError) as error:
                if line.endswith(b"\n") and line.strip():
                    raise UsageError(f"{path}:{number}: not a result: {error}") from None
                continue
            if not _is_case_id(result.id):
                raise UsageError(f"{path}:{number}: the id {result.id[:40]!r} is not 16 hexadecimal digits")
            yield result


def _listed(verdicts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {verdict}" for verdict, count in verdicts.most_common())


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write a file so that a kill leaves the old one or the new one, never a part."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        os.replace(partial, path)
    except BaseException:
        # Not after the replacement: by then the name may be the next writer's.
        partial.unlink(missing_ok=True)
        raise
