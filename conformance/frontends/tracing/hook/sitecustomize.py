"""Python imports this as a traced program starts, so the program itself runs as it always does.

Paddle is wrapped only when the program imports it, which may be after it has set flags.
"""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_HERE = os.path.dirname(os.path.abspath(__file__))


class _AfterPaddle:
    """An import finder that lets the others find Paddle, and wraps it as soon as it has been imported."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._searching = False  # our own search comes back to this finder

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != "paddle" or self._searching:
            return None
        self._searching = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._searching = False
        loader: Any = spec and spec.loader
        if loader is not None:
            execute = loader.exec_module

            def execute_and_wrap(module: ModuleType) -> None:
                execute(module)
                if module.__name__ == name:
                    self._wrap(module)

            loader.exec_module = execute_and_wrap
        return spec

    def _wrap(self, paddle: ModuleType) -> None:
        if not os.path.isdir(self._folder):
            return  # a process that outlived the trace
        describer = _load("describer").Describer(paddle)
        recorder = _load("recorder").Recorder(paddle, describer, os.path.join(self._folder, "calls.jsonl"))
        _load("functions").install(paddle, recorder, self._folder)
        _load("objects").install(paddle, recorder, self._folder)


def _load(name: str) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"_conformance_{name}", os.path.join(_HERE, f"{name}.py"))
    assert spec is not None and spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _start() -> None:
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != _HERE]
    if folder := os.environ.get("CONFORMANCE_TRACE"):
        sys.meta_path.insert(0, _AfterPaddle(folder))
    # This file hid the environment's own sitecustomize, if it has one.
    ours = sys.modules.pop(__name__)
    try:
        importlib.import_module(__name__)
    except ModuleNotFoundError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, ours)


if __name__ == "sitecustomize":
    _start()
