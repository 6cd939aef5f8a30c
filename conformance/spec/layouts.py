"""Which layouts a tensor argument may be given in."""

from conformance.model.values import TensorSpec
from conformance.spec.declaration import Declaration
from conformance.spec.params import Tensor


def layouts_for(spec: TensorSpec, name: str, declaration: Declaration | None) -> list[str]:
    """The layouts that make this tensor really non-contiguous and keep its values valid."""
    param = declaration.params[name] if declaration else Tensor()
    if not isinstance(param, Tensor) or param.form or param.contiguous:
        return []
    if spec.size < 2 or spec.strides is not None:
        return []
    layouts = ["strided"]
    if sum(size > 1 for size in spec.shape) > 1:
        layouts.append("transposed")
    # A broadcast view repeats its elements, so it cannot hold chosen values or take a write.
    written = declaration is not None and name in (declaration.effects.writes, *declaration.effects.updates)
    if param.values is None and spec.values is None and not written:
        layouts.append("broadcast")
    return layouts
