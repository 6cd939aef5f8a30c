"""PaddleAPITest's flags that have no effect here. Each is accepted with a note, or refused with what to use instead."""

import difflib
from collections.abc import Collection, Iterator, Sequence

from conformance.model.errors import UsageError

# These tune its engine. The sanitizer's exit code is not needed, since its report is read.
WITHOUT_EFFECT = (
    "use_gpu_mode",
    "use_cached_numpy",
    "show_runtime_status",
    "required_memory",
    "sanitizer_error_exitcode",
)

# To support one of these, move it to a field of `Flags`.
UNAVAILABLE = {
    "test_tol": "use --accuracy=True; report.html shows the error and the allowance of each failure",
}

_FALSE = ("false", "0", "no", "off", "f", "n", "")


def review(words: Sequence[str], supported: Collection[str]) -> list[str]:
    """Take what is left of the command line. Returns the flags without effect, and raises on one that is refused."""
    without_effect = []
    refusals = []
    for name, value in _flags_in(words):
        if name in WITHOUT_EFFECT:
            without_effect.append(f"--{name}")
        elif value.strip().lower() not in _FALSE:
            refusals.append(f"--{name}: not available; {UNAVAILABLE.get(name) or _advice(name, supported)}")
    if refusals:
        raise UsageError("\n".join(refusals))
    return without_effect


def _flags_in(words: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The name and the value of each `--name=value`, `--name value` and bare `--name`."""
    left = list(words)
    while left:
        word = left.pop(0)
        if not word.startswith("--"):
            raise UsageError(f"{word!r} is not a flag; write --flag=value")
        name, equals, value = word.removeprefix("--").partition("=")
        if equals:
            yield name, value
        elif left and not left[0].startswith("--"):
            yield name, left.pop(0)
        else:
            yield name, "True"


def _advice(name: str, supported: Collection[str]) -> str:
    if close := difflib.get_close_matches(name[:100], supported, n=1, cutoff=0.8):
        return f"did you mean --{close[0]}?"
    return "leave it out; `conformance paddleapitest --help` lists the flags, and `conformance run` has more options"
