"""A comparison of two runs as terminal lines, Markdown or a page."""

from collections.abc import Iterator
from typing import NamedTuple

from conformance.model.text import code, counted, line, log_line, prose
from conformance.reports import timings
from conformance.reports.markdown import MARKS, Item, case_list, document, section, timing_list
from conformance.reports.templates import render
from conformance.reports.wording import environment, named
from conformance.results.changes import Comparison
from conformance.results.sections import Change, Section

_MAX_CASES_OF_ITEM = 10
_MAX_CASES_ON_SCREEN = 3  # of one change, so that the first screen shows several


class Line(NamedTuple):
    text: str = ""
    tone: str = ""


class Difference(NamedTuple):
    """A fact of the environment that differs."""

    name: str
    old: str
    new: str


class _Listing(NamedTuple):
    changes: list[Change]
    cases_of_each: int  # to show
    left_out: int  # cases that are in none of the changes


def _runs(comparison: Comparison) -> str:
    old = f"{named(comparison.old_info.target)} ({comparison.old.path})"
    new = f"{named(comparison.new_info.target)} ({comparison.new.path})"
    return f"{old} -> {new}"


def _scope(comparison: Comparison) -> str:
    return (
        f"{counted(comparison.shared, 'case')} in both runs; {comparison.unchanged:,} unchanged,"
        f" with {comparison.still_failing:,} still failing."
    )


def _differences(comparison: Comparison) -> list[Difference]:
    old = environment(comparison.old_info)
    new = environment(comparison.new_info)
    names = [name for name in old | new if name != "Started" and old.get(name) != new.get(name)]
    return [Difference(name, old.get(name, "none"), new.get(name, "none")) for name in names]


def _matters_little(part: Section) -> bool:
    """True of the cases that only one run has."""
    return part.tone == "none"


def _listing(part: Section, max_changes: int, about_cases: int) -> _Listing:
    if _matters_little(part):
        max_changes = about_cases = 10
    changes, left_out = part.worst(max_changes)
    return _Listing(changes, max(1, about_cases // max(1, len(changes))), left_out)


def terminal_lines(comparison: Comparison) -> Iterator[Line]:
    yield Line(line(_runs(comparison), 1000))
    for name, old, new in _differences(comparison):
        yield Line(f"  {name}: {line(old)} -> {line(new)}")
    for part in comparison.sections:
        if part.total:
            yield Line()
            yield from _section_lines(part)
    if comparison.slowdowns.total:
        yield Line()
        yield Line(f"{timings.SLOWDOWNS_TITLE}: {counted(comparison.slowdowns.total, 'case')}", "unsure")
        for timed in comparison.slowdowns.worst:
            yield Line(f"  {line(timed.call, 200)}  {timings.in_words(timed)}")
    yield Line()
    for caution in comparison.cautions:
        yield Line(caution, "unsure")
    yield Line(_scope(comparison))
    yield Line(comparison.headline, comparison.tone)


def _apis(change: Change) -> str:
    if len(change.apis) < 2:
        return change.api
    return f"{change.api} and {counted(len(change.apis) - 1, 'other API')}"


def _section_lines(part: Section) -> Iterator[Line]:
    yield Line(f"{part.title}: {counted(part.total, 'case')}", part.tone)
    listing = _listing(part, max_changes=200, about_cases=120)
    for change in listing.changes:
        heading = f"{_apis(change)}: {change.before} -> {change.after}, {counted(change.count, 'case')}"
        yield Line(", ".join(filter(None, [f"  {heading}", change.about])), part.tone)
        shown = change.cases[: min(listing.cases_of_each, _MAX_CASES_ON_SCREEN)]
        for case in shown:
            labels = ", ".join(filter(None, [case.name, case.source, case.id]))
            yield Line(f"      {case.call}  [{labels}]")
            if case.message and case is shown[0]:
                yield Line(f"        {case.message}")
        if change.count > len(shown):
            yield Line(f"      and {change.count - len(shown):,} more")
    if listing.left_out:
        yield Line(f"  and {counted(listing.left_out, 'more case')}")


def plain(comparison: Comparison) -> str:
    return "".join(f"{log_line(each.text)}\n" for each in terminal_lines(comparison))


def markdown(comparison: Comparison) -> str:
    differences = (f"- {name}: {code(old)} → {code(new)}" for name, old, new in _differences(comparison))
    parts = [
        f"## {MARKS[comparison.tone]} {comparison.headline}",
        f"{code(_runs(comparison), 1000)}: {_scope(comparison)}",
        *(f"**{caution}**" for caution in comparison.cautions),
        *map(_markdown_section, comparison.sections),
        timing_list(timings.SLOWDOWNS_TITLE, comparison.slowdowns),
        section("Differences of environment", differences),
    ]
    return document(parts)


def _markdown_section(part: Section) -> str:
    listing = _listing(part, max_changes=100, about_cases=40)
    cases_of_each = min(listing.cases_of_each, _MAX_CASES_OF_ITEM)
    items = (_markdown_item(change, cases_of_each) for change in listing.changes)
    room = 3000 if _matters_little(part) else 13_000
    return case_list(part.title, items, part.total, room)


def _markdown_item(change: Change, cases: int) -> Item:
    move = f"{prose(change.before)} → **{prose(change.after)}**"
    lines = [f"- {code(_apis(change))}: {move}, {counted(change.count, 'case')}"]
    if change.about:
        lines[0] += f", {code(change.about)}"
    for case in change.cases[:cases]:
        text = f"  - {code(case.call, 200)}"
        if case.name:
            text += f" ({code(case.name)})"
        if case.message and case is change.cases[0]:
            text += f": {code(case.message, 200)}"
        lines.append(text)
    return Item("\n".join(lines), change.count)


def html(comparison: Comparison) -> str:
    return render(
        "diff.html",
        styles=["base.css"],
        scripts=["dom.js", "view.js", "diff.js"],
        comparison=comparison,
        runs=_runs(comparison),
        scope=_scope(comparison),
        differences=_differences(comparison),
    )


DOCUMENTS = {"terminal": plain, "markdown": markdown, "html": html}
