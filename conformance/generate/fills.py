"""Which fills make a meaningful case of a tensor, by its dtype and its role in the call."""

from msgspec.structs import replace

from conformance.model.dtypes import is_complex, is_float, is_integer
from conformance.model.values import TensorSpec, Value, map_leaves
from conformance.spec.declaration import Declaration
from conformance.spec.params import INDEX_FILLS, Param, Tensor

# Near the largest float nearly every result overflows, so floats get neither `extremes` nor `near_max`.
_FLOAT_FILLS = ("special", "huge", "tiny", "ties", "constant", "offset", "large_constant", "tails")
_INTEGER_FILLS = ("special", "huge", "tiny", "ties", "constant", "extremes", "near_max")
_COMPLEX_FILLS = ("tiny", "ties", "constant")
# A function of one complex number has a defined value at infinity. A sum of complex products has none.
_ELEMENTWISE_COMPLEX_FILLS = (*_COMPLEX_FILLS, "special", "special_parts", "huge", "tails")
_FAR_FROM_ZERO = ("offset", "large_constant", "large", "tails")

# Valid whatever the call's other arguments are. Declarations guard the other fills with `d.aspect == "values"`.
INTEGER_FILLS = ("extremes", "near_max", *INDEX_FILLS)

_INDEX_NAMES = ("index", "indices")
LABEL_NAMES = ("label", "labels", "target")


class Fills:
    """The fills for the tensors of one API, which may have no declaration."""

    def __init__(self, declaration: Declaration | None) -> None:
        self._declaration = declaration
        self._known: dict[tuple[str, str], tuple[str, ...]] = {}

    def suited(self, name: str, spec: TensorSpec) -> tuple[str, ...]:
        """For a tensor that is given for the parameter `name`."""
        if spec.values is not None:
            return ()
        key = (name, spec.dtype)
        if key not in self._known:
            self._known[key] = self._find(name, spec.dtype)
        return self._known[key]

    def applied(self, name: str, value: Value, fill: str) -> Value:
        """An argument with the fill in each of its tensors that the fill suits."""

        def change(leaf: Value) -> Value:
            if isinstance(leaf, TensorSpec) and fill in self.suited(name, leaf):
                return replace(leaf, fill=fill)
            return leaf

        return map_leaves(value, change)

    def _find(self, name: str, dtype: str) -> tuple[str, ...]:
        param: Param = self._declaration.params[name] if self._declaration else Tensor()
        if not isinstance(param, Tensor):
            return ()
        fills = self._for_dtype(dtype)
        if param.domain is not None and param.domain[1] <= 1:  # such as a probability, or the argument of asin
            fills = tuple(fill for fill in fills if fill not in _FAR_FROM_ZERO)
        elif param.domain is not None and "huge" not in param.swept_fills():
            fills = tuple(fill for fill in fills if fill != "large")  # the tensor is meant to stay near its domain
        if is_integer(dtype):
            fills += self._for_role(name, param)
        valid = param.swept_fills()
        return tuple(fill for fill in fills if fill in valid)

    def _for_dtype(self, dtype: str) -> tuple[str, ...]:
        if dtype == "float16":
            return (*_FLOAT_FILLS, "large")
        if is_float(dtype):
            return _FLOAT_FILLS
        if is_integer(dtype):
            return _INTEGER_FILLS
        if not is_complex(dtype):
            return ("constant",)
        if self._declaration and (self._declaration.rounding.elementwise or self._declaration.rounding.exact):
            return _ELEMENTWISE_COMPLEX_FILLS
        return _COMPLEX_FILLS

    def _for_role(self, name: str, param: Tensor) -> tuple[str, ...]:
        if self._declaration is None:
            return ()
        # A parameter of any other name lists the index fills that it takes, and nothing else.
        if param.fills and all(fill in INDEX_FILLS for fill in param.fills):
            return tuple(param.fills)
        if name in _INDEX_NAMES:
            return ("repeated",) if param.negative else ("repeated", "negative")
        if name in LABEL_NAMES:
            return ("repeated", "ignored") if "ignore_index" in self._declaration.params else ("repeated",)
        if name.endswith(("_index", "_ids")):
            return ("repeated",)
        return ()
