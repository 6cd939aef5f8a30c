"""A declarations plug-in that gives `op` every keyword that it took."""

import numpy as np

from conformance.declare import WIDE, Axis, Choice, Shape, Tensor, may_refuse, op, require, torch

VECTOR = Tensor(WIDE, "n")


@op(":kernels.copy", x=Tensor(WIDE), exact=True, signed_zeros=True, numpy_native=True, numpy_answer=lambda x: x.copy())
def copy(x):
    return x.clone()


@op(
    ":kernels.total",
    x=VECTOR,
    y=VECTOR,
    elementwise=True,
    promotes=True,
    examples=['Tensor([2],"float32"), Tensor([2],"float64")'],
)
def total(x, y):
    return x + y


@total.numpy
def _(x, y):
    return x + y


@op(":kernels.rotate", x=VECTOR, normwise=True, terms=lambda a: a.x.size)
def rotate(x):
    require(x.numel() > 0, "there is no transform of nothing")
    return torch.fft.fft(x)


@op(":kernels.cancels", x=VECTOR, elementwise=True, formula_scale=lambda a: 1000.0, gradient_scale=lambda a: 1.0)
def cancels(x):
    return x.clone()


@op(":kernels.count", x=VECTOR, also_dtypes=lambda a: ["int32"], grad=False)
def count(x):
    return (x > 0).sum()


@op(":kernels.root", x=VECTOR, elementwise=True, undefined=lambda a: a.x < 0, differentiable=lambda a: (a.x > 0).all())
def root(x):
    return x.sqrt()


@op(":kernels.positive_part", x=VECTOR, elementwise=True, either=lambda a: np.isnan(a.x))
def positive_part(x):
    return x.relu()


@positive_part.numpy
def _(x):
    return np.fmax(x, 0)


@op(
    ":kernels.factors",
    x=VECTOR,
    outputs=2,
    loose=(0, 1),
    invariants=lambda out, a: {"the product": out[0] * out[1]},
    grad=False,
)
def factors(x):
    return x.clone(), torch.ones_like(x)


@op(
    ":kernels.noise",
    x=VECTOR,
    random=True,
    properties=lambda out, a: {"each element is kept or 0": np.all((out[0] == a.x) | (out[0] == 0))},
    gradient=lambda out, cotangents, a: {"x": cotangents[0] * (out[0] != 0)},
)
def noise(x):
    return x * (torch.rand_like(x) < 0.5)


@op(":kernels.largest", x=VECTOR, selects=True, grad=(0,))
def largest(x):
    return x.amax()


@op(":kernels.direction", x=VECTOR, gauge=True, loose=(0,), invariants=lambda out, a: {"squares": out[0] ** 2})
def direction(x):
    return x / x.norm()


@op(":kernels.scale", x=VECTOR, factor=Choice(0.5, 2.0), aliases={"data": "x"}, renamed={"x": "data"})
def scale(x, factor=2.0):
    may_refuse(factor == 0, "the documentation asks for a factor other than 0")
    return x * factor


@op(":kernels.resize", x=Tensor(WIDE, "m n"), shape=Shape("n m"), overload="x *shape", exact=True)
def resize(x, shape):
    return x.reshape(shape)


@op(":kernels.lift_", x=VECTOR, writes="x", reshapes=True, exact=True)
def lift(x):
    return x.unsqueeze(0)


@op(":kernels.step", x=VECTOR, state=Tensor(WIDE, "n", grad=False), updates=("state",), changes_if="train")
def step(x, state, train=False):
    return x * 2, (state + 1 if train else None)


@op(":kernels.wrong", x=VECTOR)
def wrong(x):
    return x * 2


# This replaces a bundled declaration.
@op("cumsum", x=Tensor(WIDE), axis=Axis("x"), method=True, inplace=True, random_=False)
def cumsum(x, axis):
    """Declared by the plug-in."""
    return x.cumsum(axis)
