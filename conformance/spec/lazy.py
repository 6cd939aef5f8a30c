"""Stand-ins for heavy modules, so that reading a declaration imports none of them."""

import importlib
from typing import Any


class LazyModule:
    """Imports the module when an attribute is first used. Use it inside function bodies only."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        value = getattr(importlib.import_module(self._name), attribute)
        setattr(self, attribute, value)
        return value


torch: Any = LazyModule("torch")
functional: Any = LazyModule("torch.nn.functional")
mpmath: Any = LazyModule("mpmath")
special: Any = LazyModule("scipy.special")
scipy_linalg: Any = LazyModule("scipy.linalg")
