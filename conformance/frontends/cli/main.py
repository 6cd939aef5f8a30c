"""The `conformance` command. Commands import their work only when they run, so that `--help` is quick."""

import importlib
import os
import sys

import click

from conformance.frontends.cli.config import defaults_for
from conformance.model.errors import UsageError
from conformance.model.version import __version__

COMMANDS = ("run", "sweep", "check", "repro", "report", "diff", "ops", "trace", "paddleapitest")


class Commands(click.Group):
    """Finds each command as `command` in the module of its name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"conformance.frontends.cli.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if name is not None and command is not None:
            ctx.default_map = {name: defaults_for(command, rest)}
        return name, command, rest


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__)
def cli() -> None:
    """Run tensor calls on a framework and on an oracle, and report where they differ."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = cli(prog_name="conformance", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        status = 2
    except (click.Abort, KeyboardInterrupt):
        status = 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 141
    except (UsageError, OSError) as error:
        printable = "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in str(error))
        click.echo(f"error: {printable}", err=True)
        status = 2
    sys.exit(status or 0)
