"""Running one request on a target. Requests and replies are plain data."""

from __future__ import annotations

import os
import re
import traceback
from collections.abc import Callable
from typing import Any

import numpy as np

from conformance.frameworks.target import Target, Unsupported
from conformance.wire.arrays import PYTHON, cotangent, flatten, is_differentiable, pack, same_bytes, unpack

SET_UP, FORWARD, BACKWARD = range(3)
PHASES = ("forward", "forward", "backward")

_HERE = os.path.dirname(__file__)
_NATIVE_SITE = re.compile(r"\(at (?:\S*/)?([\w.]+:\d+)\)")


def execute(target: Target, request: dict[str, Any], enter: Callable[[int], None]) -> dict[str, Any]:
    """`enter` is told each phase as it begins. An error in the backward phase keeps the forward's results."""
    reply: dict[str, Any] = {}
    phase = SET_UP
    target.notes = []
    try:
        function = target.resolve(request["api"])
        arrays, inputs, tensors, tracked = _inputs(target, request)
        if request["random"]:
            target.seed(request["seed"])
        phase = FORWARD
        enter(phase)
        _, args, kwargs = target.arguments = request["api"], request["args"], request["kwargs"]

        def call(given: list[Any]) -> Any:
            decoded = [_decode(value, given, target) for value in args]
            return function(*decoded, **{key: _decode(value, given, target) for key, value in kwargs.items()})

        result = target.forward(call, tensors, tracked)
        if result is None and request["written"]:
            result = tensors[request["written"][0]]  # __setitem__ and the like
        outputs: list[Any] = []
        structure = flatten(result, target.is_tensor, outputs)
        reply["changed"] = _changed(target, request, arrays, tensors)
        reply["outputs"] = [_output(target, output) for output in outputs]
        reply["structure"] = structure
        if tracked:
            phase = BACKWARD
            enter(phase)
            cotangents = _cotangents(target, request, reply["outputs"])
            gradients = [None] * len(tracked)
            if any(item is not None for item in cotangents):
                gradients = target.backward(outputs, cotangents, [inputs[index] for index in tracked])
                reply["changed"] = {**_changed(target, request, arrays, tensors), **reply["changed"]}
            reply["gradients"] = {
                index: None if gradient is None else pack(*target.to_numpy(gradient))
                for index, gradient in zip(tracked, gradients)
            }
    except (Exception, SystemExit) as error:
        reply["error"] = _describe(target, error, phase, request["api"])
    if target.notes:
        reply["notes"] = target.notes
    return reply


def _inputs(target: Target, request: dict[str, Any]) -> tuple[list[Any], list[Any], list[Any], list[int]]:
    arrays, inputs, tensors, tracked = [], [], [], []
    for index, (dtype, shape, data, strides, grad, place, form) in enumerate(request["tensors"]):
        array = unpack(dtype, shape if strides is None else (-1,), data)
        tensor = target.tensor(array, dtype, place)
        if strides is not None:
            tensor = target.strided(tensor, shape, strides)
            array = np.lib.stride_tricks.as_strided(array, shape, [step * array.itemsize for step in strides])
            if getattr(tensor, "is_contiguous", lambda: False)():
                raise Unsupported(f"the target makes a view with strides {list(strides)} contiguous")
        if form:
            tensor = target.sparse(tensor, form)
        leaf = tensor
        if grad and target.gradients:
            tracked.append(index)
            leaf = target.track(tensor)
            tensor = target.writable(leaf) if index in request["written"] else leaf
        arrays.append(array)
        inputs.append(leaf)
        tensors.append(tensor)
    return arrays, inputs, tensors, tracked


def _decode(value: Any, tensors: list[Any], target: Target) -> Any:
    kind = type(value)
    if kind is dict:
        if "tensor" in value:
            return tensors[value["tensor"]]
        ((what, name),) = value.items()
        return {"dtype": target.dtype, "type": target.python_type, "place": target.place}[what](name)
    if kind is list or kind is tuple:
        return kind([_decode(item, tensors, target) for item in value])
    if kind is slice:
        return slice(*_decode([value.start, value.stop, value.step], tensors, target))
    return value


def _output(target: Target, output: Any) -> tuple[str, tuple[int, ...], Any]:
    if target.is_tensor(output):
        return pack(*target.to_numpy(output))
    if isinstance(output, np.ndarray):
        return pack(output.dtype.name, output)
    value = output.item() if isinstance(output, np.generic) else output
    return PYTHON, (), value if type(value) in (bool, int, float, complex) else str(value)


def _changed(target: Target, request: dict[str, Any], arrays: list[Any], tensors: list[Any]) -> dict[int, Any]:
    """The inputs that the call was meant to write, and any other that is no longer what was sent."""
    changed = {}
    for index, (sent, tensor) in enumerate(zip(arrays, tensors)):
        dtype, now = target.to_numpy(tensor)
        sent_dtype, form = request["tensors"][index][0], request["tensors"][index][6]
        # A sparse tensor stores no zero, so the sign of one is lost.
        same = np.array_equal(sent, now, equal_nan=True) if form else same_bytes(sent, now)
        if index in request["written"] or dtype != sent_dtype or not same:
            changed[index] = pack(dtype, now)
    return changed


def _cotangents(target: Target, request: dict[str, Any], outputs: list[Any]) -> list[Any]:
    through, given, made = request["through"], request.get("cotangents"), []
    for index, (dtype, shape, data) in enumerate(outputs):
        array = None
        if is_differentiable(dtype) and (through is True or index in through):
            array = cotangent(request["seed"], index, dtype, shape)
            if given and given[index] is not None:
                array = unpack(*given[index]).astype(array.dtype).reshape(shape)
            if request["gauge"] and array.dtype.kind in "fc":
                array = np.asarray(array.real * unpack(dtype, shape, data))
        made.append(None if array is None else target.tensor(array, dtype))
    return made


def _describe(target: Target, error: BaseException, phase: int, api: str) -> dict[str, str]:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(_HERE)]
    text = str(error).encode("utf-8", "replace").decode()
    native = _NATIVE_SITE.search(text)
    python = f"{os.path.basename(frames[-1].filename)}:{frames[-1].lineno}" if frames else ""
    category = "unsupported" if isinstance(error, Unsupported) else "memory" if isinstance(error, MemoryError) else ""
    return {
        "type": type(error).__name__,
        "message": text[:4000],
        "phase": PHASES[phase],
        "site": native.group(1) if native else python,
        "inside": inner_op([frame.name for frame in frames], api, target) if phase == FORWARD else "",
        "traceback": "".join(traceback.format_list(frames[-12:])) + f"{type(error).__name__}: {text[:4000]}",
        "category": category or target.classify(error) or ("set-up" if phase == SET_UP else ""),
    }


def inner_op(functions: list[str], api: str, target: Target) -> str:
    """The deepest public function on a stack, if that is not the API itself."""
    framework, own = api.partition(".")[0], api.rpartition(".")[2]
    for name in reversed(functions):
        if name == own:
            break
        for namespace in (framework, f"{framework}.linalg", f"{framework}.nn.functional") if own in functions else ():
            try:
                target.resolve(f"{namespace}.{name}")
            except (Unsupported, ImportError):
                continue
            return name
    return ""
