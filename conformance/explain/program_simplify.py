"""Programs that are one step simpler than a given one. Whether they are valid is for the judge to say."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from conformance.cases.identity import TESTING, revise, step_text
from conformance.cases.line import LineError, parse_line
from conformance.generate.variants import reshaped
from conformance.model.case import Case
from conformance.model.program import WITH_STATE, Link, Step
from conformance.model.values import Name, TensorSpec, Value, map_leaves

Part = Step | Link


def with_steps(case: Case, steps: Sequence[Step]) -> Iterator[Case]:
    """The case with other steps, unless they use a name that none binds, or no longer the API under test."""
    try:
        program = parse_line("; ".join([*map(step_text, steps), f"{TESTING} {case.api}"])).program
    except LineError:
        return
    if not program.is_single_call:  # which is shrunk in other ways, and finds other kinds of fault
        yield revise(case, program=program)


def fewer_steps(case: Case) -> Iterator[Case]:
    steps = case.program.steps
    for name in [name for step in steps for name in step.binds][::-1]:
        yield from with_steps(case, _without_name(steps, name))
    for size in (8, 4, 2, 1):
        for start in range(len(steps) - size, -1, -size):
            if size < len(steps):
                yield from with_steps(case, steps[:start] + steps[start + size :])


def _without_name(steps: Sequence[Step], name: str) -> list[Step]:
    """Without the step that binds a name, its place in lists, the keywords that give it, and its other users."""

    def mentions(value: Value) -> bool:
        leaves: list[Value] = []
        map_leaves(value, leaves.append)
        return Name(name) in leaves

    def without(value: Value) -> Value:
        if type(value) is not list:
            return value
        return [item for item in value if not mentions(item)] or value

    kept = []
    for step in steps:
        kwargs = {key: without(value) for key, value in step.kwargs.items() if value != Name(name)}
        step = replace(step, args=tuple(map(without, step.args)), kwargs=kwargs)
        if name not in step.binds and not mentions(step.values()):
            kept.append(step)
    return kept


def _with_part(case: Case, change: Callable[[Part], Iterator[Part | None]]) -> Iterator[Case]:
    """Each case in which one call is changed. None takes a link away."""
    steps = case.program.steps
    for index, step in enumerate(steps):
        others: list[Step] = [other for other in change(step) if isinstance(other, Step)]
        for at, link in enumerate(step.links):
            for other in change(link):
                middle = (other,) if isinstance(other, Link) else ()
                others.append(replace(step, links=(*step.links[:at], *middle, *step.links[at + 1 :])))
        for other in others:
            yield from with_steps(case, (*steps[:index], other, *steps[index + 1 :]))


def plainer_calls(case: Case) -> Iterator[Case]:
    return _with_part(case, _plainer_parts)


def _plainer_parts(part: Part) -> Iterator[Part | None]:
    if isinstance(part, Link) and part.member in (WITH_STATE, "eval", "train"):
        yield None
    for key, value in part.kwargs.items():
        if type(value) is list and value and all(type(item) is dict for item in value):  # groups of parameters
            joined = [item for group in value for item in group.get("params", ())]
            yield replace(part, kwargs=part.kwargs | {key: joined})


def smaller_sizes(case: Case) -> Iterator[Case]:
    """A size may be an argument too, as a layer's channels are."""
    sizes = {size for spec in case.tensors() for size in spec.shape}
    leaves: list[Value] = []
    map_leaves([step.values() for step in case.program.steps], leaves.append)
    numbers = {leaf for leaf in leaves if type(leaf) is int and leaf > 1}
    for old in sorted(sizes | numbers, reverse=True):
        for new in dict.fromkeys((1, 2, old // 2, old - 1)):
            if 0 < new < old or (old, new) == (0, 1):
                yield _resized(case, old, new)


def _resized(case: Case, old: int, new: int) -> Case:
    def change(leaf: Value) -> Value:
        if type(leaf) is TensorSpec and old in leaf.shape:
            return reshaped(leaf, [new if size == old else size for size in leaf.shape])
        return new if type(leaf) is int and leaf == old else leaf

    return revise(case, program=case.program.changed(change))
