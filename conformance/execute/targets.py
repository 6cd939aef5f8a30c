"""Finding a target's adapter by name, and starting it."""

import importlib.util
import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from conformance.execute.processes import Forkserver, ForkserverGone, environment
from conformance.frameworks.registry import framework_named, framework_names
from conformance.model.errors import UsageError
from conformance.model.run import Side
from conformance.wire.messages import Hello, StartFailure, TargetSettings

REFERENCE = "reference"
_REFERENCE_ADAPTER = "conformance.oracles.reference:ReferenceTarget"


@dataclass(frozen=True)
class Role:
    """One side of a run, as its options chose it."""

    option: str  # "target" or "oracle"
    name: str
    python: str | None
    device: str
    mode: str
    wrapper: str | None = None
    wrapper_report: str | None = None


def adapter_of(name: str) -> str:
    """The adapter's class, as `module:attribute`."""
    if ":" in name:
        return name
    if name == REFERENCE:
        return _REFERENCE_ADAPTER
    if framework := framework_named(name):
        return f"{framework.target.__module__}:{framework.target.__qualname__}"
    from importlib.metadata import entry_points  # slow to import, and seldom needed

    installed = {point.name: point.value for point in entry_points(group="conformance.targets")}
    if name not in installed:
        known = ", ".join([*framework_names(), REFERENCE, *installed])
        raise UsageError(f"there is no target {name!r}; use one of {known}, or a plug-in as module:attribute")
    return installed[name]


def plugin_folders(plugins: Sequence[str], adapter: str) -> list[str]:
    """Where a target looks for a user's modules, after its own. A plug-in's functions may lie beside it."""
    if not plugins and adapter.startswith("conformance."):
        return []
    files = [plugin.partition(":")[0] for plugin in plugins]
    beside = [os.path.dirname(os.path.abspath(file)) for file in files if file.endswith(".py")]
    return list(dict.fromkeys([os.getcwd(), *beside]))


def _origin_of(adapter: str) -> str:
    """Where a plug-in is installed beside this tool, so that the target's interpreter need not have it too."""
    top = adapter.partition(":")[0].partition(".")[0].strip()
    if not top.isidentifier() or top in ("__main__", "conformance"):
        return ""
    spec = importlib.util.find_spec(top)
    return (spec.origin if spec else None) or ""


class TargetForkserver(Forkserver):
    def __init__(self, role: Role, threads: int, plugins: Sequence[str]) -> None:
        self.role = role
        self.python = _interpreter(role)
        adapter = adapter_of(role.name)
        self.settings = TargetSettings(
            adapter, _origin_of(adapter), role.device, role.mode, plugin_folders(plugins, adapter)
        )
        variables = environment(threads) | {"CONFORMANCE_PLUGINS": "\n".join(plugins)}  # the reference loads them
        fields, wrapper = asdict(self.settings), _wrapper(role)
        if wrapper:
            fields["wrapper_report"] = role.wrapper_report or ""
        super().__init__(self.python, "conformance.execute.worker.server", fields, variables, wrapper)

    def greet(self) -> Hello:
        """Wait until the target has started. Raises UsageError if it cannot."""
        role = self.role
        try:
            hello = self.first_message()
        except ForkserverGone as error:
            hello = StartFailure(str(error))
        if isinstance(hello, Hello):
            return hello
        assert isinstance(hello, StartFailure)
        if hello.missing_module != role.name:
            raise UsageError(f"the {role.option} {role.name} cannot start in {self.python}: {hello.message}")
        other = REFERENCE if role.option == "target" else "torch"
        raise UsageError(
            f"{role.name} is not installed in {self.python}. Add it (pip install 'conformance[{role.name}]') or "
            f"name an environment that has it with --{role.option}-python; or use --{role.option} {other}, "
            "which needs no other framework"
        )


def side_of(hello: Hello, name: str, device: str) -> Side:
    details = dict(hello.details)
    version, build = details.pop("version", ""), details.pop("build", "")
    return Side(name, version, build, hello.python, device, details)


def _wrapper(role: Role) -> list[str]:
    try:
        words = shlex.split(role.wrapper or "")
        re.compile(role.wrapper_report or "")
    except ValueError as error:
        raise UsageError(f"--wrapper: {error}") from None
    except re.error as error:
        raise UsageError(f"--wrapper-report: not a regular expression: {error}") from None
    if words and shutil.which(words[0]) is None:
        raise UsageError(f"--wrapper: {words[0]} is not a program that can be run")
    return words


def _interpreter(role: Role) -> str:
    if not role.python:
        return sys.executable
    found = shutil.which(os.path.expanduser(role.python))
    if found is None:
        raise UsageError(f"--{role.option}-python: {role.python} is not a program that can be run")
    return found
