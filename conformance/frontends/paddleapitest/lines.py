"""The lines that the flags name."""

import glob
import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from conformance.cases.text import encodable, read_lines
from conformance.frontends.paddleapitest.flags import Flags
from conformance.model.errors import UsageError


class GivenLines:
    """Yields each line with its source. `outputs` are the files that the run will write, so none can be a list."""

    def __init__(self, flags: Flags, outputs: Collection[Path]) -> None:
        self._outputs = {os.path.realpath(path) for path in outputs}
        self.single_calls = [line for line in re.split(r"[\r\n]", flags.api_config or "") if line.strip()]
        self._files: list[str] = []
        if flags.api_config_file:
            self._files.append(self._named_file(flags.api_config_file))
        for pattern in (flags.api_config_file_pattern or "").split(","):
            if pattern.strip():
                self._files += self._matching_files(pattern.strip())

    def __iter__(self) -> Iterator[tuple[str, str]]:
        for line in self.single_calls:
            yield line, "--api_config"
        for name in dict.fromkeys(self._files):
            shown = encodable(name)
            for number, line in read_lines(name, keep_spaces=True):
                yield line, f"{shown}:{number}"

    def _named_file(self, written: str) -> str:
        name = os.path.expanduser(written)
        if not os.path.exists(name):
            raise UsageError(f"{name}: no such file")
        if not os.path.isfile(name):
            raise UsageError(f"{name}: not a regular file")
        if os.path.realpath(name) in self._outputs:
            raise UsageError(f"{name} is a result file of this --log_dir; use --retest=CLASS, or another --log_dir")
        return name

    def _matching_files(self, pattern: str) -> list[str]:
        names = sorted(glob.glob(os.path.expanduser(pattern), recursive=True))
        lists = [name for name in names if os.path.isfile(name) and os.path.realpath(name) not in self._outputs]
        if not lists:
            raise UsageError(f"--api_config_file_pattern: no list matches {pattern!r}")
        return lists
