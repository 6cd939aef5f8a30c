"""Drawing one call from a declaration."""

import math
import random
from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

from conformance.model.values import TensorSpec, Value
from conformance.spec.aspects import Recipe
from conformance.spec.coverage import PairCoverage
from conformance.spec.declaration import REQUIRED, Declaration
from conformance.spec.params import OMIT, Choice, DType, Param, ShapePattern, Tensor, as_tensor
from conformance.spec.usual import BROADCAST_FORMS, LEADING_DIMS, USUAL_SIZES, dtypes_for, in_form, ranks_for

__all__ = ["Draw", "PairCoverage"]

T = TypeVar("T")

_BROADCASTING_ASPECTS = ("broadcast", "zero-size", "0-d", "gradient")
_LEADING_WORDS = ("...", "...+", "*")
_INDEPENDENT = (Param, Choice, DType)  # of sizes, so that their values need no second draw
_PLAIN = Recipe()


class Draw:
    """One call in the making. `d.x` is the argument `x`, drawn when first asked for; a tensor is a TensorSpec.

    An attribute hides a parameter of the same name, so a new one needs a name that no API would use.
    """

    def __new__(cls, declaration: Declaration, *_: object, **__: object) -> "Draw":
        return object.__new__(_draw_type(declaration))

    def __init__(
        self,
        declaration: Declaration,
        aspect: str,
        coverage: PairCoverage,
        recipe: Recipe = _PLAIN,
        omitted: Collection[str] = (),
    ) -> None:
        self.aspect = aspect
        self.item = 0  # which tensor of a list is being drawn
        self.chosen = 0  # the options picked so far, as PairCoverage numbers them
        self.drawn: dict[str, Value] = {}
        # A first draw fills these in. A sweep may then change them, and draw the same call again.
        self.sizes: dict[str, int] = {}  # every named dimension
        self.least_sizes: dict[str, int] = {}  # the least of each one's usual sizes
        self.list_lengths: dict[str, int] = {}  # of each list of tensors
        self.broadcastable: dict[str, bool] = {}  # the arguments with a `*`, and whether the recipe shrinks each
        self.only_argument = ""  # the one that is drawn freely, where the recipe keeps the others at their defaults
        self._declaration = declaration
        self._coverage = coverage
        self._recipe = recipe
        self._omitted = omitted
        self._picked: dict[str, int] = {}
        self._priority = 0
        self._dtypes: dict[tuple[str, ...], str] = {}  # tensors with equal documented dtypes get the same one
        self._drawing = ""  # the parameter whose value is being drawn
        self._leading: Sequence[tuple[str, Sequence[int]]] | None = (
            None  # each leading dimension's name and usual sizes
        )
        self._seed = coverage.rng.getrandbits(30)
        self._rng: random.Random | None = None

    @property
    def rng(self) -> random.Random:
        # Few calls use it, and seeding one costs as much as several picks.
        if self._rng is None:
            self._rng = random.Random(self._seed)
        return self._rng

    def restart(self) -> None:
        """Forget the arguments but keep the choices, to draw the same call with other sizes."""
        self._rng = None
        params = self._declaration.params
        self.drawn = {name: value for name, value in self.drawn.items() if type(params[name]) in _INDEPENDENT}

    def pick(self, label: str, options: Sequence[T]) -> T:
        """One of the options. Over a sweep each meets each option of every other label; one label, one choice."""
        picked = self._picked
        if label in picked:
            return options[picked[label] % len(options)]
        index = 0
        if len(options) > 1:
            numbers = self._coverage.numbers(label, options)
            if self._recipe.arguments != "any" and OMIT in options and self.keeps_default():
                index = options.index(OMIT)
            else:
                index = self._coverage.choose(numbers, self.chosen, self._priority)
            self.chosen |= 1 << numbers[index]
        picked[label] = index
        return options[index % len(options)]

    def pick_first(self, label: str, options: Sequence[T]) -> T:
        """Like `pick`, for a choice whose pairs with later choices are to be covered before other pairs."""
        before = self.chosen
        option = self.pick(label, options)
        self._priority |= self.chosen ^ before
        return option

    def keeps_default(self) -> bool:
        """Whether the argument that is being drawn should be left out, if it may be."""
        return self._recipe.arguments != "any" and self._drawing != self.only_argument

    def gives(self, name: str) -> bool:
        """Whether the call gives an optional argument."""
        return not self.keeps_default() and self.pick(f"{name} given", (True, False))

    def dim(self, name: str, usual: Sequence[int] = USUAL_SIZES) -> int:
        """A named size. Sweeps make each in turn 0, 1 and large."""
        size = self.sizes.get(name)
        if size is None:
            if self._recipe.size == "tiny":
                usual = sorted(usual)[:2]
            size = self.sizes[name] = usual[int(self._coverage.rng.random() * len(usual))]
            self.least_sizes[name] = min(usual)
        return size

    def list_length(self, name: str, usual: Sequence[int]) -> int:
        """How many tensors a list holds."""
        if name not in self.list_lengths:
            self.list_lengths[name] = self.pick(f"{name} count", usual)
        return self.list_lengths[name]

    def argument(self, name: str) -> Value:
        if name not in self.drawn:
            self.drawn[name] = self._draw(name)
        value = self.drawn[name]
        return self.default(name) if value is OMIT else value

    def _draw(self, name: str) -> Value:
        if name in self._omitted:
            return OMIT
        # One argument may ask for another in the middle of its own draw.
        outer = self.item, self._drawing
        self.item, self._drawing = 0, name
        value = self._declaration.params[name].draw(self, name)
        self.item, self._drawing = outer
        return value

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    def has_default(self, name: str) -> bool:
        signature = self._declaration.signature
        return signature.defaults[name] is not REQUIRED and name != signature.variadic

    def default(self, name: str) -> Any:
        return self._declaration.signature.defaults[name]

    def usual(self, dtypes: Sequence[str]) -> Sequence[str]:
        """Those of the dtypes that this call may have."""
        return dtypes_for(tuple(dtypes), self.aspect, self._recipe.dtypes)

    def dtype_from(self, dtypes: Sequence[str], name: str) -> str:
        key = tuple(dtypes)
        shared = self._dtypes.get(key)
        if shared is None:
            shared = self._dtypes[key] = self.pick_first(f"dtype among {' '.join(dtypes)}", self.usual(key))
        if self.aspect != "dtypes" or not self._declaration.calling.promotes or self._recipe.mixed:
            return shared
        follows_another = self.item or any(isinstance(value, TensorSpec) for value in self.drawn.values())
        if follows_another and self.pick("mixed", (False, True)):
            return self.pick(f"dtype of {name} {self.item}", dtypes)
        return shared

    def shape_from(self, pattern: ShapePattern, name: str = "") -> tuple[int, ...]:
        """A shape from a pattern such as "... m 2*k", where `|` separates alternatives.

        `...` is the call's leading dimensions, `...+` the same but at least one, and `*` a shape that broadcasts to
        them. A name is an integer argument or a dimension; sums and products of names and numbers are allowed.
        """
        if callable(pattern):
            return tuple(pattern(self))
        one_operand_shrinks = self._recipe.broadcast in ("unbatched", "long")
        forms = _forms_of(pattern, one_operand_shrinks)
        words = forms[0] if len(forms) == 1 else self.pick(f"form of {name}", forms)
        shape: list[int] = []
        for word in words:
            if word not in _LEADING_WORDS:
                shape.append(self._size_of(word))
                continue
            leading = self.leading(int(word == "...+" or one_operand_shrinks), len(words) - 1)
            # An argument that is written to must hold the whole result.
            if word == "*" and name != self._declaration.effects.writes:
                leading = self._broadcast_from(leading, name)
            shape += leading
        return tuple(shape)

    def leading(self, at_least: int = 0, beside: int = 0) -> list[int]:
        """The dimensions that `...` stands for, in a pattern with `beside` other dimensions."""
        if self._leading is None:
            ranks = ranks_for(self.aspect, self._recipe.size, at_least, beside)
            self._leading = LEADING_DIMS[: self.pick("rank", ranks)]
            for name, usual in self._leading:
                self.dim(name, usual)
        sizes = self.sizes
        return [sizes[name] for name, _ in self._leading]

    def call(self) -> dict[str, Value]:
        """Every argument that the call gives."""
        params, drawn = self._declaration.params, self.drawn
        given = {}
        for name in params:
            if name not in drawn:
                drawn[name] = self._draw(name)
            if drawn[name] is not OMIT:
                given[name] = drawn[name]
        if self.aspect == "arguments":
            for name, value in given.items():
                may_be_tensor = params[name].tensor and not isinstance(params[name], Tensor) and _is_numeric(value)
                if may_be_tensor and self.pick(f"{name} as a tensor", (False, True)):
                    given[name] = as_tensor(value)
        return given

    def _size_of(self, expression: str) -> int:
        if expression.isalnum():  # the common case, which is worth its own quick way
            return self._factor(expression)
        return sum(math.prod(map(self._factor, term.split("*"))) for term in expression.split("+"))

    def _factor(self, word: str) -> int:
        if word.isdigit():
            return int(word)
        if word in self._declaration.params:
            return int(self.argument(word))
        if word.endswith("?"):
            return self.dim(f"{word}{self.item}")
        return self.dim(word)

    def _broadcast_from(self, shape: list[int], name: str) -> list[int]:
        """A shape that broadcasts to `shape`."""
        shrinks = self.broadcastable.setdefault(self._drawing, False)
        kind = self._recipe.broadcast
        if not shape:
            return shape
        if kind == "unbatched":
            return [] if shrinks else shape
        if kind == "long":
            return [1 if shrinks and size == max(shape) else size for size in shape]
        if kind == "none" and self.aspect not in _BROADCASTING_ASPECTS:
            return shape
        return in_form(shape, self.pick(f"broadcast of {name} {self.item}", BROADCAST_FORMS))


class _Argument:
    """Makes `d.x` draw the argument `x`."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, d: Draw, _: object = None) -> Value:
        return d.argument(self._name)


@lru_cache(maxsize=16)
def _draw_type(declaration: Declaration) -> type[Draw]:
    """Draw with an attribute for each parameter. `__getattr__` would make every other attribute slow to read."""
    arguments = {name: _Argument(name) for name in declaration.params if not hasattr(Draw, name)}
    return type(f"Draw of {declaration.name}", (Draw,), arguments)


def _is_numeric(value: Value) -> bool:
    items = value if isinstance(value, list | tuple) else [value]
    return bool(items) and all(type(item) in (int, float) for item in items)


@cache
def _forms_of(pattern: str, prefer_broadcastable: bool) -> list[list[str]]:
    """The words of each alternative."""
    forms = [form.split() for form in pattern.split("|")]
    if prefer_broadcastable:
        return [words for words in forms if "*" in words] or forms
    return forms
