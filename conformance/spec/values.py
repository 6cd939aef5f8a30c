"""Values for one tensor: the named fills, and the parts that declarations build their own from."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from conformance.model.arrays import float_info
from conformance.model.dtypes import is_complex, is_inexact
from conformance.model.values import TensorSpec

TYPICAL = (-3.0, 3.0)
TYPICAL_INTEGERS = (-9, 9)

# Beside the square of such a mean, a variance near 1 loses most of its digits. The values themselves keep half.
_LARGE_MEANS = {"float32": 1e3, "complex64": 1e3, "float64": 1e6, "complex128": 1e6, "float16": 100.0}
_NARROW_MEAN = 30.0  # for the other dtypes


class Values:
    """What a maker gets. It returns anything of `v.size` elements, or one number; the dtype is applied for it."""

    def __init__(
        self,
        spec: TensorSpec,
        rng: np.random.Generator,
        domain: tuple[float, float] | None = None,
        args: Any = None,
        array: Callable[[str], Any] | None = None,
        siblings: Sequence[Any] = (),
        item: int = 0,
    ) -> None:
        self.spec, self.rng, self.domain = spec, rng, domain
        self.shape, self.dtype, self.size = spec.shape, spec.dtype, spec.size
        self.args = args  # the call's arguments by name, with tensors as TensorSpecs
        self.siblings, self.item = siblings, item  # the list that holds this tensor, and its place there
        self._array = array

    def array(self, name: str) -> Any:
        """Another argument with its values: an array, a list of them, or the plain value."""
        if self._array is None:
            raise LookupError(f"the values of {name} are not at hand")
        return self._array(name)

    def uniform(self, low: float, high: float, shape: Sequence[int] | None = None) -> Any:
        """Floats in a range; for a complex dtype, both parts."""
        shape = self.shape if shape is None else tuple(shape)
        real = self.rng.uniform(low, high, shape)
        return real + 1j * self.rng.uniform(low, high, shape) if is_complex(self.dtype) else real

    def integers(self, low: int, high: int) -> Any:
        """Integers from low to high, both included, as far as the dtype holds them."""
        if self.dtype == "bool":
            low, high = min(max(low, 0), 1), min(max(high, 0), 1)
        elif not is_inexact(self.dtype):
            limits = np.iinfo(self.dtype)
            low, high = min(max(low, limits.min), limits.max), min(high, limits.max)
        dtype: Any = "int64" if is_inexact(self.dtype) else self.dtype
        return self.rng.integers(low, max(low, high), self.shape, dtype=dtype, endpoint=True)

    def indices(self, count: int) -> Any:
        """Indices below `count`, which may repeat."""
        if self.spec.fill == "repeated":
            return self.integers(0, 1) * np.int64(max(count - 1, 0))
        return self._counted(self.integers(0, count - 1), count)

    def distinct(self, count: int, axis: int | None = None) -> Any:
        """Indices below `count` that do not repeat, in all or along one axis, as far as there are enough."""
        if axis is None or not self.shape:
            positions = self.rng.choice(max(count, self.size), self.size, replace=False)
        else:
            shape = list(self.shape)
            shape[axis] = max(count, shape[axis])
            positions = np.take(self.rng.random(shape).argsort(axis), range(self.shape[axis]), axis)
        return self._counted(positions % max(count, 1), count)

    def _counted(self, indices: Any, count: int) -> Any:
        """The same places, counted from the end if the fill asks for that."""
        if self.spec.fill == "negative":
            return indices - np.int64(count)
        return indices

    def filled(self) -> Any:
        """The values that the tensor's `fill`, `range` and domain ask for."""
        return FILLERS[self.spec.fill or "typical"](self)

    def bounds(self) -> tuple[float, float]:
        """Where typical values lie."""
        usual = TYPICAL if is_inexact(self.dtype) else TYPICAL_INTEGERS
        return self.spec.range or self.domain or usual


# The inputs of stored cases depend on each draw below, and on the order of the draws.


def typical(v: Values) -> Any:
    low, high = v.bounds()
    if is_inexact(v.dtype):
        if math.isinf(high - low):
            largest = float(float_info(v.dtype).max)
            return 2 * v.uniform(max(low, -largest) / 2, min(high, largest) / 2)
        return v.uniform(low, high)
    return v.integers(math.ceil(max(low, -(2**63))), math.floor(min(high, 2**64 - 1)))


def _sprinkled(v: Values, rare: Sequence[Any], share: float) -> Any:
    """Typical values with a share replaced by rare ones, each of which appears if there is room."""
    values = np.array(typical(v)).reshape(-1)
    count = math.ceil(v.size * share)
    pool = v.rng.permutation(np.array(rare, values.dtype))
    values[v.rng.permutation(v.size)[:count]] = np.resize(pool, count)
    return values


def special(v: Values) -> Any:
    """NaN, infinities and signed zeros among typical values. Integers get 0, 1 and -1."""
    if not is_inexact(v.dtype):
        return _sprinkled(v, [0, 1, 1 if v.dtype.startswith(("u", "b")) else -1], 0.6)
    # Dense draws make two operands' special values meet; sparse ones leave a reduction something to compute.
    share = v.rng.choice([0.15, 0.5, 0.9])
    rare = [np.nan, np.inf, -np.inf, -0.0, 0.0]
    return _sprinkled(v, [*rare, 1.0, -1.0] if share > 0.5 else rare, share)


def _signed(v: Values, magnitudes: Any) -> Any:
    """With random signs, unless the tensor's typical values are never negative."""
    if v.bounds()[0] >= 0:
        return magnitudes
    return magnitudes * v.rng.choice([-1.0, 1.0], v.shape)


def _scaled(v: Values, magnitudes: Sequence[float]) -> Any:
    return _signed(v, v.uniform(0.3, 1.0) * v.rng.choice(magnitudes, v.shape))


def huge(v: Values) -> Any:
    """Large enough that exp overflows, or that a square does, but never a sum."""
    if v.dtype == "bool":
        return typical(v)
    if not is_inexact(v.dtype):
        root = math.isqrt(np.iinfo(v.dtype).max)
        return v.integers(-root if v.bounds()[0] < 0 else root // 2, root)
    largest = float(float_info(v.dtype).max)
    exp_overflows, square_overflows = 2 * math.log(largest), min(largest**0.55, largest / 2)
    choices = ([exp_overflows], [square_overflows], [exp_overflows, square_overflows])
    return _scaled(v, choices[v.rng.integers(3)])


def tiny(v: Values) -> Any:
    """Small enough to vanish beside 1, or to underflow when squared, but not subnormal."""
    if not is_inexact(v.dtype):
        return v.integers(-1 if v.bounds()[0] < 0 else 0, 1)
    limits = float_info(v.dtype)
    smallest = 4 * float(limits.smallest_normal)
    vanishes, underflows = max(float(limits.eps) / 64, smallest), max(smallest**0.6, smallest)
    choices = ([vanishes], [underflows], [vanishes, underflows, math.sqrt(float(limits.eps))])
    return _scaled(v, choices[v.rng.integers(3)])


def ties(v: Values) -> Any:
    """A few round values, which repeat and sit where most ops have no derivative or must round a half."""
    low, high = v.bounds()
    round_values = [-3, -1.5, -1, -0.5, 0, 0.5, 1, 2, 2.5, 3] if is_inexact(v.dtype) else [-2, -1, 0, 1, 2, 3]
    if v.dtype.startswith(("u", "b")):
        low = max(low, 0)
    inside = [value for value in round_values if low <= value <= high]
    pool = np.array(inside) if len(inside) > 1 else np.ravel(typical(v))[:3]
    return v.rng.choice(v.rng.permutation(pool)[: max(2, v.size // 3)], v.shape) if v.size else 0


def extremes(v: Values) -> Any:
    """The ends of the dtype among typical values."""
    if v.dtype == "bool":
        return typical(v)
    if is_inexact(v.dtype):
        limits = float_info(v.dtype)
        ends = [float(limits.max), float(limits.smallest_normal), 1 + float(limits.eps), 1 - float(limits.epsneg)]
        return _sprinkled(v, ends + [-end for end in ends if v.bounds()[0] < 0], 0.5)
    whole = np.iinfo(v.dtype)
    # Past 2**24 and 2**53 a detour through float32 or float64 loses the last digit.
    odd = [2**bits + 1 for bits in (24, 53) if 2**bits < whole.max]
    lowest = [whole.min, whole.min + 1] if v.bounds()[0] < 0 else []
    return _sprinkled(v, [whole.max, whole.max - 1, *odd, *lowest], 0.6)


def constant(v: Values) -> Any:
    one = TensorSpec((), v.dtype, range=v.spec.range)
    return typical(Values(one, v.rng, v.domain))


def offset(v: Values) -> Any:
    """A large mean with a small spread, on which a variance from the mean of squares fails."""
    if v.dtype == "bool":
        return typical(v)
    return _LARGE_MEANS.get(v.dtype, _NARROW_MEAN) + v.uniform(-1, 1)


def large_constant(v: Values) -> Any:
    """One large value that uses every digit, so that its square and its sums are rounded."""
    return _LARGE_MEANS.get(v.dtype, _NARROW_MEAN) * math.sqrt(1.5)


def large(v: Values) -> Any:
    """From 300 to 1,000. A square overflows in float16, but not in the float32 that a kernel should compute in."""
    if not is_inexact(v.dtype):
        return v.integers(300, 1000)
    return _scaled(v, [min(1000.0, float(float_info(v.dtype).max))])


def tails(v: Values) -> Any:
    """From 4 to as far out as exp(-x) is a normal number. There a function saturates, and a derivative cancels."""
    if not is_inexact(v.dtype):
        return _signed(v, v.integers(4, 87))
    farthest = -math.log(float(float_info(v.dtype).smallest_normal))
    values = _signed(v, 4 * (farthest / 4) ** v.rng.random(v.shape))
    if is_complex(v.dtype):
        return values + 1j * v.rng.uniform(*TYPICAL, v.shape)
    return values


def near_max(v: Values) -> Any:
    """The upper half of the dtype. The sum of any two overflows, though their mean fits."""
    if v.dtype == "bool":
        return True
    if is_inexact(v.dtype):
        return v.uniform(0.5, 1.0) * float(float_info(v.dtype).max)
    largest = int(np.iinfo(v.dtype).max)
    return v.integers(largest // 2 + 1, largest)


def special_parts(v: Values) -> Any:
    """Complex numbers whose two parts are special or typical, each on its own."""
    if not is_complex(v.dtype):
        return special(v)
    parts = [np.inf, -np.inf, np.nan, 0.0, -0.0, *v.rng.uniform(*TYPICAL, 2)]
    pairs = np.array([complex(real, imaginary) for real in parts for imaginary in parts])
    return np.resize(v.rng.permutation(pairs), v.size)


# The last three are meant for indices and labels. `Values.indices`, `Values.distinct` and `Tensor.make` apply them to
# what a maker gives. These functions serve a tensor that has no maker.


def repeated(v: Values) -> Any:
    return v.rng.choice(np.ravel(typical(v))[:2], v.shape)


def negative(v: Values) -> Any:
    if v.dtype.startswith(("uint", "bool")):
        return typical(v)
    return -np.abs(typical(v))


def ignored(v: Values) -> Any:
    return with_ignored(v, typical(v))


def with_ignored(v: Values, labels: Any) -> Any:
    """A third of the labels replaced by the call's `ignore_index`, whatever its sign."""
    ignore_index = getattr(v.args, "ignore_index", None)
    if not isinstance(ignore_index, int):
        return labels
    flat = np.resize(labels, v.size)
    return np.where(v.rng.permutation(v.size) < v.size / 3, np.int64(ignore_index), flat)


FILLERS: dict[str, Callable[[Values], Any]] = {
    fill.__name__: fill
    for fill in (
        *(typical, special, huge, tiny, ties, extremes, constant),
        *(offset, large_constant, large, tails, near_max, special_parts),
        *(repeated, negative, ignored),
    )
}
