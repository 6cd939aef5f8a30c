"""What decides how cases are judged."""

import os
from typing import Any

import msgspec
from msgspec import Struct

from conformance.cases.model import Tolerance

LOCAL_ORACLES = ("torch", "numpy", "none")
_FLAG_PREFIXES = ("FLAGS_", "XLA_FLAGS", "JAX_", "TORCHINDUCTOR_", "NVIDIA_TF32_OVERRIDE")


class Settings(Struct, frozen=True):
    target: str = "paddle"
    target_python: str | None = None
    oracle: str = "torch"
    oracle_python: str | None = None
    device: str = "cpu"
    oracle_device: str = "cpu"
    mode: str = "eager"
    seed: int = 0
    timeout: float | None = None  # by default it follows a case's size
    small_timeout: float = 10.0  # that default, for a small case
    max_memory: int | None = None  # by default, most of what is free
    tolerance: Tolerance | None = None
    repeat: int = 1
    allow: tuple[str, ...] = ()
    plugins: tuple[str, ...] = ()

    @property
    def oracle_is_remote(self) -> bool:
        return self.oracle not in LOCAL_ORACLES or self.oracle_python is not None or self.oracle_device != "cpu"

    def stored(self) -> dict[str, Any]:
        stored: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        return stored


def devices_of(device: str) -> list[str]:
    """ "gpu:0,1" is "gpu:0" and "gpu:1"."""
    kind, _, numbers = device.partition(":")
    return [f"{kind}:{number.strip().rpartition(':')[2]}" for number in numbers.split(",")] if numbers else [kind]


def framework_flags() -> dict[str, str]:
    """The environment variables that change what a framework computes."""
    return {key: value for key, value in sorted(os.environ.items()) if key.startswith(_FLAG_PREFIXES)}


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
