"""The closing summary, GitHub's annotations and the progress display."""

import io
import sys

import pytest
from report_folders import IMAGE, awkward_results, crash, mixed_results, result, write_run, wrong_values

from conformance.model.text import line, log_line
from conformance.reports import progress
from conformance.reports.build import write_reports
from conformance.reports.terminal import print_summary

pytestmark = pytest.mark.usefixtures("outside_github")


def printed(capsys, folder):
    print_summary(write_reports(folder))
    return capsys.readouterr().out


def test_the_summary_says_what_failed_what_was_not_judged_and_where_the_report_is(tmp_path, capsys):
    folder = write_run(tmp_path, mixed_results(), baseline="base.yaml", left_out=4)
    groups = folder.groups()
    groups[0].shrunk, groups[0].needs = result(0, "mismatch", reason="nan, expected 0"), "only when x is empty"
    folder.write_groups(groups)
    text = printed(capsys, folder)
    for expected in [
        "New against the baseline: 3 cases in 2 groups",
        "paddle.sum mismatch (value): 2 new cases, only when x is empty",
        'paddle.sum(Tensor([0],"float32"), )',
        "nan, expected 0",
        str(tmp_path / "repro" / "g0.py"),
        "Known failures: 1 case",
        "1 in paddle.std: was NaN",
        "1 inconclusive in paddle.mean: the oracle failed",
        "Left out: 4 cases",
        "The gate does not hold",
    ]:
        assert expected in text
    assert text.endswith(f"Report: {tmp_path / 'report.html'}\n")
    assert "::" not in text


def test_the_summary_stays_short(tmp_path, capsys):
    results = [crash(n, api=f"paddle.f{n}") for n in range(100)]
    results += [result(n, "inconclusive", api=f"paddle.f{n}", reason=f"{n} bytes: too big") for n in range(100, 200)]
    text = printed(capsys, write_run(tmp_path, results))
    assert len(text.splitlines()) < 70
    assert "and 75 more groups (75 cases)" in text
    assert "100 inconclusive in paddle.f100 and 99 other APIs" in text


def test_text_cannot_drive_the_terminal_or_the_ci(tmp_path, capsys):
    text = printed(capsys, write_run(tmp_path, awkward_results(), baseline="base.yaml"))
    assert IMAGE in text
    assert text.replace("\n", "").isprintable()
    assert not any(each.lstrip().startswith("::") or "##[" in each for each in text.splitlines())


def test_undecodable_bytes_of_a_path_are_shown_as_escapes():
    assert line("cases/\udcff.yaml") == log_line("cases/\udcff.yaml") == r"cases/\udcff.yaml"


def test_github_gets_annotations_and_a_step_summary(tmp_path, capsys, monkeypatch):
    step = tmp_path / "step.md"
    step.write_text("earlier\n")
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(step))
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    results = [
        crash(1, "100%\n::error::spoofed", call="f()", source=f"{tmp_path}/cases/a,b: c.yaml:3"),
        crash(2, source=f"{tmp_path}/cases/a,b: c.yaml:3"),
        crash(3, "died", call="g()", source="sweep"),
        crash(4, standing="known", source="known.yaml:1"),
    ]
    text = printed(capsys, write_run(tmp_path / "run", results, baseline="base.yaml"))
    assert [each for each in text.splitlines() if each.lstrip().startswith("::")] == [
        "::error file=cases/a%2Cb%3A c.yaml,line=3,title=paddle.sum%3A crash (backward)"
        "::f()%0A100%25 ::error::spoofed%0Aand 1 more case from here",
        "::error title=paddle.sum%3A crash (backward)::g()%0Adied",
    ]
    assert step.read_text("utf-8") == "earlier\n" + (tmp_path / "run" / "summary.md").read_text("utf-8") + "\n"


def test_github_gets_no_more_errors_than_it_keeps_and_the_worst_first(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    results = [wrong_values(n, severity="minor", source=f"a.yaml:{n}") for n in range(1, 100)]
    results += [crash(100, severity="critical", source="a.yaml:100"), result(101, standing="fixed")]
    text = printed(capsys, write_run(tmp_path, results, baseline="base.json", strict=True))
    errors = [each for each in text.splitlines() if each.startswith("::error")]
    assert len(errors) == 10
    assert "line=100," in errors[0]
    assert "91 more cases" in errors[-1]


def test_every_report_shows_severity_and_what_was_compared(tmp_path, capsys):
    results = [
        wrong_values(1, severity="major", compared={"backward": (4, 6)}),
        result(2, compared={"forward": (1, 3)}),
    ]
    folder = write_run(tmp_path, results)
    for text in (printed(capsys, folder), folder.markdown_file.read_text("utf-8")):
        assert "major mismatch (value)" in text
        assert "compared: backward 4 of 6 elements" in text
        assert "Failures by severity: 1 major" in text
        assert "Compared in part: 1 passing case" in text
    junit = folder.junit_file.read_text("utf-8")
    assert '<property name="severity" value="major"/>' in junit
    assert '<property name="compared" value="forward 1 of 3 elements"/>' in junit


def test_an_unwritable_step_summary_is_only_a_warning(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "absent" / "step.md"))
    text = printed(capsys, write_run(tmp_path, [result(1)]))
    assert "step summary was not written" in text
    assert "The gate holds" in text


def test_progress_in_a_log_is_a_few_plain_lines(capsys, monkeypatch):
    now = 0.0
    monkeypatch.setattr(progress, "monotonic", lambda: now)
    with progress.Progress(100) as bar:
        for n in range(100):
            now += 1
            bar.advance(crash(n) if n == 0 else result(n))
        now += 60
        bar.status("shrinking 1 of 1")
    out, err = capsys.readouterr()
    lines = err.splitlines()
    assert out == ""
    assert lines[0].startswith("5 of 100 cases, 1 failing, 5.0 s")
    assert lines[-1] == "100 cases, 1 failing, 2 min 40 s, shrinking 1 of 1"
    assert len(lines) == 5


def test_progress_on_a_terminal_is_a_bar(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    terminal = Terminal()
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setenv("TERM", "xterm")
    with progress.Progress(2) as bar:
        bar.advance(result(1))
    assert "━" in terminal.getvalue()
    assert "1 of 2 cases" in terminal.getvalue()
    assert sys.stderr is terminal
