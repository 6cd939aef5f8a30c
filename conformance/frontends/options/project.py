"""Defaults from `[tool.conformance]` in the nearest pyproject.toml."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path

import click

from conformance.frontends.options.kinds import Interpreter, Kind, Location, Offered, Option, Reference
from conformance.frontends.options.table import OPTIONS
from conformance.frontends.options.values import Given, converted
from conformance.model.errors import UsageError

_BY_KEY = {key: option for option in OPTIONS.values() for key in option.spellings}


def with_project_defaults(given: Given, start: Path) -> Given:
    """What was given, and the defaults of the project around `start` that do not contradict it."""
    defaults = project_defaults(start)
    for name in _contradicted(given, defaults):
        defaults.pop(name, None)
    return defaults | given


def _contradicted(given: Given, defaults: Given) -> list[str]:
    names = []
    if given.get("bitwise"):
        names += ["rtol", "atol"]
    if "rtol" in given or "atol" in given:
        names.append("bitwise")
    if "calls" in given or "retest" in given:
        names.append("paths")
    # An interpreter was chosen for the side that it was written beside.
    for role in ("target", "oracle"):
        if role not in given:
            continue
        is_another = role in defaults and given[role] != defaults[role]
        if is_another or given[role] == "reference":
            names.append(f"{role}_python")
    return names


def project_defaults(start: Path) -> Given:
    for folder in (start, *start.parents):
        file = folder / "pyproject.toml"
        if os.path.isfile(file):
            return _defaults_in(file)
    return {}


def _defaults_in(file: Path) -> Given:
    defaults: Given = {}
    for key, value in _table(file).items():
        place = f"{file}: [tool.conformance] {key}"
        option = _BY_KEY.get(key.replace("_", "-"))
        if option is None:
            raise UsageError(f"{place}: there is no such option; {_suggestion(key)}")
        if Offered.PROJECT not in option.offered:
            raise UsageError(f"{place}: this can be given only on the command line")
        if option.name in defaults:
            raise UsageError(f"{place}: this option is already set under another spelling")
        try:
            defaults[option.name] = _value(option, value, file.parent)
        except click.BadParameter as error:
            raise UsageError(f"{place}: {error.message}") from None
    return defaults


def _table(file: Path) -> Mapping[str, object]:
    try:
        data = file.read_bytes()
        # A project that does not use this tool pays for no parser, and its mistakes are not ours to report.
        if b"conformance" not in data:
            return {}
        if sys.version_info >= (3, 11):
            import tomllib
        else:
            import tomli as tomllib
        tools = tomllib.loads(data.decode("utf-8-sig")).get("tool")
    except (OSError, ValueError, RecursionError) as error:
        raise UsageError(f"{file}: cannot be read: {error}") from None
    if not isinstance(tools, dict):
        return {}
    table = tools.get("conformance", {})
    if not isinstance(table, dict):
        raise UsageError(f"{file}: tool.conformance must be a table, written [tool.conformance]")
    return table


def _suggestion(key: str) -> str:
    from conformance.cases.rules import suggest

    known = tuple(spelling for spelling, option in _BY_KEY.items() if Offered.PROJECT in option.offered)
    return suggest(key.replace("_", "-")[:100], known)


def _value(option: Option, written: object, folder: Path) -> object:
    if option.repeats and isinstance(written, list):
        return converted(option, [_item(option.kind, item, folder) for item in written])
    return converted(option, _item(option.kind, written, folder))


def _item(kind: Kind, written: object, folder: Path) -> object:
    # TOML has types, so "false" in quotes is a mistake here, although a command line would take it.
    if type(written) not in kind.toml_types or "\0" in str(written):
        raise click.BadParameter(f"expected {kind.toml_wording}, found {written!r}")
    if isinstance(written, str):
        return _from_folder(kind, written, folder)
    return written


def _from_folder(kind: Kind, written: str, folder: Path) -> str:
    """A path in pyproject.toml is relative to that file. Other text stays as it is."""
    path = os.path.expanduser(written)
    if isinstance(kind, Location):
        # Reports show these paths, so they stay relative.
        return path if os.path.isabs(path) else os.path.relpath(folder / path)
    is_program = isinstance(kind, Interpreter) and os.sep in written
    is_file = isinstance(kind, Reference) and written.partition(":")[0].endswith(".py")
    if is_program or is_file:
        return os.path.join(folder, path)
    return written
