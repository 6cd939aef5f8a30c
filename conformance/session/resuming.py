"""Going on with a run that a folder already holds."""

import sys
from collections.abc import Iterator
from typing import NamedTuple

from conformance.cases.stored import result_for, result_for_unreadable
from conformance.model.case import BadLine, Case
from conformance.model.errors import FolderError, Remedy, UsageError
from conformance.model.records import Result
from conformance.model.run import RunInfo
from conformance.model.text import counted
from conformance.results import journal
from conformance.results.folder import RunFolder
from conformance.session.description import differences
from conformance.session.plan import Plan

_RETEST_MAY_CHANGE = ("timeout", "small_timeout", "max_memory", "repeat", "select", "shard", "allow")


def resumed_info(folder: RunFolder, plan: Plan, now: RunInfo) -> RunInfo:
    earlier = folder.info()
    _check_same_run(folder, differences(earlier, now, plan.may_change))
    earlier.superseded = False
    earlier.case_files = now.case_files
    journal.reopen(folder, earlier)
    return earlier


def retested_info(folder: RunFolder, plan: Plan, now: RunInfo) -> RunInfo:
    # Checked, since the retest's own counts would hide a loss of lines for good.
    earlier = folder.checked_info()
    sweep_options = earlier.settings.keys() - now.settings.keys()
    _check_same_run(folder, differences(earlier, now, (*_RETEST_MAY_CHANGE, *sweep_options, *plan.may_change)))
    if not earlier.complete:
        raise UsageError(f"{folder.path} holds an unfinished run; finish it with --resume before --retest")
    return earlier


def _check_same_run(folder: RunFolder, changes: list[str]) -> None:
    if changes:
        raise FolderError(f"{folder.path} cannot be continued: {'; '.join(changes)}", Remedy.START_AFRESH)


class _Labels(NamedTuple):
    """What an edit of a case file can change without changing the case's id."""

    name: str
    source: str
    tags: tuple[str, ...]
    ref: str


def _labels_of(result: Result) -> _Labels:
    return _Labels(result.name, result.source, tuple(result.tags), result.ref)


class EarlierResults:
    """The results that the journal held when the run began. The case files may have been edited since."""

    def __init__(self, folder: RunFolder) -> None:
        self._folder = folder
        journal.cut_torn_line(folder)
        # By id. Only a hash of the labels is held, since there may be millions.
        self._unclaimed = {int(result.id, 16): hash(_labels_of(result)) for result in folder.results()}
        self._relabelled: dict[int, _Labels] = {}
        self.count = len(self._unclaimed)

    def claim(self, number: int, case: Case | BadLine) -> bool:
        """Keep the result of this case, if there is one. `number` is its id."""
        stored = self._unclaimed.pop(number, None)
        if stored is None:
            return False
        blank = result_for_unreadable(case) if isinstance(case, BadLine) else result_for(case, "")
        labels = _labels_of(blank)
        if hash(labels) != stored:
            self._relabelled[number] = labels
        return True

    def follow_edits(self) -> None:
        """Once every case was seen: drop the results of deleted cases, and point moved ones to their new lines."""
        if self._unclaimed or self._relabelled:
            journal.rewrite(self._folder, self._current_results())
        if self._unclaimed:
            dropped = counted(len(self._unclaimed), "earlier result")
            print(f"Dropped {dropped}: the run no longer has those cases.", file=sys.stderr)

    def _current_results(self) -> Iterator[Result]:
        for result in self._folder.results():
            number = int(result.id, 16)
            if number in self._unclaimed:
                continue
            if labels := self._relabelled.get(number):
                result.name = labels.name
                result.source = labels.source
                result.tags = list(labels.tags)
                result.ref = labels.ref
            yield result
