"""Printing. Names and paths are the user's text, which must steer neither the terminal nor a CI system."""

import click

from conformance.model.text import escaped, log_line


def say(text: str) -> None:
    """One line on stdout."""
    click.echo(log_line(escaped(text)))


def warn(text: str) -> None:
    """A message of any number of lines on stderr."""
    for line in text.split("\n"):
        click.echo(log_line(escaped(line)), err=True)
