"""From the target's reply and the oracles' opinion to one verdict."""

from dataclasses import dataclass

from conformance.checks.autocast import at_precision
from conformance.checks.check import Check, Doubt, Fault, Report, Sides
from conformance.checks.documentation import DOCUMENTATION
from conformance.checks.errors import judge_failure
from conformance.checks.evidence import Effort
from conformance.checks.expect import EXPECT
from conformance.checks.gradients import GRADIENTS, NO_DERIVATIVE
from conformance.checks.inferred import INFERRED
from conformance.checks.judgement import Judgement
from conformance.checks.mutation import MUTATION
from conformance.checks.outputs import OUTPUTS
from conformance.checks.second_opinion import SECOND_OPINION
from conformance.checks.second_order import SECOND_ORDER
from conformance.checks.severity import rank
from conformance.checks.steps import STEPS, locate
from conformance.generate.call import Call
from conformance.model.case import Tolerance
from conformance.model.errors import first_line
from conformance.model.outcome import Outcome, outcome_of
from conformance.model.reason import Reason
from conformance.model.records import FAILING, Finding
from conformance.oracles.opinion import Opinion
from conformance.wire.messages import Failure, Phase, Reply

CHECKS = (
    OUTPUTS,
    STEPS,
    SECOND_OPINION,
    GRADIENTS,
    NO_DERIVATIVE,
    DOCUMENTATION,
    MUTATION,
    EXPECT,
    SECOND_ORDER,
    INFERRED,
)


@dataclass
class Comparator:
    tolerance: Tolerance | None = None  # the run's; a case may have its own
    memory: int = 1 << 30
    target_is_reference: bool = False
    effort: Effort = Effort.VERDICT

    def judge(self, call: Call, opinion: Opinion, reply: Reply) -> Judgement:
        if reply.outputs is None:
            assert reply.failure is not None
            judgement = self._judge_failure(call, opinion, reply.failure)
        else:
            judgement = self._judge_answer(call, opinion, reply)
            if reply.failure is not None:
                judgement = _combined(judgement, self._judge_failure(call, opinion, reply.failure), call, reply.failure)
        judgement.notes += reply.notes
        if judgement.verdict != "pass":
            if call.program is not None:
                locate(judgement, call, reply.step)
            rank(judgement, call)
        return judgement

    def _judge_failure(self, call: Call, opinion: Opinion, failure: Failure) -> Judgement:
        return judge_failure(call, opinion, failure, ask_numpy=not self.target_is_reference)

    def _judge_answer(self, call: Call, opinion: Opinion, reply: Reply) -> Judgement:
        actual, expect = outcome_of(reply), call.case.expect
        peer = opinion.answer and opinion.answer.reply
        if peer and not reply.failure and expect is None and reply.same_results(peer):
            # Between two builds the question is whether they agree, so a fault that they share is no finding.
            return Judgement("pass", actual=actual)
        if opinion.invalid or (expect is not None and expect.error):
            judgement = self._judge_forbidden_answer(call, opinion, actual)
        else:
            judgement = self._run_checks(call, opinion, actual, reply.autocast)
        if reply.autocast:
            judgement.notes.append(f"autocast took effect, so the call was judged at the precision of {reply.autocast}")
        return judgement

    def _judge_forbidden_answer(self, call: Call, opinion: Opinion, actual: Outcome) -> Judgement:
        why, rule = "the case expects an error", ""
        if opinion.invalid and opinion.refusal is not None:
            why, rule = opinion.refusal.why, opinion.refusal.rule
            if self.target_is_reference:  # the declaration is the reference's own check of its arguments
                if call.case.expect is not None and call.case.expect.error:
                    return Judgement("pass")
                return Judgement("rejected", why, Reason.INVALID_CALL)
        returned = ", ".join(f"{output.dtype}{list(output.shape)}" for output in actual.outputs[:3])
        return Judgement("missing_error", f"returned {returned or 'None'}, but {why}", actual=actual, broken_rule=rule)

    def _run_checks(self, call: Call, opinion: Opinion, actual: Outcome, autocast: str) -> Judgement:
        answer, refusal = opinion
        if refusal is not None and self.target_is_reference:
            answer = None  # NumPy stood in, and cannot judge itself
        tolerance = call.case.tolerance or self.tolerance
        sides = Sides(call, actual, answer, tolerance, self.memory, self.target_is_reference, self.effort)
        if autocast and answer is not None:
            sides = at_precision(autocast, sides)
        report = Report()
        for check in CHECKS:
            if (answer is not None or not check.needs_oracle) and check.applies(sides):
                _run_check(check, sides, report)

        pins_values = call.case.expect is not None and call.case.expect.values is not None
        if refusal is not None and answer is not None:
            report.note(f"judged by NumPy, since {refusal.why}")
        elif refusal is not None and not pins_values:
            report.doubts.append(Doubt(refusal.reason, refusal.why))
        if tolerance is not None:
            report.note(f"compared {_in_words(tolerance)}, in place of the computed allowance")
        return _conclude(report, sides.actual)


def _run_check(check: Check, sides: Sides, report: Report) -> None:
    try:
        check.run(sides, report)
    except Exception as error:
        if not report.faults:
            raise
        report.note(f"a later comparison failed: {first_line(error)}")  # which must not hide what has been found


def _conclude(report: Report, actual: Outcome) -> Judgement:
    judgement = Judgement("pass", faults=report.faults, notes=report.notes, actual=actual)
    judgement.second_opinion = report.second_opinion
    if any(coverage.unjudged for coverage in report.coverage.values()):
        for phase, coverage in report.coverage.items():
            judgement.compared[phase] = (coverage.elements - coverage.unjudged, coverage.elements)
            if coverage.proves_nothing:
                report.doubts.append(Doubt(Reason.NOTHING_JUDGED, f"no element of the {phase} pass could be judged"))
    if report.faults:
        judgement.verdict = "mismatch"
        judgement.reason = report.faults[0].finding.message
    elif report.doubts:
        judgement.verdict = "inconclusive"
        judgement.reason_code, judgement.reason = report.doubts[0]
    return judgement


def _combined(earlier: Judgement, later: Judgement, call: Call, failure: Failure) -> Judgement:
    """Of the phases that gave results, and of a later one that raised."""
    if failure.phase == Phase.INFERRED and later.verdict not in FAILING:
        earlier.notes.append(f"no shapes were inferred: {later.reason}")
        return earlier
    if later.verdict == "unsupported" and failure.phase == Phase.BACKWARD and call.case.order == 1:
        earlier.notes.append(f"the gradients were not compared, since the target has none: {later.reason}")
        forward = sum(output.size for output in earlier.actual.outputs) if earlier.actual else 0
        backward = sum(call.inputs[position].spec.size for position in call.tracked)
        earlier.compared = {"forward": (forward, forward), **earlier.compared, "backward": (0, backward)}
        return earlier
    if earlier.verdict in ("pass", "inconclusive"):
        return later
    # A wrong result is the more basic fault, so it gives the verdict.
    if earlier.verdict == "mismatch" and later.verdict in ("target_error", "crash"):
        earlier.faults.append(Fault(Finding("error", failure.phase.label, later.reason)))
    return earlier


def _in_words(tolerance: Tolerance) -> str:
    if tolerance.bitwise:
        return "bit for bit"
    return f"with rtol={tolerance.rtol:g} and atol={tolerance.atol:g}"
