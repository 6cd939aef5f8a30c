"""Drawing one call from a declaration, with choices that cover every pair of options."""

import math
import random
from collections.abc import Sequence
from typing import Any, TypeVar

from conformance.model.values import TensorSpec, Value
from conformance.spec.declaration import REQUIRED, Declaration
from conformance.spec.params import OMIT, ShapePattern, Tensor, as_tensor

T = TypeVar("T")
Pick = tuple[str, str]

# Outside the `dtypes` aspect, cases keep to dtypes that most kernels have, so that they get judged.
USUAL_DTYPES = {
    "arguments": ("float32", "float64", "int64", "int32", "bool", "complex64"),
    "values": ("float32", "float64", "int64", "int32"),
    "gradient": ("float32", "float64", "complex64"),
    "big": ("bool", "uint8", "float32"),
}


class PairCoverage:
    """Greedy pairwise coverage: each choice takes the option that meets the most choices it has not met yet."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.met: dict[Pick, set[Pick]] = {}
        self.uses: dict[Pick, int] = {}

    def choose(self, label: str, options: Sequence[str], chosen: set[Pick]) -> int:
        def merit(index: int) -> tuple[bool, int, float]:
            pick = (label, options[index])
            uses = self.uses.get(pick, 0)
            return not uses, len(chosen.difference(self.met.get(pick, ()))), self.rng.random() - uses / 8

        return max(range(len(options)), key=merit)

    def record(self, chosen: set[Pick]) -> None:
        for pick in chosen:
            self.met.setdefault(pick, set()).update(chosen)
            self.uses[pick] = self.uses.get(pick, 0) + 1


class Draw:
    """One call in the making. `d.x` is the argument `x`, drawn when first asked for; a tensor is a TensorSpec."""

    def __init__(self, declaration: Declaration, aspect: str, coverage: PairCoverage) -> None:
        self.aspect = aspect
        self.item = 0  # which tensor of a list is being drawn
        self.sizes: dict[str, int] = {}  # every named dimension so far
        self.chosen: set[Pick] = set()
        self._declaration = declaration
        self._coverage = coverage
        self._picked: dict[str, int] = {}
        self._rank: int | None = None
        self._seed = coverage.rng.random()
        self.restart()

    def restart(self) -> None:
        """Forget the arguments but keep the choices, to draw the same call with other sizes."""
        self.rng = random.Random(self._seed)
        self.drawn: dict[str, Value] = {}

    def pick(self, label: str, options: Sequence[T]) -> T:
        """One of the options. Over a sweep each meets each option of every other label; one label, one choice."""
        if label not in self._picked:
            texts = [repr(option) for option in options]
            index = self._picked[label] = self._coverage.choose(label, texts, self.chosen)
            if len(options) > 1:
                self.chosen.add((label, texts[index]))
        return options[self._picked[label] % len(options)]

    def dim(self, name: str, usual: Sequence[int] = (2, 3, 4, 5)) -> int:
        """A named size. Sweeps make each in turn 0, 1 and large."""
        if name not in self.sizes:
            self.sizes[name] = self._coverage.rng.choice(usual)
        return self.sizes[name]

    def argument(self, name: str) -> Value:
        if name not in self.drawn:
            item, self.item = self.item, 0
            self.drawn[name] = self._declaration.params[name].draw(self, name)
            self.item = item
        return self.default(name) if self.drawn[name] is OMIT else self.drawn[name]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._declaration.params:
            raise AttributeError(f"{self._declaration.name} has no parameter {name}")
        return self.argument(name)

    def has_default(self, name: str) -> bool:
        return self.default(name) is not REQUIRED and name != self._declaration.signature.variadic

    def default(self, name: str) -> Any:
        return self._declaration.signature.defaults[name]

    def usual(self, dtypes: Sequence[str]) -> Sequence[str]:
        if self.aspect == "dtypes":
            return dtypes
        if self.aspect in USUAL_DTYPES:
            usual = [dtype for dtype in USUAL_DTYPES[self.aspect] if dtype in dtypes]
            return (usual[:1] if self.aspect == "big" else usual) or dtypes[:2]
        return [dtype for dtype in ("float32", "float64", "int64") if dtype in dtypes] or dtypes[:2]

    def dtype_from(self, dtypes: Sequence[str], name: str) -> str:
        shared = self.pick(f"dtype among {' '.join(dtypes)}", self.usual(dtypes))
        follows = self.item or any(isinstance(value, TensorSpec) for value in self.drawn.values())
        if (
            self.aspect == "dtypes"
            and self._declaration.calling.promotes
            and follows
            and self.pick("mixed", (False, True))
        ):
            return self.pick(f"dtype of {name} {self.item}", dtypes)
        return shared

    def shape_from(self, pattern: ShapePattern, name: str = "") -> tuple[int, ...]:
        """A shape from a pattern such as "... m 2*k", where `|` separates alternatives.

        `...` is the call's leading dimensions, `...+` the same but at least one, and `*` a shape that broadcasts to
        them. A name is an integer argument or a dimension; sums and products of names and numbers are allowed.
        """
        if callable(pattern):
            return tuple(pattern(self))
        words = self.pick(f"form of {name}", [form.strip() for form in pattern.split("|")]).split()
        shape: list[int] = []
        for word in words:
            if word in ("...", "...+", "*"):
                leading = self.leading(at_least=int(word == "...+"), beside=len(words) - 1)
                shrinks = word == "*" and name != self._declaration.effects.writes  # which must hold the whole result
                shape += self._broadcastable(leading, f"{name} {self.item}") if shrinks else leading
            else:
                shape.append(sum(math.prod(map(self._factor, term.split("*"))) for term in word.split("+")))
        return tuple(shape)

    def leading(self, at_least: int = 0, beside: int = 0) -> list[int]:
        """The dimensions that `...` stands for, in a pattern with `beside` other dimensions."""
        if self._rank is None:
            ranks: Sequence[int] = (0, 1, 2) if beside else (1, 2, 3)
            if self.aspect == "0-d":
                ranks = (0, 0, 1, 2)
            elif self.aspect == "arguments" and not beside:
                ranks = (1, 2, 3, 4)
            elif self.aspect == "big":
                ranks = ranks[:1]
            self._rank = self.pick("rank", [rank for rank in ranks if rank >= at_least])
        return [self.dim(f"...{axis}") for axis in range(self._rank)]

    def call(self) -> dict[str, Value]:
        """Every argument that the call gives."""
        params = self._declaration.params
        for name in params:
            self.argument(name)
        given = {name: self.drawn[name] for name in params if self.drawn[name] is not OMIT}
        for name, value in given.items():
            items = value if isinstance(value, list | tuple) else [value]
            numeric = bool(items) and all(type(item) in (int, float) for item in items)
            allowed = params[name].tensor and not isinstance(params[name], Tensor) and self.aspect == "arguments"
            if allowed and numeric and self.pick(f"{name} as a tensor", (False, True)):
                given[name] = as_tensor(value)
        return given

    def _factor(self, word: str) -> int:
        if word.isdigit():
            return int(word)
        if word in self._declaration.params:
            return int(self.argument(word))
        return self.dim(f"{word}{self.item}" if word.endswith("?") else word)

    def _broadcastable(self, shape: list[int], label: str) -> list[int]:
        if self.aspect not in ("broadcast", "zero-size", "0-d", "gradient") or not shape:
            return shape
        forms = {
            "whole": shape,
            "lower rank": shape[1:],
            "leading 1": [1, *shape[1:]],
            "trailing 1": [*shape[:-1], 1],
            "last only": shape[-1:],
            "0-d": [],
        }
        return forms[self.pick(f"broadcast of {label}", list(forms))]
