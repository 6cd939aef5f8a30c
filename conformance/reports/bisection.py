"""What `bisect` prints."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence

from conformance.model.records import Result
from conformance.model.text import counted, line
from conformance.reports.diff import Line
from conformance.results.changes import is_fixed
from conformance.results.history import History, turning_points
from conformance.results.phrases import message_of, outcome_of

_MAX_STEADY = 20  # listed one by one


def as_json(histories: Sequence[History]) -> str:
    cases = [
        {"id": history[0].id, "call": history[0].call, "verdicts": [result.verdict for result in history]}
        for history in histories
    ]
    # CI systems obey `##[name]` anywhere in a line of their log.
    return json.dumps(cases, indent=1).replace("##", "#\\u0023")


def terminal_lines(histories: Sequence[History], builds: Sequence[str]) -> Iterator[Line]:
    changing = [history for history in histories if turning_points(history)]
    steady = [history[-1] for history in histories if not turning_points(history)]
    for history in changing:
        yield Line(line(history[0].call, 200))
        for index in turning_points(history):
            yield from _step(history[index - 1], history[index], builds[index - 1], builds[index])
    if len(steady) <= _MAX_STEADY:
        for result in steady:
            yield Line(line(result.call, 200))
            yield Line(f"  {line(outcome_of(result))} on every build")
    verdicts = Counter(result.verdict for result in steady)
    summary = f"{len(changing):,} of {counted(len(histories), 'case')} changed over {counted(len(builds), 'build')}."
    if steady:
        summary += f" Unchanged: {', '.join(f'{count:,} {verdict}' for verdict, count in verdicts.most_common())}."
    yield Line()
    yield Line(summary)


def _step(old: Result, new: Result, before: str, after: str) -> Iterator[Line]:
    word, tone = "changed", "unsure"
    if new.failed and not old.failed:
        word, tone = "broke", "bad"
    elif is_fixed(old, new):
        word, tone = "fixed", "good"
    yield Line(line(f"  {word} in {after}, after {before}: {outcome_of(old)} -> {outcome_of(new)}", 1000), tone)
    if message := message_of(new):
        yield Line(f"    {line(message)}")
