"""Prints, as JSON, the Python files that make a package other than it was installed, each with its hash.

This runs in the target's interpreter. It needs only Python 3.9's own library, and does not import the package.
"""

from __future__ import annotations

import base64
import csv
import hashlib
import importlib.util
import json
import os
import sys
from pathlib import Path


def file_hash(path: Path) -> str:
    """As a wheel's RECORD has it."""
    return "sha256=" + base64.urlsafe_b64encode(hashlib.sha256(path.read_bytes()).digest()).rstrip(b"=").decode()


def changed_sources(folder: Path) -> dict[str, str]:
    for record in folder.parent.glob(f"*{folder.name}*.dist-info/RECORD"):
        with record.open(encoding="utf-8", newline="") as file:
            rows = [row for row in csv.reader(file) if row and row[0].startswith(f"{folder.name}/")]
        if rows:
            return differing_from(record, [row for row in rows if row[0].endswith(".py")])
    # A tree that no installer wrote, such as a build folder on PYTHONPATH.
    hashes = "".join(file_hash(path) for path in sorted(folder.rglob("*.py")) if path.is_file())
    return {f"{folder.name}/ (not installed from a wheel)": hashlib.sha256(hashes.encode()).hexdigest()}


def differing_from(record: Path, rows: list[list[str]]) -> dict[str, str]:
    installed = record.stat().st_mtime
    root = record.parent.parent
    changed = {}
    for name, recorded, size in rows:
        try:
            status = os.stat(f"{root}/{name}")
        except FileNotFoundError:
            changed[name] = "removed"
            continue
        # Hashing every file would slow each start.
        may_differ = status.st_mtime > installed or str(status.st_size) != size
        if may_differ and recorded and file_hash(root / name) != recorded:
            changed[name] = file_hash(root / name)
    return changed


def start_up_hooks() -> dict[str, str]:
    """A sitecustomize on PYTHONPATH can patch anything, perhaps through a module beside it."""
    for entry in filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)):
        folder = Path(entry)
        if (folder / "sitecustomize.py").is_file() or (folder / "usercustomize.py").is_file():
            return {path.name: file_hash(path) for path in folder.glob("*.py") if path.is_file()}
    return {}


def main(package: str) -> None:
    patched = start_up_hooks()
    spec = importlib.util.find_spec(package)
    if spec is not None and spec.origin and spec.submodule_search_locations:
        patched.update(changed_sources(Path(spec.origin).parent))
    print(f"\n{json.dumps(patched)}")


if __name__ == "__main__":
    main(sys.argv[1])
