"""What a script calls each tensor of a trial, and how it writes values."""

import keyword
import re

from conformance.execute.trial import Trial
from conformance.explain.literals import array_source, is_narrow, scalar
from conformance.frameworks.dialect import Dialect
from conformance.generate.tensors import Input
from conformance.model.arrays import Array, dtype_name
from conformance.model.outcome import Outcome
from conformance.model.values import DTypeName, Place, TypeName, Value
from conformance.oracles.oracle import shared_cotangents
from conformance.spec.params import Tensor

INLINE_BYTES = 1 << 22  # larger inputs are not written out
_REPEATED_ELEMENTS = 251  # fill such an input; a prime, so that its rows differ

# The names that a script uses for other things.
_TAKEN = {"np", "out", "call", "pairs", "structure", "self", "base64", "zlib", "ctypes", "faulthandler", "sys"}
_TAKEN |= {"range", "list", "slice", "complex", "map", "zip", "len", "type", "int", "float", "bool"}
_TAKEN |= {"first", "second", "directions", "program", "shape", "n"}

_STRUCTURE_OF = [
    "def structure(value):",
    "    if isinstance(value, (list, tuple)):",
    "        return '[' + ','.join(map(structure, value)) + ']'",
    "    return 'None' if value is None else 'T'",
]


class Expressions:
    def __init__(self, trial: Trial, dialect: Dialect, tracked: list[int]) -> None:
        """`tracked` are the inputs whose gradients the script asks for."""
        self._call = call = trial.call
        self.dialect = dialect
        self.tracked = tracked
        self.huge = call.nbytes > INLINE_BYTES
        self.sparse = any(_sparse_form(tensor) for tensor in call.inputs)
        self.names = [self._name(tensor.position) for tensor in call.inputs]

    def _name(self, position: int) -> str:
        name = re.sub(r"\W", "", self._call.label(position), flags=re.ASCII)
        if name in _TAKEN or keyword.iskeyword(name) or name == self._call.case.api.partition(".")[0]:
            return f"{name}_"
        return name

    def operand(self, position: int) -> str:
        """The variable that the call gets. A tracked tensor cannot be written to, so its copy is."""
        if position in self._call.written and position in self.tracked:
            return f"{self.names[position]}_copy"
        return self.names[position]

    def copying(self, position: int) -> list[str]:
        """The line that makes the operand, if that is a copy."""
        name, operand = self.names[position], self.operand(position)
        if operand == name:
            return []
        return [f"{operand} = {self.dialect.writable(name)}"]

    def in_place_result(self) -> list[str]:
        """A call such as `__setitem__` returns None, and its result is the tensor that it wrote to."""
        if not self._call.written:
            return []
        return [f"out = {self.operand(self._call.written[0])} if out is None else out"]

    def input(self, tensor: Input) -> str:
        """With its strides, or in its sparse form."""
        if tensor.strides:
            source = self.dialect.strided(self.tensor(tensor.storage), tensor.spec.shape, tensor.strides)
        else:
            source = self.tensor(tensor.array)
        if form := _sparse_form(tensor):
            return self.dialect.sparse(source, form, tensor.spec.ndim)
        return source

    def cotangents(self, outcome: Outcome) -> tuple[list[str], list[str]]:
        """The outputs that are differentiated, and the cotangent of each."""
        outputs, cotangents = [], []
        for path, array in zip(self.outputs(outcome), shared_cotangents(self._call, outcome)):
            if array is None:
                continue
            outputs.append(path)
            if self._call.declaration.gradients.gauge:
                # A real multiple of the output gives the same gradient whichever sign the target chose.
                cotangents.append(f"{self.tensor(array.real.astype(array.dtype))} * {path}")
            else:
                cotangents.append(self.tensor(array))
        return outputs, cotangents

    def tensor(self, array: Array) -> str:
        source = array_source(array)
        if self.huge and array.nbytes > INLINE_BYTES // 8:
            source = f"np.resize({array_source(array.flat[:_REPEATED_ELEMENTS])}, {list(array.shape)})"
        return self.dialect.tensor(source, dtype_name(array.dtype), is_narrow(array))

    def value(self, value: Value) -> str:
        if isinstance(value, Input):
            return self.operand(value.position)
        if isinstance(value, list):
            return f"[{', '.join(map(self.value, value))}]"
        if isinstance(value, tuple):
            if len(value) == 1:
                return f"({self.value(value[0])},)"
            return f"({', '.join(map(self.value, value))})"
        if isinstance(value, slice):
            return f"slice({self.value(value.start)}, {self.value(value.stop)}, {self.value(value.step)})"
        if isinstance(value, DTypeName):
            return self.dialect.dtype(value.name)
        if isinstance(value, Place):
            return self.dialect.place(value.name)
        if isinstance(value, TypeName):
            return value.name.replace("numpy.", "np.")
        return scalar(value)

    def call(self) -> str:
        call, api = self._call, self._call.case.api
        parts = [self.value(value) for value in call.args]
        for key in call.case.kwargs:  # in the order of the case
            if key not in call.kwargs:
                continue  # the receiver, which has moved to the front
            parts.append(keyword_argument(key, self.value(call.kwargs[key])))
        if ".Tensor." in api and call.args and isinstance(call.args[0], Input):
            return f"{parts[0]}.{api.rpartition('.')[2]}({', '.join(parts[1:])})"
        return f"{api}({', '.join(parts)})"

    def outputs(self, outcome: Outcome) -> list[str]:
        """The expression for each output, such as `out[1][0]`."""
        paths: list[str] = []
        indices: list[int] = []
        for token in re.findall(r"None|.", outcome.structure):
            if token == "[":
                indices.append(0)
            elif token == "]":
                indices.pop()
            elif token == ",":
                indices[-1] += 1
            elif token == "T":
                paths.append("out" + "".join(f"[{index}]" for index in indices))
        return [self.dense(path) for path in paths]

    def same_structure(self, structure: str) -> list[str]:
        return [*_STRUCTURE_OF, f"assert structure(out) == {structure!r}, structure(out)"]

    def dense(self, tensor: str) -> str:
        return self.dialect.dense(tensor) if self.sparse else tensor


def keyword_argument(name: str, value: str) -> str:
    if name.isidentifier() and not keyword.iskeyword(name):
        return f"{name}={value}"
    return f"**{{{name!r}: {value}}}"


def _sparse_form(tensor: Input) -> str:
    return tensor.param.form if isinstance(tensor.param, Tensor) else ""
