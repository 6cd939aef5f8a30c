"""Defaults from `[tool.conformance]` in the nearest pyproject.toml."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from conformance.model.errors import UsageError

CONFIGURED = ("run", "sweep", "report")
# As defaults, these would change what every run means, and no option could turn them off.
_COMMAND_LINE_ONLY = ("update_baseline", "resume", "retest", "emit", "everything", "calls", "subjects")
_REPORT_TAKES = ("baseline", "strict")  # its --out is where shards are merged, which is another matter
_NAMING_CODE = ("target", "oracle", "plugins")


def defaults_for(command: click.Command, args: list[str]) -> dict[str, Any]:
    """The project's defaults that suit a command line, by the names of the command's parameters."""
    if command.name not in CONFIGURED or "--help" in args or "-h" in args:
        return {}
    defaults = project_defaults(Path.cwd())
    if command.name == "report":
        return {name: defaults[name] for name in _REPORT_TAKES if name in defaults}
    if not defaults:
        return {}
    parsed = command.make_context(command.name, list(args), resilient_parsing=True)
    source = click.core.ParameterSource.COMMANDLINE
    return beneath({k: v for k, v in parsed.params.items() if parsed.get_parameter_source(k) == source}, defaults)


def beneath(given: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    """The defaults, less those that would contradict what was given."""
    dropped = set(given)
    if "bitwise" in given:
        dropped |= {"rtol", "atol"}
    if "rtol" in given or "atol" in given:
        dropped.add("bitwise")
    if "calls" in given or "retest" in given:
        dropped.add("paths")
    for role in ("target", "oracle"):  # an interpreter was chosen for the side that it was written beside
        if role in given and (given[role] == "reference" or given[role] != defaults.get(role, given[role])):
            dropped.add(f"{role}_python")
    return {name: value for name, value in defaults.items() if name not in dropped}


def project_defaults(start: Path) -> dict[str, Any]:
    candidates = (folder / "pyproject.toml" for folder in (start, *start.parents))
    file = next((candidate for candidate in candidates if os.path.isfile(candidate)), None)
    table = _table(file) if file else {}
    if file is None or not table:
        return {}
    parameters = _parameters()
    defaults: dict[str, Any] = {}
    for key, value in table.items():
        place = f"{file}: [tool.conformance] {key}"
        parameter = parameters.get(key.replace("_", "-"))
        if parameter is None:
            raise UsageError(f"{place}: {_unknown(key, parameters)}")
        name = str(parameter.name)
        if name in _COMMAND_LINE_ONLY:
            raise UsageError(f"{place}: this can be given only on the command line")
        if name in defaults:
            raise UsageError(f"{place}: this option is already set under another spelling")
        try:
            defaults[name] = _checked(parameter, value, file.parent)
        except click.BadParameter as error:
            raise UsageError(f"{place}: {error.message}") from None
    return defaults


def _table(file: Path) -> dict[str, Any]:
    try:
        data = file.read_bytes()
        if b"conformance" not in data:
            return {}
        if sys.version_info >= (3, 11):
            import tomllib
        else:
            import tomli as tomllib
        tools = tomllib.loads(data.decode("utf-8-sig")).get("tool", {})
    except (OSError, ValueError, RecursionError) as error:
        raise UsageError(f"{file}: cannot be read: {error}") from None
    table = tools.get("conformance", {}) if isinstance(tools, dict) else {}
    if not isinstance(table, dict):
        raise UsageError(f"{file}: tool.conformance must be a table, written [tool.conformance]")
    return table


def _parameters() -> dict[str, click.Parameter]:
    """Each parameter of `run` and `sweep`, under its name and under its long option."""
    from conformance.frontends.cli import run, sweep

    return {
        key.removeprefix("--").replace("_", "-"): parameter
        for parameter in (*run.command.params, *sweep.command.params)
        for key in (str(parameter.name), *(option for option in parameter.opts if option.startswith("--")))
    }


def _unknown(key: str, parameters: Mapping[str, click.Parameter]) -> str:
    from conformance.cases.rules import suggest

    known = [name for name, found in parameters.items() if found.name not in _COMMAND_LINE_ONLY]
    return f"there is no such option; {suggest(key.replace('_', '-')[:100], tuple(known))}"


def _checked(parameter: click.Parameter, value: Any, folder: Path) -> Any:
    if parameter.multiple or parameter.nargs == -1:
        return [_single(parameter, item, folder) for item in (value if isinstance(value, list) else [value])]
    return _single(parameter, value, folder)


def _single(parameter: click.Parameter, value: Any, folder: Path) -> Any:
    kinds: tuple[type, ...]
    if isinstance(parameter.type, click.types.BoolParamType):
        kinds, wanted = (bool,), "true or false"
    elif isinstance(parameter.type, click.IntRange):
        kinds, wanted = (int,), "a whole number"
    elif isinstance(parameter.type, click.FloatRange):
        kinds, wanted = (int, float), "a number"
    else:
        kinds, wanted = (str, int) if parameter.name == "max_memory" else (str,), "text in quotes"
    if type(value) not in kinds or "\0" in str(value):
        raise click.BadParameter(f"expected {wanted}, found {value!r}")
    if isinstance(parameter.type, click.Path):
        return _nearby(folder, value)
    if str(parameter.name).endswith("_python") and os.sep in value:
        return os.path.join(folder, os.path.expanduser(value))
    if parameter.name in _NAMING_CODE and value.partition(":")[0].endswith(".py"):
        return os.path.join(folder, os.path.expanduser(value))
    return parameter.type.convert(value, parameter, None)


def _nearby(folder: Path, written: str) -> str:
    """Relative to the working folder where it can be, since these paths are shown in reports."""
    path = os.path.expanduser(written)
    return path if os.path.isabs(path) else os.path.relpath(folder / path)


def parse_values(values: Mapping[str, Any]) -> dict[str, Any]:
    """All the options of `run`, checked as its command line would check them, for callers that have none."""
    from conformance.frontends.cli.run import command

    try:
        return command.make_context("run", [], default_map=dict(values)).params
    except click.ClickException as error:
        raise UsageError(error.format_message()) from None
