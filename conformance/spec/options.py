"""The options of a declaration, grouped by what they are about. `op` takes each field as a keyword."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

# Hooks get `a`, the call's arguments by name with defaults filled in. Tensors are NumPy arrays, floats as float64.
Hook = Callable[[Any], Any]
# These also get `out`, the flat list of one side's outputs.
OutputHook = Callable[[list[Any], Any], Mapping[str, Any]]
# (out, cotangents, a), to the gradient of each input by name.
GradientHook = Callable[[list[Any], list[Any], Any], Mapping[str, Any]]


UNDECIDED: Any = object()  # in place of a property's truth, where the outputs cannot show it: the case is inconclusive


@dataclass(frozen=True)
class Rounding:
    """How rounding errors arise, which decides the allowance."""

    exact: bool = False  # data movement and step functions: no rounding is allowed in the outputs
    elementwise: bool = False  # each output element depends on one element of each broadcast input
    normwise: bool = False  # factorisations and transforms: errors scale with the largest element, not with each
    by_matrix: bool = False  # with `normwise`: the matrices of a batch are independent, so each has its own largest
    signed_zeros: bool = False  # the sign of a zero is part of the answer
    terms: Hook | None = None  # how many terms an output accumulates; by default, estimated from the shapes
    formula_scale: Hook | None = None  # the size of the terms that cancel in the formula, or a list by output
    # Likewise for its derivative, where that cancels and the formula does not. Or a dict by argument, with `...` for
    # the other tensors, which otherwise get none.
    gradient_scale: Hook | None = None
    flushed_factor: Hook | None = None  # what the derivative multiplies a subnormal term by, which may be flushed to 0
    # An elementwise function in mpmath, with the answer's parameters. It is the truth where float64 may lose digits.
    precise: Callable[..., Any] | None = None


@dataclass(frozen=True)
class Leeway:
    """What the documentation leaves open."""

    undefined: Hook | None = None  # a mask of the elements, or a list of one for each output, that may hold anything
    either: Hook | None = None  # a mask of the elements where torch and NumPy disagree, and both are right
    also_dtypes: Hook | None = None  # other dtypes that an output may have


@dataclass(frozen=True)
class TorchVariant:
    """What torch's function of the same name computes, where the API's documentation says otherwise."""

    documented: str  # what the documentation says, as in "the sum of squares is not divided by the size"
    answer: Callable[..., Any]


@dataclass(frozen=True)
class Choices:
    """How to judge an API that has several right answers."""

    loose: tuple[int, ...] = ()  # outputs that are not unique; `invariants` or `properties` judge their values
    random: bool | Hook = False  # every output is loose
    uninitialised: bool = False  # a random result that may hold anything, so only its dtype and shape are judged
    invariants: OutputHook | None = None  # named arrays that every right answer shares, compared like outputs
    properties: OutputHook | None = None  # named statements that must be true of the target's outputs


@dataclass(frozen=True)
class Gradients:
    """Which gradients exist, and how they are compared."""

    grad: bool | tuple[int, ...] = True  # whether there is a gradient, or through which outputs
    grad_reason: str = ""  # why `grad` is not True; `because` sets it
    differentiable: Hook | None = None  # the same, where it depends on the values
    outputs: int | Hook = 1  # so that sweeps differentiate through each alone; a hook gets TensorSpecs
    selects: bool = False  # outputs are order statistics, so tied inputs may trade their gradients
    gauge: bool = False  # outputs have free signs or phases, so their squared magnitudes are differentiated
    gradient: GradientHook | None = None  # what goes with the target's own draw, or its own choice of answer
    # (out, cotangents, gradients, a): named statements about the target's gradients, where the outputs hide the draw
    gradient_properties: Callable[[list[Any], list[Any], Mapping[str, Any], Any], Mapping[str, Any]] | None = None


@dataclass(frozen=True)
class Effects:
    """The arguments that a call changes."""

    writes: str | None = None  # the argument that must hold the first output afterwards
    reshapes: bool = False  # writing may change that argument's shape or dtype
    updates: tuple[str, ...] = ()  # arguments whose new values the answers return after the outputs
    changes_if: str = ""  # `writes` and `updates` apply only where this argument is set, as with `inplace`

    def apply_to(self, args: Mapping[str, object]) -> bool:
        return not self.changes_if or bool(args[self.changes_if])


@dataclass(frozen=True)
class Calling:
    """The ways in which the API may be called."""

    framework: str = ""  # whose tensors a plug-in's own function takes; by default, the target's
    aliases: Mapping[str, str] = field(default_factory=dict)  # documented other names of parameters
    # In a declaration borrowed from another framework: the API's own name of a parameter, or "" if it lacks it.
    renamed: Mapping[str, str] = field(default_factory=dict)
    overload: str = ""  # another positional order, "x axis index" or "x *shape"; an int where it first differs picks it
    promotes: bool = False  # tensors of different dtypes may be mixed
    examples: Sequence[str] = ()  # arguments in the one-line format that sweeps also start from
