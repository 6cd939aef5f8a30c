"""Shrinking a case that is more than one call."""

from conformance.cases.identity import revise
from conformance.execute.trial import Trial
from conformance.explain.program_simplify import fewer_steps, plainer_calls, smaller_sizes, with_steps
from conformance.explain.shrink import Shrinker, free_tensors, with_typical_values
from conformance.explain.simplify import plainer, rounder, shorter


class ProgramShrinker(Shrinker):
    def shrink(self) -> Trial:
        if self.best.case.expect is not None and not self._take(revise(self.best.case, expect=None)):
            return self.best
        if not self._take(with_typical_values(self.best)):
            self._write_values_out()
        self._cut_after_the_failure()
        self._descend(fewer_steps, plainer, plainer_calls, smaller_sizes, shorter)
        self._write_values_out()
        self._descend(fewer_steps, shorter, lambda case: rounder(case, free_tensors(self.best)))
        return self.best

    def _cut_after_the_failure(self) -> None:
        judgement, case = self.best.judgement, self.best.case
        steps = [fault.finding.step for fault in judgement.faults] + [judgement.error.step if judgement.error else 0]
        if any(steps):
            any(map(self._take, with_steps(case, case.program.steps[: max(steps)])))
