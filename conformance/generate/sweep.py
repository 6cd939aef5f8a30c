"""Edge cases for one API, from its declaration alone."""

import random
from collections.abc import Callable, Iterator, Sequence
from types import SimpleNamespace
from typing import Any

from msgspec.structs import replace

from conformance.cases.identity import make_case, revise
from conformance.cases.line import parse_line
from conformance.generate.aspects import COMPILING_BUDGET, DEFAULT_BUDGET, SHARES
from conformance.generate.variants import BIG, LARGE_SIZES, bad_shapes, changed, fills_for, variants_of, with_fill
from conformance.model.case import Case
from conformance.model.values import TensorSpec, Value, map_leaves, tensors_in
from conformance.spec.aspects import INVALID
from conformance.spec.binding import bind
from conformance.spec.declaration import REQUIRED, Declaration
from conformance.spec.draw import Draw, PairCoverage
from conformance.spec.layouts import layouts_for
from conformance.spec.params import Tensor
from conformance.spec.rules import Unspecified

MOST_ELEMENTS = 400_000  # in all the tensors of a case that is not meant to be big
FRUITLESS_DRAWS = 25  # in a row, after which an aspect has nothing more to give

Arguments = dict[str, Value]


def usual_budget(api: str) -> int:
    return COMPILING_BUDGET if _compiles(api) else DEFAULT_BUDGET


def expected_count(api: str, budget: int) -> int:
    """For a progress bar."""
    return budget * 5 // 3 if _compiles(api) else budget


def _compiles(api: str) -> bool:
    return api.startswith("jax.")


def sweep_cases(declaration: Declaration, aspects: Sequence[str], budget: int) -> list[Case]:
    """About `budget` cases, each tagged with its aspect. The same declaration always gives the same cases.

    Where each shape is compiled, the other fills of a case cost next to nothing, and come on top of the budget.
    """
    found: dict[str, Case] = {}
    total_share = sum(SHARES[aspect] for aspect in aspects)
    for aspect in aspects:
        wanted = 1 if aspect == "big" else max(1, round(budget * SHARES[aspect] / total_share))
        fruitless = 0
        for case in _candidates(declaration, aspect):
            fruitless += 1
            if case is not None and case.id not in found:
                found[case.id] = case
                wanted, fruitless = wanted - 1, 0
                if aspect == "values" and _compiles(declaration.name):
                    found |= {other.id: other for other in _refilled(declaration, case) if other.id not in found}
            if not wanted or fruitless >= FRUITLESS_DRAWS:
                break
    return list(found.values())


def _refilled(declaration: Declaration, case: Case) -> Iterator[Case]:
    """The case with each fill in the tensors that have one."""
    try:
        arguments = bind(declaration, case.args, case.kwargs).args
    except Unspecified:
        return
    params = {
        id(spec): param
        for name, param in declaration.params.items()
        for spec in tensors_in(arguments[name])
        if spec.fill
    }
    for fill in sorted({fill for param in params.values() for fill in fills_for(param)}):

        def refill(spec: TensorSpec, fill: str = fill) -> Any:
            return with_fill(spec, params[id(spec)], fill) if id(spec) in params else spec

        yield changed(case, refill)


def _candidates(declaration: Declaration, aspect: str) -> Iterator[Case | None]:
    examples = [parse_line(f"{declaration.name}({text})") for text in declaration.calling.examples]
    if aspect == "arguments":
        yield from (revise(example, tags=(aspect,)) for example in examples)
    variants = (variant for example in examples for variant in variants_of(example, declaration, [aspect], 12))
    needed = [name for name, default in declaration.signature.defaults.items() if default is REQUIRED]
    if examples and not all(name in declaration.described for name in needed):
        yield from variants
        return
    coverage = PairCoverage(random.Random(f"{declaration.name} {aspect}"))
    while True:
        d = Draw(declaration, aspect, coverage)
        arguments = _varied(d, declaration)
        case = None if arguments is None else _case(declaration, arguments, aspect)
        if case is not None and aspect == "gradient":
            case = _through_one_output(d, declaration, case)
        if case is not None and aspect == INVALID and _mistake(d) == "shape":
            case = d.rng.choice(list(bad_shapes(case)) or [case])
        coverage.record(d.chosen)
        yield case
        if (variant := next(variants, None)) is not None:
            yield variant


def _varied(d: Draw, declaration: Declaration) -> Arguments | None:
    try:
        arguments = d.call()
        varied = _VARIATIONS.get(d.aspect, lambda *_: arguments)(d, declaration, arguments)
    except (IndexError, ValueError, ZeroDivisionError):
        return None  # some argument has no valid value at these sizes, such as an index into an empty axis
    tensors = list(tensors_in(list((varied or {}).values())))
    too_large = d.aspect != "big" and sum(tensor.size for tensor in tensors) > MOST_ELEMENTS
    return None if too_large or any(size < 0 for tensor in tensors for size in tensor.shape) else varied


def _resized(d: Draw, sizes: dict[str, int]) -> Arguments:
    d.sizes.update(sizes)
    d.restart()
    return d.call()


def _with_size(size: int, d: Draw) -> Arguments | None:
    names = list(d.sizes)
    if not names:
        return None
    where = d.pick(f"{size} at", [*names, "several", "all"] if len(names) > 1 else names)
    chosen = names if where == "all" else d.rng.sample(names, 2) if where == "several" else [where]
    return _resized(d, dict.fromkeys(chosen, size))


def _zero_size(d: Draw, declaration: Declaration, arguments: Arguments) -> Arguments | None:
    emptied = _with_size(0, d)
    before = [tensor.shape for tensor in tensors_in(list(arguments.values()))]
    after = [tensor.size for tensor in tensors_in(list((emptied or {}).values()))]
    return emptied if 0 in after or not before else None


def _small(d: Draw, declaration: Declaration, arguments: Arguments) -> Arguments | None:
    return _with_size(1, d) or arguments


def _large(d: Draw, declaration: Declaration, arguments: Arguments) -> Arguments | None:
    if not d.sizes:
        return None
    sized = _resized(d, {d.pick("large at", list(d.sizes)): d.pick("large size", LARGE_SIZES)})
    if d.rng.random() < 0.15:  # rounding errors add up fastest, and counters saturate, on constant data
        return _filled(declaration, sized, "constant", list(sized)) or sized
    return sized


def _big(d: Draw, declaration: Declaration, arguments: Arguments) -> Arguments | None:
    """The smallest call in which one tensor crosses 2**31 elements."""
    if not d.sizes:
        return None
    name = d.pick("big at", list(d.sizes)[::-1])

    def largest(size: int) -> int:
        resized = _resized(d, dict.fromkeys(d.sizes, 1) | {name: size})
        return max((tensor.size for tensor in tensors_in(list(resized.values()))), default=size)

    # Growing from below keeps draws that build lists of a dimension's length from running long.
    if largest(4096) < 4096 or len(repr(d.drawn)) > 2000:
        return None
    low, high = 1, BIG
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if largest(middle) >= BIG else (middle + 1, high)
    return _resized(d, {name: low})


def _filled(declaration: Declaration, arguments: Arguments, fill: str, names: Sequence[str]) -> Arguments | None:
    filled = {name: with_fill(arguments[name], declaration.params[name], fill) for name in names}
    return arguments | filled if any(filled[name] != arguments[name] for name in names) else None


def _values(d: Draw, declaration: Declaration, arguments: Arguments) -> Arguments | None:
    fills = {name: fills_for(declaration.params[name]) for name in arguments if any(tensors_in(arguments[name]))}
    names = [name for name in fills if fills[name]]
    if not names:
        return None
    # One choice, so that each dtype meets each fill at both sizes.
    offered = sorted({fill for name in names for fill in fills[name]})
    rooms = (True,) if _compiles(declaration.name) else (True, False)
    fill, roomy = d.pick("fill", [(fill, roomy) for fill in offered for roomy in rooms])
    where = d.pick("fill in", ["all", *names]) if len(names) > 1 else "all"
    # Enough elements for special values to meet each other, in vector bodies as well as their tails.
    if d.sizes and roomy:
        arguments = _resized(d, {list(d.sizes)[-1]: 35})
    return _filled(
        declaration, arguments, fill, [name for name in names if where in ("all", name) and name in arguments]
    )


def _layouts(d: Draw, declaration: Declaration, arguments: Arguments) -> Arguments | None:
    names = [name for name in arguments if isinstance(declaration.params[name], Tensor)]
    if not names:
        return None
    where = d.pick("layout in", [*names, "all"] if len(names) > 1 else names)
    layout = d.pick("layout", ("strided", "transposed", "broadcast"))

    def laid_out(name: str) -> Value:
        def change(leaf: Value) -> Value:
            fits = isinstance(leaf, TensorSpec) and layout in layouts_for(leaf, name, declaration)
            return replace(leaf, layout=layout) if fits else leaf

        return map_leaves(arguments[name], change)

    viewed = arguments | {name: laid_out(name) for name in names if where in ("all", name)}
    return viewed if viewed != arguments else None


def _gradient(d: Draw, declaration: Declaration, arguments: Arguments) -> Arguments | None:
    """Kernels take other paths when only one input needs its gradient."""
    names = [name for name, value in arguments.items() if isinstance(value, TensorSpec) and "float" in value.dtype]
    if not declaration.gradients.grad:
        return None
    only = d.pick("gradient of", ["all", *names]) if len(names) > 1 else "all"
    return arguments | {name: replace(arguments[name], grad=False) for name in names if only not in ("all", name)}


def _mistake(d: Draw) -> str:
    return d.pick("mistake", ("argument", "shape", "too small"))


def _invalid(d: Draw, declaration: Declaration, arguments: Arguments) -> Arguments | None:
    """A likely mistake. Screening drops the calls that turn out to be valid."""
    if _mistake(d) == "too small":  # for a window, a split or a factorisation
        return _with_size(d.pick("too small", (1, 0)), d)
    if d.pick("empty", (False, True)):
        arguments = _with_size(0, d) or arguments
    if _mistake(d) == "shape":
        return arguments
    wrong = [(name, value) for name, param in declaration.params.items() for value in param.invalid_values(d)]
    if not wrong:
        return None
    name, value = d.pick("wrong argument", wrong)
    return arguments | {name: value}


_VARIATIONS: dict[str, Callable[[Draw, Declaration, Arguments], Arguments | None]] = {
    "zero-size": _zero_size,
    "0-d": _small,
    "sizes": _large,
    "values": _values,
    "layouts": _layouts,
    "gradient": _gradient,
    INVALID: _invalid,
    "big": _big,
}


def _case(declaration: Declaration, arguments: Arguments, aspect: str) -> Case:
    """Required arguments by position and the others by keyword, as people write calls."""
    signature, kwargs = declaration.signature, dict(arguments)
    args: list[Any] = []
    for name in signature.positional:
        by_position = signature.defaults[name] is REQUIRED or name in signature.positional_only
        if name not in kwargs or not (by_position or (not args and ".Tensor." in declaration.name)):
            break
        args.append(kwargs.pop(name))
    if signature.variadic in kwargs:
        args += kwargs.pop(signature.variadic)
    kwargs = {declaration.calling.renamed.get(name, name): value for name, value in kwargs.items()}
    return make_case(declaration.name, args, kwargs, grad=aspect != "big", tags=(aspect,), source="sweep")


def _through_one_output(d: Draw, declaration: Declaration, case: Case) -> Case:
    outputs, through = declaration.gradients.outputs, declaration.gradients.grad
    try:
        bound = SimpleNamespace(**bind(declaration, case.args, case.kwargs).args)
        count = outputs(bound) if callable(outputs) else outputs
    except (Unspecified, IndexError, ZeroDivisionError):
        return case
    indices = [index for index in range(min(count, 4)) if isinstance(through, bool) or index in through]
    return revise(case, grad=(d.pick("output", indices),)) if count > 1 and indices else case
