"""From a recipe to one case."""

from collections.abc import Collection
from types import SimpleNamespace

from conformance.cases.identity import make_case
from conformance.generate import features, sizes
from conformance.generate.aspects import INFERRED, SECOND_ORDER
from conformance.generate.fills import LABEL_NAMES, Fills
from conformance.generate.mistakes import mistaken
from conformance.generate.sizes import Arguments
from conformance.model.case import Case
from conformance.model.dtypes import is_float
from conformance.model.values import Value
from conformance.spec.aspects import INVALID, Recipe
from conformance.spec.binding import bind
from conformance.spec.coverage import PairCoverage
from conformance.spec.declaration import REQUIRED, Declaration
from conformance.spec.draw import Draw
from conformance.spec.params import Param, Tensor
from conformance.spec.rules import Unspecified

_MOST_OUTPUTS = 4  # that are each differentiated alone


class CaseDrawer:
    """Draws the cases of one API. `lacking` names the keywords to leave out."""

    def __init__(self, declaration: Declaration, lacking: Collection[str]) -> None:
        self.declaration = declaration
        self.fills = Fills(declaration)
        signature, renamed = declaration.signature, declaration.calling.renamed
        optional = [name for name, default in signature.defaults.items() if default is not REQUIRED]
        self._omitted = {name for name in optional if renamed.get(name, name) in lacking}
        drawn = [name for name in optional if type(declaration.params[name]) is not Param]
        self._optional = [name for name in drawn if name not in self._omitted]
        tensors = [param for param in declaration.params.values() if isinstance(param, Tensor)]
        self._last_block = min((param.last_block for param in tensors), default=Tensor.last_block)
        self._has_labels = any(name in declaration.params for name in LABEL_NAMES)
        # A borrowed draw may leave out an argument that has a default only in the framework that it comes from.
        self._required = declaration.described.keys() - optional
        # Required arguments go by position and the others by keyword, as people write calls.
        self._by_position = {name for name in signature.positional if name not in optional} | signature.positional_only
        if ".Tensor." in declaration.name:
            self._by_position.update(signature.positional[:1])

    def draw(self, aspect: str, recipe: Recipe, coverage: PairCoverage, recipe_option: int) -> Case | None:
        """None if this draw gave no case. `recipe_option` is the recipe's number in `coverage`."""
        d = Draw(self.declaration, recipe.drawn_as or aspect, coverage, recipe, self._omitted)
        d.chosen = 1 << recipe_option
        try:
            arguments = self._arguments(d, aspect, recipe)
        except (IndexError, ValueError, ZeroDivisionError):
            arguments = None  # some argument has no valid value at these sizes, such as an index into an empty axis
        case = None
        if arguments is not None and self._required <= arguments.keys() and _is_possible(arguments, aspect):
            case = self._case(d, aspect, recipe, arguments)
        # Also when there is no case, or the next draw would make the same choices.
        coverage.record(d.chosen)
        return case

    def _arguments(self, d: Draw, aspect: str, recipe: Recipe) -> Arguments | None:
        """A call must have the feature that its aspect is named for. It has the recipe's other features if it can."""
        declaration = self.declaration
        arguments = self._sized(d, aspect, recipe)
        if arguments is None:
            return None
        if aspect == INVALID:
            return mistaken(d, declaration, arguments, self._omitted)
        if recipe.mixed:
            arguments = features.mixed(d, declaration, arguments) or arguments
        if recipe.fill != "none":
            filled = features.filled(d, self.fills, arguments, recipe)
            if filled is None and aspect == "values":
                return None
            arguments = filled or arguments
        if recipe.layout:
            viewed = features.laid_out(d, declaration, arguments)
            if viewed is None and aspect == "layouts":
                return None
            arguments = viewed or arguments
        if recipe.frozen:
            arguments = features.frozen(d, declaration, arguments) or arguments
        elif self._has_labels:
            arguments = features.with_frozen_labels(d, declaration, arguments)
        return arguments

    def _sized(self, d: Draw, aspect: str, recipe: Recipe) -> Arguments | None:
        # The block is picked before all else, so that dtypes, arguments and roles are chosen to meet it.
        block = 0
        if recipe.size in sizes.BLOCKS:
            blocks = [past for past in sizes.BLOCKS[recipe.size] if past <= self._last_block]
            block = d.pick_first("block", blocks or [32])
        if recipe.arguments == "one" and self._optional:
            d.only_argument = d.pick("only argument", self._optional)
        arguments = d.call()
        if recipe.broadcast in ("unbatched", "long") and d.broadcastable:
            d.broadcastable[d.pick(f"{recipe.broadcast} operand", list(d.broadcastable))] = True
            arguments = sizes.redrawn(d)
        match recipe.size:
            case "usual" | "tiny":
                return arguments
            case "zero":
                return sizes.emptied(d, arguments)
            case "one":
                return sizes.with_size(d, 1) or arguments
            case "roomy":
                return sizes.roomy(d, arguments)
            case "big":
                return sizes.big(d)
        if not d.sizes and aspect != "sizes":
            return arguments
        return sizes.past_block(d, self.declaration, block)

    def _case(self, d: Draw, aspect: str, recipe: Recipe, arguments: Arguments) -> Case | None:
        args, kwargs = self._spelled(arguments)
        # With no backward pass, a fault in it cannot hide what is inferred.
        grad: bool | tuple[int, ...] = aspect not in ("big", INFERRED)
        if aspect == "gradient":
            grad = self._one_output(d, args, kwargs)
        if aspect == SECOND_ORDER and not self._has_real_gradient(arguments):
            return None
        ones = recipe.ones and features.differentiable(self.declaration, arguments)
        return make_case(
            self.declaration.name,
            args,
            kwargs,
            grad=grad,
            tags=(aspect,),
            source="sweep",
            order=2 if aspect == SECOND_ORDER else 1,
            cotangent="ones" if ones else "random",
            infer=aspect == INFERRED,
        )

    def _has_real_gradient(self, arguments: Arguments) -> bool:
        names = {name for name, _ in features.differentiable(self.declaration, arguments)}
        return any(is_float(spec.dtype) for spec in sizes.tensors_of({name: arguments[name] for name in names}))

    def _spelled(self, arguments: Arguments) -> tuple[tuple[Value, ...], dict[str, Value]]:
        signature, renamed = self.declaration.signature, self.declaration.calling.renamed
        args, kwargs = [], dict(arguments)
        for name in signature.positional:
            if name not in kwargs or name not in self._by_position:
                break
            args.append(kwargs.pop(name))
        if signature.variadic in kwargs:
            args += kwargs.pop(signature.variadic)
        if renamed:
            kwargs = {renamed.get(name, name): value for name, value in kwargs.items()}
        return tuple(args), kwargs

    def _one_output(self, d: Draw, args: tuple[Value, ...], kwargs: dict[str, Value]) -> bool | tuple[int, ...]:
        """`Case.grad` for a gradient through one output alone, where there are several."""
        count, through = self.declaration.gradients.outputs, self.declaration.gradients.grad
        if callable(count):
            try:
                count = int(count(SimpleNamespace(**bind(self.declaration, args, kwargs).args)))
            except (Unspecified, IndexError, ZeroDivisionError):
                return True
        outputs = [at for at in range(min(count, _MOST_OUTPUTS)) if isinstance(through, bool) or at in through]
        if count < 2 or not outputs:
            return True
        return (d.pick("output", outputs),)


def _is_possible(arguments: Arguments, aspect: str) -> bool:
    elements = 0
    for tensor in sizes.tensors_of(arguments):
        size = 1
        for length in tensor.shape:
            if length < 0:
                return False
            size *= length
        elements += size
    return aspect == "big" or elements <= sizes.MOST_ELEMENTS
