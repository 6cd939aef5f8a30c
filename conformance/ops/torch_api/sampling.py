"""torch's random results, which are held to their laws, and its uninitialised ones."""

import math
from types import SimpleNamespace
from typing import Any

import numpy as np

from conformance.declare import FLOAT, INDEX, OMIT, Array, Drawn, Shape, Tensor, because, dtype_of
from conformance.model.arrays import float_info
from conformance.ops.torch_api.mirror import mirror
from conformance.spec.borrowing import family_of

_F = "nn.functional."

_DATA = Tensor(FLOAT, fills=())
_CHANCE = Tensor(FLOAT, domain=(0.1, 0.9), fills=())
_DRAWN = because("torch's samplers pass no gradient to their parameters", False)


def _law_of(family: str, out: list[Array], **arguments: Any) -> Any:
    """What the family says of a sample, for an API whose arguments must first be translated."""
    source: Any = family_of(family)
    return source.choices.properties(out, SimpleNamespace(**source.signature.defaults | arguments))


def _settings(**options: tuple[float, ...]) -> dict[str, Drawn]:
    """Numbers for sweeps to try. Unlike a Choice, these decide no values where a case gives a tensor for one."""

    def one_of(name: str) -> Drawn:
        return Drawn(lambda d: d.pick(name, (OMIT, *options[name])))

    return {name: one_of(name) for name in options}


def _sampler(apis: str, family: str, signature: Any, **options: Any) -> None:
    mirror(apis, family, signature, method=False, random=True, grad=_DRAWN, **options)


for _name in ("rand", "randn", "empty"):
    mirror(_name, _name, lambda *size, dtype=None: ..., names={"size": "size"}, size=Shape("...+"))
for _name in ("rand_like", "randn_like", "empty_like"):
    mirror(_name, _name, lambda input, *, dtype=None: ...)
mirror("randperm", "randperm", lambda n, *, dtype=None: ...)
mirror("bernoulli", "bernoulli", lambda input: ..., method=False)
mirror("multinomial", "multinomial", lambda input, num_samples, replacement=False: ...)
mirror("poisson", "poisson", lambda input: ...)
mirror("Tensor.normal_", "Tensor.normal_", lambda self, mean=0.0, std=1.0: ..., writes="x")
mirror(
    "Tensor.uniform_",
    "Tensor.uniform_",
    lambda self, low=0, /, to=1: ...,
    names={"low": "min", "to": "max"},
    aliases={"from": "min"},
    writes="x",
)
_sampler(
    "normal",
    "",
    lambda mean=0.0, std=1.0, size=None: ...,
    mean=_DATA,
    std=_CHANCE,
    properties=lambda out, a: _law_of("normal", out, mean=a.mean, std=a.std),
)
_sampler(
    "binomial",
    "binomial",
    lambda count, prob: ...,
    count=Tensor(FLOAT, values=lambda v: v.integers(0, 9)),
    prob=_CHANCE,
)
_CHANCES: dict[str, Any] = _settings(p=(0.2, 0.0, 1.0))
# The in-place form is declared apart: without p, it draws with 0.5, and not with the chances in the tensor.
_sampler("Tensor.bernoulli", "bernoulli", lambda self, p=None: ..., in_place=False, self=_CHANCE, **_CHANCES)

_IN_PLACE: dict[str, Any] = {"self": _DATA, "writes": "x"}
_sampler("Tensor.bernoulli_", "Tensor.bernoulli_", lambda self, p=0.5: ..., self=_CHANCE, writes="x", **_CHANCES)
_sampler(
    "Tensor.cauchy_",
    "Tensor.cauchy_",
    lambda self, median=0, sigma=1: ...,
    names={"median": "loc", "sigma": "scale"},
    **_settings(median=(-1.5, 2), sigma=(0.3, 3)),
    **_IN_PLACE,
)
_sampler(
    "Tensor.exponential_",
    "Tensor.exponential_",
    lambda self, lambd=1: ...,
    names={"lambd": "lam"},
    **_settings(lambd=(0.3, 4)),
    **_IN_PLACE,
)
_sampler(
    "Tensor.log_normal_",
    "Tensor.log_normal_",
    lambda self, mean=1, std=2: ...,
    **_settings(mean=(-1.5,), std=(0.3,)),
    **_IN_PLACE,
)


def _trials(out: list[Array], a: Any) -> Any:
    return _law_of("Tensor.geometric_", out, x=a.x, probs=a.probs) | {"trials are counted from 1": out[0] >= 1}


_sampler(
    "Tensor.geometric_", "Tensor.geometric_", lambda self, p: ..., p=lambda d: 0.3, properties=_trials, **_IN_PLACE
)


def _evenly(out: list[Array], low: int, high: int | None = None) -> Any:
    return _law_of("randint", out, low=low, high=high)


def _evenly_in_dtype(out: list[Array], a: Any) -> Any:
    """With no limit, `random_` goes up to the largest number below which the dtype holds every integer."""
    dtype = dtype_of(out[0])
    if a.to is not None or a.low:
        return _evenly(out, a.low, a.to)
    if dtype == "bool":
        return _evenly([out[0].astype(np.int64)], 2)
    largest = 2 ** (float_info(dtype).nmant + 1) if "float" in dtype else np.iinfo(dtype).max
    return _evenly(out, largest + 1)


_sampler(
    "randint",
    "",
    lambda *args, dtype=None: ...,
    args=[(5, (2, 3)), (-3, 4, (7,))],
    properties=lambda out, a: _evenly(out, *a.args[:-1]),
)
_sampler(
    "randint_like",
    "",
    lambda input, *args: ...,
    input=Tensor(INDEX, fills=()),
    args=[(5,), (-3, 4)],
    properties=lambda out, a: _evenly(out, *a.args),
)
_sampler(
    "Tensor.random_", "", lambda self, low=0, /, to=None: ..., self=_DATA, writes="self", properties=_evenly_in_dtype
)

mirror(f"{_F}dropout", f"{_F}dropout", lambda input, p=0.5, training=True, inplace=False: ...)
mirror(
    f"{_F}dropout1d",
    f"{_F}dropout1d",
    lambda input, p=0.5, training=True, inplace=False: ...,
    input=Tensor(FLOAT, "n c l"),
)
for _name in ("dropout2d", "dropout3d", "alpha_dropout", "feature_alpha_dropout"):
    _training = "alpha" not in _name
    mirror(_F + _name, _F + _name, lambda input, p=0.5, training=_training, inplace=False: ...)
mirror(f"{_F}rrelu", f"{_F}rrelu", lambda input, lower=1 / 8, upper=1 / 3, training=False, inplace=False: ...)
mirror("rrelu", f"{_F}rrelu", lambda input, lower=1 / 8, upper=1 / 3, training=False: ..., input=_DATA, method=False)
mirror(
    f"{_F}gumbel_softmax",
    f"{_F}gumbel_softmax",
    lambda logits, tau=1.0, hard=False, eps=1e-10, dim=-1: ...,
    names={"tau": "temperature"},
)


def _bare_dropout(api: str, family: str, **options: Any) -> None:
    mirror(
        api,
        _F + family,
        lambda input, p, train: ...,
        names={"train": "training"},
        method=False,
        input=Tensor(FLOAT, "n c ...+", fills=()),
        p=[0.5, 0.1],
        train=[True],
        **options,
    )


def _dropped_as_masked(out: list[Array], a: Any) -> Any:
    result, kept = out
    law = _law_of(f"{_F}dropout", [result], x=a.x, p=a.p, training=a.training)
    ordinary = np.isfinite(a.x) & (a.x != 0)
    return law | {"the mask marks what was kept": (kept == (result != 0)) | ~ordinary}


for _name in ("dropout", "alpha_dropout", "feature_alpha_dropout"):
    _bare_dropout(_name, _name)
_bare_dropout("feature_dropout", "dropout2d")
_bare_dropout("native_dropout", "dropout", properties=_dropped_as_masked)


def _declare_fractional(rank: int, shape: str) -> None:
    family: Any = family_of(f"{_F}fractional_max_pool{rank}d")

    def batched(arrays: list[Array]) -> list[Array]:
        return [array[None] if getattr(array, "ndim", 0) == rank + 1 else array for array in arrays]

    def translated(a: Any) -> SimpleNamespace:
        """The family takes only batches, and no ratio."""
        (x,) = batched([a.input])
        sizes = a.output_size
        if sizes is None:
            sizes = [math.floor(size) for size in np.multiply(x.shape[2:], a.output_ratio)]
        own = {"x": x, "output_size": sizes, "kernel_size": a.kernel_size, "return_mask": a.return_indices}
        return SimpleNamespace(**family.signature.defaults | own)

    def gradient(out: list[Array], cotangents: list[Array], a: Any) -> dict[str, Array]:
        found = family.gradients.gradient(batched(out), batched(cotangents), translated(a))
        return {"input": found["x"].reshape(a.input.shape)} if found else {}

    mirror(
        f"{_F}fractional_max_pool{rank}d {_F}fractional_max_pool{rank}d_with_indices",
        "",
        lambda input, kernel_size, output_size=None, output_ratio=None, return_indices=False: ...,
        input=Tensor(FLOAT, shape, fills=()),
        kernel_size=[2],
        output_size=lambda d: 2,
        random=True,
        properties=lambda out, a: family.choices.properties(batched(out), translated(a)),
        gradient=gradient,
    )


_declare_fractional(2, "n c h+4 w+4")
_declare_fractional(3, "n c d+4 h+4 w+4")


def _uninitialised(apis: str, signature: Any, **described: Any) -> None:
    """Only the dtype and the shape are checked."""
    no_gradient = because("the result is uninitialised", False)
    mirror(apis, "", signature, random=True, uninitialised=True, grad=no_gradient, method=False, **described)


_uninitialised("empty_permuted empty_strided", lambda size, order: ..., size=[(2, 3)], order=[(1, 0)])
_uninitialised("Tensor.new_empty", lambda self, *size: ..., self=_DATA, size=Shape("...+"))
_uninitialised("Tensor.new_empty_strided", lambda self, size, stride: ..., self=_DATA, size=[(2, 3)], stride=[(1, 2)])
_uninitialised("Tensor.resize_", lambda self, *size: ..., self=_DATA, size=Shape("...+"), writes="self")
_uninitialised(
    "Tensor.resize_as_ resize_as_",
    lambda self, other: ...,
    self=_DATA,
    other=Tensor(FLOAT, "n", fills=()),
    writes="self",
)
