"""Groups, baselines and comparisons by cause."""

import json
import re

import pytest
from report_folders import crash, result, write_run, wrong_values

from conformance.execute.causes import set_cause
from conformance.model.cause import Circumstance, Signature
from conformance.model.errors import UsageError
from conformance.model.records import Error, Finding
from conformance.reports import diff
from conformance.results.baseline import read_baseline
from conformance.results.changes import Comparison
from conformance.results.gate import Gatekeeper
from conformance.session.merging import rebuild

pytestmark = pytest.mark.usefixtures("outside_github")


def wrong(key, severity="major", circumstance=Circumstance.LARGE, signature=None, **fields):
    failure = wrong_values(key, severity=severity, **fields)
    set_cause(failure, signature, circumstance)
    return failure


def wrong_gradient(key, of="x", severity="critical", **fields):
    finding = Finding("value", "backward", "wrong", f"gradient of {of}")
    return wrong(key, severity, Circumstance.ORDINARY, findings=[finding], **fields)


def raises(key, **fields):
    failure = result(key, "target_error", severity="major", error=Error("ValueError", "no", "backward"), **fields)
    set_cause(failure)
    return failure


def rounds(key, api):
    return wrong(key, "minor", signature=Signature.FLOAT32_ARGUMENT, api=api)


@pytest.fixture
def gate(tmp_path):
    def run(results, seed=0, **options):
        folder = write_run(tmp_path / "run", results, grouped=False, seed=seed)
        return rebuild([folder], folder, Gatekeeper(run.file, **options))

    run.file = tmp_path / "baseline.json"
    known = [wrong(1), wrong(2, "minor"), wrong_gradient(3), rounds(4, "paddle.stanh")]
    assert (
        run([*known, result(5, "rejected"), result(6, "unsupported", api="paddle.max")], update=True, by_cause=True)
        == 0
    )
    return run


def test_a_baseline_by_cause_has_one_readable_entry_for_each(gate):
    entries = json.loads(gate.file.read_text())["entries"]
    assert len(entries) == 3 and all(entry["reason"] for entry in entries)
    assert "paddle.sum: mismatch (value), only for large or tiny values" in [entry["what"] for entry in entries]


def test_it_accepts_other_cases_of_its_causes_and_other_calls_that_are_rightly_declined(gate):
    declined = [result(13, "rejected"), result(14, "inconclusive"), result(15, "unsupported", dtype="float16")]
    others = [wrong(11, api="paddle.Tensor.sum"), wrong_gradient(12), result(16, "unsupported", api="paddle.max")]
    assert gate([result(1), *others, *declined], seed=1, strict=True) == 0


@pytest.mark.parametrize(
    "fault",
    [
        wrong(11, "critical"),
        wrong(11, circumstance=Circumstance.EMPTY),
        wrong(11, api="paddle.mean"),
        wrong_gradient(11, of="y"),
        rounds(11, "paddle.scale"),
        raises(1),
        result(11, "unsupported"),
    ],
)
def test_it_accepts_nothing_else(gate, fault):
    assert gate([result(0), fault]) == 1


def test_an_update_drops_a_cause_only_when_its_example_passes_on_the_same_inputs(gate):
    gate.file.write_text(re.sub('"reason": "[^"]*"', '"reason": "mine"', gate.file.read_text()))
    assert gate([result(3), wrong(11, "minor")], seed=1, update=True) == 0
    assert len(read_baseline(gate.file).causes) == 3 and gate([wrong(12)]) == 0
    assert (gate([result(3)]), gate([result(3)], strict=True)) == (0, 1)
    assert gate([result(3), wrong(1, "minor")], update=True) == 0
    causes = read_baseline(gate.file).causes
    assert len(causes) == 2 and causes[wrong(1).cause].reason == "mine"
    assert gate([wrong(12)]) == 1


def test_a_bad_entry_names_its_line(gate):
    gate.file.write_text(gate.file.read_text().replace('"major"', '"huge"'))
    with pytest.raises(UsageError, match=r"baseline.json:\d: .*'huge'"):
        read_baseline(gate.file)


def test_groups_are_causes_ordered_by_severity_and_then_by_how_ordinary_the_input_is(tmp_path):
    failures = [
        *(wrong(key, circumstance=Circumstance.EMPTY) for key in range(5)),
        wrong(5, "minor", Circumstance.ORDINARY),
        wrong(6, api="paddle.Tensor.sum"),
        wrong(7),
        wrong_gradient(8),
    ]
    folder = write_run(tmp_path / "run", failures, grouped=False)
    rebuild([folder], folder, Gatekeeper())
    groups = folder.groups()
    assert [group.id for group in groups] == [failures[index].cause for index in (8, 7, 0, 5)]
    assert (groups[1].apis, groups[1].needs) == (["paddle.sum", "paddle.Tensor.sum"], "only for large values")


def compared(tmp_path, old, new, fail_on="minor", **info):
    comparison = Comparison(write_run(tmp_path / "old", old), write_run(tmp_path / "new", new, **info), fail_on)
    return comparison, {section.key: section.total for section in comparison.sections if section.total}


def test_diff_puts_what_got_worse_first_and_fails_on_it(tmp_path):
    comparison, totals = compared(tmp_path, [raises(1), wrong(2, "minor")], [wrong_gradient(1), wrong(2)])
    assert (totals, comparison.exit_status) == ({"worse": 2}, 1)
    comparison, _ = compared(tmp_path, [raises(1), result(2)], [wrong_gradient(1, severity="major"), crash(2)])
    assert diff.plain(comparison).split("\n\n")[1].startswith("Got worse: 1 case\n  paddle.sum: major target_error")
    comparison, totals = compared(tmp_path, [wrong_gradient(1), wrong(2)], [raises(1), wrong(2, "minor")])
    assert (totals, comparison.exit_status) == ({"changed": 2}, 0)


def test_diff_compares_runs_of_other_seeds_by_cause(tmp_path):
    old, moved = [wrong(1), result(2), result(3)], [result(1), wrong(2), wrong(4)]
    comparison, totals = compared(tmp_path, old, moved, seed=8)
    assert (totals, comparison.exit_status) == ({"same-cause": 3, "dropped": 1}, 0)
    assert compared(tmp_path, old, moved)[1]["new"] == 2
    assert compared(tmp_path, old, [wrong(2, "critical"), raises(3)], seed=8)[1] == {"worse": 1, "new": 1, "dropped": 1}


def test_diff_compares_sweeps_of_other_budgets_by_cause(tmp_path):
    old = write_run(tmp_path / "old", [wrong(1), result(2)], settings={"budget": 10})
    for results, status in [([wrong(1), wrong(3)], 0), ([wrong(1), wrong(2)], 1), ([raises(3)], 1)]:
        assert Comparison(old, write_run(tmp_path / "new", results, settings={"budget": 20})).exit_status == status


def test_diff_does_not_pass_an_unfinished_run(tmp_path):
    comparison, _ = compared(tmp_path, [result(1), result(2)], [result(1)], complete=False)
    assert comparison.exit_status == Comparison(comparison.new, comparison.old).exit_status == 2


def test_a_fault_that_spared_plain_calls_may_not_reach_them(gate):
    plain = [f'paddle.det(Tensor([{size}, {size}],"float32"), )' for size in (2, 3)]
    batch = 'paddle.det(Tensor([4, 2, 2],"float32"), )'
    passes = [result(key, api="paddle.det", call=call) for key, call in enumerate(plain, 21)]
    assert gate([*passes, wrong_gradient(23, api="paddle.det", call=batch)], update=True) == 0
    assert gate([*passes, wrong_gradient(24, api="paddle.det", call=batch.replace("4", "5"))]) == 0
    assert gate([passes[0], wrong_gradient(22, api="paddle.det", call=plain[1])]) == 1
