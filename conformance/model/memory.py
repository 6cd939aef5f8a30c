"""How much memory a case needs, and how much it may have."""

import re
from pathlib import Path

import psutil

from conformance.model.errors import UsageError

_UNITS = {"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40}
_RESERVE = 400 << 20
FRAMEWORK_BYTES = 1 << 30  # what a process holds before its first case, generously


def parse_size(text: str) -> int:
    match = re.fullmatch(r"\s*(\d+\.?\d*|\.\d+)\s*([kmgt]?)(?:i?b)?\s*", text.lower())
    if not match or not float(match[1]):
        raise UsageError(f"--max-memory: {text!r} is not a size such as 512MB or 16GB")
    return int(float(match[1]) * _UNITS[match[2]])


def readable_size(size: float) -> str:
    for unit in ("bytes", "KB", "MB", "GB", "TB", "PB"):
        if size < 1024:
            return f"{size:.3g} {unit}" if size < 999 else f"{size:.0f} {unit}"
        size /= 1024
    return f"{size:.3g} EB"


def default_limit() -> int:
    """Most of what is free, within the container's limit if there is one."""
    free = psutil.virtual_memory().available
    for file in ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"):
        try:
            free = min(free, int(Path(file).read_text()) - FRAMEWORK_BYTES)
        except (OSError, ValueError):
            continue
    return max(int(free * 0.8), 256 << 20)


def needed(input_bytes: int, gradients: bool) -> int:
    """At the peak: the shared inputs, the target's copy, and each side's outputs on their way to the judge."""
    return input_bytes * (12 if gradients else 6)


def over_limit(held: int, limit: int) -> bool:
    """Whether a process must go, because of its own size or because the machine is about to run out."""
    return held > limit + FRAMEWORK_BYTES or (
        held > 2 * FRAMEWORK_BYTES and psutil.virtual_memory().available < _RESERVE
    )
