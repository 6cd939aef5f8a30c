"""junit.xml, summary.md and the data of report.html."""

import json
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from report_folders import AWKWARD, IMAGE, SCRIPT, awkward_results, crash, mixed_results, result, write_run

from conformance.model.run import Gate, Side
from conformance.reports import digest, html, junit
from conformance.reports.build import write_reports


def built(path, results, **options):
    write_reports(write_run(path, results, **options))
    return path


def junit_tests(path):
    root = ElementTree.parse(path / "junit.xml").getroot()
    tests = root.findall("testsuite/testcase")
    suite = root.find("testsuite")
    assert int(suite.get("tests")) == len(tests)
    assert int(suite.get("failures")) == len(root.findall(".//failure"))
    assert int(suite.get("skipped")) == len(root.findall(".//skipped"))
    assert len({(test.get("classname"), test.get("name")) for test in tests}) == len(tests)
    return tests


def names_with(tests, child):
    return [test.get("name").split(":")[0] for test in tests if test.find(child) is not None]


def page_data(path):
    return json.loads(re.search(r'id="data">(.*?)</script>', (path / "report.html").read_text("utf-8"), re.S)[1])


def test_junit_fails_what_breaks_the_gate_and_skips_what_is_known_or_not_judged(tmp_path):
    tests = junit_tests(built(tmp_path, mixed_results(), baseline="base.yaml"))
    assert len(tests) == 14
    assert names_with(tests, "failure") == [IMAGE, "case-7", "case-8"]
    assert names_with(tests, "skipped") == ["case-9", "case-11", "case-12"]
    assert "SIGSEGV: Segmentation fault\nframe 0" in tests[8].find("failure").text
    assert "divides by zero" in tests[9].find("skipped").get("message")


def test_junit_fails_a_slip_to_unsupported_and_under_strict_a_stale_entry(tmp_path):
    results = [result(1, "unsupported", standing="new"), result(2, standing="fixed"), result(3)]
    tests = junit_tests(built(tmp_path, results, baseline="base.yaml", strict=True))
    assert names_with(tests, "failure") == ["case-1", "case-2"]


def test_junit_has_no_failure_once_the_baseline_is_updated(tmp_path):
    tests = junit_tests(built(tmp_path, [crash(1)], gate=Gate(True, 0, "base.yaml", new=1)))
    assert (names_with(tests, "failure"), names_with(tests, "skipped")) == ([], ["case-1"])
    assert "Added to the baseline (1)" in (tmp_path / "summary.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("info", "headline"),
    [({"complete": False}, "The run did not finish"), ({"gate": Gate(False, 2)}, "Nothing was judged")],
)
def test_a_run_that_proves_nothing_is_not_green(tmp_path, info, headline):
    built(tmp_path, [result(1, "unsupported")], **info)
    assert names_with(junit_tests(tmp_path), "failure") == ["gate"]
    assert headline in (tmp_path / "summary.md").read_text("utf-8")
    assert f"<h1>{headline}</h1>" in (tmp_path / "report.html").read_text("utf-8")


def test_junit_is_well_formed_whatever_a_crash_printed(tmp_path):
    every_character = "".join(map(chr, [*range(0x100), 0xFFFE, 0xFFFF, 0x10FFFF]))
    tests = junit_tests(built(tmp_path, [*awkward_results(), crash(9, every_character)], flags={"F": AWKWARD}))
    assert tests[0].get("name").startswith(IMAGE)
    assert r"\x00\x01\x02" in tests[-1].find("failure").text


def test_junit_folds_passes_past_its_size_and_keeps_a_late_failure(tmp_path, monkeypatch):
    monkeypatch.setitem(junit.BUDGETS, "passed", 2000)
    tests = junit_tests(built(tmp_path, [*map(result, range(100)), crash(100)]))
    assert names_with(tests, "failure") == ["case-100"]
    assert len(tests) < 30
    assert tests[-1].get("name").startswith(f"{100 - (len(tests) - 2)} more cases")


def test_summary_has_counts_groups_environment_and_the_command(tmp_path):
    text = (built(tmp_path, mixed_results(), baseline="base.yaml", left_out=4) / "summary.md").read_text("utf-8")
    for expected in [
        "The gate does not hold",
        "| mismatch | 3 |",
        "Left out: 4 cases",
        "### New against the baseline (3)\n\n- `paddle.prod` **crash (backward)**, 1 new case",
        "- `paddle.sum` **mismatch (value)**, 2 new cases",
        "### Fixed since the baseline (1)\n\n- `paddle.std`, 1 case: `was NaN`",
        "1 unsupported in `paddle.sum`: `no float16 kernel`",
        "`divides by zero`",
        "paddle 3.0.0 on cpu",
        "FLAGS_use_stride_kernel=0 conformance run 'my cases/' --seed 7",
    ]:
        assert expected in text


def test_summary_shows_others_text_only_as_code(tmp_path):
    everywhere = dict(flags={"F": AWKWARD}, command=["conformance", AWKWARD], target=Side(AWKWARD), baseline=AWKWARD)
    text = (built(tmp_path, awkward_results(), **everywhere) / "summary.md").read_text("utf-8")
    rendered = MarkdownIt("commonmark").enable("table").render(text)
    assert "&lt;img src=x" in rendered
    outside_code = re.sub(r"<code[^>]*>.*?</code>", "", rendered, flags=re.S)
    assert not re.search("img|spoofed|someone|tick|alert", outside_code)
    assert text.replace("\n", "").isprintable()


def test_summary_fits_a_comment_and_counts_what_it_leaves_out(tmp_path):
    long = "x" * 5000
    results = [crash(n, long, api=f"paddle.f{n}", call=long, source=long) for n in range(200)]
    text = (built(tmp_path, results) / "summary.md").read_text("utf-8")
    assert len(text) < 65_536
    assert f"- and {200 - text.count('**crash')} more cases" in text


def test_a_big_page_counts_everything_lists_the_rare_and_says_what_it_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr(html, "DATA_BUDGET", 40_000)
    monkeypatch.setattr(html, "SAMPLE_BUDGET", 30_000)
    common = [*map(result, range(2000)), *(crash(n, standing="known") for n in range(2000, 3000))]
    rare = [result(3000, api="paddle.rare"), crash(3001), result(3002, "inconclusive")]
    data = page_data(built(tmp_path, common + rare, baseline="base.yaml"))
    assert len(json.dumps(data, separators=(",", ":"))) < 41_000
    assert {each.id for each in rare} <= {each["result"]["id"] for each in data["results"]}
    assert sum(sum(tally[3::2]) for tally in data["tallies"]) == 3003
    assert f"lists {len(data['results'])} of 3,003 cases" in (tmp_path / "report.html").read_text("utf-8")


def test_a_huge_message_is_clipped(tmp_path):
    built(tmp_path, [crash(1, "start" + "x" * 2_000_000 + "end")])
    assert all((tmp_path / name).stat().st_size < 150_000 for name in ("report.html", "junit.xml", "summary.md"))
    assert re.fullmatch(r"startx+\.\.\.x+end", page_data(tmp_path)["results"][0]["result"]["reason"])


def test_failures_without_stored_groups_are_all_counted_in_a_bounded_number(tmp_path, monkeypatch):
    monkeypatch.setattr(digest, "MAX_IMPROVISED_GROUPS", 3)
    folder = write_run(tmp_path, [crash(n, api=f"paddle.f{n}") for n in range(10)], grouped=False)
    assert sorted(group.new for group in write_reports(folder).groups) == [1, 1, 1, 7]


def test_the_page_holds_only_scripts_from_the_repro_folder(tmp_path):
    (tmp_path / "private.py").write_text("private")
    folder = write_run(tmp_path / "run", [crash(1), crash(2, api="paddle.mean"), crash(3, api="paddle.var")])
    groups = folder.groups()
    groups[0].repro = groups[0].example.repro = "../private.py"
    (folder.path / groups[1].repro).unlink()
    folder.write_groups(groups)
    write_reports(folder)
    assert page_data(folder.path)["scripts"] == {groups[2].repro: SCRIPT}


def test_reports_import_no_framework():
    program = "import sys, conformance.reports.build, conformance.reports.terminal, conformance.reports.diff;"
    program += "print(*{'numpy', 'torch', 'paddle', 'jax'} & sys.modules.keys())"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout.strip() == b""
