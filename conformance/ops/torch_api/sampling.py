"""torch's random and uninitialised results, which are never compared element by element."""

from typing import Any

from conformance.declare import FLOAT, INDEX, Shape, Tensor
from conformance.ops.torch_api.mirror import mirror

_F = "nn.functional."

mirror(
    "rand",
    "rand",
    lambda *size, dtype=None: ...,
    names={"size": "size"},
    size=Shape("...+"),
    properties=lambda out, a: _unit(out),
)
mirror("randn empty", "empty", lambda *size, dtype=None: ..., names={"size": "size"}, size=Shape("...+"))
mirror("rand_like", "rand_like", lambda input, *, dtype=None: ...)
mirror("randn_like", "randn_like", lambda input, *, dtype=None: ...)
mirror("empty_like", "empty_like", lambda input, *, dtype=None: ...)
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
mirror(f"{_F}dropout", f"{_F}dropout", lambda input, p=0.5, training=True, inplace=False: ...)
for _name in ("dropout2d", "dropout3d", "alpha_dropout", "feature_alpha_dropout"):
    _training = "alpha" not in _name
    mirror(_F + _name, _F + _name, lambda input, p=0.5, training=_training, inplace=False: ...)
mirror(f"{_F}rrelu", f"{_F}rrelu", lambda input, lower=1 / 8, upper=1 / 3, training=False, inplace=False: ...)
mirror(
    f"{_F}gumbel_softmax",
    f"{_F}gumbel_softmax",
    lambda logits, tau=1.0, hard=False, eps=1e-10, dim=-1: ...,
    names={"tau": "temperature"},
)


def _unit(out: list[Any]) -> dict[str, Any]:
    return {"the values are in [0, 1)": (out[0].real >= 0) & (out[0].real < 1)}


def _any_draw(apis: str, signature: Any, **described: Any) -> None:
    """Only the dtype and the shape are checked."""
    mirror(apis, "", signature, random=True, grad=False, method=False, **described)


_DATA = Tensor(FLOAT, fills=())
_CHANCE = Tensor(FLOAT, domain=(0.1, 0.9), fills=())

_any_draw("normal", lambda mean=0.0, std=1.0, size=None: ..., mean=_DATA, std=_CHANCE)
_any_draw("binomial", lambda count, prob: ..., count=Tensor(FLOAT, values=lambda v: v.integers(0, 9)), prob=_CHANCE)
_any_draw("randint", lambda *args, dtype=None: ..., args=[(5, (2, 3)), (-3, 4, (7,))])
_any_draw("randint_like", lambda input, *args: ..., input=Tensor(INDEX, fills=()), args=[(5,), (-3, 4)])
_any_draw("Tensor.bernoulli", lambda self, p=None: ..., self=_CHANCE)
_any_draw("empty_permuted empty_strided", lambda size, order: ..., size=[(2, 3)], order=[(1, 0)])
_any_draw("Tensor.new_empty", lambda self, *size: ..., self=_DATA, size=Shape("...+"))
_any_draw("Tensor.new_empty_strided", lambda self, size, stride: ..., self=_DATA, size=[(2, 3)], stride=[(1, 2)])
_any_draw("Tensor.resize_", lambda self, *size: ..., self=_DATA, size=Shape("...+"), writes="self")
_any_draw(
    "Tensor.resize_as_ resize_as_",
    lambda self, other: ...,
    self=_DATA,
    other=Tensor(FLOAT, "n", fills=()),
    writes="self",
)
_any_draw(
    "dropout alpha_dropout feature_dropout feature_alpha_dropout native_dropout",
    lambda input, p, train: ...,
    input=Tensor(FLOAT, "n c ...+", fills=()),
    p=[0.5, 0.1],
    train=[True],
)
_any_draw("rrelu", lambda input, lower=1 / 8, upper=1 / 3, training=False: ..., input=_DATA)
_any_draw(f"{_F}dropout1d", lambda input, p=0.5, training=True, inplace=False: ..., input=Tensor(FLOAT, "n c l"))
for _rank, _shape in ((2, "n c h+4 w+4"), (3, "n c d+4 h+4 w+4")):
    _any_draw(
        f"{_F}fractional_max_pool{_rank}d {_F}fractional_max_pool{_rank}d_with_indices",
        lambda input, kernel_size, output_size=None, output_ratio=None, return_indices=False: ...,
        input=Tensor(FLOAT, _shape, fills=()),
        kernel_size=[2],
        output_size=lambda d: 2,
    )
_IN_PLACE: dict[str, Any] = {"self": _DATA, "writes": "self"}
_any_draw("Tensor.cauchy_", lambda self, median=0, sigma=1: ..., **_IN_PLACE)
_any_draw("Tensor.exponential_", lambda self, lambd=1: ..., **_IN_PLACE)
_any_draw("Tensor.log_normal_", lambda self, mean=1, std=2: ..., **_IN_PLACE)
_any_draw("Tensor.random_", lambda self, low=0, /, to=None: ..., **_IN_PLACE)
_any_draw("Tensor.geometric_", lambda self, p: ..., self=_DATA, p=lambda d: 0.3, writes="self")
