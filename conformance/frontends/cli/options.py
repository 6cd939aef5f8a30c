"""The shared options as click's parameters."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from conformance.frontends.options.kinds import Offered, Option, Switch
from conformance.frontends.options.project import with_project_defaults
from conformance.frontends.options.table import Options, offered_to
from conformance.frontends.options.values import Given, click_type

Callback = Callable[..., int]

# The commands that take defaults from pyproject.toml.
_CONFIGURED = Offered.RUN | Offered.SWEEP | Offered.REPORT | Offered.DIFF | Offered.BISECT | Offered.RECORD


def shared_options(command: Offered) -> Callable[[Callback], Callback]:
    """Adds the options that the table offers to a command. Its function gets them as one argument, `options`."""

    def decorate(function: Callback) -> Callback:
        @functools.wraps(function)
        def with_options(**parameters: Any) -> int:
            shared = {option.name: parameters.pop(option.name) for option in offered_to(command)}
            return function(options=_options(command, shared), **parameters)

        callback: Callback = with_options
        for option in reversed(offered_to(command)):
            callback = _parameter(option)(callback)
        return callback

    return decorate


def _options(command: Offered, parsed: Given) -> Options:
    context = click.get_current_context()
    given = {}
    for name, value in parsed.items():
        was_typed = context.get_parameter_source(name) == click.core.ParameterSource.COMMANDLINE
        if was_typed and value != ():
            given[name] = value
    if command in _CONFIGURED:
        given = with_project_defaults(given, Path.cwd())
    return Options(**{name: value for name, value in given.items() if name in parsed})


def _parameter(option: Option) -> Callable[[Callback], Callback]:
    if not option.flags:
        return click.argument(option.name, nargs=-1, type=click_type(option.kind), metavar=option.metavar)
    if isinstance(option.kind, Switch):
        flag = option.flags[0]
        if option.has_negation:
            flag += "/--no-" + flag.removeprefix("--")
        return click.option(flag, option.name, is_flag=True, default=option.default, help=option.help)
    return click.option(
        *option.flags,
        option.name,
        type=click_type(option.kind),
        default=option.default,
        show_default=not option.repeats,
        multiple=option.repeats,
        metavar=option.metavar,
        help=option.help,
    )
