"""PaddleAPITest's flags, and the settings that they stand for."""

import math
import os
from dataclasses import dataclass
from pathlib import Path

from conformance.frontends.paddleapitest.classes import CLASSES, FORMER_CLASSES
from conformance.frontends.paddleapitest.devices import choose_devices, named_ids
from conformance.model.case import Tolerance
from conformance.model.errors import UsageError
from conformance.model.settings import Settings, devices_of

_SANITIZER = "compute-sanitizer --target-processes all"
_USUAL_TOLERANCE = 1e-2  # PaddleAPITest's default, which a script that gives one of the two relies on for the other


@dataclass(frozen=True)
class Flags:
    """The fields have the names of the flags. `cli/paddleapitest.py` describes each."""

    api_config: str | None
    api_config_file: str | None
    api_config_file_pattern: str | None
    retest: str | None
    allow: tuple[str, ...]

    accuracy: bool
    accuracy_stable: bool
    paddle_only: bool
    paddle_cinn: bool
    paddle_custom_device: bool
    custom_device_vs_gpu: bool
    custom_device_vs_gpu_mode: str
    bundle: str | None
    paddle_gpu_performance: bool
    torch_gpu_performance: bool
    paddle_torch_gpu_performance: bool

    use_compute_sanitizer: bool
    sanitizer_command: str | None

    test_cpu: bool
    test_amp: bool
    test_backward: bool | None  # None if it was not given
    bitwise_alignment: bool
    atol: float | None
    rtol: float | None
    timeout: float | None
    random_seed: int

    num_gpus: int
    gpu_ids: str
    num_workers_per_gpu: int
    target_python: str | None

    log_dir: Path
    exit_on_error: bool
    generate_failed_tests: bool
    use_dump: bool
    dump_dir: str | None

    def __post_init__(self) -> None:
        modes = [self.accuracy, self.accuracy_stable, self.paddle_only, self.paddle_cinn, self.paddle_custom_device]
        modes += [self.custom_device_vs_gpu, self.times]
        if modes.count(True) != 1:
            raise UsageError(
                "give exactly one of --accuracy=True, --paddle_only=True, --accuracy_stable=True, "
                "--paddle_cinn=True, --paddle_custom_device=True, --custom_device_vs_gpu=True and "
                "--paddle_gpu_performance=True"
            )
        if not (self.api_config or self.api_config_file or self.api_config_file_pattern or self.retest):
            raise UsageError("give --api_config, --api_config_file, --api_config_file_pattern or --retest")
        for name, value in (("atol", self.atol), ("rtol", self.rtol), ("timeout", self.timeout)):
            if value is not None and math.isnan(value):
                raise UsageError(f"--{name} must be a number")
        if self.paddle_cinn and self.test_amp:
            raise UsageError("--paddle_cinn cannot be combined with --test_amp")
        if self.paddle_custom_device and self.test_cpu:
            raise UsageError("--paddle_custom_device compares a device with the CPU, so leave out --test_cpu")
        if self.times and (self.test_amp or self.use_compute_sanitizer):
            raise UsageError("a performance mode cannot be combined with --test_amp or --use_compute_sanitizer")
        if self.records and (self.retest or self.test_amp or self.use_compute_sanitizer):
            raise UsageError("--retest, --test_amp and --use_compute_sanitizer go with download, and not with upload")
        for name in self.classes_to_retest:
            if name not in (*CLASSES, *FORMER_CLASSES):
                raise UsageError(f"--retest: {name!r} is not one of {', '.join(CLASSES)}")

    @property
    def classes_to_retest(self) -> list[str]:
        if not self.retest:
            return []
        return [name.strip() for name in self.retest.split(",")]

    @property
    def times(self) -> bool:
        return self.paddle_gpu_performance or self.torch_gpu_performance or self.paddle_torch_gpu_performance

    @property
    def records(self) -> bool:
        return self.custom_device_vs_gpu and self.custom_device_vs_gpu_mode == "upload"

    @property
    def bundle_file(self) -> Path:
        if self.bundle:
            return Path(os.path.expanduser(self.bundle))
        return self.log_dir / "answers.bundle"

    @property
    def forward_only(self) -> bool:
        return self.paddle_cinn and not self.test_backward

    def without_effect(self) -> list[str]:
        """The given flags that the other flags make idle."""
        idle = {
            "--test_backward": self.test_backward is not None and not self.paddle_cinn,
            "--atol": self.bitwise_alignment and bool(self.atol),
            "--rtol": self.bitwise_alignment and bool(self.rtol),
            "--dump_dir": bool(self.dump_dir) and not self.use_dump,
            "--bundle": bool(self.bundle) and not self.custom_device_vs_gpu,
            "--sanitizer_command": bool(self.sanitizer_command) and not self.use_compute_sanitizer,
        }
        return [flag for flag, is_idle in idle.items() if is_idle]

    def settings(self) -> Settings:
        return Settings(
            target="paddle",
            target_python=self.target_python,
            oracle=self._oracle(),
            oracle_python=self.target_python if self.paddle_custom_device else None,
            device=self._device(),
            mode=self._mode(),
            seed=self.random_seed,
            timeout=self.timeout,
            tolerance=self._tolerance(),
            repeat=2 if self.accuracy_stable else 1,
            same_bits=self.accuracy_stable,
            allow=self.allow,
            time=self.times,
            wrapper=self._wrapper(),
        )

    def recording_settings(self) -> Settings:
        """The Paddle of this machine is the oracle."""
        return Settings(
            oracle="paddle",
            oracle_python=self.target_python,
            oracle_device=devices_of(self._device())[0],
            seed=self.random_seed,
            timeout=self.timeout,
            allow=self.allow,
        )

    def jobs(self, settings: Settings) -> int | None:
        """The number of lanes, if the flags fix it."""
        if self.num_workers_per_gpu <= 0:
            return None
        # On the CPU the same script gets as many lanes as it would on the GPUs that it names.
        named = named_ids(self.gpu_ids, self.num_gpus)
        return self.num_workers_per_gpu * len(named or devices_of(settings.device))

    def _oracle(self) -> str:
        if self.paddle_only:
            return "none"
        return "paddle" if self.paddle_custom_device else "torch"

    def _device(self) -> str:
        wanted = named_ids(self.gpu_ids, self.num_gpus)
        if self.test_cpu:
            return "cpu"
        custom = self.paddle_custom_device or (self.custom_device_vs_gpu and not self.records)
        return choose_devices(self.target_python, wanted, custom)

    def _wrapper(self) -> str | None:
        if not self.use_compute_sanitizer:
            return None
        return self.sanitizer_command or _SANITIZER

    def _mode(self) -> str:
        if self.paddle_cinn:
            return "compiled"
        return "amp" if self.test_amp else "eager"

    def _tolerance(self) -> Tolerance | None:
        if self.bitwise_alignment:
            return Tolerance(bitwise=True)
        if self.rtol is None and self.atol is None:
            return None
        return Tolerance(
            rtol=_USUAL_TOLERANCE if self.rtol is None else self.rtol,
            atol=_USUAL_TOLERANCE if self.atol is None else self.atol,
        )
