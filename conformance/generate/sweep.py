"""Edge cases for one API, from its declaration alone."""

import random
from collections.abc import Collection, Iterator, Sequence
from itertools import cycle

from msgspec.structs import replace

from conformance.cases.line import parse_line
from conformance.generate.aspects import (
    ASPECTS,
    BUDGET_PER_ARGUMENT,
    COMPILING_BUDGET,
    DEFAULT_BUDGET,
    MOST_ARGUMENTS,
    SECOND_ORDER,
)
from conformance.generate.drawing import CaseDrawer
from conformance.generate.features import may_mix
from conformance.generate.sizes import MOST_ELEMENTS
from conformance.generate.variants import refilled, variants_of
from conformance.model.case import Case
from conformance.spec import registry
from conformance.spec.coverage import PairCoverage
from conformance.spec.declaration import REQUIRED, Declaration
from conformance.spec.params import Param, Tensor, Tensors

FRUITLESS_DRAWS = 25  # in a row, after which an aspect has nothing more to give
_TRIES_OF_RECIPE = 3  # so that a recipe whose draws often fail still gets its share
_FOR_OUTPUTS = 15  # more gradients, where each output may be differentiated alone
_VARIANTS_OF_EXAMPLE = 12  # in each aspect


def usual_budget(api: str, compiles_each_shape: bool = False) -> int:
    """More arguments make more pairs to cover."""
    if compiles_each_shape:
        return COMPILING_BUDGET
    declaration = registry.lookup(api)
    if declaration is None:
        return DEFAULT_BUDGET
    return DEFAULT_BUDGET + BUDGET_PER_ARGUMENT * max(_argument_count(declaration) - 2, 0)


def expected_count(api: str, budget: int, compiles_each_shape: bool = False) -> int:
    """For a progress bar."""
    if compiles_each_shape:
        return budget * 5 // 2
    return budget


def sweep_cases(
    declaration: Declaration,
    aspects: Sequence[str],
    budget: int,
    *,
    compiles_each_shape: bool = False,
    lacking: Collection[str] = (),
) -> list[Case]:
    """About `budget` cases, each tagged with its aspect. The same arguments always give the same cases.

    Where each shape is compiled, the other fills of a case cost next to nothing, and come on top of the budget.
    No case names a keyword in `lacking`, which is for those that the target's release does not have.
    """
    drawer = CaseDrawer(declaration, lacking)
    examples = [parse_line(f"{declaration.name}({text})") for text in declaration.calling.examples]
    found: dict[str, Case] = {}
    for aspect, wanted in _counts(declaration, aspects, budget).items():
        fruitless = 0
        for case in _candidates(drawer, examples, aspect):
            if case is None or case.id in found or (lacking and not case.kwargs.keys().isdisjoint(lacking)):
                fruitless += 1
            else:
                found[case.id] = case
                wanted, fruitless = wanted - 1, 0
                if aspect == "values" and compiles_each_shape:
                    for other in refilled(case, declaration):
                        found.setdefault(other.id, other)
            if not wanted or fruitless >= FRUITLESS_DRAWS:
                break
    return list(found.values())


def _argument_count(declaration: Declaration) -> int:
    """A plain Param is never drawn, so it does not count."""
    return min(sum(type(param) is not Param for param in declaration.params.values()), MOST_ARGUMENTS)


def _counts(declaration: Declaration, aspects: Sequence[str], budget: int) -> dict[str, int]:
    """How many cases each aspect gets."""
    further_arguments = max(_argument_count(declaration) - 1, 0)
    tensors = [param for param in declaration.params.values() if isinstance(param, Tensor)]
    has_operands = len(tensors) > 1 or any(isinstance(param, Tensors) for param in tensors)
    shares = {}
    for name in aspects:
        if name in ("gradient", SECOND_ORDER) and not declaration.gradients.grad:
            continue
        aspect = ASPECTS[name]
        shares[name] = aspect.share + aspect.per_argument * further_arguments
        if name == "gradient" and declaration.gradients.outputs != 1:
            shares[name] += _FOR_OUTPUTS
        if has_operands:
            shares[name] += aspect.for_operands
    total = sum(shares.values())
    counts = {name: max(1, round(budget * share / total)) for name, share in shares.items()}
    if "big" in counts:
        counts["big"] = 1
    return counts


def _candidates(drawer: CaseDrawer, examples: Sequence[Case], aspect: str) -> Iterator[Case | None]:
    """Drawn cases, in turn with variants of the declaration's examples. None is a draw that gave no case."""
    declaration = drawer.declaration
    if aspect == "arguments":
        yield from (replace(example, tags=(aspect,)) for example in examples)
    variants = _variants(declaration, examples, aspect)
    required = [name for name, default in declaration.signature.defaults.items() if default is REQUIRED]
    if examples and not all(name in declaration.described for name in required):
        yield from variants
        return
    # Each aspect has its own coverage, so that its first cases are the same whatever the budget and the other aspects.
    coverage = PairCoverage(random.Random(f"{declaration.name} {aspect}"))
    recipes = [recipe for recipe in ASPECTS[aspect].recipes if not recipe.mixed or may_mix(declaration)]
    # Equal recipes are one option, which every other choice is to meet.
    options = coverage.numbers("recipe", [recipes.index(recipe) for recipe in recipes])
    for recipe, option in cycle(zip(recipes, options)):
        for _ in range(_TRIES_OF_RECIPE):
            case = drawer.draw(aspect, recipe, coverage, option)
            yield case
            if case is not None:
                break
        if (variant := next(variants, None)) is not None:
            yield variant


def _variants(declaration: Declaration, examples: Sequence[Case], aspect: str) -> Iterator[Case]:
    for example in examples:
        most = max(MOST_ELEMENTS, _elements(example))
        for variant in variants_of(example, declaration, [aspect], _VARIANTS_OF_EXAMPLE):
            if aspect == "big" or _elements(variant) <= most:
                yield variant


def _elements(case: Case) -> int:
    return sum(tensor.size for tensor in case.tensors())
