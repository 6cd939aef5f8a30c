"""`conformance trace`."""

from pathlib import Path

import click


@click.command("trace", context_settings={"allow_interspersed_args": False})
@click.option(
    "--out", type=click.Path(path_type=Path), default="traced.yaml", show_default=True, help="The case file to write."
)
@click.option("--target-python", metavar="EXE", help="The interpreter that runs the script.")
@click.argument("script", type=click.Path(path_type=Path))
@click.argument("args", nargs=-1, type=click.UNPROCESSED)
def command(out: Path, target_python: str | None, script: Path, args: tuple[str, ...]) -> int:
    """Run a Paddle program and write its distinct API calls as cases."""
    from conformance.frontends.tracing.session import trace

    return trace(script, args, out, target_python)
