"""Rendering the self-contained pages in `page/`."""

import base64
import hashlib
from pathlib import Path

import jinja2
from markupsafe import Markup

from conformance.model import text
from conformance.reports import timings, wording

PAGE = Path(__file__).with_name("page")


def render(template: str, styles: list[str], scripts: list[str], **values: object) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(PAGE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_printable,
    )
    environment.filters.update(counted=text.counted, gist=text.gist, line=text.line, number="{:,}".format)
    script = _joined(scripts)
    # The policy lets this one script run and nothing load, whatever a case's name holds.
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-{digest}'"
    return environment.get_template(template).render(
        style=Markup(_joined(styles)), script=Markup(script), policy=policy, wording=wording, timings=timings, **values
    )


def _joined(names: list[str]) -> str:
    return "\n".join((PAGE / name).read_text(encoding="utf-8") for name in names)


def _printable(value: object) -> object:
    return text.block(value, 8000) if type(value) is str else value
