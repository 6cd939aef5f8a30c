"""A case made ready to run: bound to its declaration, with inputs."""

from collections.abc import Callable, Sequence
from functools import cached_property
from types import SimpleNamespace
from typing import Any

from conformance.generate.tensors import Input, generate, inputs_in
from conformance.model.arrays import Array, dtype_name, to_storage, widen
from conformance.model.case import Case
from conformance.model.values import DTypeName, Place, TensorSpec, TypeName, Value, map_leaves
from conformance.oracles.answers import plain_arguments
from conformance.spec.binding import bind, receiver_first
from conformance.spec.declaration import Declaration
from conformance.spec.params import DType, Tensor
from conformance.spec.rules import Unspecified, current_evaluation
from conformance.wire.arrays import is_differentiable, pack
from conformance.wire.channel import MOST_DESCRIPTORS

_UNDECLARED = Declaration("", print, {})
_MARKERS = {DTypeName: "dtype", TypeName: "type", Place: "place"}


class Call:
    def __init__(self, case: Case, declaration: Declaration | None, seed: int, gradients: bool) -> None:
        self.case, self.declaration = case, declaration
        self.seed = int(case.id, 16) ^ (seed * 0x9E3779B97F4A7C15 % 2**64)
        self.comparison = declaration.comparison if declaration else _UNDECLARED
        self.inputs: list[Input] = []
        self.bound: dict[str, Any] = {}
        self.unmodelled = ""  # why the declaration does not apply
        self.unfit = ""  # why the inputs may not be valid
        self.refusable = ""  # why the target may refuse the call
        self.written: list[int] = []  # the input that must hold the first output, if any
        self.updated: list[int] = []
        args, kwargs = receiver_first(case.api, case.args, case.kwargs, declaration)
        self.args = map_leaves(args, self._adopt)
        self.kwargs = {key: map_leaves(kwargs[key], self._adopt) for key in sorted(kwargs)}
        if declaration is not None:
            self._bind(declaration)
        elif case.api.endswith(("__setitem__", ".set_value")) or (case.api[-1:] == "_" and case.api[-2:] != "__"):
            self.written = [0] if self.inputs else []
        else:
            self.written = [self.inputs.index(tensor) for tensor in inputs_in(self.kwargs.get("out"))]

        self.through = case.grad if gradients else False
        if declaration is not None and declaration.grad is not True and self.through:
            limit = declaration.grad
            self.through = limit if self.through is True else limit and tuple(set(limit) & set(self.through))
        # An in-place op works on a copy of a tracked tensor, and a copy would be contiguous.
        if any(self.inputs[index].strides for index in self.written) or ("out" in kwargs and kwargs["out"] is not None):
            self.through = False
        for index, tensor in enumerate(self.inputs if self.through else ()):
            wanted = isinstance(tensor.param, Tensor) and tensor.param.grad and index not in self.updated
            tensor.grad = bool(wanted) and tensor.spec.grad and is_differentiable(tensor.spec.dtype)
        self.tracked = [index for index, tensor in enumerate(self.inputs) if tensor.grad]
        self.nbytes = sum([tensor.nbytes for tensor in self.inputs])

    def _adopt(self, leaf: Value) -> Any:
        if type(leaf) is not TensorSpec:
            return leaf
        self.inputs.append(Input(leaf))
        return self.inputs[-1]

    def _bind(self, declaration: Declaration) -> None:
        try:
            self.bound, self.refusable, out = bind(declaration, self.args, self.kwargs)
        except Unspecified as error:
            self.unmodelled = str(error)
            return
        params = declaration.params
        for name, value in self.bound.items():
            if type(value) is Input:
                value.name, value.param = name, params[name]
            elif type(value) in (list, tuple, slice):
                for tensor in inputs_in(value):
                    tensor.name, tensor.param = name, params[name]
        changes = declaration.changes(self.bound)
        written = self.bound[declaration.writes] if declaration.writes and changes else out
        if written is not None:
            self.written = [self.inputs.index(tensor) for tensor in inputs_in(written)]
        for name in declaration.updates if changes else ():
            self.updated += [self.inputs.index(tensor) for tensor in inputs_in(self.bound[name])]

    def generate(self) -> None:
        generate(self.inputs, self.bound, self.seed)
        self.arrays = [tensor.array for tensor in self.inputs]
        if self.tracked and self.comparison.differentiable:
            self._keep_to_derivatives()

    def _keep_to_derivatives(self) -> None:
        try:
            limit = self.ask(self.comparison.differentiable, True)
        except (ValueError, IndexError):
            return  # an invalid call, which the oracles will refuse
        if isinstance(limit, tuple):
            self.through = tuple(at for at in limit if self.through is True or at in (self.through or ()))
        if not limit or not self.through:
            self.through, self.tracked = False, []
            for tensor in self.inputs:
                tensor.grad = False

    def generate_plainly(self, why: str) -> None:
        """Makers assume a valid call. Where one fails, plain values still let the oracles refuse and the target run."""
        plain = [Input(tensor.spec) for tensor in self.inputs]
        for tensor in plain:
            tensor.param = Tensor(domain=(0, 1))
        generate(plain, {}, self.seed)
        for tensor, other in zip(self.inputs, plain):
            tensor.array, tensor.storage, tensor.file = other.array, other.storage, None
        self.arrays = [tensor.array for tensor in self.inputs]
        self.unfit = f"no valid inputs could be made: {why}"

    def label(self, index: int) -> str:
        """What messages call an input."""
        name = self.inputs[index].name
        same = [at for at, other in enumerate(self.inputs) if other.name == name]
        return f"tensor {index}" if not name else name if len(same) == 1 else f"{name}[{same.index(index)}]"

    def substituted(self, value: Any, replacements: Sequence[Any]) -> Any:
        """A value with each input replaced by the item at its index."""
        if type(value) is Input:
            return replacements[self.inputs.index(value)]
        if type(value) in (list, tuple, slice):
            return map_leaves(value, lambda leaf: self.substituted(leaf, replacements))
        return value

    def arguments(self, arrays: Sequence[Array]) -> dict[str, Any]:
        return {name: self.substituted(value, arrays) for name, value in self.bound.items()}

    def hook_arguments(self, arrays: Sequence[Array] | None = None) -> Any:
        """What a declaration's hooks get as `a`."""
        assert self.declaration is not None
        given = self.arguments(self.arrays if arrays is None else arrays)

        def widened(array: Array) -> Array:
            wide = widen(array)
            current_evaluation().widened(wide, dtype_name(array.dtype))
            return wide

        return SimpleNamespace(**plain_arguments(self.declaration, given, widened, str))

    def ask(self, hook: Callable[[Any], Any] | None, otherwise: Any = None) -> Any:
        return hook(self.hook_arguments()) if hook and self.bound else otherwise

    @cached_property
    def random(self) -> bool:
        random = self.comparison.random
        return bool(self.ask(random, True) if callable(random) else random)

    @property
    def mixed_dtypes(self) -> bool:
        data = [tensor for tensor in self.inputs if isinstance(tensor.param, Tensor) and not tensor.param.mixes]
        kinds = {(tuple(tensor.param.dtypes), tensor.spec.dtype) for tensor in data}  # type: ignore[attr-defined]
        promotes = self.declaration is None or self.declaration.promotes
        return len({dtype for _, dtype in kinds}) > 1 if promotes else len(kinds) > len({group for group, _ in kinds})

    @property
    def names_a_dtype(self) -> bool:
        params = self.declaration.params if self.declaration else {}
        return any(isinstance(params[name], DType) and value is not None for name, value in self.bound.items())

    def why_refusable(self) -> str:
        for tensor in self.inputs if self.declaration else ():
            if tensor.name and isinstance(tensor.param, Tensor) and tensor.spec.dtype not in tensor.param.dtypes:
                return f"{tensor.spec.dtype} is not a documented dtype of {tensor.name}"
        if self.declaration and not self.declaration.promotes and self.mixed_dtypes:
            return "the API is not documented to mix dtypes"
        return self.refusable

    def message(self, arrays: Sequence[Array] | None = None) -> tuple[dict[str, Any], list[int]]:
        """The request for a target, and the shared files that it refers to. Other `arrays` go contiguous."""
        tensors = []
        files: list[int] = []
        for index, tensor in enumerate(self.inputs):
            spec, strides = tensor.spec, tensor.strides
            data: Any
            if arrays is not None:
                (dtype, _, data), strides = pack(arrays[index].dtype.name, to_storage(arrays[index])), None
            elif tensor.file is not None and len(files) < MOST_DESCRIPTORS:
                dtype, data = spec.dtype, len(files)
                files.append(tensor.file)
            else:
                dtype, _, data = pack(spec.dtype, to_storage(tensor.storage))
            form = tensor.param.form if type(tensor.param) is Tensor else ""
            tensors.append((dtype, spec.shape, data, strides, tensor.grad, spec.place, form))
        return {
            "api": self.case.api,
            "args": map_leaves(self.args, self._encode),
            "kwargs": {key: map_leaves(value, self._encode) for key, value in self.kwargs.items()},
            "tensors": tensors,
            "seed": self.cotangent_seed,
            "through": self.through,
            "written": self.written + self.updated,
            "in place": bool(self.written),
            "random": bool(self.comparison.random) or self.declaration is None or self.comparison.normwise,
            "gauge": self.comparison.gauge,
        }, files

    @property
    def cotangent_seed(self) -> int:
        return self.seed % (2**31 - 1) + 1

    def _encode(self, leaf: Any) -> Any:
        kind = type(leaf)
        if kind is Input:
            return {"tensor": self.inputs.index(leaf)}
        return {_MARKERS[kind]: leaf.name} if kind in _MARKERS else leaf
