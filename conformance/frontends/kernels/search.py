"""Trying a function on its examples and their variants, until one fails."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from conformance.checks.judgement import Judgement
from conformance.checks.verdict import Comparator
from conformance.execute.client import Response
from conformance.execute.limits import Job
from conformance.execute.trial import Declined, Trial
from conformance.explain.shrink import Shrinker
from conformance.frameworks.modes import execute_in_mode
from conformance.frontends.kernels.examples import API, Examples, Function
from conformance.frontends.kernels.reference import ReferenceOracle, is_half
from conformance.frontends.kernels.variants import Variants
from conformance.generate.binding import bind_case
from conformance.generate.call import Call
from conformance.generate.inputs import make_inputs
from conformance.model import memory
from conformance.model.arrays import inexact, largest_finite, widen
from conformance.model.case import Case
from conformance.model.errors import UsageError
from conformance.model.outcome import Outcome
from conformance.model.ranking import LEAST_SEVERITY
from conformance.model.records import FAILING
from conformance.model.text import clip
from conformance.oracles.opinion import consult
from conformance.oracles.requests import request_for
from conformance.spec.declaration import Declaration

_SHRINK_SECONDS = 3.0

Found = tuple[Trial, Declaration]  # the declaration decides the values of the trial's smaller forms


class Search:
    def __init__(self, function: Function, reference: Function, examples: Examples, seed: int, grad: bool) -> None:
        self._examples = examples
        self._seed = seed
        self._grad = grad
        self._target = examples.target(function)
        self._oracle = ReferenceOracle(examples.target(reference))
        self._comparator = Comparator(memory=memory.default_limit())
        names = examples.names(function)
        self._own_values = examples.declaration(names, own_values=True)
        self._drawn_values = examples.declaration(names, own_values=False)

    def failure(self, dtypes: Sequence[str], accepts_minor: bool) -> Trial | None:
        """The first failure, shrunk. One in late digits is given only if there is no worse one."""
        minor = None
        for dtype in (None, *dtypes):
            for trial, declaration in self._failures(dtype):
                if not _is_minor(trial):
                    return self._shrunk(trial, declaration)
                minor = minor or (trial, declaration)
        if minor is None or accepts_minor:
            return None
        return self._shrunk(*minor)

    def _failures(self, dtype: str | None) -> Iterator[Found]:
        examples = self._examples
        variants = Variants(examples.arrays, dtype, self._grad, examples.framework.compiles_each_shape)
        example = self._try(variants.example(), self._own_values, is_example=True)
        if isinstance(example, Declined):
            raise UsageError(f"the reference refuses the examples: {example.judgement.reason}")
        if _fails(example):
            yield self._with_drawn_values(example)
        for choices in variants:
            trial = self._first_taken(choices)
            if trial is not None and _fails(trial):
                yield trial, self._drawn_values
        if not _fails(example) and example.judgement.verdict != "pass":
            raise AssertionError(f"the examples themselves could not be judged: {example.judgement.reason}")

    def _with_drawn_values(self, example: Trial) -> Found:
        """Drawn values shrink further than the example's own, if they show the fault too."""
        again = self._try(example.case, self._drawn_values)
        if isinstance(again, Trial) and _fails_alike(again, example):
            return again, self._drawn_values
        return example, self._own_values

    def _first_taken(self, choices: Sequence[Case]) -> Trial | None:
        for case in choices:
            tried = self._try(case, self._drawn_values)
            if isinstance(tried, Trial):
                return tried
        return None

    def _try(self, case: Case, declaration: Declaration, is_example: bool = False) -> Trial | Declined:
        """A case that the reference refuses is declined."""
        call = bind_case(case, declaration, self._seed, gradients=True)
        make_inputs(call)
        opinion = consult(self._oracle, call)
        if opinion.answer is None:
            return Declined(case, Judgement("rejected", str(opinion.refusal)))
        if is_example:
            _check_comparable(call, opinion.answer.outcome)
        call = _with_rounding(call, opinion.answer.outcome)
        # A large input lies in a shared file, which only a worker process is sent.
        is_large = any(tensor.file is not None for tensor in call.inputs)
        request, _ = request_for(call, call.arrays if is_large else None)
        reply = execute_in_mode(self._target, request, lambda phase: None)
        judgement = self._comparator.judge(call, opinion, reply)
        return Trial(call, Job(request, case, 0.0, 0, call.nbytes), opinion, Response(reply, [], 0), judgement)

    def _shrunk(self, trial: Trial, declaration: Declaration) -> Trial:
        dtypes = [tensor.dtype for tensor in trial.case.tensors()]

        def probe(case: Case) -> Trial | Declined:
            if [tensor.dtype for tensor in case.tensors()] != dtypes:
                return Declined(case, Judgement("rejected", "the arguments keep their number and their dtypes"))
            smaller = self._try(case, declaration)
            if isinstance(smaller, Trial) and _is_minor(smaller) and not _is_minor(trial):
                return Declined(case, Judgement("rejected", "a plain error must not shrink to one in late digits"))
            return smaller

        return Shrinker(trial, probe, _SHRINK_SECONDS).shrink()


def _fails(trial: Trial) -> bool:
    return trial.judgement.verdict in FAILING


def _is_minor(trial: Trial) -> bool:
    return trial.judgement.severity == LEAST_SEVERITY


def _fails_alike(one: Trial, other: Trial) -> bool:
    return one.judgement.signature == other.judgement.signature and _is_minor(one) == _is_minor(other)


def _check_comparable(call: Call, expected: Outcome) -> None:
    """Where the reference gives nothing to compare with, any function would pass."""
    # What is neither a tensor nor a number arrives as its text.
    texts = [str(output) for output in expected.outputs if output.dtype.kind == "U"]
    others = [text for text in texts if text != "None"]
    if others or len(texts) == len(expected.outputs):
        returned = clip(" ".join(others).partition("\n")[0], 60) or "nothing"
        raise UsageError(f"the reference returns {returned}; return a tensor, or a tuple or a list of them")
    has_gradient = any(gradient is not None for gradient in (expected.gradients or {}).values())
    if call.tracked and any(map(inexact, expected.outputs)) and not has_gradient:
        raise UsageError("the reference gives no gradient. Is this inside no_grad()? To compare none, give grad=False")


def _with_rounding(call: Call, expected: Outcome) -> Call:
    """What a declaration would say about rounding, for a function of which nothing is known."""
    largest = max((largest_finite(widen(output)) for output in expected.outputs if inexact(output)), default=0.0)
    # A backward kernel may work from the rounded output.
    declaration = call.declaration.copy(API, gradient_scale=lambda a: min(largest, 1.0))
    if any(map(is_half, call.arrays)):
        declaration.set_options(terms=lambda a: 1)  # sums must be as good as in float32, and so count as one term
    return replace(call, declaration=declaration)
