"""One `trace` command: run the program with the hook, then write what it recorded."""

import io
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from conformance.cases.sources import is_case_file_name
from conformance.cases.writer import write_cases
from conformance.frameworks.registry import DEFAULT, load_declarations
from conformance.frontends.console import warn
from conformance.frontends.tracing.records import Recording, read_recording
from conformance.model.errors import UsageError
from conformance.model.text import counted
from conformance.results.folder import replacing
from conformance.spec.allowed import listed_names
from conformance.spec.classes import class_names

_HOOK = Path(__file__).with_name("hook")
_CAUSES_SHOWN = 20


def trace(script: Path, args: Sequence[str], out: Path, python: str | None) -> int:
    """Returns the program's exit status, or 2 if it succeeded without a call to record."""
    interpreter = _interpreter(python)
    if not script.exists():
        raise UsageError(f"{script}: no such script")
    _check_writable(out)
    with tempfile.TemporaryDirectory(prefix="conformance-trace-") as folder:
        calls = Path(folder, "calls.jsonl")
        calls.touch()
        names = sorted(name for name in listed_names() if name.startswith("paddle."))
        Path(folder, "names.txt").write_text("\n".join(names))
        load_declarations(DEFAULT.name)
        Path(folder, "classes.txt").write_text("\n".join(sorted(class_names())))
        # The hook comes first, so that Python finds its sitecustomize.
        search = os.pathsep.join(filter(None, [str(_HOOK), os.environ.get("PYTHONPATH")]))
        code = _run([interpreter, str(script), *args], {"PYTHONPATH": search, "CONFORMANCE_TRACE": folder})
        recording = read_recording(calls)
    if recording.cases:
        _write(recording, out)
    _tell(recording, out, code)
    if code < 0:
        return 128 - code  # as a shell reports a signal
    if code == 0 and not recording.cases:
        return 2
    return code


def _interpreter(python: str | None) -> str:
    if not python:
        return sys.executable
    found = shutil.which(os.path.expanduser(python))
    if found is None:
        raise UsageError(f"--target-python: {python} is not a program that can be run")
    return found


def _check_writable(out: Path) -> None:
    """Before the program runs, which may take hours."""
    if not is_case_file_name(out) or out.is_dir():
        raise UsageError(f"--out {out}: name a .yaml file, or a .txt file for one call a line")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out.parent).close()
    except OSError as error:
        raise UsageError(f"--out {out}: cannot be written: {error.strerror}") from None


def _run(command: list[str], variables: dict[str, str]) -> int:
    """Outlasts the signals that end the program, so that its calls so far are written."""
    with subprocess.Popen(command, env=os.environ | variables, close_fds=False) as program:

        def pass_on(number: int, _: object) -> None:
            if number != signal.SIGINT or not _in_foreground():  # a terminal sends Ctrl-C to both processes
                program.send_signal(number)

        before = {number: signal.signal(number, pass_on) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)}
        try:
            return program.wait()
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)


def _in_foreground() -> bool:
    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False


def _write(recording: Recording, out: Path) -> None:
    with replacing(out) as binary, io.TextIOWrapper(binary, "utf-8") as file:
        if out.suffix.lower() == ".txt":
            file.writelines(f"{case.call}\n" for case in recording.cases.values())
        else:
            write_cases(recording.cases.values(), file)


def _tell(recording: Recording, out: Path, code: int) -> None:
    """On stderr, since stdout is the program's."""
    if code < 0:
        warn(f"The program ended with signal {-code}.")
    elif code > 0:
        warn(f"The program ended with status {code}.")
    if recording.cases:
        apis = counted(len({case.api for case in recording.cases.values()}), "API")
        warn(f"Wrote {counted(len(recording.cases), 'case')} of {apis} to {out}.")
    else:
        warn(f"No call of Paddle in eager mode could be recorded, so {out} was not written.")
    if recording.left_out:
        warn(f"Left out {counted(recording.left_out.total(), 'distinct call')} that a case cannot express:")
        for (api, cause), count in recording.left_out.most_common(_CAUSES_SHOWN):
            warn(f"  {count:,} of {api}: {cause}")
