"""The oracle's side of an object, and the words with which a class describes its members and its state."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeVar

from conformance.model.values import TypeName, Value
from conformance.spec.declaration import Array
from conformance.spec.params import WIDE, Tensor

if TYPE_CHECKING:
    from conformance.spec.classes import ClassDeclaration

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class State:
    """A parameter or a buffer. Both sides get the same generated values for it."""

    shape: tuple[int, ...]
    param: Tensor  # its `dtypes`, and how its values are made
    is_parameter: bool
    dtype: str | None = None  # by default, that of the program's first float tensor


States = Mapping[str, State | None]  # by key in the object's state_dict; None for one that these arguments leave out


def parameter(shape: Sequence[int], dtype: str | None = None, dtypes: Sequence[str] = WIDE, **tensor: Any) -> State:
    """The keywords are those of Tensor. Small values keep gates and softmaxes from saturating."""
    bound = 2 / math.sqrt(max([4, *shape]))
    return State(tuple(shape), Tensor(dtypes, **{"domain": (-bound, bound), **tensor}), True, dtype)


def buffer(shape: Sequence[int], dtype: str | None = None, dtypes: Sequence[str] = WIDE, **tensor: Any) -> State:
    return State(tuple(shape), Tensor(dtypes, grad=False, **tensor), False, dtype)


class Trained(Tensor):
    """An argument whose tensors the target makes as parameters, such as an optimizer's or an initializer's."""


class Built(NamedTuple):
    """An object among the arguments, as a `state` hook sees it."""

    api: str
    args: SimpleNamespace
    state: States


def new(name: str, /, *args: Value, **kwargs: Value) -> Value:
    """In a draw: an object of the class `paddle.<name>`, which an earlier step will build.

    It is made of plain values, so that a sweep varies the tensors in it like any others.
    """
    return TypeName(f"paddle.{name}"), args, tuple(kwargs.items())


def is_new(value: Value) -> bool:
    if type(value) is not tuple or len(value) != 3:
        return False
    return type(value[0]) is TypeName and value[0].name.startswith("paddle.")


class Role(Enum):
    METHOD = "method"
    ATTRIBUTE = "attribute"
    ACTION = "action"


class Marked(NamedTuple):
    role: Role
    described: dict[str, Any]


def _marking(role: Role, described: dict[str, Any]) -> Callable[[Function], Function]:
    def mark(function: Function) -> Function:
        function.marked = Marked(role, described)  # type: ignore[attr-defined]
        return function

    return mark


def method(**described: Any) -> Callable[[Function], Function]:
    """A method whose result is compared. The keywords are those of `op`, and `numpy`, a second answer from `a`."""
    return _marking(Role.METHOD, described)


def attribute(**described: Any) -> Callable[[Function], Function]:
    """Like `method`, for what a case reads without calling it. The oracle's side is still a plain method."""
    return _marking(Role.ATTRIBUTE, described)


def action(**described: Any) -> Callable[[Function], Function]:
    """A method that is called for its effect. A step may bind its result and pass it on, but it is not compared."""
    return _marking(Role.ACTION, described)


class Instance:
    """The oracle's object. `__init__` has the class's own signature, and gets torch tensors as an answer does."""

    declaration: ClassVar["ClassDeclaration"]
    # Set before `__init__` runs. To change a buffer, assign another tensor to its key.
    state: dict[str, Array]
    # What the documentation says, where torch's class does otherwise. With `follows_torch`, do as torch does.
    documented_unlike_torch: ClassVar[str] = ""
    follows_torch = False

    def __init__(self) -> None:
        pass

    def moments_of(self, parameter: Array) -> dict[str, Any]:
        """What an optimizer keeps for this parameter so far, by name."""
        return {}


class Layer(Instance):
    """What every layer has. A subclass declares `__call__`."""

    training = True

    def parts(self) -> list["Layer"]:
        """The layers inside this one, which follow its mode."""
        found = []
        for value in vars(self).values():
            items = value if isinstance(value, list | tuple) else [value]
            found += [item for item in items if isinstance(item, Layer)]
        return found

    def part(self, kind: type["Layer"], prefix: str, /, *args: Any, **kwargs: Any) -> Any:
        """An inner layer, whose state lies in this one's under `prefix.`. It cannot change a buffer."""
        inner = kind.__new__(kind)
        start = f"{prefix}."
        inner.state = {key.removeprefix(start): value for key, value in self.state.items() if key.startswith(start)}
        kind.__init__(inner, *args, **kwargs)
        return inner

    def set_mode(self, training: bool) -> None:
        self.training = training
        for part in self.parts():
            part.set_mode(training)

    @action()
    def train(self) -> None:
        self.set_mode(True)

    @action()
    def eval(self) -> None:
        self.set_mode(False)

    @action()
    def parameters(self) -> list[Array]:
        return [tensor for tensor in self.state.values() if tensor.requires_grad]

    @action()
    def state_dict(self) -> dict[str, Array]:
        """It holds the layer's own tensors, and so follows their changes."""
        return self.state

    @action()
    def set_state_dict(self, state_dict: Any) -> None:
        for key, tensor in self.state.items():
            if key in state_dict and state_dict[key].shape == tensor.shape:  # any other is skipped, with a warning
                tensor.detach().copy_(state_dict[key].detach())
