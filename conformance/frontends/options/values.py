"""Checking the values of options. Every front end uses click's types, so all accept and refuse the same."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from conformance.frontends.options.kinds import Integer, Kind, Location, Number, OneOf, Option, Switch
from conformance.frontends.options.table import OPTIONS
from conformance.model.errors import UsageError

# Some options' checked values, by the names of their fields: `Options(**given)` completes them.
Given = dict[str, Any]


def click_type(kind: Kind) -> "click.ParamType[Any]":
    match kind:
        case Switch():
            return click.BOOL
        case OneOf():
            return click.Choice(kind.choices)
        case Integer():
            return click.IntRange(kind.least, kind.most)
        case Number():
            return click.FloatRange(0, kind.most, min_open=not kind.may_be_zero)
        case Location():
            return click.Path(path_type=Path)
    return click.STRING


def converted(option: Option, value: object) -> object:
    """The value as its field holds it. Raises click.BadParameter."""
    convert = click_type(option.kind)
    if not option.repeats:
        return convert(value)
    if isinstance(value, list | tuple):
        return tuple(map(convert, value))
    return (convert(value),)


def checked(values: Mapping[str, object]) -> Given:
    """For front ends that have no command line. None stands for an option that was not given."""
    given: Given = {}
    for name, value in values.items():
        if value is None:
            continue
        try:
            given[name] = converted(OPTIONS[name], value)
        except click.BadParameter as error:
            raise UsageError(f"Invalid value for '{OPTIONS[name].flags[0]}': {error.message}") from None
        except TypeError:
            raise UsageError(f"Invalid value for '{OPTIONS[name].flags[0]}': {value!r} has the wrong type") from None
    return given
