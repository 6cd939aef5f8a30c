import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

from conformance.cases.sources import CaseSource
from conformance.explain.known import known_faults
from conformance.results.baseline import read_baseline

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
# The commands of the other pages need a user's own files, a cluster or a device, and have tests of their own.
SELF_CONTAINED = ["README.md", "docs/running.md", "docs/sweeps.md", "docs/findings.md"]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", SELF_CONTAINED)
def test_the_commands_that_a_page_shows_run(tool, page):
    for folder in ("cases", "findings"):
        shutil.copytree(ROOT / folder, tool.folder / folder)
    commands = [line for block in blocks(ROOT / page, "sh") for line in block.splitlines()]
    assert commands
    for command in commands:
        process = tool.start(*shlex.split(command)[1:])
        output = process.communicate(timeout=300)[0]
        assert process.returncode in (0, 1) and ("Report: " in output or "Wrote " in output), output
        if page == "README.md":
            assert "paddle.hypot major mismatch (value)" in output and "only for large or tiny values; known" in output


def test_the_case_files_that_pages_show_run(tool):
    shown = [block for page in PAGES for block in blocks(page, "yaml") if re.search("^cases:", block, re.MULTILINE)]
    assert len(shown) >= 2
    tool("run", *(tool.write(f"{number}.yaml", block) for number, block in enumerate(shown)))


def test_the_declaration_that_the_manual_shows_works(tool):
    tool.write("shown.py", blocks(ROOT / "docs/declarations.md", "python")[0])
    tool("sweep", "paddle.nn.functional.glu", "--plugin", "shown", "--target", "reference", "--budget", 30)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"`[^`\n]*`", "", page.read_text())
    links = [link for link in re.findall(r"\]\(([^)#]+)", text) if "://" not in link]
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_each_finding_is_listed_once_and_is_a_known_failure():
    listed = [name for fault in known_faults("paddle") if not fault.no_case for name in fault.names]
    cases, baseline = list(CaseSource([ROOT / "cases/findings"])), read_baseline(ROOT / "reports/baseline.json")
    not_gated = list(CaseSource([ROOT / "findings"]))
    assert sorted(listed) == sorted({case.name for case in cases + not_gated})
    assert [case.call for case in cases if case.id not in baseline] == []
    assert all(entry.reason for entry in baseline.values())


@pytest.mark.parametrize("framework", ["paddle", "jax"])
def test_the_pages_of_findings_are_current(framework):
    maker = runpy.run_path(str(ROOT / "docs/make_findings.py"))
    assert maker["PAGES"][framework].read_text("utf-8") == maker["page"](framework), "run docs/make_findings.py"
    assert all(fault.severity and (fault.causes or fault.no_case) for fault in known_faults(framework))
