"""A case made ready to run: bound to its declaration, with inputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from conformance.generate.lowering import Operation
from conformance.generate.tensors import Input
from conformance.model.arrays import Array
from conformance.model.case import Case
from conformance.model.values import map_leaves
from conformance.spec.declaration import Declaration
from conformance.wire.steps import WireProgram


@dataclass(slots=True)
class BoundProgram:
    """What `generate.programs.bind_program` adds for a case that is more than one call."""

    operations: list[Operation]
    wire: WireProgram
    labels: dict[int, str]  # of the inputs that have a name in the program
    arguments: list[tuple[dict[str, Any], list[Input]]]  # of each operation, and the inputs whose values it decides


@dataclass(slots=True)
class Call:
    """`generate.binding.bind_case` makes one, and `generate.inputs.make_inputs` gives it values.

    Inputs are known by their position in `inputs`. In `args`, `kwargs` and `bound`, each tensor is its Input.
    """

    case: Case
    declaration: Declaration  # for an undeclared API, one with no parameters and the default options
    declared: bool
    seed: int
    inputs: list[Input]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    bound: dict[str, Any]  # by parameter, with defaults; empty where the declaration does not apply
    unmodelled: str  # why the declaration does not apply
    refusable: str  # why the target may refuse this spelling of the arguments
    written: list[int]  # the input that must hold the first output, if any
    updated: list[int]  # the inputs whose new values the answers give
    through: bool | tuple[int, ...]  # the outputs to differentiate
    tracked: list[int]  # the inputs whose gradients are compared
    nbytes: int
    arrays: Sequence[Array] = ()
    without_derivative: Sequence[int] = ()  # the inputs that would be tracked, if these values had a derivative
    infer: bool = False  # the inferred shapes and dtypes are compared too
    random: bool = False  # every output is a draw
    unfit: str = ""  # why the values may not be valid
    program: BoundProgram | None = None

    @property
    def observes(self) -> bool:
        """Whether the outputs are all that a program shows after each step, and not just one result."""
        return self.program is not None and self.program.wire.observes

    @property
    def cotangent_seed(self) -> int:
        return self.seed % (2**31 - 1) + 1

    def differentiates(self, output: int) -> bool:
        if isinstance(self.through, bool):
            return self.through
        return output in self.through

    def label(self, position: int) -> str:
        """What messages call an input."""
        if self.program is not None and position in self.program.labels:
            return self.program.labels[position]
        name = self.inputs[position].name
        if not name:
            return f"tensor {position}"
        namesakes = [other.position for other in self.inputs if other.name == name]
        if len(namesakes) == 1:
            return name
        return f"{name}[{namesakes.index(position)}]"

    def arguments(self, arrays: Sequence[Array]) -> dict[str, Any]:
        """The bound arguments, with each input replaced by the array at its position."""
        return {name: _substituted(value, arrays) for name, value in self.bound.items()}


def _substituted(value: Any, arrays: Sequence[Array]) -> Any:
    if type(value) is Input:
        return arrays[value.position]
    if type(value) in (list, tuple, slice):
        return map_leaves(value, lambda leaf: _substituted(leaf, arrays))
    return value
