"""`conformance.assert_conforms`."""

import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from conformance.checks.judgement import Judgement
from conformance.checks.verdict import Comparator
from conformance.execute.client import Response
from conformance.execute.limits import Job
from conformance.execute.trial import Declined, Trial
from conformance.explain.literals import comment
from conformance.explain.script import assembled
from conformance.explain.shrink import Shrinker
from conformance.explain.statements import Statements
from conformance.frameworks.modes import execute_in_mode
from conformance.frontends.kernels.examples import Examples
from conformance.frontends.kernels.reference import ReferenceOracle, is_half
from conformance.frontends.kernels.variants import API, Variants
from conformance.generate.binding import bind_case
from conformance.generate.call import Call
from conformance.generate.inputs import make_inputs
from conformance.model import memory
from conformance.model.arrays import inexact, largest_finite, widen
from conformance.model.case import Case
from conformance.model.dtypes import canonical, is_inexact
from conformance.model.errors import UsageError
from conformance.model.records import FAILING
from conformance.model.text import clip
from conformance.oracles.opinion import consult
from conformance.oracles.oracle import Answer
from conformance.oracles.requests import request_for
from conformance.spec.declaration import Declaration

_SHRINK_SECONDS = 3.0

Function = Callable[..., Any]


def assert_conforms(
    function: Function,
    reference: Function,
    *examples: Any,
    dtypes: Sequence[Any] = (),
    grad: bool = True,
    seed: int = 0,
) -> None:
    """Check a function against a reference, on the example arguments and on variants of their tensors.

    Outputs and gradients must be as near to the reference in float64 as rounding allows. `dtypes` are further dtypes
    to try for the float tensors. Raises AssertionError with a shrunk input and a script if the two disagree.
    """
    __tracebackhide__ = True  # pytest then shows the user's own line
    names = [_float_dtype(dtype) for dtype in ([dtypes] if isinstance(dtypes, str) else dtypes)]
    with np.errstate(all="ignore"):
        failure = _Kernel(function, reference, Examples(examples), seed).first_failure([None, *names], grad)
    if failure:
        raise AssertionError(failure)


def _float_dtype(dtype: Any) -> str:
    name = canonical(getattr(dtype, "__name__", None) or str(dtype))
    if name is None or not is_inexact(name):
        raise UsageError(f"dtypes holds {dtype!r}, which is not a float dtype such as 'float16'")
    return name


class _Kernel:
    def __init__(self, function: Function, reference: Function, examples: Examples, seed: int) -> None:
        self._function, self._examples, self._seed = function, examples, seed
        self._names = examples.names(function)
        self._target = examples.target(function)
        self._oracle = ReferenceOracle(examples.target(reference))
        self._comparator = Comparator(memory=memory.default_limit())

    def first_failure(self, dtypes: Sequence[str | None], grad: bool) -> str:
        """Its description, or "" if there is none."""
        examples = self._examples
        own, drawn = (examples.declaration(self._names, own_values) for own_values in (True, False))
        for dtype in dtypes:
            variants = Variants(examples.arrays, dtype, grad, examples.framework.compiles_each_shape)
            example = self._try(variants.example(), own)
            if isinstance(example, Declined):
                raise UsageError(f"the reference refuses the examples: {example.judgement.reason}")
            if example.judgement.verdict in FAILING:
                # Drawn values shrink further, if they show the fault too.
                again = self._try(example.case, drawn)
                if isinstance(again, Trial) and again.judgement.signature == example.judgement.signature:
                    return self._describe(again, drawn)
                return self._describe(example, own)
            for choices in variants:
                trial = next((tried for case in choices if isinstance(tried := self._try(case, drawn), Trial)), None)
                if trial is not None and trial.judgement.verdict in FAILING:
                    return self._describe(trial, drawn)
            if example.judgement.verdict != "pass":
                return f"the examples themselves could not be judged: {example.judgement.reason}"
        return ""

    def _try(self, case: Case, declaration: Declaration) -> Trial | Declined:
        """A case that the reference refuses is declined."""
        call = bind_case(case, declaration, self._seed, gradients=True)
        make_inputs(call)
        opinion = consult(self._oracle, call)
        if opinion.answer is None:
            return Declined(case, Judgement("rejected", str(opinion.refusal)))
        call = _with_rounding(call, opinion.answer)
        is_large = any(tensor.file is not None for tensor in call.inputs)
        request, _ = request_for(call, call.arrays if is_large else None)
        reply = execute_in_mode(self._target, request, lambda phase: None)
        judgement = self._comparator.judge(call, opinion, reply)
        return Trial(call, Job(request, case.call, 0.0, 0, call.nbytes), opinion, Response(reply, [], 0), judgement)

    def _describe(self, trial: Trial, declaration: Declaration) -> str:
        dtypes = [tensor.dtype for tensor in trial.case.tensors()]

        def probe(case: Case) -> Trial | Declined:
            if [tensor.dtype for tensor in case.tensors()] != dtypes:
                return Declined(case, Judgement("rejected", "the arguments keep their number and their dtypes"))
            return self._try(case, declaration)

        best = Shrinker(trial, probe, _SHRINK_SECONDS).shrink()
        judgement = best.judgement
        lines = [f"{_name_of(self._function)} does not conform to its reference", f"  {clip(best.case.call, 600)}"]
        lines += [f"  {fault.finding.message}" for fault in judgement.faults] or [f"  {judgement.reason}"]
        if any(fault.finding.kind == "structure" and fault.finding.phase == "backward" for fault in judgement.faults):
            lines.append("  If the function is not meant to have gradients, give grad=False.")
        if judgement.error is not None:
            lines += ["", judgement.error.traceback]
        return "\n".join([*lines, "", "This script shows it:", "", self._script(best)])

    def _script(self, trial: Trial) -> str:
        dialect = self._examples.framework.dialect(self._examples.device, "eager")
        given = self._examples.arguments([_Source(name) for name in self._names])
        lines = [
            *_import_of(self._function),
            f"def {API}({', '.join(self._names)}):",
            f"    return under_test({', '.join(map(repr, given))})",
        ]
        return assembled(
            [],
            ["import numpy as np", *dialect.imports()],
            dialect.set_up() + lines + Statements(trial, dialect).lines(),
        )


class _Source(str):
    """Stands for itself in a repr."""

    def __repr__(self) -> str:
        return str(self)


def _with_rounding(call: Call, answer: Answer) -> Call:
    """What a declaration would say about rounding, for a function of which nothing is known."""
    outputs = [largest_finite(widen(output)) for output in answer.outcome.outputs if inexact(output)]
    # A backward kernel may work from the rounded output.
    declaration = call.declaration.copy(API, gradient_scale=lambda a: min(max(outputs, default=0.0), 1.0))
    if any(map(is_half, call.arrays)):
        declaration.set_options(terms=lambda a: 1)  # sums must be as good as in float32, and so count as one term
    return replace(call, declaration=declaration)


def _name_of(function: Function) -> str:
    return str(getattr(function, "__qualname__", type(function).__name__))


def _import_of(function: Function) -> list[str]:
    module = sys.modules.get(getattr(function, "__module__", None) or "")
    name = getattr(function, "__name__", "")
    if module is None or module.__name__ == "__main__" or getattr(module, name, None) is not function:
        return [f"under_test = ...  {comment(f'{_name_of(function)} cannot be imported: put it here')}"]
    lines = [f"from {module.__name__} import {name} as under_test"]
    if file := getattr(module, "__file__", None):
        depth = module.__name__.count(".") + hasattr(module, "__path__")
        root = os.path.normpath(os.path.join(os.path.dirname(file), *[".."] * depth))
        lines.insert(0, f"sys.path.append({root!r})")
    return lines
