"""How a call's dtypes relate to the API's documented use."""

from conformance.generate.call import Call
from conformance.spec.params import DType, Tensor


def mixes_dtypes(call: Call) -> bool:
    """Whether tensors that usually share a dtype have different ones."""
    used: set[tuple[tuple[str, ...], str]] = set()  # the documented dtypes of each tensor, and its own
    for tensor in call.inputs:
        if isinstance(tensor.param, Tensor) and not tensor.param.mixes:
            used.add((tuple(tensor.param.dtypes), tensor.spec.dtype))
    if call.declaration.calling.promotes:
        return len({dtype for _, dtype in used}) > 1
    return len(used) > len({documented for documented, _ in used})


def names_a_dtype(call: Call) -> bool:
    params = call.declaration.params
    return any(isinstance(params[name], DType) and value is not None for name, value in call.bound.items())


def why_refusable(call: Call) -> str:
    """Why the target may raise, though the call has an answer; or "" if it may not."""
    for tensor in call.inputs:
        if tensor.name and isinstance(tensor.param, Tensor) and tensor.spec.dtype not in tensor.param.dtypes:
            return f"{tensor.spec.dtype} is not a documented dtype of {tensor.name}"
    if not call.declaration.calling.promotes and mixes_dtypes(call):
        return "the API is not documented to mix dtypes"
    return call.refusable
