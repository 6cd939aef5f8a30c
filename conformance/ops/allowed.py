"""The shipped list of tensor operations that a case may call although they have no declaration."""

import fnmatch
import functools
from collections.abc import Iterable
from importlib import resources


@functools.cache
def listed_names() -> frozenset[str]:
    names: set[str] = set()
    namespace = ""
    for line in resources.files("conformance.ops").joinpath("allowed_names.list").read_text("utf-8").splitlines():
        if line.startswith("["):
            namespace = line.strip("[]")
        elif not line.startswith("#"):
            names.update(f"{namespace}.{name}" for name in line.split())
    return frozenset(names)


def is_listed(api: str) -> bool:
    return api in listed_names()


def is_allowed(api: str, patterns: Iterable[str] = ()) -> bool:
    """Whether the API is listed, or matches one of the user's `--allow` globs."""
    return is_listed(api) or any(fnmatch.fnmatchcase(api, pattern) for pattern in patterns)
