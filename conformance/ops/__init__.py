"""One declaration for each API. Nothing is declared until a framework asks for it.

A target's interpreter imports this file, so it needs only the standard library, on Python 3.9.
"""

import importlib
import pkgutil


def declare_families() -> None:
    """The mathematics of each operation, under Paddle's names. Other frameworks borrow from these."""
    _import_all("families")
    importlib.import_module(f"{__name__}.synonyms")


def declare_paddle() -> None:
    declare_families()
    _import_all("classes")


def declare_jax() -> None:
    declare_families()
    _import_all("jax_api")


def declare_torch() -> None:
    declare_families()
    _import_all("torch_api")


def _import_all(folder: str) -> None:
    """Declaring happens as a module is imported."""
    package = importlib.import_module(f"{__name__}.{folder}")
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)
