"""What elementwise declarations share: their factories, and the rules for mixing dtypes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from conformance.declare import (
    INEXACT,
    Array,
    Declaration,
    Tensor,
    Values,
    dtype_of,
    may_refuse,
    op,
    require,
    require_broadcast,
    torch,
    typed,
)
from conformance.model.arrays import numpy_dtype
from conformance.model.dtypes import ITEM_SIZE, is_complex, is_float, is_inexact
from conformance.model.values import FILLS
from conformance.ops.families.common import kind_rank

Function = Callable[..., Any]

INPUT_OTHER = {"input": "x", "other": "y"}
PROMOTION = "Tensors of different dtypes need only mix if both are floats or one is complex."

_SCALAR_DTYPES = {bool: "bool", int: "int64", float: "float32", complex: "complex64"}


def from_torch(name: str) -> Function:
    """A torch function, such as "special.i0e", that is looked up when first called."""
    module, _, last = name.rpartition(".")
    return lambda *args: getattr(getattr(torch, module) if module else torch, last)(*args)


def floating(x: Array) -> Array:
    """Integers and booleans as floats, in either library."""
    if isinstance(x, np.ndarray | np.generic):
        return x if x.dtype.kind in "fc" else x.astype(np.float64)
    return x if x.is_floating_point() or x.is_complex() else x.to(torch.get_default_dtype())


def via_float32(x: Array) -> Array:
    """As `floating`, for an API that is documented to cast integers to float32, which rounds the large ones."""
    if isinstance(x, np.ndarray | np.generic):
        return x if x.dtype.kind in "fc" else x.astype(np.float32).astype(np.float64)
    return x.float().to(torch.get_default_dtype()) if is_whole(x) else x


def expm1(x: Array) -> Array:
    """In either library. At a complex infinity their own give NaN, where C99 defines exp, and nothing cancels."""
    if isinstance(x, np.ndarray | np.generic):
        return np.where(np.isfinite(x), np.expm1(x), np.exp(x) - 1)
    if not x.is_complex():
        return x.expm1()
    return torch.where(x.isfinite(), x.expm1(), x.detach().exp() - 1)


def is_whole(x: Array) -> bool:
    """Whether a torch operand holds integers or booleans."""
    return not isinstance(x, float | complex) and (isinstance(x, int) or not (x.is_floating_point() or x.is_complex()))


def with_value(carrier: Array, value: Array) -> Array:
    """A torch result with the values of `value` and the gradient of `carrier`, which must be a new tensor."""
    carrier.detach().copy_(value.detach())
    return carrier


def adjusted(dtypes: Sequence[str], adjust: Callable[[Values, Any], Any], shape: str = "...", **more: Any) -> Tensor:
    """A tensor that takes every fill, and then has `adjust(v, values)` applied."""
    return Tensor(dtypes, shape, values=lambda v: adjust(v, _full(v)), fills=FILLS[1:], chunked=True, **more)


def is_plain(v: Values) -> bool:
    """Whether the case leaves the choice of values to the declaration."""
    return v.spec.fill in (None, "typical") and v.spec.range is None


def with_zeros(dtypes: Sequence[str], shape: str = "...") -> Tensor:
    """A tensor whose typical values include zeros, for the APIs that test for them."""
    return adjusted(dtypes, lambda v, values: _with_some(v, values, 0), shape)


def with_nans(dtypes: Sequence[str]) -> Tensor:
    """A tensor whose typical values include NaN, for the APIs that exist to handle it."""
    return adjusted(dtypes, lambda v, values: _with_some(v, values, np.nan) if is_float(v.dtype) else values)


def _with_some(v: Values, values: Any, rare: float) -> Any:
    return np.where(v.rng.random(v.shape) < 0.25, rare, values) if is_plain(v) else values


def _full(v: Values) -> Any:
    values = np.asarray(v.filled())
    return values.reshape(v.shape) if values.size == v.size else np.full(v.shape, values)


def in_place_forms(declaration: Declaration) -> list[Declaration]:
    """The forms that end in `_`, each with descriptions of its own to change."""
    forms = [form for form in declaration.derived if form.effects.writes]
    for form in forms:
        form.described = dict(form.described)
    return forms


def keeps_dtype_in_place(declaration: Declaration, dtypes: Sequence[str] | None = None) -> Declaration:
    """Limit the in-place forms to calls whose result has the dtype of x: no mixing, and only `dtypes`."""
    for form in in_place_forms(declaration):
        form.set_options(promotes=False)
        for name, param in form.described.items():
            if isinstance(param, Tensor) and dtypes:
                form.described[name] = replace(param, dtypes=[item for item in param.dtypes if item in dtypes])
    return declaration


def boolean_in_place(declaration: Declaration) -> Declaration:
    """The in-place forms of a test turn x into booleans, but keep its shape."""

    def same_shape(x: Array, y: Array) -> Array:
        result = declaration(x, y)
        require(result.shape == x.shape, "y does not broadcast to x")
        return result

    same_shape.__doc__ = "x becomes a boolean tensor."
    for form in in_place_forms(declaration):
        x = form.described["x"]
        assert isinstance(x, Tensor)
        form.set_options(reshapes=True)
        form.described["x"] = replace(x, contiguous=True)  # a view cannot change its dtype
        form.torch_answer = same_shape if "y" in declaration.params else form.torch_answer
    return declaration


def unary(
    names: str,
    by_numpy: Function,
    x: Sequence[str] | Tensor,
    by_torch: Function | None = None,
    *,
    domain: tuple[float, float] | None = None,
    doc: str = "",
    **options: Any,
) -> Declaration:
    """Declare a function of one tensor. By default its torch answer is the torch function of its first name."""
    function = by_torch or from_torch(names.split()[0])

    def answer(x: Array) -> Array:
        return function(x)

    answer.__doc__ = doc
    tensor = x if isinstance(x, Tensor) else Tensor(x, domain=domain)
    declaration = op(names, x=tensor, elementwise=True, inplace=True, **options)(answer)
    declaration.numpy(by_numpy)
    return declaration


def analytic(
    names: str, by_numpy: Function, x: Sequence[str], by_torch: Function | None = None, **options: Any
) -> None:
    """Declare a function of one tensor whose result is a float even for integers."""
    function = by_torch or from_torch(names.split()[0])
    declaration = unary(
        names,
        lambda x: by_numpy(via_float32(x)),
        x,
        lambda x: function(via_float32(x)),
        doc="Integers are cast to float32.",
        **options,
    )
    keeps_dtype_in_place(declaration, INEXACT)


def binary(
    names: str,
    by_numpy: Function,
    x: Sequence[str] | Tensor,
    by_torch: Function | None = None,
    *,
    y: Tensor | None = None,
    doc: str = "",
    **options: Any,
) -> Declaration:
    """Declare a function of two operands that broadcast. Both functions get tensors of the promoted dtype."""
    function = by_torch or from_torch(names.split()[0])

    def answer(x: Array, y: Array) -> Array:
        return function(*operands(x, y))

    options = {"promotes": True, "inplace": True} | options
    answer.__doc__ = f"{doc} {PROMOTION}" if options["promotes"] else doc
    first = x if isinstance(x, Tensor) else Tensor(x, "*")
    declaration = op(names, x=first, y=y or Tensor(first.dtypes, "*"), elementwise=True, **options)(answer)
    declaration.numpy(promoting(by_numpy))
    return keeps_dtype_in_place(declaration)


def operands(x: Array, y: Array) -> tuple[Array, Array]:
    """Two torch operands, of which one may be a number, as tensors of one dtype that broadcast."""
    x_is_tensor, y_is_tensor = isinstance(x, torch.Tensor), isinstance(y, torch.Tensor)
    if x_is_tensor and y_is_tensor:
        if x.shape != y.shape:
            require_broadcast(x.shape, y.shape)
        if x.dtype == y.dtype:
            return x, y
        mixes = x.is_complex() or y.is_complex() or (x.is_floating_point() and y.is_floating_point())
        may_refuse(not mixes, "integer tensors are not promoted")
    dtype = torch.result_type(x, y)
    if dtype == torch.complex32:
        dtype = torch.complex64
    return _as_dtype(x, dtype), _as_dtype(y, dtype)


def _as_dtype(operand: Array, dtype: Any) -> Array:
    if isinstance(operand, torch.Tensor):
        return operand.to(dtype)
    if not (dtype.is_floating_point or dtype.is_complex or dtype == torch.bool):
        limits = torch.iinfo(dtype)
        if not limits.min <= operand <= limits.max:
            may_refuse(True, f"{operand} does not fit the tensor's dtype")
            return torch.tensor(operand).to(dtype)
    return torch.tensor(operand, dtype=dtype)


def promoting(function: Function) -> Function:
    """A NumPy answer that applies `function` to two operands in their promoted dtype."""

    def answer(x: Array, y: Array, *rest: Any) -> Any:
        dtype = promoted_dtype(x, y)
        result = np.asarray(function(rounded(x, dtype), rounded(y, dtype), *rest))
        if result.dtype.kind not in "fc" or is_complex(dtype) != (result.dtype.kind == "c"):
            return result
        return typed(result, dtype if is_inexact(dtype) else "float32")

    return answer


def rounded(operand: Array, dtype: str) -> Array:
    """A NumPy operand with the values that it would have in `dtype`, floats being kept wide."""
    narrow = np.asarray(operand).astype(numpy_dtype(dtype))
    return narrow.astype(np.complex128 if is_complex(dtype) else np.float64) if is_inexact(dtype) else narrow


def promoted_dtype(x: Array, y: Array) -> str:
    """A number yields to a tensor, and a 0-d tensor to one with axes, unless it is of a higher kind."""
    (weak_rank, weak), (strong_rank, strong) = sorted((_strength(x), _strength(y)))
    if weak == strong or (weak_rank < strong_rank and kind_rank(weak) <= kind_rank(strong)):
        return strong
    if weak_rank < strong_rank and is_complex(weak) and is_float(strong):
        return "complex128" if strong == "float64" else "complex64"
    low, high = sorted((weak, strong), key=lambda dtype: (kind_rank(dtype), ITEM_SIZE[dtype]))
    if is_complex(high):
        return "complex128" if low == "float64" else high
    if is_float(high):
        return "float32" if is_float(low) and ITEM_SIZE[low] == ITEM_SIZE[high] else high
    return str(np.promote_types(low, high))


def _strength(operand: Array) -> tuple[int, str]:
    if type(operand) in _SCALAR_DTYPES:
        return 0, _SCALAR_DTYPES[type(operand)]
    return 2 if operand.ndim else 1, dtype_of(operand)
