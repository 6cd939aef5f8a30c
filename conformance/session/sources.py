"""Finding out whether a side's Python sources are as they were installed. Its version and libraries do not show it."""

import json
import os
import subprocess
import sys
from pathlib import Path

from msgspec.structs import replace

from conformance.cases.identity import digest
from conformance.cases.text import encodable
from conformance.model.run import Side

_SCRIPT = Path(__file__).with_name("patched_files.py")
_MOST_NAMED = 5
_SECONDS = 120
PATCH_MARK = "+patched."


def python_path() -> str:
    return encodable(os.environ.get("PYTHONPATH", ""))


def with_patches(side: Side, package: str, python: str | None) -> Side:
    """The side with its changed sources in its build and its details. `python` is known to start."""
    if not package.isidentifier():
        return side
    interpreter = os.path.expanduser(python or sys.executable)
    done = subprocess.run([interpreter, _SCRIPT, package], capture_output=True, text=True, timeout=_SECONDS)
    if done.returncode:
        return replace(side, details=side.details | {"patched": "unknown"})
    # The last line, since a user's sitecustomize may print.
    patched: dict[str, str] = json.loads(done.stdout.splitlines()[-1])
    if not patched:
        return side
    names = ", ".join(sorted(patched)[:_MOST_NAMED])
    if len(patched) > _MOST_NAMED:
        names += f" and {len(patched) - _MOST_NAMED:,} more"
    build = f"{side.build}{PATCH_MARK}{digest(repr(sorted(patched.items())))[:8]}"
    return replace(side, build=build, details=side.details | {"patched": encodable(names)})
