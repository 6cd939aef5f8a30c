"""Runs `python -m conformance`, or pytest, in a fork of a process that has done the command's imports.

Each command still has a process of its own, and starts its own targets and judges. Only Python's start is shared.
"""

import atexit
import functools
import gc
import importlib
import json
import os
import runpy
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

SECONDS = 300
IMPORTED = ("frontends.cli.main", "frontends.options.bundles", "session.merging", "session.sweeping", "reports.diff")


def run_command(folder, args, variables, module="conformance"):
    """As `subprocess.run` with captured text. A `sitecustomize` on PYTHONPATH reaches only the command's children."""
    args = [str(arg) for arg in args]
    server = _server()
    with tempfile.TemporaryDirectory() as scratch:
        outputs = [os.path.join(scratch, name) for name in ("stdout", "stderr")]
        print(json.dumps([module, str(folder), args, dict(variables), outputs]), file=server.stdin, flush=True)
        status = int(server.stdout.readline())
        return subprocess.CompletedProcess(args, status, *(Path(path).read_text("utf-8") for path in outputs))


@functools.cache
def _server():
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    pipe = subprocess.PIPE
    server = subprocess.Popen([sys.executable, __file__], stdin=pipe, stdout=pipe, text=True, env=variables)
    atexit.register(server.communicate)
    return server


def _serve():
    for name in IMPORTED:
        importlib.import_module(f"conformance.{name}")
    importlib.import_module("pytest")
    gc.freeze()
    for request in sys.stdin:
        child = os.fork()
        if child == 0:
            _become_the_command(*json.loads(request))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


def _become_the_command(module, folder, args, variables, outputs):
    signal.alarm(SECONDS)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), descriptor)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    sys.path[:1] = [os.getcwd(), *filter(None, variables.get("PYTHONPATH", "").split(os.pathsep))]
    sys.argv[1:] = args
    runpy.run_module(module, run_name="__main__", alter_sys=True)
    sys.exit()


if __name__ == "__main__":
    _serve()
