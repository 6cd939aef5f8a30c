"""Writes docs/findings.md and docs/findings-jax.md from conformance/explain/findings/.

With --refresh it first runs the findings' cases, and stores the causes and severities that they have now.
That needs a CPU with AVX-512: on any other, Paddle's fused norms die before they show their other faults.
"""

import argparse
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from conformance import Result, run_cases
from conformance.cases.line import parse_line
from conformance.explain.known import FOLDER, KnownFault, known_faults
from conformance.model.ranking import severity_rank
from conformance.model.records import SEVERITIES

DOCS = Path(__file__).parent
CASES = [DOCS.parent / "cases" / "findings", DOCS.parent / "findings"]
PAGES = {"paddle": DOCS / "findings.md", "jax": DOCS / "findings-jax.md"}
# A page's own words stand above this line, and all below it is written here.
MARK = "<!-- The rest is written by docs/make_findings.py. -->"


def refresh(framework: str) -> list[str]:
    """Returns what is wrong. A finding that no longer fails keeps what it had."""
    faults = known_faults(framework)
    calls = [call for fault in faults for call in fault.calls]
    paths = CASES if framework == "paddle" else []
    results = run_cases(paths, calls, target=framework)
    problems = []
    for fault in faults:
        ids = {parse_line(call).id for call in fault.calls}
        own = [result for result in results if result.name in fault.names or result.id in ids]
        problems += [f"{result.name} is {result.verdict}: {result.call}" for result in own if not result.failed]
        if failures := [result for result in own if result.failed]:
            record(fault, failures)
    lines = [msgspec.json.format(msgspec.json.encode(fault), indent=0) + b"\n" for fault in faults]
    (FOLDER / f"{framework}.jsonl").write_bytes(b"".join(lines))
    return problems


def record(fault: KnownFault, failures: list[Result]) -> None:
    fault.severity = min((result.severity for result in failures), key=severity_rank)
    ops: dict[str, set[str]] = {}
    for result in failures:
        assert result.cause_facts is not None
        ops.setdefault(result.cause, set()).add(result.cause_facts.op)
    fault.causes = {cause: sorted(ops[cause]) for cause in sorted(ops)}


def page(framework: str) -> str:
    own_words = PAGES[framework].read_text("utf-8").partition(MARK)[0]
    return own_words + "\n".join([MARK, *tables(known_faults(framework))]) + "\n"


def tables(faults: list[KnownFault]) -> Iterator[str]:
    counts = [f"{sum(fault.severity == severity for fault in faults)} {severity}" for severity in SEVERITIES]
    yield f"\n{len(faults)} findings: {', '.join(counts)}."
    for section in dict.fromkeys(fault.section for fault in faults):
        yield f"\n## {section}\n"
        yield row(["Case", "Severity", "Call", "Came back", "Right"])
        yield row(["---"] * 5)
        members = [fault for fault in faults if fault.section == section]
        for fault in sorted(members, key=lambda fault: severity_rank(fault.severity)):
            name = ", ".join(fault.names)
            if fault.no_case:
                name = f"{name} (no case: {fault.no_case})".lstrip()
            yield row([name, fault.severity, fault.call, fault.came_back, fault.right])


def row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--refresh", nargs="*", choices=list(PAGES), help="these frameworks, or else all")
    chosen = parser.parse_args().refresh
    problems = []
    for framework, path in PAGES.items():
        if chosen is not None and (not chosen or framework in chosen):
            problems += refresh(framework)
        path.write_text(page(framework), "utf-8")
    if problems:
        sys.exit("\n".join(["These cases do not fail:", *problems]))


if __name__ == "__main__":
    main()
