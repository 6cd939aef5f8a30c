"""Runs the examples in Paddle's docstrings, to record calls that were not written for this project.

conformance trace --out docstrings.yaml benchmarks/docstring_calls.py
conformance run docstrings.yaml
"""

import contextlib
import doctest
import functools
import os
import signal
import tempfile

import paddle

from conformance.spec.allowed import listed_names

SECONDS_AN_API = 10


def docstrings() -> set[str]:
    found = set()
    for name in listed_names():
        if name.startswith("paddle."):
            with contextlib.suppress(AttributeError):
                found.add(functools.reduce(getattr, name.split(".")[1:], paddle).__doc__ or "")
    return {text for text in found if "distributed" not in text}  # those examples set up a cluster


def run_examples(docstring: str) -> None:
    """Statement by statement, since one that asks for a GPU must not stop the others."""
    namespace: dict[str, object] = {"paddle": paddle}
    for example in doctest.DocTestParser().get_examples(docstring):
        with contextlib.suppress(Exception):
            exec(example.source, namespace)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for docstring in sorted(docstrings()):
            if os.fork() == 0:  # examples change global settings, and some crash
                try:
                    os.chdir(folder)
                    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
                    signal.alarm(SECONDS_AN_API)
                    paddle.seed(0)
                    run_examples(docstring)
                finally:
                    os._exit(0)
            os.wait()


if __name__ == "__main__":
    main()
