"""Finding a target's adapter by name, and starting it."""

import importlib.util
import os
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from conformance.execute.processes import Nursery, NurseryGone, Worker, describe_exit
from conformance.model.errors import UsageError
from conformance.model.run import Side
from conformance.wire import channel as parcels

BUILT_IN = {
    "paddle": "conformance.frameworks.paddle.target:PaddleTarget",
    "jax": "conformance.frameworks.jax.target:JaxTarget",
    "torch": "conformance.frameworks.torch.target:TorchTarget",
    "reference": "conformance.oracles.reference:ReferenceTarget",
}
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")
_START_SECONDS = 300


@dataclass(frozen=True)
class Greeting:
    side: Side
    framework: str
    gradients: bool
    slow: bool


def adapter_of(name: str) -> str:
    if name in BUILT_IN or ":" in name:
        return BUILT_IN.get(name, name)
    from importlib.metadata import entry_points

    installed = {point.name: point.value for point in entry_points(group="conformance.targets")}
    if name not in installed:
        known = ", ".join([*BUILT_IN, *installed])
        raise UsageError(f"there is no target {name!r}; use one of {known}, or a plug-in as module:attribute")
    return installed[name]


def _origin_of(adapter: str) -> str:
    """Where a plug-in is installed beside this tool, so that the target's interpreter need not have it too."""
    top = adapter.partition(":")[0].partition(".")[0].strip()
    spec = importlib.util.find_spec(top) if top.isidentifier() and top != "__main__" else None
    return spec.origin if spec and spec.origin else ""


def environment(threads: int) -> dict[str, str]:
    return {**dict.fromkeys(_THREAD_VARIABLES, str(threads)), **os.environ}


class TargetNursery(Nursery):
    """`role` is "target" or "oracle", as in the options that chose it."""

    def __init__(
        self, role: str, name: str, python: str | None, device: str, mode: str, threads: int, plugins: Sequence[str]
    ) -> None:
        self.role, self.name, self.device = role, name, device
        self.python = shutil.which(os.path.expanduser(python)) if python else sys.executable
        if self.python is None:
            raise UsageError(f"--{role}-python: {python} is not a program that can be run")
        # A plug-in's module may also hold the functions that it declares.
        paths = [os.getcwd()] if plugins or name not in BUILT_IN else []
        paths += [os.path.dirname(os.path.abspath(plugin)) for plugin in plugins if ".py:" in f"{plugin}:"]
        adapter = adapter_of(name)
        origin = "" if name in BUILT_IN else _origin_of(adapter)
        settings = {"adapter": adapter, "origin": origin, "device": device, "mode": mode, "paths": paths}
        variables = environment(threads) | {"CONFORMANCE_PLUGINS": "\n".join(plugins)}  # the reference loads them
        super().__init__(self.python, "conformance.execute.worker.server", settings, variables)

    def greet(self) -> Greeting:
        hello = self._hello()
        if hello.get("missing") == self.name:
            raise UsageError(
                f"{self.name} is not installed in {self.python}. Add it (pip install 'conformance[{self.name}]') or "
                f"name an environment that has it with --{self.role}-python; or use --{self.role} "
                f"{'reference' if self.role == 'target' else 'torch'}, which needs no other framework"
            )
        if "error" in hello:
            raise UsageError(f"the {self.role} {self.name} cannot start in {self.python}: {hello['error']}")
        details = hello["details"]
        side = Side(
            self.name, details.pop("version", ""), details.pop("build", ""), hello["python"], self.device, details
        )
        return Greeting(side, hello["framework"], hello["gradients"], hello["slow"])

    def _hello(self) -> dict[str, Any]:
        worker = None
        try:
            worker = Worker(self.control)
            if not worker.forked_within(_START_SECONDS) or not worker.stirs_within(_START_SECONDS):
                return {"error": f"it was not ready after {_START_SECONDS} s"}
            if not worker.has_spoken():
                return {"error": f"it died ({describe_exit(worker.end())})\n{worker.log()[-2000:]}"}
            hello: dict[str, Any] = parcels.receive(worker.channel, plain=True)[0]
            return hello
        except NurseryGone:
            return {"error": f"it died ({describe_exit(self.process.wait())})\n{self.log()[-2000:]}".strip()}
        finally:
            if worker is not None:
                worker.close()
