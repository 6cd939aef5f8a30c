"""The hard features that a recipe gives to the tensors of a drawn call.

Each function returns the changed arguments, or None if the call cannot have the feature.
"""

from itertools import chain, takewhile

from msgspec.structs import replace

from conformance.generate.fills import INTEGER_FILLS, LABEL_NAMES, Fills
from conformance.generate.sizes import Arguments, tensors_of
from conformance.model.dtypes import is_float, is_inexact
from conformance.model.values import LAYOUTS, TensorSpec, Value, map_leaves, tensors_in
from conformance.spec.aspects import Recipe
from conformance.spec.declaration import Declaration
from conformance.spec.draw import Draw
from conformance.spec.layouts import layouts_for
from conformance.spec.params import FLOAT, WIDE, Tensor

_MOST_FROZEN_CHOICES = 6  # of a long list, only the first tensors are frozen in turn

# A large mean cancels between operands only if they all have it.
_SHARED_FILLS = ("offset",)


def _one_or_all(d: Draw, label: str, names: list[str]) -> list[str]:
    if len(names) < 2:
        return names
    where = d.pick(label, ["all", *names])
    return names if where == "all" else [where]


def filled(d: Draw, fills: Fills, arguments: Arguments, recipe: Recipe) -> Arguments | None:
    """One fill, in one argument or in all that it suits."""
    suited = [(name, fills.suited(name, spec)) for name, value in arguments.items() for spec in tensors_in(value)]
    offered = list(dict.fromkeys(chain.from_iterable([options for _, options in suited])))
    if recipe.fill == "integer":
        offered = [fill for fill in offered if fill in INTEGER_FILLS]
    elif recipe.fill != "any":
        offered = [fill for fill in offered if fill == recipe.fill]
    if not offered:
        return None
    fill = d.pick(_fill_label(arguments, recipe), offered)
    names = list({name: None for name, options in suited if fill in options})
    if recipe.fill == "any" and fill not in _SHARED_FILLS:
        names = _one_or_all(d, f"{fill} in", names)
    return arguments | {name: fills.applied(name, arguments[name], fill) for name in names}


def _fill_label(arguments: Arguments, recipe: Recipe) -> str:
    """Each label's pairs are covered apart. Ties among integers say nothing about how floats round a half."""
    if recipe.arguments == "defaults":
        return "fill of the plainest call"
    if any(is_inexact(spec.dtype) for spec in tensors_of(arguments)):
        return "fill"
    return "fill of integers"


def laid_out(d: Draw, declaration: Declaration, arguments: Arguments) -> Arguments | None:
    """One layout, in one argument or in all that can have it."""
    takers: dict[str, dict[str, None]] = {}
    for name, value in arguments.items():
        for tensor in tensors_in(value):
            for layout in layouts_for(tensor, name, declaration):
                takers.setdefault(layout, {})[name] = None
    if not takers:
        return None
    layout = d.pick("layout", [layout for layout in LAYOUTS if layout in takers])

    def viewed(name: str) -> Value:
        def change(leaf: Value) -> Value:
            if isinstance(leaf, TensorSpec) and layout in layouts_for(leaf, name, declaration):
                return replace(leaf, layout=layout)
            return leaf

        return map_leaves(arguments[name], change)

    return arguments | {name: viewed(name) for name in _one_or_all(d, "layout in", list(takers[layout]))}


def differentiable(declaration: Declaration, arguments: Arguments) -> list[tuple[str, int]]:
    """The tensors that get a gradient, each as its parameter and its place among that argument's tensors."""
    places: list[tuple[str, int]] = []
    if not declaration.gradients.grad:
        return places
    for name, value in arguments.items():
        param = declaration.params[name]
        if isinstance(param, Tensor) and param.grad and name not in declaration.effects.updates:
            places += [(name, at) for at, spec in enumerate(tensors_in(value)) if spec.grad and is_inexact(spec.dtype)]
    return places


def frozen(d: Draw, declaration: Declaration, arguments: Arguments) -> Arguments | None:
    """A gradient for one input alone, or for all but one. Kernels take other paths then."""
    places = differentiable(declaration, arguments)
    if len(places) < 2:
        return None
    ways = ("only", "all but") if len(places) > 2 else ("only",)
    way, place = d.pick("gradient of", [(way, place) for way in ways for place in places[:_MOST_FROZEN_CHOICES]])
    stopped = [place] if way == "all but" else [other for other in places if other != place]
    return _without_gradients(arguments, stopped)


def with_frozen_labels(d: Draw, declaration: Declaration, arguments: Arguments) -> Arguments:
    """In about half of a loss's calls, only the predictions get gradients, as in training.

    Many kernels give none to the label and to the weights that follow it, and that must not fail every case.
    """
    predictions = list(takewhile(lambda name: name not in LABEL_NAMES, declaration.params))
    places = differentiable(declaration, arguments)
    others = [(name, at) for name, at in places if name not in predictions]
    if len(others) in (0, len(places)) or not d.pick("frozen labels", (True, False)):
        return arguments
    return _without_gradients(arguments, others)


def _without_gradients(arguments: Arguments, places: list[tuple[str, int]]) -> Arguments:
    changed = dict(arguments)
    for name, at in places:
        changed[name] = _with_tensor(changed[name], at, grad=False)
    return changed


def _with_tensor(value: Value, at: int, *, grad: bool) -> Value:
    """An argument whose tensor number `at` is changed."""
    new = iter([replace(spec, grad=grad) if index == at else spec for index, spec in enumerate(tensors_in(value))])
    return map_leaves(value, lambda leaf: next(new) if isinstance(leaf, TensorSpec) else leaf)


def may_mix(declaration: Declaration) -> bool:
    """An in-place form may refuse two dtypes, but must not give a wrong answer."""
    operands = sum(isinstance(param, Tensor) for param in declaration.params.values())
    in_place = declaration.effects.writes is not None and declaration.rounding.elementwise
    return operands > 1 and (declaration.calling.promotes or in_place)


def mixed(d: Draw, declaration: Declaration, arguments: Arguments) -> Arguments | None:
    """One float operand of another float dtype. It is the 0-d one if there is one, since that has rules of its own."""
    documented = {}
    for name, value in arguments.items():
        param = declaration.params[name]
        if isinstance(param, Tensor) and isinstance(value, TensorSpec) and is_float(value.dtype):
            documented[name] = param.dtypes
    if len(documented) < 2:
        return None
    zero_d = [name for name in documented if not arguments[name].shape]
    name = d.pick("mixed operand", zero_d or list(documented))
    spec = arguments[name]
    # Most kernels exist for both wide floats, so a case with these two gets judged.
    others = [dtype for dtype in (WIDE if spec.dtype in WIDE else FLOAT) if dtype in documented[name]]
    others = [dtype for dtype in others if dtype != spec.dtype]
    if not others:
        return None
    return arguments | {name: replace(spec, dtype=d.pick("other dtype", others))}
