import json
import xml.etree.ElementTree as ElementTree

import pytest
from integration_kit import FAULTY, assert_no_ci_command, call, modules_loaded_by, pytest_command

from conformance.cases.line import parse_line

CASES = """
cases:
  - {name: fine, api: paddle.abs, args: [{shape: $shape}], matrix: {shape: [[2], [0]]}, tags: [smoke]}
  - {name: fine again, api: paddle.abs, args: [{shape: [2]}], tags: [twin]}
  - {name: wrong, api: paddle.sin, args: [{shape: [3]}]}
  - {name: dies, api: paddle.floor, args: [{shape: [3]}]}
  - {name: lacking, api: paddle.exp, args: [{shape: [3]}]}
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "cases").mkdir()
    (tmp_path / "cases/some.yaml").write_text(CASES)
    (tmp_path / "cases/list.txt").write_text(f"{call('abs')}\npaddle.abs(\n")
    (tmp_path / "requirements.txt").write_text("numpy\n")
    (tmp_path / "faulty.py").write_text(FAULTY)
    table = 'target = "faulty:Faulty"\noracle = "numpy"\npaths = ["cases"]'
    (tmp_path / "pyproject.toml").write_text(f"[tool.conformance]\n{table}\n")
    return tmp_path


def run_pytest(project, *args):
    done = pytest_command(project, "--junitxml=out.xml", *args)
    tests = ElementTree.parse(project / "out.xml").iter("testcase") if (project / "out.xml").exists() else ()
    marks = {
        test.get("name"): test.find("failure") if test.find("skipped") is None else test.find("skipped")
        for test in tests
    }
    return done, {name: "passed" if mark is None else mark.get("type", "failed") for name, mark in marks.items()}


def baseline(project, **verdicts):
    entries = [
        {"id": parse_line(call(name)).id, "verdicts": [verdict], "kinds": ["value"], "reason": "tracked upstream"}
        for name, verdict in verdicts.items()
    ]
    (project / "known.json").write_text(json.dumps({"format_version": 1, "entries": entries}))


def test_each_case_is_a_test_and_a_crash_costs_one(project):
    done, outcomes = run_pytest(project, "--conformance")
    assert done.returncode == 1
    assert outcomes == {
        "paddle.abs[0]": "passed",
        "unreadable[0]": "failed",
        "fine[paddle.abs-0]": "passed",
        "fine[paddle.abs-1]": "passed",
        "wrong[paddle.sin-0]": "failed",
        "dies[paddle.floor-0]": "failed",
        "lacking[paddle.exp-0]": "pytest.skip",
    }
    assert "value (forward)" in done.stdout and "SIGSEGV" in done.stdout and "cases/some.yaml:5" in done.stdout
    assert "import numpy" in done.stdout.partition("A script that shows it follows")[2]


def test_baseline_entries_are_xfails_under_xdist(project):
    pytest.importorskip("xdist")
    baseline(project, sin="mismatch", floor="crash", abs="mismatch")
    options = ("--conformance", "cases", "--conformance-baseline", "known.json", "-k", "not unreadable and not lacking")
    done, outcomes = run_pytest(project, *options, "-n", "2")
    assert done.returncode == 0, done.stdout
    assert outcomes["wrong[paddle.sin-0]"] == outcomes["dies[paddle.floor-0]"] == "pytest.xfail"
    assert "2 passed, 2 xfailed, 1 xpassed" in done.stdout


def test_strict_fails_the_unjudged_and_the_fixed_and_tags_select(project):
    baseline(project, abs="mismatch")
    options = ("--conformance-strict", "--conformance-baseline=known.json", "-k", "twin or lacking or list.txt")
    done, outcomes = run_pytest(project, "--conformance", "cases/some.yaml", "cases/list.txt", *options)
    assert outcomes == {
        "fine again[paddle.abs-0]": "passed",
        "lacking[paddle.exp-0]": "failed",
        "paddle.abs[0]": "failed",
        "unreadable[0]": "failed",
    }
    assert "This case now passes" in done.stdout


def test_bad_files_options_and_targets_stop_the_session(project):
    done, _ = run_pytest(project, "--conformance", "--conformance-seed=many")
    assert done.returncode == pytest.ExitCode.USAGE_ERROR and "'many'" in done.stderr
    done, outcomes = run_pytest(project, "--conformance", "--conformance-target=nowhere")
    assert done.returncode == 2 and "there is no target 'nowhere'" in done.stdout and len(outcomes) == 1
    (project / "cases/bad.yaml").write_text("cases:\n  - api: paddle.abs\n    arg: []\n")
    done, _ = run_pytest(project, "--conformance", "cases")
    assert done.returncode == 2 and "cases/bad.yaml:3" in done.stdout


def test_other_projects_pay_nothing(project):
    (project / "test_own.py").write_text("def test_own():\n    pass\n")
    assert run_pytest(project)[1] == {"test_own": "passed"}
    loaded = modules_loaded_by("import conformance.pytest_plugin", after="import pytest")
    assert {name.removeprefix("conformance.") for name in loaded} == {
        *("conformance", "pytest_plugin", "model", "model.version"),
        *("frontends", "frontends.options", "frontends.options.kinds", "frontends.options.table"),
    }


def test_names_and_paths_are_not_commands_in_the_log(project):
    (project / "cases/some.yaml").write_text("- {name: '::: ##error', api: paddle.sin, args: [{shape: [3]}]}")
    done, outcomes = run_pytest(project, "--conformance", "cases/some.yaml", "--conformance-no-shrink")
    assert list(outcomes.values()) == ["failed"]
    assert_no_ci_command(done)
    done, _ = run_pytest(project, "--conformance", "--conformance-baseline", "##[error]x")
    assert "error]x" in done.stderr
    assert_no_ci_command(done)
