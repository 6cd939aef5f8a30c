"""What commit 87676af wrote or took still works. README.md describes the files."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from warm_command import run_command

from conformance.cases.sources import CaseSource
from conformance.declare import Declaration

STORED = Path(__file__).with_name("87676af")
CASES = ("cases.yaml", "calls.txt")
OPTIONS = ("--target", "own_target.py:Faulty", "--oracle", "numpy", "--seed", "7", "-j", "1", "--no-shrink")


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    for name in list(os.environ):
        if name.startswith(("GITHUB_", "FLAGS_", "JAX_", "XLA_")):
            monkeypatch.delenv(name)


def tool(*arguments, status=0):
    done = run_command(Path.cwd(), arguments, os.environ)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def results(folder):
    return [json.loads(line) for line in Path(folder, "results.jsonl").read_text().splitlines()]


def verdicts(folder):
    return {result["id"]: result["verdict"] for result in results(folder)}


def edit_info(**changes):
    """Also gives the run the NumPy of this machine, since a run goes on only with the oracle that it began with."""
    path = Path("run/run.json")
    info = json.loads(path.read_text()) | changes
    info["oracle"]["version"] = np.__version__
    path.write_text(json.dumps(info))


def test_cases_keep_their_ids():
    stored = {result["id"]: result["call"] for result in results("run")}
    assert {case.id: getattr(case, "call", None) or case.text for case in CaseSource(CASES)} == stored
    assert [case.id for case in CaseSource(["inputs.txt"])] == Path("input_ids.log").read_text().split()


def test_cases_keep_their_inputs(monkeypatch):
    monkeypatch.setenv("INPUTS_LOG", str(Path("inputs.log").absolute()))
    # The recorder declines every case, so nothing is judged.
    tool("run", "inputs.txt", "cases.yaml", *OPTIONS, "--target", "own_target.py:Recorder", status=2)
    given = set(Path("inputs.log").read_text().splitlines())
    stored = {line for line in Path("input_hashes.log").read_text().splitlines() if "cholesky" not in line}
    assert stored - given == set()


def test_cases_keep_their_matrices(monkeypatch):
    """LAPACK makes these, and its last bits depend on the CPU, so no hash can stand for them."""
    monkeypatch.setenv("INPUTS_LOG", str(Path("inputs.log").absolute()))
    tool("run", "inputs.txt", "-k", "cholesky", *OPTIONS, "--target", "matrix_target.py:Recorder", status=2)
    given = dict(map(json.loads, Path("inputs.log").read_text().splitlines()))
    stored = dict(map(json.loads, Path("matrices.log").read_text().splitlines()))
    assert given.keys() == stored.keys()
    for name, values in stored.items():
        roundoff = np.finfo(name.partition("(")[0]).eps * np.abs(values).max(initial=0)
        np.testing.assert_allclose(given[name], values, rtol=0, atol=32 * roundoff, err_msg=name)


def test_the_target_gives_the_same_verdicts_and_the_baseline_holds():
    tool("run", *CASES, *OPTIONS, "--baseline", "baseline.json", "--strict", "--out", "now")
    assert verdicts("now") == verdicts("run")
    assert "No new failures, 0 fixed" in tool("diff", "run", "now")
    tool("diff", "now", "run")

    tool("report", "now", "--baseline", "baseline.json", "--update-baseline")
    updated = json.loads(Path("baseline.json").read_text())
    before = json.loads((STORED / "baseline.json").read_text())
    assert updated["format_version"] == 2
    assert [(entry["id"], entry["verdicts"], entry["reason"]) for entry in updated["entries"]] == [
        (entry["id"], entry["verdicts"], entry["reason"]) for entry in before["entries"]
    ]
    tool("report", "now", "--baseline", "baseline.json", "--strict")


def test_the_folder_is_reported_gated_and_merged():
    scripts = {path.name: path.read_text() for path in Path("run/repro").iterdir()}
    groups = {group["id"] for group in json.loads(Path("run/groups.json").read_text())}
    assert "paddle.sign mismatch (value): 2 cases" in tool("report", "run", status=1)
    tool("report", "run", "--fail-on", "critical", status=1)  # it recorded no severities
    tool("report", "run", "--baseline", "baseline.json", "--out", "merged")
    assert "tracked upstream" in Path("merged/summary.md").read_text("utf-8")
    for folder in ("run", "merged"):
        assert verdicts(folder) == verdicts(STORED / "run")
        assert {path.name: path.read_text() for path in Path(folder, "repro").iterdir()} == scripts
        assert {group["id"] for group in json.loads(Path(folder, "groups.json").read_text())} == groups


def test_the_folder_is_refused_once_it_has_lost_lines():
    passes = [json.dumps(result) + "\n" for result in results("run") if result["verdict"] == "pass"]
    Path("run/results.jsonl").write_text("".join(passes))
    tool("report", "run", "--strict", status=2)
    tool("diff", str(STORED / "run"), "run", status=2)


def test_repro_prints_a_stored_script_and_writes_a_new_one():
    signs = [result for result in results("run") if result["api"] == "paddle.sign"]
    (stored,) = [result for result in signs if "repro" in result]
    (other,) = [result for result in signs if "repro" not in result]
    assert tool("repro", "run", stored["id"]) == Path("run", stored["repro"]).read_text()
    script = tool("repro", "run", other["id"])
    compile(script, "script", "exec")
    assert "paddle.sign(" in script


def test_an_interrupted_run_is_resumed():
    journal = Path("run/results.jsonl")
    kept = results("run")[:8]
    kept[1]["notes"] = ["not run again"]
    journal.write_text("".join(json.dumps(result) + "\n" for result in kept))
    edit_info(complete=False, counts={})
    tool("run", *CASES, *OPTIONS, "--out", "run", "--resume", status=1)
    assert verdicts("run") == verdicts(STORED / "run")
    assert results("run")[1]["notes"] == ["not run again"]


def test_a_finished_run_is_retested():
    edit_info()
    target = Path("own_target.py")
    target.write_text(target.read_text().replace("np.sign(x) * 2", "np.sign(x)"))
    tool("run", *OPTIONS, "--out", "run", "--retest", "mismatch", status=1)
    signs = {result["id"]: "pass" for result in results("run") if result["api"] == "paddle.sign"}
    assert verdicts("run") == verdicts(STORED / "run") | signs


def test_every_keyword_of_a_declaration_still_means_what_it_did():
    plugin = ("--plugin", "own_declarations.py")
    tool("run", "kernel_calls.txt", *plugin, "--target", "torch", "-j", "1", "--no-shrink", "--out", "now", status=1)
    assert len(results("now")) == 17
    others = {result["api"]: result["verdict"] for result in results("now") if result["verdict"] != "pass"}
    assert others == {"kernels.wrong": "mismatch"}


def test_a_declaration_is_built_with_the_keywords_that_it_took():
    declaration = Declaration("mine.scale_", lambda x: 2 * x, {}, aliases={"input": "x"}, writes="x", grad=False)
    assert (declaration.aliases, declaration.writes, declaration.grad) == ({"input": "x"}, "x", False)
