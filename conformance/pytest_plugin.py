"""The pytest plug-in's options. Every pytest run in the environment loads this file, so it imports nothing more."""

import pytest

_VALUES = {
    "target": "NAME",
    "target-python": "EXE",
    "oracle": "NAME",
    "oracle-python": "EXE",
    "device": "DEVICE",
    "oracle-device": "DEVICE",
    "mode": "MODE",
    "baseline": "FILE",
    "seed": "N",
    "timeout": "SECONDS",
    "max-memory": "SIZE",
    "rtol": "NUMBER",
    "atol": "NUMBER",
    "repeat": "N",
}
_LISTS = {"allow": "allow", "plugin": "plugins"}
_SWITCHES = ("strict", "shrink", "bitwise")
_PREFIX = "conformance_"


def pytest_addoption(parser: "pytest.Parser") -> None:
    group = parser.getgroup("conformance", "conformance (each --conformance-X is --X of `conformance run`)")
    group.addoption("--conformance", action="store_true", help="collect the cases in .yaml, .yml and .txt files")
    for name, metavar in _VALUES.items():
        group.addoption(f"--conformance-{name}", metavar=metavar)
    for name, dest in _LISTS.items():
        group.addoption(f"--conformance-{name}", action="append", dest=_PREFIX + dest, metavar="NAME")
    for name in _SWITCHES:
        group.addoption(f"--conformance-{name}", action="store_true", dest=_PREFIX + name, default=None)
        group.addoption(f"--conformance-no-{name}", action="store_false", dest=_PREFIX + name, default=None)


def pytest_configure(config: "pytest.Config") -> None:
    if not config.getoption("conformance") or config.getoption("help"):
        return
    from conformance.frontends.pytest_items import Runner

    names = [*(name.replace("-", "_") for name in _VALUES), *_LISTS.values(), *_SWITCHES]
    given = {name: value for name in names if (value := config.getoption(_PREFIX + name)) is not None}
    config.addinivalue_line("markers", "conformance: a case that --conformance collected")
    config.pluginmanager.register(Runner(config, given), "conformance-runner")
