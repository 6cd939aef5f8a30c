"""Appends each new call of a traced program to a file.

A record is one JSON line. A call is written before it runs, so that one which kills the process is kept, and it is
retracted if it raises or gives no tensor.
"""

from __future__ import annotations

import contextlib
import functools
import inspect
import json
import os
import threading
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:  # the traced program's interpreter need not have this package
    from conformance.frontends.tracing.hook.describer import Describer

Function = Callable[..., Any]


class Call(NamedTuple):
    key: str  # the call without its tensors' values, which is what makes it distinct
    record: dict[str, Any]
    is_new: bool
    has_values: bool  # the record holds the values of a small tensor


class Recorder:
    def __init__(self, paddle: Any, describer: Describer, path: str) -> None:
        self._path = path
        self._is_eager = paddle.in_dynamic_mode
        self.describer = describer
        self._libraries = (os.path.dirname(paddle.__file__) + os.sep, os.path.dirname(__file__) + os.sep)
        self._thread = threading.local()
        self._seen: set[str] = set()  # the calls' keys
        self._outcomes: set[str] = set()  # keys with the shapes of their results

    def wrap(self, api: str, function: Function, restate: Function | None = None, is_kernel: bool = False) -> Function:
        """`restate` turns the arguments of an internal function into a public call. A kernel has no public form."""

        @functools.wraps(function)
        def traced(*args: Any, **kwargs: Any) -> Any:
            # What one operation calls inside is not the program's call.
            if getattr(self._thread, "inside", False) or not self._is_eager():
                return function(*args, **kwargs)
            if is_kernel and getattr(self._thread, "in_layer", False):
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
        before = getattr(self._thread, "inside", False)
        self._thread.inside = True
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
            self.describer.add_values(small)
        except Exception as error:  # the program must go on whatever it passes
            record = {"api": api, "args": self.describer.unreadable(error), "kwargs": {}}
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
