"""Edge cases for one class, from its declaration alone."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from conformance.cases.identity import render, revise
from conformance.cases.line import parse_line
from conformance.generate.lowering import BadStep, Lowering, state_keyword
from conformance.model.case import Case
from conformance.model.program import CALLED, WITH_STATE
from conformance.model.values import TensorSpec, Value, tensors_in
from conformance.spec.binding import bind
from conformance.spec.classes import ClassDeclaration
from conformance.spec.declaration import REQUIRED, Declaration
from conformance.spec.draw import Draw, PairCoverage
from conformance.spec.instances import Layer, Role
from conformance.spec.members import TRAINING, Member
from conformance.spec.rules import Unspecified
from conformance.spec.step_writer import StepWriter

SweepFunction = Callable[[Declaration, Sequence[str], int], list[Case]]

STATE = "state"  # the aspect of objects over several steps

_NOT_FOR_MEMBERS = (STATE, "aliasing", "second-order", "inferred")
_FRUITLESS_DRAWS = 25  # in a row, after which there are no more programs
_PLAIN_DTYPES = ("float32", "int64", "bool")
_STATE_SHARE = 0.15  # of a layer's budget
_LEAST_FOR_MEMBER = 12
_MOST_SHARES = 5  # of the budget; each member is code of its own, and a tenth would not reach its rarer inputs
_LAYER_PROGRAMS = 3
_LEAST_DRAWN = 40  # calls, among which the plainest are chosen
_MOST_STATE = 300_000  # elements; a weight grows with the square of a size, and no draw sees it


def class_cases(kind: ClassDeclaration, aspects: Sequence[str], budget: int, sweep: SweepFunction) -> list[Case]:
    """`sweep` gives the cases of a function. Each member is swept as one, unless the class writes its own programs."""
    if kind.steps is not None:
        return written_programs(kind.constructor, kind.steps, "arguments", budget // 3) if STATE in aspects else []
    members = {name: member for name, member in kind.members.items() if member.role is not Role.ACTION}
    usual_aspects = [aspect for aspect in aspects if aspect not in _NOT_FOR_MEMBERS]
    share = max(budget // min(len(members) or 1, _MOST_SHARES), min(budget, _LEAST_FOR_MEMBER))
    found: dict[str, Case] = {}
    for name, member in members.items():
        for whole in sweep(member.whole, usual_aspects, share) if usual_aspects else ():
            if case := _Use(kind, name, member, whole).once():
                found.setdefault(case.id, case)
    if STATE in aspects and issubclass(kind.oracle, Layer) and CALLED in members and _fits_steps(kind):
        count = budget if not usual_aspects else max(round(budget * _STATE_SHARE), 6)
        found |= {case.id: case for case in _layer_programs(kind, count, sweep)}
    return list(found.values())


def _layer_programs(kind: ClassDeclaration, count: int, sweep: SweepFunction) -> Iterator[Case]:
    """Half have the plainest arguments, since a fault that one argument brings would hide what later steps show."""
    member = kind.members[CALLED]
    uses = [_Use(kind, CALLED, member, whole) for whole in sweep(member.whole, ["arguments"], max(count, _LEAST_DRAWN))]
    uses = [use for use in uses if use.can_repeat()]
    plainest = sorted(uses, key=_Use.oddities)[: count // 2]
    others = [use for use in uses if use not in plainest]
    chosen = [*plainest[:1] * _LAYER_PROGRAMS, *plainest[1:], *others]  # the very plainest runs each program
    for index, use in enumerate(chosen[:count]):
        if case := use.over_time(index):
            yield case


def _fits_steps(kind: ClassDeclaration) -> bool:
    """Steps are judged without a function's own allowances, which a layer that keeps nothing need not give up."""
    whole = kind.members[CALLED].whole
    has_allowance = whole.rounding.formula_scale or whole.rounding.gradient_scale or whole.torch_variant
    return not has_allowance or kind.state is not None or TRAINING in whole.params


def written_programs(
    declaration: Declaration, write: Callable[[Draw, StepWriter], None], drawn_as: str, count: int
) -> list[Case]:
    """`write` makes a program from each draw of the arguments. `drawn_as` is the aspect that the draws see."""
    coverage = PairCoverage(random.Random(declaration.name))
    found: dict[str, Case] = {}
    fruitless = 0
    while len(found) < max(count, 1) and fruitless < _FRUITLESS_DRAWS:
        d = Draw(declaration, drawn_as, coverage)
        writer = StepWriter(declaration, d.call())
        write(d, writer)
        coverage.record(d.chosen)
        case = revise(_case_of(writer.lines, declaration.name), tags=(STATE,))
        fruitless = fruitless + 1 if case.id in found else 0
        found.setdefault(case.id, case)
    return list(found.values())


def _case_of(lines: Sequence[str], api: str) -> Case:
    return parse_line("; ".join([*lines, f"testing {api}"]), "sweep")


class _Use:
    """A case of a member's one function, spelt as a use of the class."""

    def __init__(self, kind: ClassDeclaration, name: str, member: Member, whole: Case) -> None:
        self._kind, self._name, self._member, self._whole = kind, name, member, whole
        try:
            self._args = bind(member.whole, whole.args, whole.kwargs).args
        except Unspecified:
            self._args = {}

    def once(self) -> Case | None:
        if not self._args:
            return None
        writer = self._writer()
        writer.lines.append(self._construction(writer) + self._mode() + self._link(writer))
        whole = self._whole
        return self._checked(writer, tags=whole.tags, grad=whole.grad, cotangent=whole.cotangent)

    def can_repeat(self) -> bool:
        whole = self._member.whole
        return bool(self._args) and not (whole.effects.writes and whole.changes(self._args))

    def oddities(self) -> tuple[int, int]:
        """Of the tensors, and of the constructor's arguments."""
        odd = [
            spec != TensorSpec(spec.shape, spec.dtype) or spec.dtype not in _PLAIN_DTYPES
            for spec in self._whole.tensors()
        ]
        return sum(odd), len(self._writer().arguments)

    def over_time(self, index: int) -> Case | None:
        """Several calls, in both modes, and a second layer that loads the first one's state."""
        writer = self._writer()
        writer.lines.append(f"layer = {self._construction(writer)}")
        call = self._link(writer)
        programs = [
            [f"layer{call}", f"layer{call}", "layer.eval()", f"layer{call}"],
            [f"layer{call}", "saved = layer.state_dict()", "LOAD", "loaded.eval()", f"loaded{call}"],
            ["layer.eval()", f"layer{call}", "layer.train()", f"layer{call}"],
        ]
        if self._member.whole.choices.random:  # only the last step's result may be a draw
            programs = [["layer.eval()", f"layer{call}", "layer.train()", "layer.eval()", f"layer{call}"]]
        elif "state_dict" not in self._kind.members:
            programs = [program for program in programs if "LOAD" not in program]
        for line in programs[index % len(programs)]:
            if line == "LOAD":
                writer.build("loaded")
                line = "loaded.set_state_dict(saved)"
            writer.lines.append(line)
        return self._checked(writer, tags=(STATE,))

    def _writer(self) -> StepWriter:
        constructor, member = self._kind.constructor, self._member
        given = {}
        for name, default in constructor.signature.defaults.items():
            inner = member.renamed.get(name, name)
            value = self._args[inner]
            if default is REQUIRED or value is not member.whole.signature.defaults[inner]:
                given[name] = value
        return StepWriter(constructor, given)

    def _construction(self, writer: StepWriter) -> str:
        """With the parameters that the function's sweep made in some way unusual, such as frozen."""
        unusual = [f"{state_keyword(key)}={render(spec)}" for key, spec in self._unusual_state()]
        construction = writer.construction()
        return f"{construction}.{WITH_STATE}({', '.join(unusual)})" if unusual else construction

    def _unusual_state(self) -> Iterator[tuple[str, TensorSpec]]:
        for key, name in (self._member.state_arguments or {}).items():
            spec = self._args[name]
            if type(spec) is TensorSpec and (spec.fill or spec.values or spec.range or not spec.grad):
                yield key, TensorSpec(spec.shape, spec.dtype, spec.values, spec.range, spec.fill, grad=spec.grad)

    def _mode(self) -> str:
        is_in_eval = self._args.get(TRAINING) is False and TRAINING not in self._kind.constructor.params
        return ".eval()" if is_in_eval else ""

    def _link(self, writer: StepWriter) -> str:
        own = self._member.own
        name = "" if self._name == CALLED else f".{self._name}"
        if self._member.role is Role.ATTRIBUTE:
            return name
        defaults = own.signature.defaults
        given = {key: self._args[key] for key in own.params if self._args[key] is not defaults[key]}
        return name + writer.spelled(own, given)

    def _checked(self, writer: StepWriter, **options: Any) -> Case | None:
        """None where the class cannot say what the function's case says, as with a weight of another shape."""
        case = _case_of(writer.lines, self._kind.name)
        try:
            built = next(item for item in Lowering(case.program, lambda _: "").operations if item.kind is self._kind)
        except BadStep:
            return None
        is_too_big = sum(tensor.spec.size for tensor in built.state.values()) > _MOST_STATE
        if is_too_big or not self._has_the_drawn_state(built.state):
            return None
        frozen = self._frozen(built.state) if "gradient" in options["tags"] else {}
        if frozen:
            return self._with_state(writer, frozen, options)
        return revise(case, **options)

    def _has_the_drawn_state(self, state: Mapping[str, Any]) -> bool:
        for key, name in (self._member.state_arguments or {}).items():
            drawn = [spec.shape for spec in tensors_in(self._args[name])]
            if drawn and key in state and drawn != [state[key].spec.shape]:
                return False
        return True

    def _frozen(self, state: Mapping[str, Any]) -> dict[str, Value]:
        """Some of the parameters, where no function's sweep has frozen any."""
        if self._member.state_arguments is not None:
            return {}
        rng = random.Random(self._whole.id)
        specs = {key: tensor.spec for key, tensor in state.items() if tensor.spec.grad and rng.random() < 0.5}
        return {key: TensorSpec(spec.shape, spec.dtype, grad=False) for key, spec in specs.items()}

    def _with_state(self, writer: StepWriter, state: dict[str, Value], options: dict[str, Any]) -> Case:
        words = ", ".join(f"{state_keyword(key)}={render(spec)}" for key, spec in state.items())
        fresh = self._writer()
        line = f"{fresh.construction()}.{WITH_STATE}({words})"
        fresh.lines.append(line + self._mode() + self._link(fresh))
        return revise(_case_of(fresh.lines, self._kind.name), **options)
