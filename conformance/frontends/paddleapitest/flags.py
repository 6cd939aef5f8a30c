"""From PaddleAPITest's flags to a run's settings and lists."""

import glob
import math
import os
import re
import subprocess
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from conformance.cases.text import encodable, read_lines
from conformance.model.case import Tolerance
from conformance.model.errors import UsageError
from conformance.model.settings import Settings

_MODES = ("accuracy", "paddle_only", "accuracy_stable")
_USUAL_TOLERANCE = 1e-2  # PaddleAPITest's default, which a script that gives one of the two relies on for the other
_COUNT_GPUS = "import paddle; print('\\nGPUs:', paddle.device.cuda.device_count())"


@dataclass(frozen=True)
class Flags:
    api_config: str | None
    api_config_file: str | None
    api_config_file_pattern: str | None
    accuracy: bool
    paddle_only: bool
    accuracy_stable: bool
    test_cpu: bool
    test_amp: bool
    atol: float | None
    rtol: float | None
    timeout: float | None
    random_seed: int
    num_gpus: int
    gpu_ids: str
    num_workers_per_gpu: int
    target_python: str | None

    def __post_init__(self) -> None:
        if sum(getattr(self, mode) for mode in _MODES) != 1:
            raise UsageError("give exactly one of --accuracy=True, --paddle_only=True and --accuracy_stable=True")
        if not (self.api_config or self.api_config_file or self.api_config_file_pattern):
            raise UsageError("give --api_config, --api_config_file or --api_config_file_pattern")
        for name in ("atol", "rtol", "timeout"):
            if math.isnan(getattr(self, name) or 0):
                raise UsageError(f"--{name} must be a number")

    def settings(self) -> tuple[Settings, int | None]:
        """The settings, and the number of lanes if the flags fix it."""
        gpus = self._named_gpus()
        if not self.test_cpu:
            gpus = self._present(gpus)
        bounds = [_USUAL_TOLERANCE if bound is None else bound for bound in (self.rtol, self.atol)]
        settings = Settings(
            target_python=self.target_python,
            oracle="none" if self.paddle_only else "torch",
            device="cpu" if self.test_cpu else "gpu:" + ",".join(map(str, gpus)),
            mode="amp" if self.test_amp else "eager",
            seed=self.random_seed,
            timeout=self.timeout,
            tolerance=None if self.rtol is None and self.atol is None else Tolerance(bounds[0], bounds[1]),
            repeat=2 if self.accuracy_stable else 1,
        )
        return settings, self.num_workers_per_gpu * max(1, len(gpus)) if self.num_workers_per_gpu > 0 else None

    def _named_gpus(self) -> list[int]:
        """Empty for all that there are."""
        if self.gpu_ids.strip() in ("", "-1"):
            return list(range(self.num_gpus))
        ids: set[int] = set()
        for part in self.gpu_ids.split(","):
            ends = re.fullmatch(r"\s*([0-9]{1,3})(?:-([0-9]{1,3}))?\s*", part)
            if not ends or int(ends[1]) > int(ends[2] or ends[1]):
                raise UsageError(f"--gpu_ids {self.gpu_ids!r}: write numbers and ranges, such as 0,2,4-7, or -1")
            ids.update(range(int(ends[1]), int(ends[2] or ends[1]) + 1))
        if self.num_gpus > len(ids):
            raise UsageError(f"--num_gpus is {self.num_gpus}, but --gpu_ids names only {len(ids)}")
        return sorted(ids)[: self.num_gpus if self.num_gpus > 0 else None]

    def _present(self, wanted: list[int]) -> list[int]:
        python = os.path.expanduser(self.target_python or sys.executable)
        try:
            asked = subprocess.run([python, "-c", _COUNT_GPUS], capture_output=True, errors="replace", timeout=300)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise UsageError(f"Paddle cannot start in {python}: {error}") from None
        if not (found := re.search(r"^GPUs: (\d+)$", asked.stdout, re.MULTILINE)):
            raise UsageError(f"Paddle cannot start in {python}: {asked.stderr.strip().rpartition(os.linesep)[2]}")
        count = int(found[1])
        if not count:
            raise UsageError(f"the Paddle in {python} has no GPU; add --test_cpu=True to run on the CPU")
        if wanted and wanted[-1] >= count:
            raise UsageError(f"there is no GPU {wanted[-1]}: the Paddle in {python} has {count}")
        return wanted or list(range(count))


class GivenLines:
    """The lines that the flags name, each with its source. `outputs` are the files that the run will write."""

    def __init__(self, flags: Flags, outputs: Collection[Path]) -> None:
        self._call = flags.api_config or ""
        written = {os.path.realpath(path) for path in outputs}
        self._files = [os.path.expanduser(flags.api_config_file)] if flags.api_config_file else []
        for name in self._files:
            if not os.path.isfile(name):
                raise UsageError(f"{name}: {'not a regular file' if os.path.exists(name) else 'no such file'}")
            if os.path.realpath(name) in written:
                raise UsageError(f"{name} is a result file of this --log_dir; copy it, or use another --log_dir")
        for pattern in filter(None, map(str.strip, (flags.api_config_file_pattern or "").split(","))):
            found = sorted(glob.glob(os.path.expanduser(pattern), recursive=True))
            found = [name for name in found if os.path.isfile(name) and os.path.realpath(name) not in written]
            if not found:
                raise UsageError(f"--api_config_file_pattern: no list matches {pattern!r}")
            self._files += found

    def __iter__(self) -> Iterator[tuple[str, str]]:
        for line in re.split(r"[\r\n]", self._call):
            if line.strip():
                yield line, "--api_config"
        for name in dict.fromkeys(self._files):
            shown = encodable(name)
            for number, line in read_lines(name, keep_spaces=True):
                yield line, f"{shown}:{number}"
