"""A comparison of two runs as terminal lines, Markdown or a page."""

from collections.abc import Iterator

from conformance.model.text import code, counted, line, log_line, prose
from conformance.reports.markdown import MARKS, fitted, section
from conformance.reports.templates import render
from conformance.results.changes import Change, Comparison, Section


def _listing(part: Section, max_changes: int, about_cases: int) -> tuple[list[tuple[Change, int]], int]:
    """Each change to show with how many of its cases, and the count of cases in no change shown."""
    if part.tone == "none":  # cases in one run only matter least
        max_changes, about_cases = 10, 10
    changes, rest = part.worst(max_changes)
    each = max(1, about_cases // max(1, len(changes)))
    return [(change, len(change.cases[:each])) for change in changes], rest


def terminal_lines(comparison: Comparison) -> Iterator[tuple[str, str]]:
    """Each line with its tone."""
    yield line(comparison.runs, 1000), ""
    for name, old, new in comparison.differences:
        yield f"  {name}: {line(old)} -> {line(new)}", ""
    for part in comparison.sections:
        if not part.total:
            continue
        yield "", ""
        yield f"{part.title}: {counted(part.total, 'case')}", part.tone
        changes, rest = _listing(part, 200, 120)
        for change, shown in changes:
            yield f"  {change.api}: {change.before} -> {change.after}, {counted(change.count, 'case')}", part.tone
            for case in change.cases[:shown]:
                yield f"      {case.call}  [{', '.join(filter(None, [case.name, case.source, case.id]))}]", ""
                if case.message and case is change.cases[0]:
                    yield f"        {case.message}", ""
            if change.count > shown:
                yield f"      and {change.count - shown:,} more", ""
        if rest:
            yield f"  and {counted(rest, 'more case')}", ""
    yield "", ""
    for caution in comparison.cautions:
        yield caution, "unsure"
    yield comparison.scope, ""
    yield comparison.headline, comparison.tone


def plain(comparison: Comparison) -> str:
    return "".join(f"{log_line(text)}\n" for text, _ in terminal_lines(comparison))


def markdown(comparison: Comparison) -> str:
    differences = (f"- {name}: {code(old)} → {code(new)}" for name, old, new in comparison.differences)
    parts = [
        f"## {MARKS[comparison.tone]} {comparison.headline}",
        f"{code(comparison.runs, 1000)}: {comparison.scope}",
        *(f"**{caution}**" for caution in comparison.cautions),
        *(section(f"{part.title} ({part.total:,})", _markdown_lines(part)) for part in comparison.sections),
        section("Differences of environment", differences),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _markdown_lines(part: Section) -> Iterator[str]:
    changes, _ = _listing(part, 100, 40)
    entries = [(_markdown_entry(change, shown), change.count) for change, shown in changes]
    return fitted(entries, part.total, 3000 if part.tone == "none" else 17_000)


def _markdown_entry(change: Change, shown: int) -> str:
    move = f"{prose(change.before)} → **{prose(change.after)}**"
    lines = [f"- {code(change.api)}: {move}, {counted(change.count, 'case')}"]
    for case in change.cases[: min(shown, 10)]:
        message = f": {code(case.message, 200)}" if case.message and case is change.cases[0] else ""
        lines.append(f"  - {code(case.call, 200)}" + (f" ({code(case.name)})" if case.name else "") + message)
    return "\n".join(lines)


def html(comparison: Comparison) -> str:
    return render("diff.html", ["base.css"], [], comparison=comparison)


DOCUMENTS = {"terminal": plain, "markdown": markdown, "html": html}
