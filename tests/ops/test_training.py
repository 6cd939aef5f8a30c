"""The oracles of optimizers and schedulers, against torch's where the documented formulas agree, and by hand."""

import pytest
import torch
from torch import optim
from torch.optim import lr_scheduler

from conformance.frameworks.registry import find_class

TINY = 1e-30  # an epsilon whose place in a formula does not matter
BETAS = {"beta1": 0.5, "beta2": 0.9}


def oracle(name, *args, **kwargs):
    return find_class(f"paddle.{name}").oracle(*args, **kwargs)


def trained(make, gradients, start=(1.0, -2.0, 0.5)):
    parameter = torch.tensor(start, dtype=torch.float64, requires_grad=True)
    optimizer = make([parameter])
    for gradient in gradients:
        parameter.grad = torch.as_tensor(gradient, dtype=torch.float64).clone()
        optimizer.step()
    return parameter.tolist()


# Our class and its arguments, and torch's class and its arguments.
OPTIMIZERS = [
    ("SGD", {"weight_decay": 0.25}, optim.SGD, {"weight_decay": 0.25}),
    ("Momentum", {"use_nesterov": True}, optim.SGD, {"momentum": 0.9, "nesterov": True}),
    ("Adagrad", {"initial_accumulator_value": 0.5}, optim.Adagrad, {"eps": 1e-6, "initial_accumulator_value": 0.5}),
    ("Adadelta", {}, optim.Adadelta, {"rho": 0.95}),
    ("RMSProp", {"epsilon": TINY, "centered": True}, optim.RMSprop, {"alpha": 0.95, "eps": TINY, "centered": True}),
    ("Adam", {"epsilon": TINY, "amsgrad": True, **BETAS}, optim.Adam, {"eps": TINY, "amsgrad": True}),
    ("AdamW", {"epsilon": TINY, **BETAS}, optim.AdamW, {"eps": TINY}),
    ("Adamax", {"epsilon": TINY, **BETAS}, optim.Adamax, {"eps": TINY}),
    ("NAdam", BETAS, optim.NAdam, {}),
    ("RAdam", BETAS, optim.RAdam, {}),
    ("Rprop", {}, optim.Rprop, {}),
]


@pytest.mark.parametrize(("name", "ours", "kind", "theirs"), OPTIMIZERS, ids=[row[0] for row in OPTIMIZERS])
def test_an_optimizer_agrees_with_torch(name, ours, kind, theirs):
    gradients = torch.randn(10, 3, generator=torch.Generator().manual_seed(0))
    betas = {"betas": (0.5, 0.9)} if "beta1" in ours else {}
    found = trained(lambda given: oracle(f"optimizer.{name}", 0.1, parameters=given, **ours), gradients)
    # torch keeps NAdam's product of momenta in float32.
    assert found == pytest.approx(trained(lambda given: kind(given, 0.1, **theirs, **betas), gradients), rel=1e-6)


def test_asgd_averages_the_last_gradients():
    found = trained(lambda given: oracle("optimizer.ASGD", 1.0, 2, given), [[2], [4], [8]], start=[0.0])
    assert found == [-(2 + 3 + 6)]


def test_a_step_of_lamb_is_as_long_as_the_parameter_times_the_rate():
    found = trained(lambda given: oracle("optimizer.Lamb", 0.1, parameters=given), [[1, -7]], start=[3.0, 4.0])
    assert (torch.tensor(found) - torch.tensor([3, 4])).norm().item() == pytest.approx(0.5)


def test_lazy_adam_leaves_the_rows_that_have_no_gradient():
    table = torch.zeros(2, 1, requires_grad=True)
    optimizer = oracle("optimizer.Adam", 0.5, parameters=[table], lazy_mode=True)
    for row in (0, 1):
        table.grad = torch.sparse_coo_tensor([[row]], [[1.0]], (2, 1), check_invariants=True)
        optimizer.step()
    assert table[0].item() == pytest.approx(-0.5, rel=1e-4)


def test_master_weights_keep_steps_that_are_too_small_for_the_parameter(monkeypatch):
    monkeypatch.setattr("conformance.ops.classes.optimizers.base.dtype_of", lambda _: "bfloat16")
    parameter = torch.ones(1, dtype=torch.bfloat16, requires_grad=True)
    optimizer = oracle("optimizer.SGD", 2.0**-10, [parameter], multi_precision=True)
    parameter.grad = torch.ones_like(parameter)
    for _ in range(8):
        optimizer.step()
    assert parameter.item() == 1 - 2.0**-7


def test_the_global_norm_is_that_of_all_groups():
    one, other = (torch.zeros(1, requires_grad=True) for _ in range(2))
    one.grad, other.grad = torch.tensor([3.0]), torch.tensor([4.0])
    clipper = oracle("nn.ClipGradByGlobalNorm", 1.0)
    oracle("optimizer.SGD", 1.0, [{"params": [one]}, {"params": [other]}], grad_clip=clipper).step()
    assert [one.item(), other.item()] == pytest.approx([-0.6, -0.8])


SCHEDULERS = [
    ("StepDecay", (0.5, 3), lambda o: lr_scheduler.StepLR(o, 3)),
    ("MultiStepDecay", (0.5, [2, 7]), lambda o: lr_scheduler.MultiStepLR(o, [2, 7])),
    ("ExponentialDecay", (0.5, 0.9), lambda o: lr_scheduler.ExponentialLR(o, 0.9)),
    ("PolynomialDecay", (0.5, 6, 0, 2), lambda o: lr_scheduler.PolynomialLR(o, 6, 2)),
    ("LinearLR", (0.5, 6), lambda o: lr_scheduler.LinearLR(o, total_iters=6)),
    ("CosineAnnealingDecay", (0.5, 4, 0.1), lambda o: lr_scheduler.CosineAnnealingLR(o, 4, 0.1)),
    ("CosineAnnealingWarmRestarts", (0.5, 2, 2), lambda o: lr_scheduler.CosineAnnealingWarmRestarts(o, 2, 2)),
    ("CyclicLR", (0.5, 1, 2, 3, "triangular2"), lambda o: lr_scheduler.CyclicLR(o, 0.5, 1, 2, 3, "triangular2")),
    ("OneCycleLR", (0.5, 20, 25, 2e-6), lambda o: lr_scheduler.OneCycleLR(o, 0.5, 20)),
]


@pytest.mark.parametrize(("name", "args", "make"), SCHEDULERS, ids=[row[0] for row in SCHEDULERS])
def test_a_scheduler_agrees_with_torch(name, args, make):
    optimizer = optim.SGD([torch.zeros(1, requires_grad=True)], 0.5, momentum=0.5)
    ours, theirs = oracle(f"optimizer.lr.{name}", *args), make(optimizer)
    for _ in range(15):
        assert ours() == pytest.approx(theirs.get_last_lr()[0])
        optimizer.step()
        ours.step()
        theirs.step()


def test_a_plateau_lowers_the_rate_once_patience_has_run_out():
    scheduler, rates = oracle("optimizer.lr.ReduceOnPlateau", 1.0, factor=0.5, patience=1, cooldown=1), []
    for metric in (3, 2, 2, 2, 2, 2, 2):
        scheduler.step(metric)
        rates.append(scheduler())
    assert rates == [1, 1, 1, 0.5, 0.5, 0.5, 0.25]
