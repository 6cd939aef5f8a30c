"""Wraps Paddle's tensor operations inside a traced program, and appends each new call to a file.

A record is one JSON line. A call is written before it runs, so that one which kills the process is kept, and it is
retracted if it raises or gives no tensor.
"""

from __future__ import annotations

import contextlib
import functools
import inspect
import json
import math
import os
import sys
import threading
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any, NamedTuple

LITERAL_ELEMENTS = 64  # an integer or bool tensor up to this size keeps its values
LONGEST_LIST = 4096
_DEEPEST_LIST = 16

Function = Callable[..., Any]
Restated = tuple[str, list[Any], dict[str, Any]]  # the API, args and kwargs of a public call


class Call(NamedTuple):
    key: str  # the call without its tensors' values, which is what makes it distinct
    record: dict[str, Any]
    is_new: bool
    has_values: bool  # the record holds the values of a small tensor


class Describer:
    """Arguments as JSON. A value that a case cannot hold becomes {"other": what it is}."""

    def __init__(self, paddle: Any) -> None:
        core = paddle.base.core
        self._tensor = paddle.Tensor
        self._numpy = sys.modules["numpy"]
        self._dtypes = (core.VarDesc.VarType, getattr(core, "DataType", core.VarDesc.VarType))
        self._places = (core.Place, core.CPUPlace, core.CUDAPlace)
        self.objects: Mapping[Any, dict[str, Any]] = {}  # how each object of a declared class was built

    def value(self, value: Any, small: list[Any], depth: int = 0) -> Any:
        """`small` collects the tensors whose values are worth keeping, each with its description."""
        if isinstance(value, self._tensor):
            return self._describe_tensor(value, small)
        if isinstance(value, self._dtypes):
            return {"dtype": _dtype_name(value)}
        if isinstance(value, self._numpy.generic):
            value = value.item()
        if value is None or type(value) in (bool, int, float, str):
            return value
        if isinstance(value, (list, tuple)):
            if len(value) > LONGEST_LIST or depth > _DEEPEST_LIST:
                return {"other": "a list that is too long or too deep"}
            items = [self.value(item, small, depth + 1) for item in value]
            return items if isinstance(value, list) else {"tuple": items}
        if isinstance(value, slice):
            return {"slice": self.value([value.start, value.stop, value.step], small, depth)}
        if isinstance(value, complex):
            return {"complex": [value.real, value.imag]}
        if value is Ellipsis:
            return {"ellipsis": True}
        if isinstance(value, self._numpy.dtype):
            return value.name
        if isinstance(value, type):
            return {"type": f"{value.__module__}.{value.__name__}".removeprefix("builtins.")}
        if isinstance(value, self._places):
            return {"place": str(value).partition("(")[2].rstrip(")")}
        if isinstance(value, Hashable) and value in self.objects:
            return {"object": self.objects[value]}
        return {"other": f"an argument of type {type(value).__name__}"}

    def _describe_tensor(self, tensor: Any, small: list[Any]) -> dict[str, Any]:
        if not tensor.is_dense():
            return {"other": "a sparse or distributed tensor"}
        shape, dtype = list(tensor.shape), _dtype_name(tensor.dtype)
        fields: dict[str, Any] = {"shape": shape, "dtype": dtype}
        size = math.prod(shape)
        if size and not tensor._is_initialized():
            return {"other": "a tensor without storage"}
        if size and not tensor.is_contiguous():
            fields["strides"] = list(tensor.get_strides())
        if 0 < size <= LITERAL_ELEMENTS and ("int" in dtype or dtype == "bool"):
            small.append((fields, tensor))
        return {"tensor": fields}

    def shapes(self, result: Any) -> list[list[int]]:
        """Of the tensors in a result."""
        if isinstance(result, (list, tuple)):
            return [shape for item in result[:LONGEST_LIST] for shape in self.shapes(item)]
        return [list(result.shape)] if isinstance(result, self._tensor) else []


def _dtype_name(dtype: Any) -> str:
    return str(dtype).rpartition(".")[2].lower()


class Recorder:
    def __init__(self, paddle: Any, path: str) -> None:
        self._path = path
        self._is_eager = paddle.in_dynamic_mode
        self.describer = Describer(paddle)
        self._libraries = (os.path.dirname(paddle.__file__) + os.sep, os.path.dirname(__file__) + os.sep)
        self._thread = threading.local()
        self._seen: set[str] = set()  # the calls' keys
        self._outcomes: set[str] = set()  # keys with the shapes of their results

    def wrap(self, api: str, function: Function, restate: Function | None = None) -> Function:
        """`restate` turns the arguments of an internal function into a public call."""

        @functools.wraps(function)
        def traced(*args: Any, **kwargs: Any) -> Any:
            # What one operation calls inside is not the program's call.
            if getattr(self._thread, "inside", False) or not self._is_eager():
                return function(*args, **kwargs)
            if api in _INTERNAL and restate is None and getattr(self._thread, "in_layer", False):
                return function(*args, **kwargs)  # the layer's own case covers this kernel
            self._thread.inside = True
            try:
                call = self._before(api, args, kwargs, restate)
                try:
                    result = function(*args, **kwargs)
                except BaseException:
                    self._retract(call, may_return=True)
                    raise
                self._after(call, result)
                return result
            finally:
                self._thread.inside = False

        return traced

    @contextlib.contextmanager
    def within_a_layer(self) -> Iterator[None]:
        self._thread.in_layer = True
        try:
            yield
        finally:
            self._thread.in_layer = False

    @contextlib.contextmanager
    def within_one_operation(self) -> Iterator[None]:
        before, self._thread.inside = getattr(self._thread, "inside", False), True
        try:
            yield
        finally:
            self._thread.inside = before

    def _before(self, api: str, args: Any, kwargs: Any, restate: Function | None) -> Call:
        small: list[Any] = []
        try:
            if restate is not None:
                api, args, kwargs = restate(*args, **kwargs)
            named = {name: self.describer.value(value, small) for name, value in kwargs.items() if name != "name"}
            record = {"api": api, "args": self.describer.value(list(args), small), "kwargs": named}
            key = json.dumps(record)
            for fields, tensor in small:
                fields["values"] = tensor.numpy().reshape(-1).tolist()
        except Exception as error:  # the program must go on whatever it passes
            record = {"api": api, "args": [{"other": f"an unreadable argument ({type(error).__name__})"}], "kwargs": {}}
            key = json.dumps(record)
        call = Call(key, record, is_new=key not in self._seen, has_values=bool(small))
        if call.is_new:
            self._seen.add(key)
            self.write(record)
        return call

    def _after(self, call: Call, result: Any) -> None:
        if not call.is_new and not call.has_values:
            return
        shapes = self.describer.shapes(result)
        if not shapes and result is not None:  # a query, such as item() or dim()
            self._retract(call, may_return=False)
            return
        # Other values make another call only where they change the result's shape: labels differ in each step.
        outcome = f"{call.key}{shapes}"
        if call.has_values and outcome not in self._outcomes:
            self._outcomes.add(outcome)
            if not call.is_new:
                self.write(call.record)

    def _retract(self, call: Call, may_return: bool) -> None:
        """With `may_return`, the same call is recorded again if it comes again: with other values it may succeed."""
        if call.is_new:
            self.append({"retracts": call.record["number"]})
            if may_return:
                self._seen.discard(call.key)

    def site(self) -> str:
        """The program's own line that is running."""
        frame = inspect.currentframe()
        while frame is not None and frame.f_code.co_filename.startswith(self._libraries):
            frame = frame.f_back
        return f"{os.path.basename(frame.f_code.co_filename)}:{frame.f_lineno}" if frame else ""

    def write(self, record: dict[str, Any]) -> None:
        record.setdefault("site", self.site())
        record["number"] = os.urandom(8).hex()  # unique among processes, and no random generator's state moves
        self.append(record)

    def append(self, record: dict[str, Any]) -> None:
        """Opened each time, since a program may close descriptors, fork or end without warning."""
        with contextlib.suppress(OSError):
            descriptor = os.open(self._path, os.O_WRONLY | os.O_APPEND)
            try:
                os.write(descriptor, f"\n{json.dumps(record)}\n".encode())
            finally:
                os.close(descriptor)


def install(paddle: Any, folder: str) -> Recorder | None:
    try:
        with open(os.path.join(folder, "names.txt"), encoding="utf-8") as file:
            apis = file.read().split()
    except OSError:
        return None  # a process that outlived the trace
    recorder = Recorder(paddle, os.path.join(folder, "calls.jsonl"))
    # All are found before any is replaced, so that no wrapper is wrapped again.
    public = [site for api in apis if (site := _locate(paddle, api))]
    wrappers: dict[int, Function] = {}
    for site in sorted(public, key=_preference):
        wrapper = recorder.wrap(site.api, site.function)
        setattr(site.owner, site.name, wrapper)
        if site.owner is not paddle.Tensor:
            # So that pickle finds it.
            wrapper.__module__ = site.owner.__name__
            wrapper.__qualname__ = site.name
            wrappers[id(site.function)] = wrapper
    for api, restate in _INTERNAL.items():
        if internal := _locate(paddle, api):
            setattr(internal.owner, internal.name, recorder.wrap(api, internal.function, restate))
    _replace_in_layers(wrappers)
    return recorder


class Site(NamedTuple):
    """Where an API's function is kept."""

    api: str
    owner: Any  # a module or a class
    name: str
    function: Function


def _preference(site: Site) -> tuple[bool, int]:
    """The last name of a function wins inside Paddle. That is its own name, and the most specific of those."""
    return site.name == site.function.__name__, len(site.api)


def _replace_in_layers(wrappers: dict[int, Function]) -> None:
    """Layers hold their own references, from `from ..functional import layer_norm`."""
    for module_name, module in list(sys.modules.items()):
        if module_name.startswith(("paddle.nn.", "paddle.vision.", "paddle.incubate.nn.")):
            for name, value in list(getattr(module, "__dict__", {}).items()):
                if id(value) in wrappers:
                    setattr(module, name, wrappers[id(value)])


def _locate(paddle: Any, api: str) -> Site | None:
    _, *namespaces, name = api.split(".")
    owner = paddle
    for part in namespaces:
        owner = getattr(owner, "__dict__", {}).get(part)
    if owner is None:
        return None
    function = inspect.getattr_static(owner, name, None)
    if not inspect.isroutine(function) or not callable(function) or isinstance(function, staticmethod):
        return None
    # A built-in function on a class is not bound to its receiver, and a wrapper would be.
    if inspect.isclass(owner) and inspect.isbuiltin(function):
        return None
    return Site(api, owner, name, function)


def _restate_convolution(
    x: Any,
    weight: Any,
    bias: Any = None,
    stride: Any = 1,
    padding: Any = 0,
    padding_algorithm: str | None = None,
    dilation: Any = 1,
    groups: int = 1,
    data_format: str = "NCHW",
    *_: Any,
    **__: Any,
) -> Restated:
    if padding_algorithm in ("SAME", "VALID"):
        padding = padding_algorithm
    named = dict(bias=bias, stride=stride, padding=padding, dilation=dilation, groups=groups, data_format=data_format)
    return f"paddle.nn.functional.conv{len(weight.shape) - 2}d", [x, weight], named


def _restate_batch_norm(*args: Any) -> Restated:
    is_test, momentum, epsilon, layout, use_global_stats = args[5:10]
    named = dict(training=not is_test, momentum=momentum, epsilon=epsilon, data_format=layout)
    named["use_global_stats"] = bool(use_global_stats or is_test)
    return "paddle.nn.functional.batch_norm", list(args[:5]), named


def _restate_group_norm(x: Any, weight: Any, bias: Any, epsilon: float, groups: int, layout: str) -> Restated:
    return "paddle.nn.functional.group_norm", [x, groups, epsilon, weight, bias, layout], {}


# What layers call in place of a public function. Those with no public form are recorded so that they are counted.
_INTERNAL: dict[str, Callable[..., Restated] | None] = {
    "paddle.nn.functional.conv._conv_nd": _restate_convolution,
    "paddle._C_ops.batch_norm": _restate_batch_norm,
    "paddle._C_ops.group_norm": _restate_group_norm,
    "paddle._C_ops.rnn": None,
    "paddle._C_ops.spectral_norm": None,
    "paddle._C_ops.sync_batch_norm_": None,
}
