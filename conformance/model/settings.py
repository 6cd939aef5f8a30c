"""What decides how cases are judged."""

import os
from typing import Any

import msgspec
from msgspec import Struct

from conformance.model.case import Tolerance

LOCAL_ORACLES = ("torch", "numpy", "none")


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
    same_bits: bool = False  # the repeats must agree bit for bit, whatever the tolerance
    infer: bool = False  # compare inferred shapes and dtypes for every case
    allow: tuple[str, ...] = ()
    plugins: tuple[str, ...] = ()
    time: bool = False  # also time the passing cases
    wrapper: str | None = None  # a command that the target's interpreter is started under
    wrapper_report: str | None = None  # a regular expression for the first line of its reports
    bundle: str | None = None  # the file that holds the oracle's answers; no oracle then runs

    @property
    def oracle_is_remote(self) -> bool:
        if self.bundle:
            return False
        return self.oracle not in LOCAL_ORACLES or self.oracle_python is not None or self.oracle_device != "cpu"

    def stored(self) -> dict[str, Any]:
        stored: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        return stored


def devices_of(device: str) -> list[str]:
    """The single devices in `--device`: "gpu:0,1" is "gpu:0" and "gpu:1"."""
    kind, _, numbers = device.partition(":")
    if not numbers:
        return [kind]
    # A later number may repeat its kind, as in "gpu:0, gpu:1".
    indices = [number.strip().rpartition(":")[2] for number in numbers.split(",")]
    return [f"{kind}:{index}" for index in indices]


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
