"""`conformance paddleapitest`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from conformance.model.errors import UsageError

_LACKING = (
    "paddle_cinn",
    "paddle_gpu_performance",
    "torch_gpu_performance",
    "paddle_torch_gpu_performance",
    "paddle_custom_device",
    "custom_device_vs_gpu",
    "bitwise_alignment",
    "test_tol",
    "exit_on_error",
    "generate_failed_tests",
)
_WITHOUT_EFFECT = ("use_cached_numpy", "required_memory", "show_runtime_status", "test_backward")
_SIZE = click.FloatRange(0, 1e300)


def with_options(options: list[Callable[[Any], Any]]) -> Callable[[Any], Any]:
    def decorate(function: Any) -> Any:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def _switch(name: str, **more: Any) -> Callable[[Any], Any]:
    """Takes `--name=True`, `--name False` and a bare `--name`."""
    return click.option(name, type=click.BOOL, default=False, is_flag=False, flag_value=True, **more)


@click.command("paddleapitest")
@click.option("--api_config", metavar="LINE", help="One call.")
@click.option("--api_config_file", metavar="FILE", help="A list of calls, one a line.")
@click.option("--api_config_file_pattern", metavar="GLOB,...", help="Several lists.")
@_switch("--accuracy", help="Compare Paddle with torch.")
@_switch("--paddle_only", help="Run Paddle alone.")
@_switch("--accuracy_stable", help="Compare with torch, and run each call twice.")
@_switch("--test_cpu", help="Run Paddle on the CPU instead of a GPU.")
@_switch("--test_amp", help="Run under automatic mixed precision.")
@click.option("--atol", type=_SIZE, help="With --rtol, replaces the computed allowance.")
@click.option("--rtol", type=_SIZE)
@click.option("--log_dir", metavar="DIR", help="Where the results go.  [default: tester/api_config/test_log]")
@click.option("--timeout", type=click.FloatRange(0, 1e9, min_open=True), help="Seconds for one case.")
@click.option("--random_seed", type=click.IntRange(-(2**63), 2**63 - 1), metavar="N", default=0)
@click.option("--num_gpus", type=click.IntRange(-1, 512), default=-1, metavar="N", help="-1 for all.")
@click.option("--gpu_ids", default="", metavar="IDS", help="Such as 0,2 or 4-7; -1 for all.")
@click.option("--num_workers_per_gpu", type=click.IntRange(-1, 512), default=-1, metavar="N", help="-1 to choose.")
@click.option("--target-python", "--target_python", metavar="EXE", help="Paddle's interpreter.")
@with_options([_switch(f"--{name}", hidden=True) for name in _LACKING])
@with_options([click.option(f"--{name}", hidden=True, is_flag=False, flag_value="True") for name in _WITHOUT_EFFECT])
def command(log_dir: str | None, **flags: Any) -> int:
    """Take PaddleAPITest's flags and write its result files."""
    from conformance.frontends.paddleapitest.flags import Flags
    from conformance.frontends.paddleapitest.session import run

    if asked := [f"--{name}" for name in _LACKING if flags.pop(name)]:
        raise UsageError(f"{', '.join(asked)}: not available; use --accuracy, --paddle_only or --accuracy_stable")
    if given := [f"--{name}" for name in _WITHOUT_EFFECT if flags.pop(name) is not None]:
        click.echo(f"note: without effect here: {', '.join(given)}", err=True)
    return run(Flags(**flags), Path(log_dir or "tester/api_config/test_log"))
