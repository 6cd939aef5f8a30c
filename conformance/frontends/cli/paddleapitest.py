"""`conformance paddleapitest`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from conformance.frontends.cli.options import Callback
from conformance.frontends.console import warn
from conformance.frontends.options.kinds import Integer, Number
from conformance.frontends.options.table import SEED, TIMEOUT
from conformance.frontends.options.values import click_type

if TYPE_CHECKING:
    from conformance.frontends.paddleapitest.flags import Flags

_DEFAULT_LOG_DIR = "tester/api_config/test_log"
_COUNT_OR_ALL = click_type(Integer(-1, 512))


def _switch(name: str, help: str, default: bool | None = False) -> Callable[[Callback], Callback]:
    """Takes `--name=True`, `--name False` and a bare `--name`."""
    return click.option(name, type=click.BOOL, default=default, is_flag=False, flag_value=True, help=help)


# The flags that are not listed here are left in `context.args`, for `other_flags`.
@click.command("paddleapitest", context_settings={"ignore_unknown_options": True, "allow_extra_args": True})
@click.option("--api_config", metavar="LINE", help="One call.")
@click.option("--api_config_file", metavar="FILE", help="A list of calls, one a line.")
@click.option("--api_config_file_pattern", metavar="GLOB,...", help="Several lists.")
@click.option("--retest", metavar="CLASS,...", help="Rerun the lines of these classes in --log_dir.")
@click.option("--allow", multiple=True, metavar="PATTERN", help="Also allow these undeclared APIs (a glob).")
@_switch("--accuracy", "Mode: compare Paddle with torch.")
@_switch("--accuracy_stable", "Mode: compare with torch, and run each call twice.")
@_switch("--paddle_only", "Mode: run Paddle alone.")
@_switch("--paddle_cinn", "Mode: compile each call, and compare with torch.")
@_switch("--paddle_custom_device", "Mode: compare an XPU or a custom device with Paddle on the CPU.")
@_switch("--custom_device_vs_gpu", "Mode: record a GPU's answers, or compare a custom device with them.")
@click.option(
    "--custom_device_vs_gpu_mode",
    type=click.Choice(["upload", "download"]),
    default="upload",
    help="upload writes --bundle, and download reads it.",
)
@click.option("--bundle", metavar="FILE.bundle", help="The GPU's answers.  [default: answers.bundle in --log_dir]")
@_switch("--paddle_gpu_performance", "Mode: compare with torch, and time the calls that pass.")
@_switch("--torch_gpu_performance", "The same as --paddle_gpu_performance.")
@_switch("--paddle_torch_gpu_performance", "The same as --paddle_gpu_performance.")
@_switch("--use_compute_sanitizer", "Start Paddle under compute-sanitizer.")
@click.option("--sanitizer_command", metavar="COMMAND", help="In place of compute-sanitizer.")
@_switch("--accuracy_dual_gpu", "The same as --accuracy.")
@_switch("--accuracy_stable_dual_gpu", "The same as --accuracy_stable.")
@_switch("--test_cpu", "Run Paddle on the CPU instead of a GPU.")
@_switch("--test_amp", "Run under automatic mixed precision.")
@_switch("--test_backward", "With --paddle_cinn, also compare gradients. The other modes always do.", default=None)
@_switch("--bitwise_alignment", "Floats must equal the oracle's.")
@click.option("--atol", type=click_type(Number()), help="With --rtol, replaces the computed allowance.")
@click.option("--rtol", type=click_type(Number()), help="With --atol, replaces the computed allowance.")
@click.option("--timeout", type=click_type(TIMEOUT), help="Seconds for one case.")
@click.option("--random_seed", type=click_type(SEED), metavar="N", default=0, help="Decides the inputs' values.")
@click.option("--num_gpus", type=_COUNT_OR_ALL, default=-1, metavar="N", help="-1 for all.")
@click.option("--gpu_ids", default="", metavar="IDS", help="Such as 0,2 or 4-7; -1 for all.")
@click.option("--num_workers_per_gpu", type=_COUNT_OR_ALL, default=-1, metavar="N", help="-1 to choose.")
@click.option("--target-python", "--target_python", metavar="EXE", help="Paddle's interpreter.")
@click.option("--log_dir", metavar="DIR", help=f"A run that is there goes on.  [default: {_DEFAULT_LOG_DIR}]")
@_switch("--exit_on_error", "Stop at the first failure.")
@_switch("--generate_failed_tests", "Write a unit test for each group of failures.")
@_switch("--use_dump", "Write the result and the unshrunk script of --api_config, and of each group of failures.")
@click.option("--dump_dir", metavar="DIR", help="For --use_dump.  [default: dump in --log_dir]")
@click.pass_context
def command(context: click.Context, /, **_: object) -> int:
    """Take PaddleAPITest's flags and write its result files."""
    from conformance.frontends.paddleapitest.session import run

    return run(read_flags(context))


def read_flags(context: click.Context) -> "Flags":
    from conformance.frontends.paddleapitest.flags import Flags
    from conformance.frontends.paddleapitest.other_flags import review

    values: dict[str, Any] = dict(context.params)
    without_effect = review(context.args, supported=list(values))
    for mode in ("accuracy", "accuracy_stable"):
        if values.pop(f"{mode}_dual_gpu"):
            values[mode] = True
            warn(f"note: --{mode}_dual_gpu runs as --{mode}; torch is on the CPU and needs no second GPU")
    values["log_dir"] = Path(values["log_dir"] or _DEFAULT_LOG_DIR)
    flags = Flags(**values)
    if flags.torch_gpu_performance or flags.paddle_torch_gpu_performance:
        warn("note: torch is timed on the CPU, and not on a GPU")
    without_effect += flags.without_effect()
    if without_effect:
        warn(f"note: without effect here: {', '.join(without_effect)}")
    return flags
