"""`conformance paddleapitest`."""

from pathlib import Path
from typing import Any

import click


def _switch(name: str, help: str) -> Any:
    return click.option(name, type=click.BOOL, default=False, is_flag=False, flag_value=True, help=help)


@click.command("paddleapitest", context_settings={"ignore_unknown_options": True})
@click.option("--api_config", metavar="LINE", help="One call.")
@click.option("--api_config_file", metavar="FILE", help="A list of calls, one a line.")
@click.option("--api_config_file_pattern", metavar="GLOB,...", help="Several lists.")
@_switch("--accuracy", "Compare Paddle with torch.")
@_switch("--paddle_only", "Run Paddle alone.")
@_switch("--accuracy_stable", "Compare with torch, and run each call twice.")
@_switch("--test_cpu", "Run Paddle on the CPU instead of a GPU.")
@_switch("--test_amp", "Run under automatic mixed precision.")
@click.option("--atol", type=click.FloatRange(0, 1e300), help="With --rtol, replaces the computed allowance.")
@click.option("--rtol", type=click.FloatRange(0, 1e300))
@click.option("--log_dir", type=click.Path(path_type=Path), help="Where the results go.")
@click.option("--timeout", type=click.FloatRange(0, 1e9, min_open=True), help="Seconds for one case.")
@click.option("--random_seed", type=click.IntRange(-(2**63), 2**63 - 1), metavar="N", default=0)
@click.option("--num_gpus", type=click.IntRange(min=-1), metavar="N", help="-1 for all.")
@click.option("--gpu_ids", metavar="IDS", help="Such as 0,2 or 4-7; -1 for all.")
@click.option("--num_workers_per_gpu", type=click.IntRange(-1, 512), metavar="N", help="-1 to choose.")
@click.option("--target-python", "--target_python", metavar="EXE", help="Paddle's interpreter.")
@click.argument("others", nargs=-1, type=click.UNPROCESSED, metavar="")
def command(**flags: Any) -> int:
    """Take PaddleAPITest's flags and write its result files."""
    from conformance.compat.session import run

    return run(flags)
