"""Generators of whole numbers. The answers give a dtype, a shape and one right sample."""

import math
from typing import Any

import numpy as np

from conformance.declare import (
    FLOAT,
    INDEX,
    OMIT,
    WIDE,
    Array,
    Choice,
    Draw,
    Drawn,
    DType,
    Tensor,
    Values,
    dtype_of,
    may_refuse,
    op,
    require,
    require_broadcast,
    special,
    torch,
)
from conformance.ops.families.sampling.continuous import FILLED, FROM_NUMBERS, MANY, RANDOM, SHAPE, rng, sizes
from conformance.ops.families.sampling.evidence import Facts, Law, continuous, counts, resolution, within_steps

MOST_FIXED_POINTS = 13  # a shuffle leaves k or more in place with a chance of at most 1/k!
FOLLOWED_DRAWS = 64  # without replacement, each draw changes the distribution of the next
LARGE = f'Tensor([{MANY}],"float32")'


def _limits(low: int, high: int | None) -> tuple[int, int]:
    low, high = (0, low) if high is None else (low, high)
    require(low < high, "the range is empty")
    return low, high


def _evenly(out: list[Array], a: Any) -> Facts:
    low, high = _limits(a.low, a.high)
    law = Law(lambda k: (k - float(low) + 1) / (high - low), lambda k: (float(high) - 1 - k) / (high - low))
    return counts(out[0] + 0, law, low, high - 1)


_RANGE: dict[str, Any] = {
    "low": Drawn(lambda d: d.pick("low", (2, 100) if d.high is None else (OMIT, -5, 3)), invalid=[2000]),
    "high": [4, 1000],
    "properties": _evenly,
    **RANDOM,
}


@op("randint", shape=SHAPE, dtype=DType(INDEX), aliases={"size": "shape"}, examples=[f"-3, 4, [{MANY}]"], **_RANGE)
def randint(low: int = 0, high: int | None = None, shape: Any = (1,), dtype: Any = None) -> Array:
    """With no `high`, the range is [0, low)."""
    return torch.randint(*_limits(low, high), sizes(shape), dtype=dtype or torch.int64)


randint.numpy(lambda low, high, shape, dtype: rng().integers(*_limits(low, high), sizes(shape), dtype or np.int64))


@op("randint_like", x=Tensor((*WIDE, *INDEX, "float16"), fills=()), dtype=DType(), **_RANGE)
def randint_like(x: Array, low: int = 0, high: int | None = None, dtype: Any = None) -> Array:
    return torch.randint(*_limits(low, high), x.shape).to(dtype or x.dtype)


randint_like.numpy(lambda x, low, high, dtype: rng().integers(*_limits(low, high), x.shape).astype(dtype or x.dtype))


def _shuffled(out: list[Array], a: Any) -> Facts:
    places = np.arange(a.n)
    rises = out[0][:-1:2] < out[0][1::2]  # disjoint pairs are fair coins
    return {
        "it is a permutation": np.array_equal(np.sort(out[0]), places),
        "few elements stay in place": np.sum(out[0] == places) <= MOST_FIXED_POINTS,
    } | within_steps(rises / 2, rises / 2 + 0.5)


@op("randperm", n=Drawn(lambda d: d.dim("length"), invalid=[-1]), dtype=DType(), properties=_shuffled, **FROM_NUMBERS)
def randperm(
    n: int, dtype: Any = None, *, device: Any = None, requires_grad: Any = None, pin_memory: Any = None
) -> Array:
    require(n >= 0, "n is negative")
    may_refuse(n == 0, "n is documented as positive")
    return torch.randperm(n, dtype=dtype or torch.int64)


randperm.numpy(lambda n, dtype, **placement: rng().permutation(n).astype(dtype or np.int64))


def _coins(out: list[Array], a: Any) -> Facts:
    chance = a.x if a.p is None else a.p
    law = Law(lambda k: 1 - chance + 0 * k, lambda k: chance + 0 * k)
    return counts(out[0] + 0, law, 0, 1, resolution(dtype_of(out[0])))


def _flipped(x: Array, chance: Array) -> Array:
    chance = torch.as_tensor(chance, dtype=torch.float64)
    require(require_broadcast(x.shape, chance.shape) == x.shape, "p is larger than x")
    require(((chance >= 0) & (chance <= 1)).all(), "a probability is outside [0, 1]")
    return torch.bernoulli(chance.detach().expand(x.shape)).to(x.dtype)


@op(
    "bernoulli",
    x=Tensor(WIDE, domain=(0, 1), fills=("ties", "constant")),
    p=Choice(0.2, 0.0, 1.0, invalid=[1.5]),
    properties=_coins,
    examples=[LARGE, f"{LARGE}, 0.3"],
    aliases={"input": "x"},
    **RANDOM,
)
def bernoulli(x: Array, p: float | None = None) -> Array:
    return _flipped(x, x if p is None else p)


bernoulli.numpy(lambda x, p: (rng().random(x.shape) < (x if p is None else p)).astype(x.dtype))


@op(
    "Tensor.bernoulli_ bernoulli_",
    x=FILLED,
    p=Tensor(WIDE, "*", domain=(0, 1), fills=("ties",), optional=True, scalars=(0.2, 0.0, 1.0)),
    properties=_coins,
    writes="x",
    examples=[f"{LARGE}, 0.3"],
    **RANDOM,
)
def bernoulli_(x: Array, p: Array = 0.5) -> Array:
    return _flipped(x, p)


bernoulli_.numpy(lambda x, p: (rng().random(x.shape) < p).astype(x.dtype))


def _successes(out: list[Array], a: Any) -> Facts:
    trials = a.count.astype(np.int64)
    law = Law(lambda k: special.bdtr(k, trials, a.prob), lambda k: special.bdtrc(k, trials, a.prob))
    return counts(out[0], law, 0, trials, resolution(dtype_of(a.prob)))


@op(
    "binomial",
    count=Tensor(INDEX, "*", domain=(0, 60), fills=("ties",)),
    prob=Tensor(FLOAT, "*", domain=(0, 1), fills=("ties", "constant")),
    properties=_successes,
    examples=[f'Tensor([{MANY}],"int64"), {LARGE}'],
    **RANDOM,
)
def binomial(count: Array, prob: Array) -> Array:
    """The result is int64."""
    require_broadcast(count.shape, prob.shape)
    require((count >= 0).all() and ((prob >= 0) & (prob <= 1)).all(), "a count or a probability is out of range")
    return torch.binomial(*torch.broadcast_tensors(count.double(), prob.double())).long()


binomial.numpy(lambda count, prob: np.asarray(rng().binomial(count.astype(np.int64), prob)))


def _arrivals(out: list[Array], a: Any) -> Facts:
    law = Law(lambda k: special.pdtr(k, a.x), lambda k: special.pdtrc(k, a.x))
    dtype = dtype_of(out[0])
    if (a.x * resolution(dtype) > 0.5).any():
        # The dtype does not hold every count near the rate, so a value stands for all that round to it.
        rounded = Law(lambda x: np.where(x < 0, 0, law.cdf(x)), lambda x: np.where(x < 0, 1, law.survival(x)))
        return {"every value is whole": bool((out[0] == np.floor(out[0])).all())} | continuous(out[0], rounded, dtype)
    return counts(out[0], law, 0, np.where(a.x > 0, math.inf, 0))


@op(
    "poisson",
    x=Tensor(FLOAT, domain=(0, 30), fills=("ties", "constant")),
    properties=_arrivals,
    examples=[LARGE],
    **RANDOM,
)
def poisson(x: Array) -> Array:
    require((x >= 0).all(), "a rate is negative")
    return torch.poisson(x)


poisson.numpy(lambda x: np.asarray(rng().poisson(x), float))


def _trials(out: list[Array], a: Any) -> Facts:
    first = 0 if (out[0] == 0).any() else 1
    law = Law(lambda k: 1 - (1 - a.probs) ** k, lambda k: (1 - a.probs) ** k)
    fits = [counts(out[0] - least + 1, law, 1, math.inf) for least in (first, 0)]
    return next((fit for fit in fits if all(fit.values())), fits[0])


@op(
    "Tensor.geometric_ geometric_",
    x=FILLED,
    probs=Tensor(WIDE, "*", domain=(0.1, 0.9), fills=(), scalars=(0.3, 0.8)),
    properties=_trials,
    writes="x",
    examples=[f"{LARGE}, 0.3"],
    **RANDOM,
)
def geometric_(x: Array, probs: Array) -> Array:
    """Counts trials up to a success, from 1, or the failures before it, from 0."""
    chance = torch.as_tensor(probs, dtype=torch.float64).detach()  # a count moves only by jumps
    require(require_broadcast(x.shape, chance.shape) == x.shape, "probs is larger than x")
    require(((chance > 0) & (chance <= 1)).all(), "a probability is outside (0, 1]")
    return (torch.empty(x.shape, dtype=torch.float64).exponential_() / -torch.log1p(-chance) + 1).floor().to(x.dtype)


geometric_.numpy(lambda x, probs: np.asarray(rng().geometric(probs, x.shape), float))


def _weights(v: Values) -> Array:
    """Some categories are impossible, as far as enough others remain."""
    if v.spec.range or v.spec.fill or not v.shape:
        return v.filled()
    wanted = v.args.num_samples if type(v.args.num_samples) is int else 3
    spare = v.shape[-1] - (1 if v.args.replacement else wanted)
    return v.uniform(0.1, 1) ** 2 * (v.distinct(v.shape[-1], -1) >= min(spare, v.shape[-1] // 4))


def _samples(d: Draw) -> Any:
    most = 3000 if d.replacement else min(d.x.shape[-1], 200)
    return {"default": OMIT, "some": (most + 1) // 2, "most": most}[d.pick("samples", ("default", "some", "most"))]


def _categories(out: list[Array], a: Any) -> Facts:
    if not out[0].size:
        return {}
    weights, drawn = np.array(np.atleast_2d(a.x), float), np.atleast_2d(out[0])
    if not ((drawn >= 0) & (drawn < weights.shape[1])).all() or not np.take_along_axis(weights, drawn, 1).all():
        return {"every category drawn is possible": False}
    if not a.replacement and not np.diff(np.sort(drawn)).all():
        return {"no category is drawn twice": False}
    below, through = [], []
    for chosen in [drawn] if a.replacement else drawn.T[:FOLLOWED_DRAWS, :, None]:
        running = np.cumsum(weights, 1)
        through.append(np.take_along_axis(running, chosen, 1) / running[:, -1:])
        below.append(through[-1] - np.take_along_axis(weights, chosen, 1) / running[:, -1:])
        np.put_along_axis(weights, chosen, 0, 1)
    return within_steps(np.hstack(below), np.hstack(through), resolution(dtype_of(a.x)))


@op(
    "multinomial",
    x=Tensor(
        WIDE,
        lambda d: (*(min(rows, 65) for rows in d.shape_from(" | b")), d.dim("n")),
        domain=(0.1, 1),
        values=_weights,
    ),
    num_samples=Drawn(
        _samples, values=lambda v: v.integers(1, min([3, *v.args.x.shape[-1:]])), tensor=True, invalid=[-1]
    ),
    properties=_categories,
    examples=['Tensor([5000,4],"float32"), 2', f'Tensor([6],"float32"), {MANY}, True'],
    aliases={"input": "x"},
    **RANDOM,
)
def multinomial(x: Array, num_samples: Any = 1, replacement: bool = False) -> Array:
    """Without replacement, the categories come in the order in which they were drawn."""
    count = int(np.ravel(num_samples)[0])
    require(x.ndim in (1, 2) and count >= 0, "x must be 1-D or 2-D, and the number of samples not negative")
    require((x >= 0).all() and x.isfinite().all(), "a weight is negative or not finite")
    require(((x > 0).sum(-1) >= (min(count, 1) if replacement else count)).all(), "too few categories are possible")
    may_refuse(not count or not x.shape[-1], "there is nothing to draw")
    if not count or not x.numel():
        return torch.zeros(*x.shape[:-1], count, dtype=torch.int64)
    return torch.multinomial(x, count, replacement)


@multinomial.numpy
def _(x: Array, num_samples: Any, replacement: bool) -> Array:
    drawn, generator = np.zeros((*x.shape[:-1], np.ravel(num_samples)[0]), np.int64), rng()
    for row in np.ndindex(x.shape[:-1]) if drawn.size else ():
        drawn[row] = generator.choice(x.shape[-1], drawn.shape[-1], replacement, x[row] / x[row].sum())
    return drawn
