"""Choosing devices from the flags and from what the target's Paddle has."""

import os
import re
import subprocess
import sys

import msgspec

from conformance.model.errors import UsageError

_START_SECONDS = 300
_ID_OR_RANGE = re.compile(r"\s*([0-9]{1,3})(?:-([0-9]{1,3}))?\s*")
# It keeps stdout for its answer, since Paddle and its plug-ins print as they are imported.
_COUNT_DEVICES = """
import json, os
answer = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)
import paddle
core = paddle.base.core
counts = {"gpu": paddle.device.cuda.device_count()}
if paddle.is_compiled_with_xpu():
    counts["xpu"] = core.get_xpu_device_count()
for kind in paddle.device.get_all_custom_device_type() or []:
    counts[kind] = core.get_custom_device_count(kind)
answer.write("\\n" + json.dumps(counts))
answer.close()
"""


def named_ids(gpu_ids: str, num_gpus: int) -> list[int]:
    """The devices that `--gpu_ids` and `--num_gpus` ask for. Empty stands for all that there are."""
    if gpu_ids.strip() in ("", "-1"):
        return list(range(num_gpus))
    ids: set[int] = set()
    for part in gpu_ids.split(","):
        numbers = _ids_in(part)
        if not numbers:
            raise UsageError(f"--gpu_ids {gpu_ids!r}: write numbers and ranges, such as 0,2,4-7, or -1")
        ids.update(numbers)
    if num_gpus > len(ids):
        raise UsageError(f"--num_gpus is {num_gpus}, but --gpu_ids names only {len(ids)}")
    if num_gpus > 0:
        return sorted(ids)[:num_gpus]
    return sorted(ids)


def _ids_in(text: str) -> range:
    """Empty if the text is neither a number nor a rising range."""
    found = _ID_OR_RANGE.fullmatch(text)
    if found is None:
        return range(0)
    first, last = found[1], found[2] or found[1]
    return range(int(first), int(last) + 1)


def choose_devices(target_python: str | None, wanted: list[int], custom: bool) -> str:
    """GPUs, or with `custom` the build's other kind of device, as `--device` writes them."""
    python = os.path.expanduser(target_python or sys.executable)
    counts = _device_counts(python)
    kinds = [kind for kind, count in counts.items() if count and (kind != "gpu") == custom]
    if not kinds and custom:
        raise UsageError(f"the Paddle in {python} has no XPU and no custom device")
    if not kinds:
        raise UsageError(f"the Paddle in {python} has no GPU; add --test_cpu=True to run on the CPU")
    kind = kinds[0]
    if wanted and wanted[-1] >= counts[kind]:
        raise UsageError(f"there is no {kind.upper()} {wanted[-1]}: the Paddle in {python} has {counts[kind]}")
    return f"{kind}:" + ",".join(map(str, wanted or range(counts[kind])))


def _device_counts(python: str) -> dict[str, int]:
    command = [python, "-c", _COUNT_DEVICES]
    try:
        asked = subprocess.run(command, capture_output=True, errors="replace", timeout=_START_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise UsageError(f"Paddle cannot start in {python}: {error}") from None
    try:
        return msgspec.json.decode(_last_line(asked.stdout), type=dict[str, int])
    except msgspec.DecodeError:
        raise UsageError(f"Paddle cannot start in {python}: {_last_line(asked.stderr)}") from None


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]
