"""Initializers whose values follow from their arguments and the parameter's shape."""

from typing import Any

from conformance.declare import FLOAT, WIDE, Array, Draw, Unspecified, because, may_refuse, require, torch
from conformance.model.values import TensorSpec
from conformance.ops.families.dependent import Dependent
from conformance.ops.families.layers.common import positive
from conformance.spec.classes import declared_class
from conformance.spec.instances import Instance, Trained, method
from conformance.spec.params import ShapePattern

FILLS: dict[str, Any] = {"writes": "param", "grad": because("a parameter's first values depend on nothing", False)}


def filled(shape: ShapePattern = "...", dtypes: tuple[str, ...] = FLOAT) -> Trained:
    return Trained(dtypes, shape, fills=(), contiguous=True)


@declared_class("nn.initializer.Constant", value=[1.5, -2, 0.1])
class Constant(Instance):
    def __init__(self, value: float = 0.0) -> None:
        self.value = value

    @method(param=filled(), exact=True, **FILLS)
    def __call__(self, param: Array) -> Array:
        return torch.full_like(param, self.value)


def _assigned(d: Draw) -> Any:
    if d.param.ndim == 1 and 0 < d.param.size < 20 and d.pick("as a list", (False, True)):
        return [0.1 * at - 0.25 for at in range(d.param.size)]
    return TensorSpec(d.param.shape, d.param.dtype)


@declared_class("nn.initializer.Assign", value=Dependent(WIDE, build=_assigned))
class Assign(Instance):
    def __init__(self, value: Any) -> None:
        self.value = value

    @method(param=filled(dtypes=WIDE), exact=True, **FILLS)
    def __call__(self, param: Array) -> Array:
        values = torch.as_tensor(self.value, dtype=param.dtype)
        if values.shape != param.shape:
            raise Unspecified("the documentation does not say what values of another shape do")
        return values.detach().clone()


def _kernel_shape(d: Draw) -> list[int]:
    window = [d.dim(name) for name in "dhw"[: d.pick("spatial rank", (2, 1, 3))]]
    return [d.groups * d.dim("filters"), d.dim("channels"), *window]


@declared_class("nn.initializer.Dirac", groups=positive(2, 3))
class Dirac(Instance):
    def __init__(self, groups: int = 1) -> None:
        self.groups = groups

    @method(param=filled(_kernel_shape), exact=True, **FILLS)
    def __call__(self, param: Array) -> Array:
        require(3 <= param.ndim <= 5, "the parameter must have 3 to 5 dimensions")
        require(len(param) % self.groups == 0, "groups must divide the first axis")
        may_refuse(not param.numel(), "an empty kernel has no middle")
        values = torch.zeros_like(param)
        return torch.nn.init.dirac_(values, self.groups) if param.numel() else values


def _upsampling_shape(d: Draw) -> list[int]:
    factor = d.pick("factor", (2, 3, 1, 4))
    return [d.dim("channels"), 1, *[2 * factor - factor % 2] * 2]


@declared_class("nn.initializer.Bilinear")
class Bilinear(Instance):
    @method(param=filled(_upsampling_shape), **FILLS)
    def __call__(self, param: Array) -> Array:
        """Each channel gets the same interpolation kernel: a tent that falls to 0 one factor from its middle."""
        require(param.ndim == 4 and param.shape[2] == param.shape[3], "the kernel must be 2-D and square")
        size = param.shape[3]
        factor = (size + 1) // 2
        if not size or size != 2 * factor - factor % 2:
            raise Unspecified("the documentation gives this kernel size for no factor")
        tent = 1 - (torch.arange(size, dtype=torch.float64) - (size - 1) / 2).abs() / factor
        return torch.outer(tent, tent).to(param.dtype).expand(param.shape).clone()
