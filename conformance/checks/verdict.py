"""From the target's reply and the oracle's answer to one verdict, and to who is to blame."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from conformance.checks.autocast import at_precision
from conformance.checks.compare import Comparer, Fault
from conformance.checks.differences import number
from conformance.checks.evidence import value_of
from conformance.checks.expect import pinned, side_effects
from conformance.generate.call import Call
from conformance.model.arrays import Array, inexact, widen
from conformance.model.case import Tolerance
from conformance.model.records import Error
from conformance.oracles.numpy_oracle import NumpyOracle
from conformance.oracles.oracle import Oracle, Outcome, Refusal, from_reply, same_reply

NUMPY = NumpyOracle()


@dataclass(slots=True)
class Answer:
    """What the oracles make of a call. With both fields set, the first oracle refused and NumPy stood in."""

    outcome: Outcome | None = None
    refusal: Refusal | None = None


@dataclass(slots=True)
class Judgement:
    verdict: str
    reason: str = ""
    faults: list[Fault] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    error: Error | None = None
    second_opinion: str = ""
    actual: Outcome | None = None

    @property
    def signature(self) -> tuple[Any, ...]:
        """Equal for two runs that fail the same way."""
        return self.verdict, sorted({(fault.finding.kind, fault.finding.phase) for fault in self.faults})


def consult(oracle: Oracle, call: Call, gradients: bool = True) -> Answer:
    try:
        return Answer(oracle.evaluate(call, gradients=gradients))
    except Refusal as refusal:
        return stand_in(call, refusal) if oracle.name == "torch" else Answer(None, refusal)


def stand_in(call: Call, refusal: Refusal) -> Answer:
    """Ask NumPy where torch has no answer."""
    if refusal.kind in ("invalid", "unspecified"):
        return Answer(None, refusal)
    try:
        return Answer(NUMPY.evaluate(call), refusal)
    except Refusal as second:
        if second.kind == "invalid" or second.kind == refusal.kind == "refused":
            return Answer(
                None, Refusal("invalid", second.why if second.kind == "invalid" else f"{refusal.why}; {second.why}")
            )
        return Answer(None, refusal)


@dataclass
class Judge:
    tolerance: Tolerance | None
    memory: int
    target_is_reference: bool = False

    def judge(self, call: Call, answer: Answer, reply: dict[str, Any]) -> Judgement:
        error, peer = reply.get("error"), answer.outcome.reply if answer.outcome else None
        if error is not None and "outputs" not in reply:
            judgement = self._failed_call(call, answer, error)
        elif peer and not error and call.case.expect is None and same_reply(reply, peer):
            # Between two builds the question is whether they agree, so a fault that they share is no finding.
            judgement = Judgement("pass", actual=from_reply(reply))
        else:
            actual, narrow = from_reply(reply), reply.get("autocast")
            if narrow and answer.outcome is not None:
                actual, expected = at_precision(narrow, call, actual, answer.outcome)
                answer = Answer(expected, answer.refusal)
            judgement = self._answered_call(call, answer, actual)
            if narrow:
                judgement.notes.append(f"autocast took effect, so the call was judged at the precision of {narrow}")
            if error is not None and judgement.verdict in ("pass", "inconclusive"):
                judgement = self._failed_call(call, answer, error)
        judgement.notes += reply.get("notes", ())
        return judgement

    def _failed_call(self, call: Call, answer: Answer, error: dict[str, str]) -> Judgement:
        category, backward = error["category"], error["phase"] == "backward"
        record = Error(**{key: error.get(key, "") for key in Error.__struct_fields__[:6]})
        said = error["message"].strip().partition("\n")[0][:300]
        said = said if category in ("crash", "timeout", "memory") else f"{error['type']}: {said}"
        said += f" (in {record.inside})" * bool(record.inside) + " in the backward pass" * backward
        refusal, expected = answer.refusal, answer.outcome
        both_refuse = refusal is not None and refusal.kind in ("invalid", "refused") and not backward
        if category in ("crash", "timeout"):
            return Judgement(category, said, error=record)
        if category == "sticky":
            return Judgement("crash", f"a device error left the process unusable: {said}", error=record)
        # Asking for terabytes on a small call is a wrong size in the kernel, and no shortage.
        absurd = expected is not None and re.search(r"\d{13}", said) is not None
        if category == "memory" and not both_refuse and not absurd:
            return Judgement("inconclusive", f"out of memory: {said}")
        if category == "set-up":
            return Judgement("inconclusive", f"the target could not make the inputs: {said}")
        lacks = category == "unsupported" or (category == "mixed dtypes" and call.mixed_dtypes)
        if call.case.expect is not None and call.case.expect.error and not backward and (both_refuse or not lacks):
            return Judgement("pass")
        if refusal is not None and both_refuse and error["type"] != "Unsupported":
            return Judgement("rejected", refusal.why)
        if lacks:
            return Judgement("unsupported", said)
        # What another build or mode answers is a regression here, whether or not it is documented.
        peer_answers = expected is not None and expected.reply is not None
        if not peer_answers and (excuse := call.why_refusable() or (expected.refusable if expected else "")):
            return Judgement("rejected", f"{excuse}; {said}")
        if expected is None:
            assert refusal is not None
            return Judgement("inconclusive", f"{refusal.why}; the target raised {said}")
        if backward and expected.gradients is None and not call.random:
            why = expected.backward_error or "NumPy has no gradients"
            return Judgement("inconclusive", f"the gradients have no oracle: {why}; the target raised {said}")
        return Judgement("target_error", said, error=record, second_opinion=self._numpy_on_validity(call))

    def _numpy_on_validity(self, call: Call) -> str:
        if self.target_is_reference or call.nbytes > 1 << 28:
            return ""
        try:
            NUMPY.evaluate(call)
        except Refusal as refusal:
            return f"NumPy has no answer: {refusal.why}"
        return "NumPy has an answer too"

    def _answered_call(self, call: Call, answer: Answer, actual: Outcome) -> Judgement:
        expect, expected, refusal = call.case.expect, answer.outcome, answer.refusal
        tolerance = call.case.tolerance or self.tolerance
        invalid = refusal is not None and refusal.kind == "invalid"
        if invalid and self.target_is_reference:  # the declaration is the reference's own check of its arguments
            return Judgement("pass") if expect and expect.error else Judgement("rejected", refusal.why)  # type: ignore[union-attr]
        if invalid or (expect is not None and expect.error):
            why = refusal.why if refusal and invalid else "the case expects an error"
            returned = ", ".join(f"{output.dtype}{list(output.shape)}" for output in actual.outputs[:3])
            return Judgement("missing_error", f"returned {returned or 'None'}, but {why}", actual=actual)

        judgement = Judgement("pass", actual=actual)
        doubts: list[str] = []
        if expected is not None and not (self.target_is_reference and refusal):
            comparer = Comparer(call, actual, expected, tolerance, self.memory)
            comparer.forward()
            if comparer.faults and not self.target_is_reference:
                judgement.second_opinion = self._second_opinion(comparer, doubts)
            if actual.gradients is not None and not comparer.faults and not doubts:
                comparer.backward()
                for fault in comparer.faults:
                    _add_distances(fault, None, call)
            judgement.faults, judgement.notes = comparer.faults, list(dict.fromkeys(comparer.notes))
            doubts += comparer.doubts
            if refusal is not None:
                judgement.notes.append(f"judged by NumPy, since {refusal.why}")
        elif expect is None or expect.values is None:
            assert refusal is not None
            doubts.append(refusal.why)
        if actual.changed and not call.unmodelled:
            judgement.faults += side_effects(call, actual)
        if expect is not None:
            found = {fault.finding.kind for fault in judgement.faults}
            judgement.faults += [
                fault for fault in pinned(expect, actual, tolerance) if fault.finding.kind not in found
            ]
        if tolerance is not None:
            given = "bit for bit" if tolerance.bitwise else f"with rtol={tolerance.rtol:g} and atol={tolerance.atol:g}"
            judgement.notes.append(f"compared {given}, in place of the computed allowance")
        if judgement.faults:
            judgement.verdict, judgement.reason = "mismatch", judgement.faults[0].finding.message
        elif doubts:
            judgement.verdict, judgement.reason = "inconclusive", doubts[0]
        return judgement

    def _second_opinion(self, comparer: Comparer, doubts: list[str]) -> str:
        """Where NumPy takes the target's side against torch, the failure is not the target's."""
        call, oracle = comparer.call, comparer.expected.oracle
        if oracle is NUMPY or oracle is None or call.random or comparer.evidence.bytes_needed > self.memory:
            return ""
        try:
            second = NUMPY.evaluate(call)
        except Refusal as refusal:
            return f"NumPy has no answer: {refusal.why}"
        for fault in comparer.faults:
            _add_distances(fault, second, call)
        with_oracle = Comparer(call, second, comparer.expected, None, self.memory, _evidence=comparer.evidence)
        with_oracle.forward()
        if not with_oracle.faults:
            return f"NumPy agrees with {oracle.name}"
        with_target = Comparer(call, comparer.actual, second, None, self.memory)
        with_target.forward()
        if with_target.faults:
            return "NumPy agrees with neither side"
        if oracle.name == "torch":
            doubts.append(
                f"torch and NumPy disagree, and the target sides with NumPy: {comparer.faults[0].finding.message}"
            )
            comparer.faults = []
        return "NumPy agrees with the target"


def _add_distances(fault: Fault, second: Outcome | None, call: Call) -> None:
    wrong, finding = fault.wrong, fault.finding
    if wrong is None or fault.subject is None or fault.expected is None:
        return
    other = value_of(fault.subject, second, call) if second else None
    sides: dict[str, Array] = {"target": wrong.actual, "oracle": wrong.expected}
    if other is not None and other.shape == fault.expected.shape:
        sides["numpy"] = widen(other.take(wrong.at))
        for element in finding.worst:
            element.numpy = number(other[tuple(element.index)])
    truth = wrong.expected if wrong.truth is None else wrong.truth
    for side, values in sides.items():
        apart = np.abs(values - truth) if inexact(truth) else np.abs(values.astype(object) - truth.astype(object))
        apart = np.where((values == truth) | ((values != values) & (truth != truth)), 0, apart).astype(float)
        finding.distances[side] = f"{np.max(apart):.3g}"
