"""`conformance ops`."""

import click

from conformance.model.errors import UsageError


@click.command("ops")
@click.argument("pattern", default="")
@click.option("--plugin", "plugins", multiple=True, metavar="MODULE", help="More declarations.")
def command(pattern: str, plugins: tuple[str, ...]) -> int:
    """List the declared APIs that match a glob or contain a word, with their oracles and conventions."""
    import fnmatch

    from conformance.frameworks.plugins import load_plugins
    from conformance.frameworks.registry import declared_names, find_declaration

    load_plugins(plugins)
    glob = any(character in pattern for character in "*?[")
    names = [name for name in declared_names() if (fnmatch.fnmatchcase(name, pattern) if glob else pattern in name)]
    if not names:
        raise UsageError(f"no declared API matches {pattern!r}")
    width = min(max(map(len, names)), 50)
    for declaration in filter(None, map(find_declaration, names)):
        oracles = "torch, numpy" if declaration.numpy_answer else "torch"
        click.echo(f"{declaration.name:{width}}  {oracles:12}  {declaration.conventions}".rstrip())
    return 0
