"""`--fail-on` in each front end, and what bad input does to the last run's reports."""

import pytest
from integration_kit import FAULTY, call, conformance, pytest_command, results

SIDES = 'target = "faulty:Faulty"\noracle = "numpy"\nshrink = false'
MAJOR = call("cos")  # a valid call that the target refuses


@pytest.fixture
def project(tmp_path):
    (tmp_path / "faulty.py").write_text(FAULTY)
    (tmp_path / "calls.txt").write_text(f"{call('abs')}\n{MAJOR}\n")
    (tmp_path / "pyproject.toml").write_text(f"[tool.conformance]\n{SIDES}\n")
    return tmp_path


def test_fail_on_in_run_report_and_diff(project):
    def status(*args):
        return conformance(project, *args).returncode

    assert status("run", "--call", call("abs"), "--out", "old") == 0
    assert status("run", "calls.txt", "--out", "new", "--fail-on", "critical") == 0
    assert [result.get("severity") for result in results(project / "new")] == [None, "major"]
    assert status("report", "new") == 0  # it keeps the run's own gate
    assert status("report", "new", "--fail-on", "major") == 1
    assert status("diff", "old", "new") == 1
    (project / "pyproject.toml").write_text('[tool.conformance]\nfail-on = "critical"\n')
    assert status("diff", "old", "new") == status("report", "new") == 0


def test_fail_on_in_a_sweep(project):
    args = ("sweep", "--call", MAJOR, "--only", "sizes", "--budget", 3)
    assert conformance(project, *args).returncode == 1
    assert conformance(project, *args, "--fail-on", "critical").returncode == 0


def test_a_milder_failure_is_an_xfail(project):
    done = pytest_command(project, "--conformance", "calls.txt", "--conformance-fail-on=critical")
    assert done.returncode == 0 and "1 passed, 1 xfailed" in done.stdout, done.stdout


def test_bad_input_withdraws_the_last_reports_and_keeps_its_results(project):
    folder = project / "reports/latest"
    assert conformance(project, "run", "--call", call("abs")).returncode == 0
    assert conformance(project, "run", "absent.yaml", "--resume").returncode == 2
    assert conformance(project, "sweep", "absent.yaml", "--emit", "some.yaml").returncode == 2
    assert (folder / "junit.xml").exists()
    assert conformance(project, "run", "absent.yaml").returncode == 2
    assert not (folder / "junit.xml").exists() and len(results(folder)) == 1
