import json
import sys

import pytest

RIGHT = 'paddle.abs(Tensor([3],"float32"), )'
WRONG = 'paddle.abs(Tensor([3],"float32"), name="doubles", )'
UNJUDGED = 'paddle.abs(Tensor([3],"float32"), novel=1, )'


def test_a_run_writes_its_folder_and_leaves_other_files(tool):
    (tool.folder / "out" / "repro").mkdir(parents=True)
    tool.write("out/repro/mine.py", "kept")
    calls = tool.write("calls.txt", RIGHT, WRONG, "  " + RIGHT, "paddle.abs(Tensor([3]", UNJUDGED)
    output = tool.quick(calls, "--out", "out", status=1)
    assert sorted(tool.verdicts("out").values()) == ["invalid", "mismatch", "pass", "unsupported"]
    (failure,) = [result for result in tool.results("out") if result["verdict"] == "mismatch"]
    assert failure["source"] == "calls.txt:2" and failure["repro"] in output
    assert tool("repro", "out", failure["id"][:8]) == (tool.folder / "out" / failure["repro"]).read_text()
    assert "unittest.TestCase" in tool("repro", "out", failure["id"], "--format", "unittest")
    assert "### To reproduce" in tool("repro", "out", failure["id"], "--format", "markdown")
    tool.write("again.yaml", tool("repro", "out", failure["id"], "--format", "yaml"))
    tool.quick("again.yaml", status=1)

    tool.quick("--call", RIGHT, "--out", "out")
    files = {str(path.relative_to(tool.folder / "out")) for path in (tool.folder / "out").rglob("*.*")}
    assert files == {
        "run.json",
        "results.jsonl",
        "groups.json",
        "report.html",
        "summary.md",
        "junit.xml",
        "support.csv",
        "repro/mine.py",
    }
    assert "paddle.abs(x)" in tool("repro", "out", tool.results("out")[0]["id"])


def test_someone_elses_report_is_not_overwritten(tool):
    tool.write("summary.md", "mine")
    assert "was not written by conformance" in tool.quick("--call", RIGHT, "--out", ".", status=2)


def test_the_baseline_keeps_reasons_and_catches_every_slip(tool):
    calls, baseline = tool.write("calls.txt", RIGHT, WRONG), tool.folder / "baseline.json"
    gate = ("--baseline", baseline)
    assert "--update-baseline" in tool.quick(calls, *gate, status=2)
    tool.quick(calls, *gate, "--update-baseline")
    stored = json.loads(baseline.read_text())
    (entry,) = stored["entries"]
    entry["reason"] = "tracked upstream"
    baseline.write_text(json.dumps(stored))
    tool.quick(calls, *gate, "--strict")
    tool.quick(calls, "--call", UNJUDGED, *gate, status=1)
    tool.quick("--call", RIGHT, *gate, "--update-baseline")
    assert json.loads(baseline.read_text()) == stored

    tool.quick(calls, *gate, "--out", "run")
    entry["findings"] = [{"kind": "dtype"}]
    baseline.write_text(json.dumps(stored))
    tool("report", "run")
    tool("report", "run", *gate, status=1)

    entry["id"] = next(result["id"] for result in tool.results("run") if result["call"] == RIGHT)
    baseline.write_text(json.dumps(stored))
    tool.quick("--call", RIGHT, *gate)
    tool.quick("--call", RIGHT, *gate, "--strict", status=1)


def test_a_known_case_that_left_its_file_is_named(tool):
    gate = ("--baseline", "baseline.json")
    tool.quick(tool.write("calls.txt", RIGHT, WRONG), *gate, "--update-baseline", "--no-shrink")
    output = tool.quick(tool.write("calls.txt", RIGHT), *gate)
    assert "In the baseline, and not in this run: 1 case" in output and WRONG in output


def test_a_target_that_cannot_start_leaves_no_green_report_and_loses_no_result(tool):
    tool.quick("--call", RIGHT, "--out", "out")
    tool.write("broken.py", "raise ImportError('half installed')")
    process = tool.start("run", "--call", RIGHT, "--out", "out", "--target", "broken:Target", "--oracle", "numpy")
    process.communicate(timeout=300)
    assert process.returncode == 2
    assert not any((tool.folder / "out" / name).exists() for name in ("report.html", "summary.md", "junit.xml"))
    assert "did not start" in tool("report", "out", status=2)
    assert "did not start" in tool("diff", "out", "out", status=2)
    assert tool.verdicts("out") == {RIGHT: "pass"}
    tool.quick("--call", RIGHT, "--out", "out", "--resume")
    tool("report", "out")


def test_an_oracle_that_fails_on_many_cases_breaks_the_gate(tool):
    tool.write("own.py", "from numpy import negative")
    tool.write(
        "broken.py",
        "from conformance.declare import Tensor, op",
        "op(':own.negative', x=Tensor(), numpy_answer=lambda x: -x if x.size > 3 else x.no_such_thing)(lambda x: -x)",
    )
    calls = tool.write("calls.txt", *(f'own.negative(Tensor([{size}],"float32"), )' for size in range(1, 11)))
    sides = ("--target", "conformance.adapter:Target", "--oracle", "numpy", "--plugin", "broken")
    assert "The oracle left 3 of 10 cases unjudged" in tool("run", calls, *sides, status=2)


def test_unjudged_cases_never_make_a_passing_run(tool):
    tool.quick("--call", UNJUDGED, status=2)
    tool.quick("--call", UNJUDGED, "--call", RIGHT)
    tool.quick("--call", UNJUDGED, "--call", RIGHT, "--strict", status=1)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--target", "padle"], "there is no target 'padle'"),
        (["--target-python", "/no/such/python"], "is not a program"),
        (["--shard", "0/3"], "from 1 to N"),
        (["--max-memory", "lots"], "not a size"),
        (["--update-baseline"], "needs --baseline"),
        (["--target", "reference", "--oracle", "numpy", "--device", "gpu"], "no device gpu"),
    ],
)
def test_bad_usage_exits_2(tool, arguments, words):
    assert words in tool("run", "--call", RIGHT, *arguments, status=2)


def test_a_missing_paddle_names_both_ways_out(tool):
    tool.write("sitecustomize.py", "import sys", "sys.modules['paddle'] = None")
    output = tool("run", "--call", RIGHT, "--oracle", "numpy", "--target-python", sys.executable, status=2)
    assert "conformance[paddle]" in output and "--target reference" in output
