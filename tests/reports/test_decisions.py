"""The gate's decision on stored runs, as `report` and `diff` make it."""

from xml.etree import ElementTree

import pytest
from report_folders import crash, result, write_run, wrong_values

from conformance.model.errors import UsageError
from conformance.model.reason import Reason
from conformance.results.baseline import read_baseline, update_baseline
from conformance.results.changes import Comparison
from conformance.results.folder import RunFolder
from conformance.results.gate import Gatekeeper
from conformance.session.merging import rebuild

pytestmark = pytest.mark.usefixtures("outside_github")


def gated(folder, **options):
    return rebuild([folder], folder, Gatekeeper(**options))


def junit_failures(folder):
    return len(ElementTree.parse(folder.junit_file).findall(".//failure"))


@pytest.mark.parametrize(
    ("severity", "statuses"),
    [("minor", [1, 0, 0]), ("major", [1, 1, 0]), ("critical", [1, 1, 1]), ("", [1, 1, 1]), ("unheard of", [1, 1, 1])],
)
def test_fail_on_lets_through_only_what_is_known_to_be_milder(tmp_path, severity, statuses):
    old = write_run(tmp_path / "old", [result(1), result(2)])
    new = write_run(tmp_path / "new", [wrong_values(1, severity=severity), result(2)])
    for fail_on, status in zip(["minor", "major", "critical"], statuses):
        assert gated(new, fail_on=fail_on) == junit_failures(new) == status
        assert Comparison(old, new, fail_on).exit_status == status


def test_fail_on_does_not_excuse_a_case_that_is_no_longer_judged(tmp_path):
    baseline = tmp_path / "baseline.json"
    update_baseline(baseline, [])
    run = write_run(tmp_path / "run", [result(1), result(2, "unsupported")])
    assert gated(run, baseline_file=baseline, fail_on="critical") == 1


def test_report_changes_the_threshold_of_a_run_without_its_baseline(tmp_path, capsys):
    results = [crash(1, severity="critical", standing="known"), wrong_values(2, severity="minor")]
    run = write_run(tmp_path, results, baseline="elsewhere.json")
    assert rebuild([run], run, None, fail_on="major") == 0
    text = capsys.readouterr().out
    assert "New, and milder than major: 1 case\n  paddle.sum minor mismatch (value)" in text
    assert "Known failures: 1 case" in text
    assert rebuild([run], run, None) == 0
    assert rebuild([run], run, None, fail_on="minor") == 1


def test_diff_breaks_when_a_failure_grows_past_the_threshold(tmp_path):
    old = write_run(tmp_path / "old", [wrong_values(1, severity="minor")])
    new = write_run(tmp_path / "new", [wrong_values(1, severity="critical")])
    assert (Comparison(old, new, "major").exit_status, Comparison(new, old, "major").exit_status) == (1, 0)


def with_inconclusive(path, count, reason):
    unjudged = [result(key, "inconclusive", reason_code=reason) for key in range(count)]
    return write_run(path, [*unjudged, *map(result, range(count, 100))])


@pytest.mark.parametrize(
    ("reason", "count", "status"),
    [
        (Reason.ORACLE_FAILED, 10, 0),
        (Reason.ORACLE_FAILED, 11, 2),
        (Reason.NO_ORACLE_GRADIENT, 11, 2),
        (Reason.ORACLE_LACKS, 50, 0),
        (Reason.ORACLE_LACKS, 51, 2),
        (Reason.TOO_BIG, 90, 0),
    ],
)
def test_a_broken_oracle_breaks_the_gate(tmp_path, reason, count, status):
    run = with_inconclusive(tmp_path / "run", count, reason)
    assert gated(run, fail_on="critical") == status
    assert junit_failures(run) == bool(status)
    sound = with_inconclusive(tmp_path / "sound", 0, reason)
    assert Comparison(sound, run).exit_status == status


def test_an_update_records_what_the_oracle_lacks_and_not_that_it_is_broken(tmp_path):
    baseline = tmp_path / "baseline.json"
    broken = with_inconclusive(tmp_path / "broken", 60, Reason.ORACLE_FAILED)
    assert gated(broken, baseline_file=baseline, update=True) == 2
    assert not baseline.exists()
    limited = with_inconclusive(tmp_path / "limited", 60, Reason.ORACLE_LACKS)
    assert gated(limited, baseline_file=baseline, update=True) == 0
    assert gated(limited, baseline_file=baseline) == 0


def test_an_update_keeps_what_another_run_wrote_meanwhile(tmp_path):
    baseline = tmp_path / "baseline.json"
    gates = [Gatekeeper(baseline, update=True) for _ in range(2)]
    for key, gate in enumerate(gates):
        run = write_run(tmp_path / str(key), [crash(key)])
        rebuild([run], run, gate)
    assert len(read_baseline(baseline)) == 2


DAMAGE = {
    "a lost line": (lambda text: text.splitlines(True)[0], r"has lost .*1 crash"),
    "a torn line": (lambda text: text[:-20], "has lost"),
    "an emptied file": (lambda text: "", "has lost"),
    "a line in the place of another": (lambda text: text.splitlines(True)[0] * 2, "has lost"),
    "a bad id": (lambda text: text.replace(crash(2).id, "../oops"), r"results.jsonl:2: the id '../oops'"),
    "no file": (None, "is missing"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_journal_is_refused_by_report_merge_and_diff(tmp_path, damage):
    change, words = DAMAGE[damage]
    whole = write_run(tmp_path / "whole", [result(1), result(2)])
    run = write_run(tmp_path / "run", [result(1), crash(2)])
    if change is None:
        run.journal_file.unlink()
    else:
        run.journal_file.write_text(change(run.journal_file.read_text()))
    for use in [
        lambda: rebuild([run], run, None),
        lambda: gated(run, strict=True),
        lambda: rebuild([whole, run], RunFolder(tmp_path / "merged"), None),
        lambda: Comparison(whole, run),
        lambda: Comparison(run, whole),
    ]:
        with pytest.raises(UsageError, match=words):
            use()


def test_an_unfinished_run_never_passes(tmp_path):
    run = write_run(tmp_path, [result(1)], complete=False)
    assert rebuild([run], run, None) == gated(run) == 2


@pytest.mark.parametrize("out", ["part", "merged"])
@pytest.mark.parametrize("gate", [None, Gatekeeper(strict=True)])
def test_one_shard_of_two_is_not_a_run(tmp_path, out, gate):
    part = write_run(tmp_path / "part", [result(1)], shard="1/2")
    with pytest.raises(UsageError, match="shard 2/2 is missing"):
        rebuild([part], RunFolder(tmp_path / out), gate)


def test_a_refused_merge_leaves_no_green_report(tmp_path):
    parts = [write_run(tmp_path / str(index), [result(index)], shard=f"{index}/2") for index in (1, 2)]
    merged = RunFolder(tmp_path / "merged")
    assert rebuild(parts, merged, None) == 0
    with pytest.raises(UsageError, match="is missing"):
        rebuild(parts[:1], merged, None)
    assert not any(path.exists() for path in merged.report_files)


def test_shards_must_share_their_selection_and_whole_runs_need_not(tmp_path):
    def runs(*shards):
        return [
            write_run(tmp_path / select, [result(select)], shard=shard, settings={"select": select})
            for shard, select in zip(shards, ["sum", "mean"])
        ]

    merged = RunFolder(tmp_path / "merged")
    with pytest.raises(UsageError, match="-k was 'sum' and is 'mean'"):
        rebuild(runs("1/2", "2/2"), merged, None)
    assert rebuild(runs("", ""), merged, None) == 0


def test_the_order_of_overlapping_runs_cannot_hide_a_failure(tmp_path):
    runs = [write_run(tmp_path / "good", [result(1)]), write_run(tmp_path / "bad", [crash(1)])]
    for order in (runs, runs[::-1]):
        assert rebuild(order, RunFolder(tmp_path / "merged"), None) == 1


@pytest.fixture
def absent(tmp_path, monkeypatch):
    """Says which of the known failures 1 and 2 (in a.txt) and 3 (in b.txt) a run reports as gone."""
    monkeypatch.chdir(tmp_path)
    baseline = tmp_path / "reports" / "baseline.json"
    known = {1: crash(1, source="a.txt:1"), 2: crash(2, source="a.txt:2"), 3: crash(3, source="b.txt:1")}
    for name in ("a.txt", "b.txt"):
        (tmp_path / name).touch()
    update_baseline(baseline, known.values())

    def run_with(*keys, **info):
        run = write_run(tmp_path / "run", [known[key] for key in keys], **info)
        assert gated(run, baseline_file=baseline) == 0
        gone = [entry.id for entry in run.info().gate.absent_entries]
        for report in (run.markdown_file, run.html_file):
            assert all(case_id in report.read_text("utf-8") for case_id in gone)
        return [key for key in known if known[key].id in gone]

    return run_with


def test_a_known_case_that_left_the_suite_is_reported(absent, tmp_path):
    assert absent(1, 3) == [2]
    assert absent(1, 2, case_files=["a.txt", "b.txt"]) == [3]
    (tmp_path / "b.txt").unlink()
    assert absent(1, 2) == [3]


def test_a_case_that_the_run_did_not_ask_for_is_not_reported(absent):
    assert absent(1, 2) == []
    assert absent(1, settings={"select": "one"}) == []
    assert absent(1, left_out=1, left_out_frameworks=["paddle"]) == []


def test_groups_are_ordered_by_severity_and_show_their_worst_case(tmp_path):
    results = [wrong_values(key, api="paddle.a", severity="minor") for key in range(5)]
    results += [
        wrong_values(5, api="paddle.b", severity="minor"),
        wrong_values(66, api="paddle.b", severity="critical"),
    ]
    results += [result(7, "target_error", api="paddle.c", severity="major")]
    run = write_run(tmp_path, results, grouped=False)
    gated(run)
    found = [(group.api, group.severity, group.example.severity) for group in run.groups()]
    assert found == [
        ("paddle.b", "critical", "critical"),
        ("paddle.c", "major", "major"),
        ("paddle.a", "minor", "minor"),
    ]
