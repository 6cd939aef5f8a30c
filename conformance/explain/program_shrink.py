"""Shrinking a case that is more than one call."""

from conformance.cases.identity import revise
from conformance.checks.judgement import Judgement
from conformance.checks.severity import MINOR
from conformance.execute.trial import Declined, Trial
from conformance.explain.program_simplify import fewer_steps, plainer_calls, smaller_sizes, with_steps
from conformance.explain.shrink import Probe, Shrinker, free_tensors, with_typical_values
from conformance.explain.simplify import plainer, rounder, shorter
from conformance.model.case import Case


class ProgramShrinker(Shrinker):
    def __init__(self, trial: Trial, probe: Probe, seconds: float) -> None:
        def probe_for_the_same_fault(case: Case) -> Trial | Declined:
            """A program often has wrong late digits besides its fault, and they would outlast it."""
            other = probe(case)
            if (other.judgement.severity == MINOR) != (trial.judgement.severity == MINOR):
                return Declined(case, Judgement("inconclusive", "it is another fault"))
            return other

        super().__init__(trial, probe_for_the_same_fault, seconds)

    def shrink(self) -> Trial:
        if self.best.case.expect is not None and not self._take(revise(self.best.case, expect=None)):
            return self.best
        if not self._take(with_typical_values(self.best)):
            self._write_values_out()
        any(map(self._take, with_steps(self.best.case, self.best.case.program.steps[: self.best.last_step])))
        self._descend(fewer_steps, plainer, plainer_calls, smaller_sizes, shorter)
        self._write_values_out()
        self._descend(fewer_steps, shorter, lambda case: rounder(case, free_tensors(self.best)))
        return self.best
