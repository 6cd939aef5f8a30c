"""Declaring a distribution by its parameters, its SciPy twin and the names of its members."""

import functools
from collections.abc import Callable
from dataclasses import replace
from types import SimpleNamespace
from typing import Any, TypeVar

import numpy as np

from conformance.declare import OMIT, Draw, Drawn, Tensor, because, dtype_of
from conformance.model.arrays import limits, numpy_dtype
from conformance.model.values import tensors_in
from conformance.ops.classes.distributions.arguments import INSIDE, like, point
from conformance.ops.classes.distributions.base import Distribution
from conformance.ops.classes.distributions.samples import FactsOf, Frozen, follows, pathwise
from conformance.spec.classes import declared_class
from conformance.spec.instances import Instance, attribute, method, new

Kind = TypeVar("Kind", bound=type[Distribution])

_ATTRIBUTES = ("batch_shape", "event_shape", "mean", "variance", "stddev")
_AT_A_VALUE = ("log_prob", "prob", "probs", "log_pmf", "pmf", "cdf")
_SAMPLES = ("sample", "rsample")
# SciPy's name for each member, and its name in a discrete distribution.
_IN_SCIPY = {
    **{"mean": "mean", "variance": "var", "stddev": "std", "entropy": "entropy", "cdf": "cdf", "icdf": "ppf"},
    **{"log_prob": "logpdf", "prob": "pdf", "probs": "pdf", "log_pmf": "logpmf", "pmf": "pmf"},
}
_IF_DISCRETE = {"logpdf": "logpmf", "pdf": "pmf"}

_DRAWS = 6000
_STEEPEST = 1e4  # the slope of a log density, at the drawn parameters
_CDF_CANCELS = because("the documented formula subtracts from 1, or from 1/2", lambda a: 1.0)
_CANCELS = "a log density, an entropy or a divergence is a sum of logarithms of either sign, each near 1 or more"
_FROM_ITS_LOG = "a density is the exponential of its logarithm, whose absolute error becomes a relative one"
_NO_GRADIENT = because("only rsample is documented to have a gradient", False)


def _sample_shape(d: Draw) -> Any:
    if d.aspect in ("arguments", "dtypes", "values"):
        # The draws of all the batch are judged together.
        batch = max((spec.size for spec in tensors_in(list(d.drawn.values()))), default=1)
        return d.pick("shape", ([_DRAWS // max(batch, 1) + 1], [3], (2, 1), OMIT))
    return d.pick("few draws", ([2], OMIT))


def family(
    name: str,
    members: str,
    *,
    scipy: Frozen | None = None,
    facts: FactsOf | None = None,
    value: Tensor | None = None,
    largest_term: Callable[[Any], Any] = lambda a: 1.0,
    always_cancels: bool = False,
    **parameters: Any,
) -> Callable[[Kind], Kind]:
    """`scipy` is the second opinion, and the law of samples unless `facts` judges them.

    `value` is the argument of `log_prob` and its like. A member's own mark adds to what is said here.
    `largest_term` is the size of the logarithms that cancel in a log density, or in every member if `always_cancels`.
    """
    cancels = because(_CANCELS, largest_term)
    cancels_in_gradient = because(_CANCELS, lambda a: 4 * largest_term(a))
    in_steps = {"formula_scale": cancels, "gradient_scale": cancels_in_gradient}

    def facts_of(sample: Any, a: Any, dtype: str) -> Any:
        if facts is not None:
            return facts(sample, a, dtype)
        assert scipy is not None
        return follows(sample, scipy(_with_arrays(a)), dtype)

    def described(member: str) -> dict[str, Any]:
        options: dict[str, Any] = {}
        if scipy is not None and member in _IN_SCIPY:
            options["numpy"] = functools.partial(_by_scipy, scipy, _IN_SCIPY[member])
        if member in _AT_A_VALUE:
            options["value"] = value
        if member == "icdf":
            options["value"] = point((0.01, 0.99))
        if member in ("log_prob", "log_pmf", "entropy", "kl_divergence"):
            options["formula_scale"] = cancels
            options["gradient_scale"] = cancels_in_gradient
        if member in ("prob", "probs", "pmf"):
            # Far from the mode a density underflows, and only its logarithm can be judged.
            tensors = {**parameters, "value": value}
            options |= {key: replace(item, fills=INSIDE) for key, item in tensors.items() if _has_fills(item)}
            if scipy is not None:
                options |= _of_a_density(lambda a: largest_term(a) * _by_scipy(scipy, "pdf", a))
        if member == "cdf":
            options["formula_scale"] = _CDF_CANCELS
        if always_cancels and member not in _SAMPLES:
            options |= in_steps
        if member == "kl_divergence":
            options["other"] = Drawn(functools.partial(_another, name, list(parameters)))
        if member in _SAMPLES:
            options |= {key: _shorter(item) for key, item in parameters.items() if isinstance(item, Tensor)}
            options |= {"shape": Drawn(_sample_shape), "random": True, "grad": _NO_GRADIENT}
            options["properties"] = lambda out, a: facts_of(out[0], a, dtype_of(out[0]))
        if member == "rsample" and scipy is not None:
            options |= {"grad": True, "gradient_properties": pathwise(lambda a: scipy(_with_arrays(a)))}
        return options

    def declare(kind: Kind) -> Kind:
        kind.facts_of = staticmethod(facts_of)
        for member in ["batch_shape", "event_shape", *members.split()]:
            mark_member(kind, member, described(member))
        return declared_class(f"distribution.{name}", **in_steps, **parameters)(kind)

    return declare


def mark_member(kind: type[Instance], member: str, described: dict[str, Any]) -> None:
    """Classes share the function of a member, and a mark is kept on the function. So each class gets a copy."""
    function = getattr(kind, member)
    own = getattr(vars(kind).get(member), "marked", None)

    @functools.wraps(function)
    def copy(*args: Any, **kwargs: Any) -> Any:
        return function(*args, **kwargs)

    mark = attribute if member in _ATTRIBUTES else method
    setattr(kind, member, mark(**described | (own.described if own else {}))(copy))


def _of_a_density(scale: Callable[[Any], Any]) -> dict[str, Any]:
    def in_gradient(a: Any) -> Any:
        roundoff, smallest, _ = limits(numpy_dtype(dtype_of(a.value)))
        return 4 * scale(a) + _STEEPEST * smallest / roundoff

    reason = f"{_FROM_ITS_LOG}. Where it underflows, its gradient multiplies an error of the smallest normal number"
    return {"formula_scale": because(_FROM_ITS_LOG, scale), "gradient_scale": because(reason, in_gradient)}


def _has_fills(param: Any) -> bool:
    return isinstance(param, Tensor) and bool(param.fills)


def _shorter(param: Tensor) -> Tensor:
    """A sample has thousands of draws for each element of a parameter."""
    return replace(param, last_block=32)


def _with_arrays(a: Any) -> SimpleNamespace:
    lists = {name: np.asarray(value) for name, value in vars(a).items() if type(value) is list}
    return SimpleNamespace(**vars(a) | lists)


def _by_scipy(scipy: Frozen, name: str, a: Any) -> Any:
    law = scipy(_with_arrays(a))
    function = getattr(law, name, None) or getattr(law, _IF_DISCRETE[name])
    return np.asarray(function(a.value) if hasattr(a, "value") else function())


def _another(name: str, parameters: list[str], d: Draw) -> Any:
    drawn = {key: d.argument(key) for key in parameters}
    given = {key: like(item) for key, item in drawn.items() if item is not None}
    given |= {key: item for key, item in drawn.items() if type(item) is int}  # a count, which both must share
    return new(f"distribution.{name}", **given)
