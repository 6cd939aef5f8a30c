"""The shipped list of tensor operations that a case may call although they have no declaration."""

import difflib
import functools
from collections.abc import Iterable
from importlib import resources


@functools.cache
def listed_names() -> frozenset[str]:
    names: set[str] = set()
    namespace = ""
    for line in resources.files("conformance.spec").joinpath("allowed_names.list").read_text("utf-8").splitlines():
        if line.startswith("["):
            namespace = line.strip("[]")
        elif not line.startswith("#"):
            names.update(f"{namespace}.{name}" for name in line.split())
    return frozenset(names)


def is_listed(api: str) -> bool:
    return api in listed_names()


def nearest_name(api: str, declared: Iterable[str] = ()) -> str | None:
    """The listed or declared name that a misspelt one most likely means."""
    known = {*listed_names(), *declared}
    namespace, _, last = api[:200].rpartition(".")
    # Whole names would all look alike, since most of each is its namespace.
    siblings = {name.rpartition(".")[2] for name in known if name.rpartition(".")[0] == namespace}
    if close := difflib.get_close_matches(last.lower(), siblings, n=1, cutoff=0.8):
        return f"{namespace}.{close[0]}"
    if elsewhere := [name for name in known if name.endswith(f".{last}")]:
        return difflib.get_close_matches(api[:200] if namespace else f"paddle.{last}", elsewhere, n=1, cutoff=0)[0]
    # Short names score low after one slip, so look for swapped letters and for one wrong letter.
    close = sorted(name for name in siblings if sorted(name) == sorted(last))
    close += difflib.get_close_matches(last.lower(), siblings, n=1, cutoff=0.74)
    return f"{namespace}.{close[0]}" if close else None
