"""Times in words."""

from conformance.results.timings import Timed

SLOWEST_TITLE = "Slowest against the oracle"
SLOWDOWNS_TITLE = "Slower than before"


def in_words(timed: Timed) -> str:
    if not timed.other:
        return _duration(timed.seconds)
    return f"{timed.ratio:.1f} times: {_duration(timed.seconds)} against {_duration(timed.other)}"


def _duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:,.2f} s"
    if seconds >= 1e-3:
        return f"{seconds * 1e3:.1f} ms"
    return f"{seconds * 1e6:.0f} us"
