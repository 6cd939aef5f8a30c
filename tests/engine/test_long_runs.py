import functools
import json
import resource
import signal
import time

import msgspec
import psutil
import pytest

from conformance.cases.stored import culprit_of
from conformance.model.records import Result


def line(size, fault="none"):
    return f'paddle.abs(Tensor([{size}],"float32"), name="{fault}", )'


def mixed_list(tool, count, usual="none"):
    faults = {size: {7: "dies", 13: "doubles"}.get(size % 40, usual) for size in range(1, count + 1)}
    tool.write("calls.txt", *(line(size, fault) for size, fault in faults.items()))
    return {
        line(size, fault): {"dies": "crash", "doubles": "mismatch"}.get(fault, "pass") for size, fault in faults.items()
    }


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def under_way(tool, *arguments):
    journal = tool.folder / "reports/latest/results.jsonl"
    before = journal.stat().st_size if journal.exists() else 0
    # Tests that a shell starts in the background inherit an ignored SIGINT.
    heed = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = tool.start("run", *tool.QUICK, "calls.txt", "--jobs", 2, *arguments, preexec_fn=heed)
    wait_for(lambda: journal.exists() and journal.stat().st_size > before)
    return process


@pytest.mark.parametrize(("number", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_stopped_run_leaves_no_process_and_resumes(tool, number, status):
    expected = mixed_list(tool, 400, "slow")
    process = under_way(tool)
    children = psutil.Process(process.pid).children(recursive=True)
    assert len(children) >= 4
    process.send_signal(number)
    process.communicate()
    assert process.returncode == status

    def gone(child):
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_for(lambda: all(map(gone, children)))
    with (tool.folder / "reports/latest/results.jsonl").open("a") as journal:
        journal.write('{"id": "torn')
    tool.quick("calls.txt", "--resume", "--no-shrink", status=1)
    assert tool.verdicts() == expected


def test_a_full_disk_loses_nothing(tool):
    expected = mixed_list(tool, 600)

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    assert "--resume" in tool.quick("calls.txt", "--jobs", 8, status=2, preexec_fn=small_disk)
    tool.quick("calls.txt", "--resume", "--no-shrink", status=1)
    assert tool.verdicts() == expected


def test_two_runs_cannot_share_a_folder(tool):
    tool.write("calls.txt", *map(line, range(64)), line(1, "hangs"))
    process = under_way(tool, "--timeout", 600)
    try:
        assert "another run" in tool.quick("calls.txt", status=2)
    finally:
        process.kill()
        process.communicate()


def test_resume_says_what_differs(tool):
    tool.quick("--call", line(1))
    assert "seed was 0 and is 1" in tool.quick("--call", line(1), "--resume", "--seed", 1, status=2)
    tool.environment["PLANTED_BUILD"] = "b"
    assert "the target's build" in tool.quick("--call", line(1), "--resume", status=2)


def test_resume_follows_edits_of_the_case_files(tool):
    tool.write("calls.txt", line(1, "doubles"), line(2), line(3))
    tool.quick("calls.txt", "--no-shrink", status=1)
    tool.write("calls.txt", line(2), line(4), line(3))
    assert "Dropped 1 earlier result" in tool.quick("calls.txt", "--resume")
    sources = {result["call"]: result["source"] for result in tool.results()}
    assert sources == {line(2): "calls.txt:1", line(4): "calls.txt:2", line(3): "calls.txt:3"}


def test_lost_results_are_refused_by_retest_and_restored_by_resume(tool):
    tool.write("calls.txt", line(1), line(2, "doubles"))
    tool.quick("calls.txt", "--no-shrink", status=1)
    journal = tool.folder / "reports/latest/results.jsonl"
    journal.write_text("".join(each for each in journal.read_text().splitlines(True) if "doubles" not in each))
    assert "has lost results" in tool.quick("--retest", "pass", status=2)
    tool.quick("calls.txt", "--resume", "--no-shrink", status=1)
    assert tool.verdicts() == {line(1): "pass", line(2, "doubles"): "mismatch"}


def test_shards_of_different_cases_are_not_merged(tool):
    for shard in (1, 2):
        tool.write("calls.txt", *map(line, range(1, 10 * shard)))
        tool.quick("calls.txt", "--shard", f"{shard}/2", "--out", shard)
    assert "different cases" in tool("report", 1, 2, "--out", "all", status=2)


def test_retest_reruns_only_the_named_verdicts(tool):
    tool.write("calls.txt", line(1), line(1 << 20))
    tool.quick("calls.txt", "--max-memory", "1MB")
    assert "needs about 24 MB" in tool.results()[1]["reason"]
    tool.quick("--retest", "inconclusive")
    assert tool.verdicts() == {line(1): "pass", line(1 << 20): "pass"}


def test_merged_shards_are_one_run(tool):
    expected = mixed_list(tool, 120)
    for shard in (1, 2, 3):
        tool.quick("calls.txt", "--shard", f"{shard}/3", "--out", shard, "--jobs", shard, status=1)
    assert "shard 3/3 is missing" in tool("report", 1, 2, "--out", "all", status=2)
    tool("report", 1, 2, 3, "--out", "all", status=1)
    assert tool.verdicts("all") == expected
    scripts = [result["repro"] for result in tool.results("all") if "repro" in result]
    assert len(scripts) == 2 and all((tool.folder / "all" / script).exists() for script in scripts)


def test_the_case_that_corrupted_the_process_is_named(tool):
    tool.write("calls.txt", line(1), line(2, "corrupts"), line(3), line(4), line(5, "suffers"), line(6))
    tool.quick("calls.txt", "--jobs", 1, status=1)
    (flaky,) = [result for result in tool.results() if result["verdict"] != "pass"]
    assert (flaky["verdict"], flaky["call"], flaky["culprit"]) == ("flaky", line(5, "suffers"), line(2, "corrupts"))
    script = (tool.folder / "reports" / "latest" / flaky["repro"]).read_text()
    compile(script, "script", "exec")
    assert script.index("for _ in range(") < script.index("name='corrupts'") < script.index("name='suffers'")


def test_the_script_keeps_the_options_of_the_culprit(tool):
    culprit = {"call": line(2, "corrupts"), "grad": {"order": 2}}
    tool.write("calls.yaml", json.dumps([culprit, {"call": line(5, "suffers")}]))
    tool.quick("calls.yaml", "--jobs", 1, status=1)
    (flaky,) = [result for result in tool.results() if result["verdict"] == "flaky"]
    assert flaky["culprit_options"]["order"] == 2
    assert culprit_of(msgspec.convert(flaky, Result)).id == tool.results()[0]["id"]


def test_an_exploding_output_costs_one_case(tool):
    tool.write("calls.txt", line(1, "explodes"), line(2))
    tool.quick("calls.txt", "--max-memory", "200MB")
    assert tool.verdicts() == {line(1, "explodes"): "inconclusive", line(2): "pass"}


def test_a_maker_fills_a_large_tensor_in_pieces(tool):
    tool.quick("--call", 'paddle.any(Tensor([2, 40000001],"bool"), axis=1)', "--max-memory", "500MB")
    assert tool.results()[0]["verdict"] == "pass"


def test_large_tensors_are_compared_to_their_last_element(tool):
    size = 9_000_001
    tool.write("calls.txt", line(size), line(size, "doubles"))
    tool.quick("calls.txt", "--no-shrink", status=1)
    right, wrong = tool.results()
    assert (right["verdict"], wrong["findings"][0]["count"]) == ("pass", size)
