"""Telling device errors apart, by the words that the runtimes use."""

from __future__ import annotations

import re

_MEMORY = re.compile(
    r"Resource_?Exhausted|Out.of.memory|bad_alloc|can't allocate memory|_ALLOC_FAILED|MemoryAllocation"
    r"|XDNN_NO_ENOUGH_WORKSPACE",
    re.IGNORECASE,
)
# A kernel cannot raise, so its bounds checks trap: Paddle's give error 719, and torch's 710.
_TRAP = re.compile(r"error\((710|719)\)|device-side assert triggered|unspecified launch failure", re.IGNORECASE)
_STICKY = re.compile(
    r"(CUDA|CUDNN|CUBLAS|XPU|XDNN|HIP|NPU|MLU|\bACL)[ _]?(runtime[ _])?error|illegal memory access", re.IGNORECASE
)
# These are refusals before a launch, which leave the device as it was.
_NOT_STICKY = re.compile(
    r"_STATUS_(NOT_SUPPORTED|BAD_PARAM|INVALID_VALUE)|invalid configuration argument"
    r"|CUDA error\(1\)|CUDA error: invalid argument|CUDA_ERROR_INVALID_VALUE"
)


def device_trouble(message: str) -> str:
    """For `Target.classify`: "memory", "trap", "sticky" or ""."""
    if _MEMORY.search(message):
        return "memory"
    if _TRAP.search(message):
        return "trap"
    if _STICKY.search(message) and not _NOT_STICKY.search(message):
        return "sticky"
    return ""
