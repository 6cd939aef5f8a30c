"""Python's operators on tensors. Unlike most of the functions behind them, they also take numbers."""

from collections.abc import Sequence
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

from conformance.declare import (
    INT,
    NUMERIC,
    Array,
    Declaration,
    Draw,
    Tensor,
    Unspecified,
    because,
    may_refuse,
    op,
    torch,
)
from conformance.ops.families.elementwise import arithmetic, logic, parts
from conformance.ops.families.elementwise.forms import Function, adjusted, promoting

NUMBERS = (2, -3, 0.5, 0.1, 0, 1)
DIVISORS = (2, -3, 0.5, 7)
WHOLE_NUMBERS = (1, 5, True)


class Number(Tensor):
    """An operand for which sweeps pass only numbers."""

    def draw(self, d: Draw, name: str) -> Any:
        return d.pick(name, self.scalars)


def _operand(function: Declaration, name: str, dtypes: Sequence[str] | None, scalars: Sequence[Any] = ()) -> Tensor:
    param = function.params[name]
    assert isinstance(param, Tensor)
    return replace(param, dtypes=dtypes or param.dtypes, scalars=scalars)


def operator(
    names: str,
    function: Declaration,
    scalars: Sequence[Any],
    *,
    dtypes: Sequence[str] | None = None,
    by_torch: Function | None = None,
    by_numpy: Function | None = None,
    reflected: bool = False,
    numbers_refusable: bool = False,
    numbers_only: bool = False,
    undefined: Any = None,
    **changes: Any,
) -> None:
    """Declare `x op y` from the function behind it or, if reflected, `y op x`."""
    compute, check = by_torch or function.torch_answer, by_numpy or function.numpy_answer
    assert check is not None
    undefined = undefined or function.leeway.undefined
    own, other = ("y", "x") if reflected else ("x", "y")

    def answer(x: Array, y: Array) -> Array:
        """A number takes the tensor's dtype, unless it is of a higher kind. Integer tensors need not be promoted."""
        may_refuse(numbers_refusable and isinstance(y, int), "the operator is not documented for numbers")
        may_refuse(numbers_only and not isinstance(y, int), "the operator is not documented for tensors")
        if numbers_only and type(y) is int and x.dtype == torch.bool:
            raise Unspecified("the result is documented to keep the tensor's dtype, which cannot hold the number")
        return compute(y, x) if reflected else compute(x, y)

    def left_open(a: Any) -> Any:
        return undefined(SimpleNamespace(**function.signature.defaults | {own: a.x, other: a.y}))

    options: dict[str, Any] = {
        "x": _operand(function, own, dtypes),
        "y": Number(INT, scalars=scalars) if numbers_only else _operand(function, other, dtypes, scalars),
        "elementwise": True,
        "promotes": function.calling.promotes,
        "grad": function.gradients.grad,
        "grad_reason": function.gradients.grad_reason,
        "aliases": {"self": "x", "other": "y"},
    }
    if undefined is not None:
        options["undefined"] = because(undefined.reason, left_open)
    declaration = op(" ".join(f"Tensor.__{name}__" for name in names.split()), **options | changes)(answer)
    declaration.numpy(lambda x, y: check(y, x) if reflected else check(x, y))


def with_reflection(names: str, function: Declaration, scalars: Sequence[Any], **options: Any) -> None:
    operator(names, function, scalars, **options)
    operator(" ".join(f"r{name}" for name in names.split()), function, scalars, reflected=True, **options)


with_reflection("add", arithmetic.add, (*NUMBERS, 1j))
with_reflection("sub", arithmetic.subtract, NUMBERS)
with_reflection("mul", arithmetic.multiply, (*NUMBERS, 1j))
with_reflection("truediv div", arithmetic.divide, DIVISORS, dtypes=NUMERIC)
with_reflection("floordiv", arithmetic.floor_divide, DIVISORS)
with_reflection("mod", arithmetic.remainder, DIVISORS)

POWER: dict[str, Any] = {
    "undefined": arithmetic.OPEN_POWERS,
    "by_torch": arithmetic.power,
    "by_numpy": promoting(arithmetic.numpy_power),
}
operator("pow", arithmetic.pow_, (2, 3, 0, 1, 0.5, 2.5), **POWER)
operator(
    "rpow",
    arithmetic.pow_,
    (),
    reflected=True,
    x=adjusted(arithmetic.RAISED, arithmetic.natural_if_integer, "*", domain=(-3, 3)),
    y=adjusted(arithmetic.RAISED, arithmetic.base("x"), "*", scalars=(2, 10, 0.5, 1, 0)),
    **POWER,
)

operator("eq", logic.equal, NUMBERS)
operator("ne", logic.not_equal, NUMBERS)
operator("lt", logic.less_than, NUMBERS)
operator("le", logic.less_equal, NUMBERS)
operator("gt", logic.greater_than, NUMBERS)
operator("ge", logic.greater_equal, NUMBERS)

for _name, _function in {"and": logic.bitwise_and, "or": logic.bitwise_or, "xor": logic.bitwise_xor}.items():
    operator(_name, _function, (), numbers_refusable=True)
    operator(f"r{_name}", _function, WHOLE_NUMBERS, reflected=True, numbers_only=True)


def _declare_shift(name: str, function: Declaration) -> None:
    compute, check = function.torch_answer, function.numpy_answer
    assert check is not None

    def reflected(x: Array, y: Array, is_arithmetic: bool = True) -> Array:
        return compute(y, x, is_arithmetic)

    shifted, shift = _operand(function, "x", INT), _operand(function, "y", INT)
    op(f"Tensor.__{name}__", x=shifted, y=replace(shift, scalars=(0, 3)), elementwise=True)(compute).numpy(check)
    declaration = op(f"Tensor.__r{name}__", x=shift, y=replace(shifted, scalars=(1, 21)), elementwise=True)(reflected)
    declaration.numpy(lambda x, y, is_arithmetic: check(y, x, is_arithmetic))


_declare_shift("lshift", logic.left_shift)
_declare_shift("rshift", logic.right_shift)

for _name, _function in {
    "neg": parts.negative,
    "pos": parts.positive,
    "abs": parts.absolute,
    "invert": logic.bitwise_not,
}.items():
    assert _function.numpy_answer is not None
    _options: dict[str, Any] = {"x": _function.params["x"], "elementwise": True, "exact": _function.rounding.exact}
    op(f"Tensor.__{_name}__", **_options)(_function.torch_answer).numpy(_function.numpy_answer)
