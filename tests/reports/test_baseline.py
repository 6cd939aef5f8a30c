"""What a baseline accepts, and what an update keeps."""

import json
import multiprocessing
import random

import pytest
from report_folders import result

from conformance.model.errors import UsageError
from conformance.model.records import SEVERITIES, Error, Finding
from conformance.results.baseline import read_baseline, update_baseline
from conformance.results.gate import Gatekeeper


def mismatch(*findings, key=1):
    """Each finding is "kind phase severity"."""
    found = [Finding(kind, phase, "differs", severity=severity) for kind, phase, severity in map(str.split, findings)]
    worst = min((finding.severity for finding in found), key=SEVERITIES.index)
    return result(key, "mismatch", findings=found, severity=worst)


def raises(kind, phase="forward", verdict="target_error", severity="major"):
    return result(1, verdict, error=Error(kind, "no", phase), severity=severity)


def dies(signal="SIGSEGV"):
    return raises(signal, verdict="crash", severity="critical")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "baseline.json"


def standing(path, seen):
    return Gatekeeper(path).standing(seen).standing


def write_format_1(path, **fields):
    path.write_text(json.dumps({"format_version": 1, "entries": [{"id": result(1).id, **fields}]}))


@pytest.mark.parametrize(
    ("known", "worse"),
    [
        (mismatch("value backward minor"), mismatch("value forward minor")),
        (mismatch("value backward minor"), mismatch("value backward critical")),
        (mismatch("dtype forward major"), mismatch("dtype forward major", "value forward major")),
        (
            mismatch("dtype forward major", "value forward minor"),
            mismatch("dtype forward major", "value forward major"),
        ),
        (raises("ValueError"), raises("MemoryError")),
        (raises("ValueError", "backward"), raises("ValueError", "forward")),
        (result(1, "missing_error", severity="minor"), result(1, "missing_error", severity="major")),
        (result(1, "missing_error", severity="minor"), result(1, "missing_error")),
    ],
)
def test_an_entry_accepts_nothing_worse(path, known, worse):
    update_baseline(path, [known])
    assert (standing(path, known), standing(path, worse)) == ("known", "new")


def test_an_entry_accepts_what_got_better_and_an_update_locks_that_in(path):
    before, after = mismatch("dtype forward major", "value forward major"), mismatch("value forward minor")
    update_baseline(path, [before])
    assert standing(path, after) == "known"
    update_baseline(path, [after])
    assert standing(path, before) == "new"


def test_format_1_keeps_its_meaning_until_the_case_is_updated(path):
    write_format_1(path, verdicts=["mismatch"], kinds=["value"], reason="mine")
    mild, plain = mismatch("value backward minor"), mismatch("value forward critical")
    assert standing(path, mild) == standing(path, plain) == "known"
    assert standing(path, mismatch("dtype forward minor")) == "new"

    update_baseline(path, [mismatch("shape forward major", key=2)])
    assert json.loads(path.read_text())["format_version"] == 2
    assert standing(path, plain) == "known"

    update_baseline(path, [mild])
    assert (standing(path, mild), standing(path, plain)) == ("known", "new")
    assert read_baseline(path)[mild.id].reason == "mine"


def test_an_update_narrows_a_format_1_entry_to_the_error_seen(path):
    write_format_1(path, verdicts=["target_error"])
    assert standing(path, raises("KeyError")) == "known"
    update_baseline(path, [raises("ValueError")])
    assert standing(path, raises("KeyError")) == "new"


def test_an_update_keeps_the_verdicts_that_a_user_listed(path):
    write_format_1(path, verdicts=["pass", "crash", "mismatch"], kinds=["value"])
    outcomes = [dies(), raises("ValueError"), mismatch("value forward major"), result(1), result(1, "unsupported")]
    for seen in outcomes:
        update_baseline(path, [seen])
    assert read_baseline(path)[result(1).id].verdicts == ["pass", "crash", "mismatch", "target_error", "unsupported"]
    assert [standing(path, seen) for seen in outcomes] == ["known", "known", "known", "", "known"]


def test_listed_verdicts_do_not_stop_an_update_from_narrowing(path):
    write_format_1(path, verdicts=["mismatch", "crash"], kinds=["value"])
    update_baseline(path, [mismatch("value backward minor")])
    assert standing(path, mismatch("value forward critical")) == "new"
    assert standing(path, dies()) == "known"


def test_an_update_keeps_the_errors_that_a_user_listed(path):
    entry = {"id": result(1).id, "verdicts": ["crash"], "errors": [{"type": "SIGSEGV"}, {"type": "SIGABRT"}]}
    path.write_text(json.dumps({"format_version": 2, "entries": [entry]}))
    update_baseline(path, [dies("SIGSEGV")])
    assert (standing(path, dies("SIGABRT")), standing(path, dies("SIGFPE"))) == ("known", "new")


def test_after_any_update_the_result_is_accepted_and_a_second_update_changes_nothing(path):
    choose = random.Random(0)
    outcomes = [dies(), raises("A"), raises("B", "backward"), result(1), result(1, "rejected"), result(1, "flaky")]
    outcomes += [mismatch(f"{kind} forward {severity}") for kind in ("value", "dtype") for severity in SEVERITIES]
    for _ in range(40):
        verdicts = choose.sample(["pass", "crash", "mismatch", "target_error", "rejected"], choose.randint(1, 3))
        write_format_1(path, verdicts=verdicts, kinds=choose.choice([[], ["value"]]))
        for seen in choose.choices(outcomes, k=4):
            update_baseline(path, [seen])
            assert standing(path, seen) in ("known", "")
            once = path.read_text()
            update_baseline(path, [seen])
            assert path.read_text() == once


def add_entries(path, keys):
    for key in keys:
        update_baseline(path, [result(key, "crash")])


def test_updates_at_the_same_time_lose_nothing(path):
    processes = multiprocessing.get_context("spawn")
    writers = [processes.Process(target=add_entries, args=(path, range(start, 180, 3))) for start in range(3)]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert len(read_baseline(path)) == 180


GOOD = '{"id": "a", "verdicts": ["crash"]}'


@pytest.mark.parametrize(
    ("fourth_line", "words"),
    [
        ("<<<<<<< HEAD", "not a baseline"),
        ('{"id": "b", "verdicts": ["crsh"]}', "'crsh' is not one of"),
        ('{"id": "b", "verdicts": "crash"}', "Expected `array`"),
        ('{"id": "b", "verdicts": [], "raeson": ""}', "unknown field `raeson`"),
        ('{"id": "b", "verdicts": [], "severity": "small"}', "'small' is not one of"),
        ('{"id": "b", "verdicts": [], "reason": "caf\xe9"}', "not valid text"),
        (GOOD, "is there twice"),
    ],
)
def test_an_error_names_its_line(path, fourth_line, words):
    path.write_bytes(f'{{"format_version": 2,\r\n"entries": [\r\n{GOOD},\r\n{fourth_line}\r\n]}}'.encode("latin-1"))
    with pytest.raises(UsageError, match=f"baseline.json:4:.*{words}"):
        read_baseline(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_baseline_reads_as_editors_save_it(path, encoding):
    path.write_text(f'{{"format_version": 1, "entries": [{GOOD}]}}', encoding)
    assert list(read_baseline(path)) == ["a"]


def test_a_newer_format_is_refused(path):
    path.write_text('{"format_version": 3, "causes": []}')
    with pytest.raises(UsageError, match="newer release"):
        read_baseline(path)
