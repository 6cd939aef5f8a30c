"""All that is known about one API."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from conformance.ops.params import Choice, Param

Array = Any  # a torch tensor in a torch answer, a NumPy array elsewhere
Answer = Callable[..., Any]
# Hooks get `a`, the call's arguments by name with defaults filled in. Tensors are NumPy arrays, floats as float64.
# `out` is the flat list of one side's outputs, likewise.
Hook = Callable[[Any], Any]
OutputHook = Callable[[list[Any], Any], Mapping[str, Any]]

REQUIRED = inspect.Parameter.empty


@dataclass(frozen=True)
class Comparison:
    """How results may differ."""

    exact: bool = False  # data movement and step functions: no rounding is allowed in the outputs
    elementwise: bool = False  # each output element depends on one element of each broadcast input
    normwise: bool = False  # factorisations and transforms: errors scale with the largest element, not with each
    signed_zeros: bool = False  # the sign of a zero is part of the answer
    terms: Hook | None = None  # how many terms an output accumulates; by default, estimated from the shapes
    formula_scale: Hook | None = None  # the size of the terms that cancel in the formula, or a list by output
    gradient_scale: Hook | None = None  # likewise for its derivative, where that cancels and the formula does not
    also_dtypes: Hook | None = None  # other output dtypes that the documentation leaves open
    undefined: Hook | None = None  # a mask of the elements, or a list of one for each output, that may hold anything
    either: Hook | None = None  # a mask of the elements where torch and NumPy disagree, and both are right
    loose: tuple[int, ...] = ()  # outputs that are not unique; `invariants` or `properties` judge their values
    invariants: OutputHook | None = None  # named arrays that every right answer shares, compared like outputs
    properties: OutputHook | None = None  # named statements that must be true of the target's outputs
    random: bool | Hook = False  # every output is loose
    selects: bool = False  # outputs are order statistics, so tied inputs may trade their gradients
    gauge: bool = False  # outputs have free signs or phases, so their squared magnitudes are differentiated
    differentiable: Hook | None = None  # whether these values have a derivative, or the outputs that do
    # (out, cotangents, a): the gradients that go with the target's own draw, or its own choice among right answers
    gradient: Callable[[list[Any], list[Any], Any], Mapping[str, Any]] | None = None


@dataclass(frozen=True)
class Signature:
    positional: tuple[str, ...]
    variadic: str | None
    defaults: dict[str, Any]  # of every parameter, in order; REQUIRED where there is none
    positional_only: frozenset[str]


@dataclass(eq=False)
class Declaration:
    name: str
    torch_answer: Answer
    described: dict[str, Param]
    comparison: Comparison = field(default_factory=Comparison)
    numpy_answer: Answer | None = None
    numpy_native: bool = False  # the NumPy answer gets the case's own dtypes, and its dtypes stand
    aliases: Mapping[str, str] = field(default_factory=dict)  # documented other names of parameters
    # In a declaration borrowed from another framework: the API's own name of a parameter, or "" if it lacks it
    renamed: Mapping[str, str] = field(default_factory=dict)
    overload: str = ""  # another positional order, "x axis index" or "x *shape"; an int where it first differs picks it
    promotes: bool = False  # tensors of different dtypes may be mixed
    grad: bool | tuple[int, ...] = True  # whether there is a gradient, or through which outputs
    outputs: int | Hook = 1  # so that sweeps differentiate through each alone; a hook gets TensorSpecs
    writes: str | None = None  # the argument that must hold the first output afterwards
    reshapes: bool = False  # writing may change that argument's shape or dtype
    updates: tuple[str, ...] = ()  # arguments whose new values the answers return after the outputs
    changes_if: str = ""  # `writes` and `updates` apply only where this argument is set, as with `inplace`
    examples: Sequence[str] = ()  # arguments in the one-line format that sweeps also start from
    derived: list["Declaration"] = field(default_factory=list)  # its other names, methods and in-place forms

    def numpy(self, answer: Answer) -> Answer:
        """Decorates the independent NumPy answer. It is called with the torch answer's parameters, in order."""
        for declaration in (self, *self.derived):
            declaration.numpy_answer = answer
        return answer

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """The torch answer, for other answers to build on."""
        return self.torch_answer(*args, **kwargs)

    @property
    def conventions(self) -> str:
        return " ".join((self.torch_answer.__doc__ or "").split())

    @cached_property
    def signature(self) -> Signature:
        parameters = inspect.signature(self.torch_answer).parameters.values()
        return Signature(
            tuple(p.name for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)),
            next((p.name for p in parameters if p.kind is p.VAR_POSITIONAL), None),
            {p.name: () if p.kind is p.VAR_POSITIONAL else p.default for p in parameters},
            frozenset(p.name for p in parameters if p.kind is p.POSITIONAL_ONLY),
        )

    @cached_property
    def params(self) -> dict[str, Param]:
        """Every parameter, in order. One with a boolean default needs no description."""
        return {
            name: self.described.get(name) or (Choice(not default) if isinstance(default, bool) else Param())
            for name, default in self.signature.defaults.items()
        }

    def changes(self, args: Mapping[str, Any]) -> bool:
        return not self.changes_if or bool(args[self.changes_if])

    def apply(self, answer: Answer, args: Mapping[str, Any]) -> Any:
        signature = self.signature
        if len(signature.positional) == len(args):
            return answer(*args.values())
        rest = dict(args)
        leading = [rest.pop(name) for name in signature.positional]
        variadic = rest.pop(signature.variadic) if signature.variadic else ()
        return answer(*leading, *variadic, **rest)
