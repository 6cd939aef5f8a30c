"""`conformance diff`."""

import os
import re
import sys

import pytest
from markdown_it import MarkdownIt
from report_folders import IMAGE, awkward_results, crash, result, write_run, wrong_values
from warm_command import run_command

from conformance.model.records import Finding
from conformance.model.run import Side
from conformance.results import pairing
from conformance.results.changes import Comparison


def diff(*arguments):
    return run_command(os.getcwd(), ["diff", *arguments], os.environ)


@pytest.fixture
def releases(tmp_path):
    old = write_run(tmp_path / "old", [wrong_values(1), result(2)])
    new = write_run(tmp_path / "new", [result(2), result(1)], target=Side("paddle", "3.3.1"))
    return old.path, new.path


@pytest.mark.parametrize("part_bytes", [pairing.PART_BYTES, 500])
def test_every_case_lands_in_its_section(tmp_path, monkeypatch, part_bytes):
    monkeypatch.setattr(pairing, "PART_BYTES", part_bytes)
    wrong_dtype = result(7, "mismatch", findings=[Finding("dtype", "forward", "int32, expected int64")])
    pairs = [
        (result(1), crash(1)),
        (result(2, "unsupported"), wrong_values(2)),
        (None, crash(3)),
        (crash(4), result(4)),
        (result(5, "missing_error"), result(5, "rejected")),
        (crash(6), result(6, "inconclusive")),
        (wrong_values(7), wrong_dtype),
        (result(8), result(8, "unsupported")),
        (None, result(9)),
        (crash(10), None),
        (crash(11), crash(11, "another message")),
        (result(12), result(12)),
    ]
    old = write_run(tmp_path / "old", [old for old, _ in pairs if old])
    new = write_run(tmp_path / "new", [new for _, new in reversed(pairs) if new])
    comparison = Comparison(old, new)
    found = [
        sorted(int(case.name.removeprefix("case-")) for change in section.worst()[0] for case in change.cases)
        for section in comparison.sections
    ]
    assert found == [[], [1, 2, 3], [4, 5], [6, 7, 8], [9], [10]]
    assert (comparison.shared, comparison.unchanged, comparison.still_failing) == (9, 2, 1)


def test_a_fix_exits_0_and_reversed_is_a_new_failure(releases):
    forward, backward = diff(*releases), diff(*reversed(releases))
    assert (forward.returncode, backward.returncode) == (0, 1)
    assert "Fixed: 1 case\n  paddle.sum: mismatch (value) -> pass" in forward.stdout
    assert "Target: paddle 3.0.0 on cpu -> paddle 3.3.1 on cpu" in forward.stdout
    assert "New failures: 1 case\n  paddle.sum: pass -> mismatch (value)" in backward.stdout
    assert 'paddle.sum(Tensor([1],"float32"), )' in backward.stdout


@pytest.mark.parametrize(("name", "start"), [("d.html", "<!doctype"), ("d.md", "## "), ("d.txt", "paddle 3.3.1")])
def test_out_takes_its_format_from_the_suffix_and_keeps_the_status(releases, tmp_path, name, start):
    out = tmp_path / "sub" / name
    assert diff(*reversed(releases), "--out", out).returncode == 1
    assert out.read_text("utf-8").startswith(start)
    assert "1 new failure" in out.read_text("utf-8")


def test_text_stays_text_in_every_format(tmp_path):
    old = write_run(tmp_path / "old\udcff" if sys.platform == "linux" else tmp_path / "old", [result(1), result(4)])
    new = write_run(tmp_path / "new", awkward_results())
    shown = {style: diff(old.path, new.path, "--format", style).stdout for style in ("terminal", "markdown", "html")}
    for text in shown.values():
        assert text.replace("\n", "").isprintable()
        assert not any(each.lstrip().startswith("::") or "##[" in each for each in text.splitlines())
    assert IMAGE in shown["terminal"]
    assert "&lt;img src=x" in shown["html"]
    assert re.findall("<img|<script", shown["html"]) == ["<script"]  # the page's own
    rendered = MarkdownIt().render(shown["markdown"])
    assert "&lt;img src=x" in rendered
    assert not re.search("img|spoofed|someone", re.sub("<code>.*?</code>", "", rendered))


def test_runs_that_are_not_comparable_say_so(tmp_path):
    old = write_run(tmp_path / "old", [result(1)])
    new = write_run(tmp_path / "new", [result(2)], seed=8, complete=False)
    cautions = " ".join(Comparison(old, new).cautions)
    assert all(words in cautions for words in ("new run did not finish", "no case in common", "different inputs"))


def test_a_folder_that_is_no_run_or_has_no_results_exits_2(releases, tmp_path):
    empty = write_run(tmp_path / "empty", [])
    for folder, words in [(tmp_path / "absent", "not a run's folder"), (empty.path, "no results")]:
        done = diff(releases[0], folder)
        assert done.returncode == 2
        assert words in done.stderr
