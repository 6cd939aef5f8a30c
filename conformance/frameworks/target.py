"""What the worker asks of a framework."""

from __future__ import annotations

import builtins
import importlib
import inspect
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from conformance.frameworks.objects import Objects
from conformance.wire.messages import UNKNOWN, TensorType

NOT_COMPILED = "not compiled, so run eagerly"


class Unsupported(Exception):
    """The target's own word that it has no such API, dtype or kernel."""


class Target:
    """An adapter for one framework. It converts and calls; it never compares.

    Arrays of bfloat16 and float8 come and go as their bits, in uint16 and uint8 arrays, beside the dtype's name.
    """

    framework = ""  # it runs only the APIs under this name, such as "paddle"; by default, all
    gradients = False  # whether `backward` is implemented
    modes: Sequence[str] = ("eager",)
    forks = True  # on the CPU, a started target still works after fork()
    slow_first_calls = False  # it compiles, so even a tiny case needs the long timeout
    cases_per_process = 0  # after this many a fresh process takes over, since compilers keep what they compile
    compiles_writes = True  # a compiled call can change its inputs
    infers_unknown_sizes = False  # `infer` takes a size of -1
    autocast_dtype = "bfloat16"  # what the mode amp computes in

    def __init__(self, device: str, mode: str) -> None:
        self.device, self.mode = device, mode
        self.notes: list[str] = []  # about the current case, such as a mode that did not take effect
        self.arguments: object = None  # the current call apart from its tensors, which a compiler may use as a key
        self.ran_eagerly = False  # in compiled mode: the current call was not compiled after all
        self.inferring = False  # the current call is being put in a graph, and not run

    def start(self) -> None:
        """Import the framework and select the device. Raise if the device is not there."""
        if self.device != "cpu":
            raise RuntimeError(f"this target has no device {self.device}")

    def describe(self) -> dict[str, str]:
        """`version`, `build`, and whatever else a report should show."""
        return {}

    def resolve(self, api: str) -> Callable[..., Any]:
        """The function that an API names. Raises Unsupported if there is none."""
        first, *rest = api.split(".")
        found: Any = importlib.import_module(first)
        for part in rest:
            try:
                found = getattr(found, part)
            except AttributeError:
                try:
                    found = importlib.import_module(f"{found.__name__}.{part}")
                except (ImportError, AttributeError):
                    raise Unsupported(f"{first} has no {api}") from None
        if not callable(found):
            raise Unsupported(f"{api} is not a function")
        return found  # type: ignore[no-any-return]

    def keywords(self, api: str) -> set[str] | None:
        """The keywords that an API takes, or None if it may take any."""
        try:
            # A wrapper may take more than the function that it wraps.
            parameters = inspect.signature(self.resolve(api), follow_wrapped=False).parameters.values()
        except (TypeError, ValueError):
            return None
        if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
            return None
        return {parameter.name for parameter in parameters}

    def tensor(self, array: Any, dtype: str, place: str | None = None) -> Any:
        """A tensor with its own copy of a contiguous array."""
        return np.array(array)

    def strided(self, storage: Any, shape: Sequence[int], strides: Sequence[int]) -> Any:
        """A view of a flat tensor. Strides count elements."""
        return np.lib.stride_tricks.as_strided(storage, shape, [step * storage.itemsize for step in strides])

    def sparse(self, tensor: Any, form: str) -> Any:
        return tensor

    def is_tensor(self, value: Any) -> bool:
        return isinstance(value, (np.ndarray, np.generic))

    def to_numpy(self, tensor: Any) -> tuple[str, Any]:
        """The dtype's name and the values, once the device has finished."""
        return tensor.dtype.name, np.asarray(tensor)

    def dtype(self, name: str) -> Any:
        return np.dtype(name)

    def python_type(self, name: str) -> Any:
        module, _, last = name.rpartition(".")
        found = getattr(np if module else builtins, last, None)
        if not isinstance(found, type) or not issubclass(found, (np.generic, int, float, complex)):
            raise Unsupported(f"{name} is not a numeric type")
        return found

    def place(self, name: str) -> Any:
        return name

    def seed(self, seed: int) -> None:
        """Make the next random result repeatable."""

    def track(self, tensor: Any) -> Any:
        """The tensor, as a leaf whose gradient will be asked for."""
        return tensor

    def writable(self, tracked: Any) -> Any:
        """A copy of a tracked tensor that an in-place op may change."""
        return tracked

    def forward(self, call: Callable[[list[Any]], Any], tensors: list[Any], tracked: list[int]) -> Any:
        """`call(tensors)` makes the case's call. Compile it, or record it for `backward`, here."""
        return call(tensors)

    def backward(self, outputs: list[Any], cotangents: list[Any], inputs: list[Any]) -> list[Any]:
        """The gradient of each tracked input, or None. An output that is not differentiated has the cotangent None."""
        raise NotImplementedError

    def grad(self, outputs: list[Any], cotangents: list[Any], inputs: list[Any], again: bool) -> list[Any]:
        """Like `backward`, but with `again` the gradients can be differentiated. An output may be None."""
        raise Unsupported("this target has no second-order gradients")

    def second_order(
        self,
        call: Callable[[list[Any]], list[Any]],
        tensors: list[Any],
        cotangents: dict[int, Any],
        directions: dict[int, Any],
        by_inputs: list[int],
        by_cotangents: list[int],
    ) -> list[Any]:
        """Take the gradients of the inputs that `directions` names, and pull the directions back through them.

        Returns the gradients by the inputs and then by the cotangents. A framework with a tape needs only `grad`.
        """
        weights = {index: self.track(item) if index in by_cotangents else item for index, item in cotangents.items()}
        outputs = call(tensors)
        first = self.grad(
            [outputs[index] for index in weights], [*weights.values()], [tensors[at] for at in directions], again=True
        )
        leaves = [tensors[position] for position in by_inputs] + [weights[index] for index in by_cotangents]
        return self.grad(first, [*directions.values()], leaves, again=False)

    def infer(self, call: Callable[[list[Any]], Any], inputs: list[TensorType]) -> Any:
        """What `call` returns for placeholders of these dtypes and shapes. No kernel may run."""
        raise Unsupported("this target infers no shapes")

    def inferred_type(self, output: Any) -> TensorType | None:
        """Of one output of `infer`, or None if that is no tensor."""
        if not hasattr(output, "shape") or not hasattr(output, "dtype"):
            return None
        shape = tuple(size if isinstance(size, int) else UNKNOWN for size in output.shape)
        return TensorType(str(output.dtype).rpartition(".")[2].lower(), shape)

    def objects(self) -> Objects | None:
        """None for a target that runs only single calls."""
        return None

    def classify(self, error: BaseException) -> str:
        """ "unsupported", "mixed dtypes", "memory", "sticky" (the process is unusable), or "" for any other error.

        "trap" is a sticky error that a kernel caused on purpose, because a check of its arguments failed.

        In compiled mode, "eager only" says that the call cannot be compiled. It then runs eagerly, with a note.
        """
        return ""


def note_not_compiled(target: Target, why: str) -> None:
    """Say, once for a case, that a compiler gave the call back."""
    if not target.ran_eagerly:
        target.notes.append(f"{NOT_COMPILED}: {why}")
    target.ran_eagerly = True


def fingerprint(module: Any) -> str:
    """Changes when a package's native libraries are rebuilt, even if its version does not."""
    folder = Path(module.__file__).parent
    files = [file for inner in ("", "base", "libs", "lib") for file in (folder / inner).glob("*")]
    libraries = [file for file in files if ".so" in file.name or file.suffix == ".dylib"]
    return f"{sum(file.stat().st_size for file in libraries):x}"
