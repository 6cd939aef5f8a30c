"""Counts the public names of the installed Paddle's numerical modules, and lists those that have no declaration.

python benchmarks/coverage.py

A public name is one in a module's `__all__`. A name in two modules counts twice, since a case may spell either.
Methods are not counted, and a class counts as declared even if some of its methods are not.
left_out.yaml gives the reason for each undeclared name. The exit status is 1 if a name has none.
"""

import argparse
import importlib
import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec

from conformance.frameworks.registry import declared_names

REASONS = Path(__file__).with_name("left_out.yaml")

NamesByReason = dict[str, str]  # the names are under `paddle.`, and separated by spaces


class Reasons(msgspec.Struct, forbid_unknown_fields=True):
    modules: str
    other_modules: NamesByReason
    compute_nothing: NamesByReason
    undeclared: NamesByReason


@dataclass(frozen=True)
class Count:
    """Each public name is in one of these."""

    declared: set[str]
    compute_nothing: set[str]
    explained: set[str]
    missing: set[str]

    @property
    def computing(self) -> int:
        return len(self.declared) + len(self.explained) + len(self.missing)

    def row(self, title: str) -> str:
        public = self.computing + len(self.compute_nothing)
        share = f"{len(self.declared) / self.computing:.1%}" if self.computing else "-"
        return f"{title:32}{public:8}{self.computing:9}{len(self.declared):10}{share:>8}"


def full_names(names: str) -> list[str]:
    return [name if name == "paddle" else f"paddle.{name}" for name in names.split()]


def all_names(groups: NamesByReason) -> set[str]:
    return {name for names in groups.values() for name in full_names(names)}


def public_names(module: str) -> set[str]:
    try:
        return {f"{module}.{name}" for name in getattr(importlib.import_module(module), "__all__", ())}
    except ModuleNotFoundError:
        return set()  # an older release


def count(public: set[str], declared: Collection[str], reasons: Reasons) -> Count:
    """A declared name counts as one that computes, whatever the reasons say."""
    rest = public.difference(declared)
    idle = rest & all_names(reasons.compute_nothing)
    explained = (rest - idle) & all_names(reasons.undeclared)
    return Count(public - rest, idle, explained, rest - idle - explained)


def print_groups(title: str, groups: Mapping[str, str], shown: Collection[str]) -> None:
    print(f"\n{title}")
    for reason, names in groups.items():
        if found := [name for name in full_names(names) if name in shown]:
            print(f"- {reason} ({len(found)}): {' '.join(found)}")


def main() -> int:
    argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter).parse_args()
    reasons = msgspec.yaml.decode(REASONS.read_bytes(), type=Reasons)
    declared = set(declared_names("paddle", with_classes=True))
    by_module = {module: public_names(module) for module in full_names(reasons.modules)}
    public: set[str] = set().union(*by_module.values())
    total = count(public, declared, reasons)

    print(f"{'Paddle ' + importlib.import_module('paddle').__version__:32}  public  compute  declared   share")
    for module, names in by_module.items():
        print(count(names, declared, reasons).row(module))
    print(total.row("all"))
    stable = {name for name in public if not name.startswith("paddle.incubate.")}
    print(count(stable, declared, reasons).row("all but paddle.incubate"))

    print_groups("These compute, and are not declared:", reasons.undeclared, total.explained)
    print_groups("These compute nothing, and are not in the share:", reasons.compute_nothing, total.compute_nothing)
    print_groups("These modules are not counted:", reasons.other_modules, all_names(reasons.other_modules))
    if total.missing:
        print(f"\nMissing, with no reason ({len(total.missing)}): {' '.join(sorted(total.missing))}")
    return int(bool(total.missing))


if __name__ == "__main__":
    sys.exit(main())
