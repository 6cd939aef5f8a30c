"""Tells a running target which change to make, so that one warm process gives results with and without it.

The benchmark writes a word to a file between tasks, and the target reads the file for each case.
"""

import os
from pathlib import Path

VARIABLE = "CONFORMANCE_BENCHMARK_SWITCH"  # holds the file's path
OFF = ""


def position() -> str:
    return Path(os.environ[VARIABLE]).read_text()
