"""What a script asserts and repeats. The trials are judged in this process, on torch."""

from dataclasses import replace

import pytest
import torch

from conformance.cases.identity import revise
from conformance.explain.script import _repeated
from conformance.explain.statements import Statements
from conformance.frontends.kernels.examples import Examples
from conformance.frontends.kernels.search import Search
from conformance.frontends.kernels.variants import Variants
from conformance.generate.binding import bind_case

EXAMPLES = Examples([torch.tensor([1.0, 2.0], dtype=torch.float64)])
DIALECT = EXAMPLES.framework.dialect("cpu", "eager")


def trial_of(function, reference, **options):
    search = Search(function, reference, EXAMPLES, seed=0, grad=True)
    case = Variants(EXAMPLES.arrays, None, grad=True, few_shapes=True).example()
    return search._try(revise(case, **options), search._own_values)


def run(lines, function):
    exec("\n".join(["import numpy as np, torch", *lines]), {"function": function})


def curved_negation(x):
    """The right value and the right gradient, and a second derivative of 2."""
    return -x + (x - x.detach()) ** 2


def sloped_sign(x):
    return x.detach().sign() + (x - x.detach())


def sign_without_gradient(x):
    return x.detach().sign().requires_grad_()


@pytest.mark.parametrize(
    ("faulty", "reference", "fixed", "phase"),
    [
        (curved_negation, torch.neg, torch.neg, "second-order"),
        (sloped_sign, torch.sign, sign_without_gradient, "backward"),
    ],
)
def test_no_gradient_is_a_fix_where_zero_is_right(faulty, reference, fixed, phase):
    trial = trial_of(faulty, reference, order=2)
    assert trial.result().phase == phase
    lines = Statements(trial, DIALECT).lines()
    with pytest.raises(AssertionError, match="ot equal"):
        run(lines, faulty)
    run(lines, fixed)


@pytest.mark.parametrize(("options", "sign"), [({"order": 2}, "create_graph=True"), ({"infer": True}, "'meta'")])
def test_a_repeated_call_has_every_phase_of_its_case(monkeypatch, options, sign):
    def bound_as_in_a_run(case, *args, **kwargs):
        return replace(bind_case(case, *args, **kwargs), infer=case.infer)

    monkeypatch.setattr("conformance.frontends.kernels.search.bind_case", bound_as_in_a_run)
    assert sign not in "\n".join(_repeated([trial_of(torch.sin, torch.sin)], DIALECT))
    watchdog, *lines = _repeated([trial_of(torch.sin, torch.sin, **options)], DIALECT)
    assert sign in "\n".join(lines)
    assert "faulthandler" in watchdog  # it would end this process
    run(lines, torch.sin)
