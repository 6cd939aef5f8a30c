"""The pytest plug-in's options. Every pytest run in the environment loads this file, so it imports only their table."""

import pytest

from conformance.frontends.options.kinds import Offered, Option, Switch
from conformance.frontends.options.table import offered_to


def pytest_addoption(parser: "pytest.Parser") -> None:
    group = parser.getgroup("conformance", "conformance (each --conformance-X is --X of `conformance run`)")
    group.addoption("--conformance", action="store_true", help="collect the cases in .yaml, .yml and .txt files")
    # An option that is not given stays None, so that the project's default can take its place.
    for option in offered_to(Offered.PYTEST):
        name = option.flags[0].removeprefix("--")
        flag, dest = f"--conformance-{name}", _dest(option)
        if isinstance(option.kind, Switch):
            group.addoption(flag, action="store_true", dest=dest, default=None, help=option.help)
            group.addoption(f"--conformance-no-{name}", action="store_false", dest=dest, default=None)
        else:
            action = "append" if option.repeats else "store"
            group.addoption(flag, action=action, dest=dest, metavar=option.metavar, help=option.help)


def pytest_configure(config: "pytest.Config") -> None:
    if not config.getoption("conformance") or config.getoption("help"):
        return
    from conformance.frontends.pytest_items import Runner

    given = {option.name: config.getoption(_dest(option)) for option in offered_to(Offered.PYTEST)}
    config.addinivalue_line("markers", "conformance: a case that --conformance collected")
    config.pluginmanager.register(Runner(config, given), "conformance-runner")


def _dest(option: Option) -> str:
    return f"conformance_{option.name}"
