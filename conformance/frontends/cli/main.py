"""The `conformance` command. Commands import their work only when they run, so that `--help` is quick."""

import importlib
import io
import os
import sys

import click

from conformance.frontends.console import warn
from conformance.model.errors import UsageError
from conformance.model.version import __version__

COMMANDS = ("run", "sweep", "record", "check", "repro", "report", "diff", "bisect", "ops", "trace", "paddleapitest")

_BAD_USAGE = 2
# As a shell reports a program that SIGINT or SIGPIPE ended.
_INTERRUPTED = 130
_PIPE_CLOSED = 141


class _PipeClosed(Exception):
    """The reader of the output went away, as `head` does."""


class Commands(click.Group):
    """Finds each command as `command` in the module of its name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"conformance.frontends.cli.{cmd_name}").command
        return command

    # click answers a closed pipe with status 1, which here would mean that the gate broke. So it must not see one.

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except BrokenPipeError:
            raise _PipeClosed from None

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise _PipeClosed from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__)
def cli() -> None:
    """Run tensor calls on a framework and on an oracle, and report where they differ."""


def main() -> None:
    streams = [stream for stream in (sys.stdout, sys.stderr) if isinstance(stream, io.TextIOWrapper)]
    for stream in streams:
        stream.reconfigure(errors="backslashreplace")
    try:
        status = _run_command()
        for stream in streams:
            stream.flush()
    except (_PipeClosed, BrokenPipeError):
        # Python flushes the streams as it exits, which would fail again.
        for stream in streams:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        status = _PIPE_CLOSED
    sys.exit(status)


def _run_command() -> int:
    try:
        status: int | None = cli(prog_name="conformance", standalone_mode=False)
    except click.ClickException as error:
        message = io.StringIO()
        error.show(message)
        warn(message.getvalue().removesuffix("\n"))
        return _BAD_USAGE
    except (click.Abort, KeyboardInterrupt):
        return _INTERRUPTED
    except (UsageError, OSError) as error:
        warn(f"error: {error}")
        return _BAD_USAGE
    return status or 0
