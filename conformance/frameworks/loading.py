"""Importing what a plug-in's reference names."""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
from types import ModuleType
from typing import Any


def load(reference: str, origin: str = "") -> Any:
    """`module`, `module:attribute`, `file.py` or `file.py:attribute`.

    `origin` is the file of the module's top-level package, for an interpreter in which that is not installed.
    """
    name, _, attributes = (part.strip() for part in reference.partition(":"))
    if not name:
        raise ImportError(f"{reference!r} names no module; write module:attribute")
    found: Any
    if name.endswith(".py"):
        found = _from_file(os.path.abspath(os.path.expanduser(name)))
    else:
        top = name.partition(".")[0]
        if origin and top not in sys.modules and importlib.util.find_spec(top) is None:
            _execute(top, origin)
        found = importlib.import_module(name)
    for attribute in attributes.partition("[")[0].strip().split(".") if attributes else ():
        found = getattr(found, attribute)
    return found


def _from_file(path: str) -> ModuleType:
    if not os.path.isfile(path):
        raise FileNotFoundError(f"there is no file {path}")
    folder, name = os.path.dirname(path), os.path.basename(path)[: -len(".py")].replace(".", "_")
    if folder not in sys.path:
        sys.path.append(folder)  # for the modules beside it
    while True:
        known = getattr(sys.modules[name], "__spec__", None) if name in sys.modules else importlib.util.find_spec(name)
        if known is None and name not in sys.modules:
            return _execute(name, path)
        if known is not None and known.origin and os.path.realpath(known.origin) == os.path.realpath(path):
            return importlib.import_module(name)
        name += "_"  # a file called random.py must not take the place of the standard module


def _execute(name: str, path: str) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise ImportError(f"{path} is not a Python module")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module
