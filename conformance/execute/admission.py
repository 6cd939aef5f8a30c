"""Whether a case may run at all, and its inputs if it may."""

from functools import lru_cache

from conformance.checks.judgement import Judgement, inconclusive
from conformance.execute.assignment import Assignment
from conformance.execute.progress import Progress
from conformance.execute.recovery import Fallback, Stage
from conformance.execute.trial import Declined
from conformance.frameworks.registry import (
    DEFAULT,
    declared_names,
    find_class,
    find_declaration,
    framework_of,
    is_allowed,
    load_declarations,
)
from conformance.generate.binding import bind_case
from conformance.generate.call import Call
from conformance.generate.inputs import make_inputs
from conformance.generate.lowering import BadStep, Lowering
from conformance.generate.programs import bind_program
from conformance.model import memory
from conformance.model.case import Case
from conformance.model.errors import first_line
from conformance.model.program import Program
from conformance.model.reason import Reason
from conformance.spec.allowed import nearest_name


def admit(case: Case, assignment: Assignment, progress: Progress) -> Call | Declined:
    """Bind a case. Nothing is allocated yet, so a case that is too big costs nothing."""
    settings = assignment.settings
    gradients = assignment.gradients and settings.oracle != "numpy"
    if not case.program.is_single_call:
        if case.order != 1 or case.infer:
            why = "`order: 2` and `infer` are only for single calls, and this case has steps or goes on after its call"
            return Declined(case, Judgement("invalid", why, Reason.NOT_ALLOWED, severity="major"))
        try:
            call = bind_program(case, lowered(case.program, settings.allow), settings.seed, gradients)
        except BadStep as error:
            return Declined(case, Judgement("invalid", str(error), Reason.NOT_ALLOWED, severity="major"))
    elif why := _why_not_allowed(case.api, settings.allow):
        return Declined(case, Judgement("invalid", why, Reason.NOT_ALLOWED, severity="major"))
    else:
        call = bind_case(case, find_declaration(case.api), settings.seed, gradients)
        call.infer = case.infer or settings.infer or settings.mode == "compiled"
    mishap = progress.turn_to(case)
    if mishap.fallback == Fallback.GIVE_UP:
        return Declined(case, inconclusive(mishap.reason, mishap.text), call)
    if memory_needed(call) > assignment.max_memory:
        need, limit = memory.readable_size(memory_needed(call)), memory.readable_size(assignment.max_memory)
        why = f"too big: it needs about {need}, and the limit is {limit} (--max-memory)"
        return Declined(case, inconclusive(Reason.TOO_BIG, why), call)
    return call


def give_inputs(call: Call, progress: Progress) -> Declined | None:
    """None if the call now has its inputs."""
    progress.turn_to(call.case)
    progress.enter(Stage.INPUTS)
    try:
        make_inputs(call)
    except Exception as error:
        why = f"no inputs could be made: {first_line(error)}"
        return Declined(call.case, inconclusive(Reason.NO_INPUTS, why), call)
    return None


def memory_needed(call: Call) -> int:
    return memory.needed(call.nbytes, bool(call.tracked))


def lowered(program: Program, patterns: tuple[str, ...]) -> Lowering:
    """Raises BadStep."""
    load_declarations(DEFAULT.name)
    return Lowering(program, lambda api: _why_not_in_steps(api, patterns))


def _why_not_in_steps(api: str, patterns: tuple[str, ...]) -> str:
    """Why a step may not call an API, or ""."""
    if framework_of(api) not in (DEFAULT, None):
        return f"{api} is not Paddle's, and steps run only on Paddle"
    return _why_not_allowed(api, patterns)


@lru_cache(maxsize=4096)
def _why_not_allowed(api: str, patterns: tuple[str, ...]) -> str:
    if find_declaration(api) or is_allowed(api, patterns):
        return ""
    if find_class(api):
        return f"{api} is a class, and the case only builds it; go on to call it or a method of it"
    hint = "if it is a tensor operation, add it with --allow"
    if close := nearest_name(api, declared_names((framework_of(api) or DEFAULT).name, with_classes=True)):
        hint = f"did you mean {close}?"
    return f"{api} is neither declared nor on the list of tensor operations; {hint}"
