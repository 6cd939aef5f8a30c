"""The builds that `bisect` compares: interpreters, and releases that are installed once into a cache."""

import fcntl
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from conformance.model.errors import UsageError

_RELEASE = re.compile(r"v?(\d+(?:\.\d+)+[\w.+]*)", re.ASCII)
# What to install for a framework: its distribution, and what that imports without declaring it.
_DISTRIBUTIONS = {"paddle": ("paddlepaddle", "setuptools", "numpy")}
_LINES_OF_ERROR = 6

Tell = Callable[[str], None]


def release_of(build: str) -> str:
    """The release number that a build names, or "" if it is an interpreter."""
    match = _RELEASE.fullmatch(build)
    if match is not None:
        return match[1]
    if shutil.which(os.path.expanduser(build)) is None:
        raise UsageError(f"--build {build}: this is neither a program that can be run nor a release, such as 3.2.0")
    return ""


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "conformance" / "builds"


def interpreter_of(build: str, framework: str, tell: Tell) -> str:
    release = release_of(build)
    if not release:
        return build
    distribution, *others = _DISTRIBUTIONS.get(framework, (framework, "numpy"))
    folder = cache_folder() / f"{distribution}-{release}-python{sys.version_info.major}.{sys.version_info.minor}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    # Written last, so that an install which was killed is not taken for a whole one.
    finished = folder / "installed"
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not finished.exists():
            tell(f"Installing {distribution} {release} into {folder}")
            _install(folder, [f"{distribution}=={release}", *others], tell)
            finished.touch()
    return str(folder / "bin" / "python")


def _install(folder: Path, requirements: Sequence[str], tell: Tell) -> None:
    # Wheels only: a release that would have to be compiled is one that cannot be installed.
    pip = ["-m", "pip", "install", "--disable-pip-version-check", "--no-input", "--only-binary", ":all:"]
    commands = [
        [sys.executable, "-m", "venv", "--clear", str(folder)],
        [str(folder / "bin" / "python"), *pip, *requirements],
    ]
    for command in commands:
        if errors := _run(command, tell):
            shutil.rmtree(folder, ignore_errors=True)
            raise UsageError("\n".join([f"{requirements[0]} cannot be installed:", *errors]))


def _run(command: Sequence[str], tell: Tell) -> list[str]:
    """Show a command's output as it comes. Returns its last lines if it fails."""
    # With a user's PYTHONPATH, pip would take what lies there to be installed already.
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    lines = []
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace", env=variables
    ) as process:
        assert process.stdout is not None
        for line in process.stdout:
            lines.append(f"  {line.rstrip()}")
            tell(lines[-1])
    if not process.returncode:
        return []
    return lines[-_LINES_OF_ERROR:] or [f"  exit status {process.returncode}"]
