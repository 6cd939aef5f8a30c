"""Records the calls of layers and the steps of optimizers, with the arguments that each object was built with."""

from __future__ import annotations

import functools
import inspect
import json
import os
import threading
import weakref
from collections.abc import Callable, Hashable, Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # the traced program's interpreter need not have this package
    from conformance.frontends.tracing.hook.recorder import Function, Recorder

Described = dict[str, Any]

_CONTAINERS = ("paddle.nn.Sequential",)  # the layers in one are recorded, each alone
_PARAMETERS = "parameters"


class ObjectRecorder:
    def __init__(self, paddle: Any, recorder: Recorder) -> None:
        self._paddle = paddle
        self._recorder = recorder
        # Kept beside the objects, so that copies and pickles of them stay as they were.
        self._built: weakref.WeakKeyDictionary[Any, Described] = weakref.WeakKeyDictionary()
        self._groups: weakref.WeakKeyDictionary[Any, list[dict[str, Any]]] = weakref.WeakKeyDictionary()
        self._seen: set[str] = set()
        self._thread = threading.local()
        recorder.describer.objects = self._built

    def wrap_constructor(self, api: str, kind: type) -> None:
        constructor = kind.__init__  # type: ignore[misc]

        @functools.wraps(constructor)
        def traced(instance: Any, /, *args: Any, **kwargs: Any) -> None:
            if type(instance) is kind:  # a subclass may compute anything
                self._note_construction(api, instance, constructor, args, kwargs)
            constructor(instance, *args, **kwargs)

        kind.__init__ = traced  # type: ignore[misc]

    def _note_construction(self, api: str, instance: Any, constructor: Function, args: Any, kwargs: Any) -> None:
        try:
            if isinstance(instance, self._paddle.optimizer.Optimizer):
                _, *named = inspect.signature(constructor).bind(instance, *args, **kwargs).arguments.items()
                args, kwargs = (), dict(named)
                given = kwargs.pop(_PARAMETERS, None)
                if isinstance(given, (list, tuple)) and given and isinstance(given[0], dict):
                    self._groups[instance] = [dict(group) for group in given]  # Paddle adds its defaults to them
            self._built[instance] = {"api": api, **self._arguments(args, kwargs), "site": self._recorder.site()}
        except TypeError:
            return  # the constructor will refuse these arguments too

    def _arguments(self, args: Any, kwargs: Any) -> Described:
        def described(value: Any) -> Any:
            # A case generates its parameters, so how the program names and fills them does not matter.
            if isinstance(value, (self._paddle.ParamAttr, self._paddle.nn.initializer.Initializer)):
                return None
            return self._recorder.describer.value(value, small)

        small: list[Any] = []
        found = {
            "args": [described(value) for value in args],
            "kwargs": {name: described(value) for name, value in kwargs.items() if name != "name"},
        }
        self._recorder.describer.add_values(small)
        return found

    def wrap_layer_call(self, call: Function) -> Function:
        @functools.wraps(call)
        def traced(layer: Any, /, *args: Any, **kwargs: Any) -> Any:
            built = self._built.get(layer) if isinstance(layer, Hashable) else None
            is_inner = getattr(self._thread, "inside", False)
            if built is None or built["api"] in _CONTAINERS or is_inner or not self._paddle.in_dynamic_mode():
                return call(layer, *args, **kwargs)
            record = self._write(built, lambda: {"call": self._arguments(args, kwargs), "training": layer.training})
            self._thread.inside = True
            try:
                with self._recorder.within_a_layer():
                    return call(layer, *args, **kwargs)
            except BaseException:
                self._retract(record)
                raise
            finally:
                self._thread.inside = False

        return traced

    def wrap_step(self, step: Function) -> Function:
        @functools.wraps(step)
        def traced(optimizer: Any, /, *args: Any, **kwargs: Any) -> Any:
            unknown = {"api": f"{type(optimizer).__name__}.step", "args": [], "kwargs": {}, "site": ""}
            built = self._built.get(optimizer, unknown)
            for update in self._updates(optimizer):
                self._write(built, update.copy)
            if built is unknown:
                return step(optimizer, *args, **kwargs)
            with self._recorder.within_one_operation():
                return step(optimizer, *args, **kwargs)

        return traced

    def _updates(self, optimizer: Any) -> Iterator[Described]:
        """One for each kind of parameter that has a gradient, with the settings of its group."""
        describe = self._recorder.describer.value
        kinds = set()
        for group in self._groups.get(optimizer) or [{"params": optimizer._parameter_list or ()}]:
            settings = {key: describe(value, []) for key, value in group.items() if key != "params"}
            parameters = group["params"]
            if not isinstance(parameters, (list, tuple)):
                continue  # reading an iterator would take its items from the program
            for parameter in parameters:
                kind = id(group), tuple(parameter.shape), parameter.dtype
                if kind not in kinds and not parameter.stop_gradient and parameter.grad is not None:
                    kinds.add(kind)
                    yield {"parameter": describe(parameter, []), "group": settings}

    def _write(self, built: Described, describe_use: Callable[[], Described]) -> Described | None:
        """None if such a use is already recorded."""
        try:
            record = {**built, **describe_use()}
        except Exception as error:  # the program must go on whatever it passes
            record = {**built, "args": self._recorder.describer.unreadable(error)}
        key = _key(record)
        if key in self._seen:
            return None
        self._seen.add(key)
        self._recorder.write(record)
        return record

    def _retract(self, record: Described | None) -> None:
        if record is not None:
            self._recorder.append({"retracts": record.pop("number")})
            self._seen.discard(_key(record))


def _key(record: Any) -> str:
    """Without the values of tensors, since labels and tokens differ in each step."""

    def without_values(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: without_values(item) for key, item in value.items() if key != "values"}
        if isinstance(value, list):
            return [without_values(item) for item in value]
        return value

    return json.dumps(without_values(record))


def install(paddle: Any, recorder: Recorder, folder: str) -> None:
    with open(os.path.join(folder, "classes.txt"), encoding="utf-8") as file:
        apis = file.read().split()
    objects = ObjectRecorder(paddle, recorder)
    kinds: dict[type, str] = {}
    for api in apis:
        kind = functools.reduce(lambda owner, name: getattr(owner, name, None), api.split(".")[1:], paddle)
        # Of several names of a class, its own is the best.
        if inspect.isclass(kind) and (kind not in kinds or api.endswith(f".{kind.__name__}")):
            kinds[kind] = api
    for kind, api in kinds.items():
        objects.wrap_constructor(api, kind)
    paddle.nn.Layer.__call__ = objects.wrap_layer_call(paddle.nn.Layer.__call__)
    for kind in vars(paddle.optimizer).values():
        if paddle.optimizer.Optimizer in getattr(kind, "__mro__", ()) and "step" in vars(kind):
            kind.step = objects.wrap_step(kind.step)
