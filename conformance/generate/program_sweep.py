"""The cases of a sweep that are more than one call."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from conformance.cases.identity import revise
from conformance.generate.aliasing import ALIASING, aliasing_cases, has_aliasing
from conformance.generate.class_sweep import STATE, written_programs
from conformance.generate.sweep import sweep_cases
from conformance.generate.variants import Change, changed
from conformance.model.case import Case
from conformance.model.dtypes import is_float
from conformance.model.values import TensorSpec, Value
from conformance.ops.classes.objects import IN_STEPS, Object
from conformance.spec.declaration import Declaration
from conformance.spec.draw import Draw
from conformance.spec.step_writer import StepWriter

PROGRAM_ASPECTS = (ALIASING, STATE)

# Of the budget, and on top of it. A write has more kinds of program.
_SHARE_OF_VIEWS = 0.05
_SHARE_OF_WRITES = 0.1
_FILLS = ("ties", "tiny", "constant")  # steps have no exemptions, so no fill that a function may leave open


def of_single_calls(aspects: Sequence[str]) -> list[str]:
    return [aspect for aspect in aspects if aspect not in PROGRAM_ASPECTS]


def function_programs(declaration: Declaration, aspects: Sequence[str], budget: int) -> list[Case]:
    if STATE in aspects and any(isinstance(param, Object) for param in declaration.described.values()):
        return written_programs(declaration, _write_the_call, IN_STEPS, budget // 2)
    if ALIASING not in aspects or not has_aliasing(declaration):
        return []
    share = _SHARE_OF_WRITES if declaration.effects.writes else _SHARE_OF_VIEWS
    count = round(budget * share) if of_single_calls(aspects) else budget // 3
    return aliasing_cases(declaration, sweep_cases(declaration, ["arguments"], max(2 * count, 24)), count)


def _write_the_call(d: Draw, writer: StepWriter) -> None:
    writer.lines.append(writer.construction())


def program_variants(seed: Case, aspects: Sequence[str], budget: int) -> list[Case]:
    """The program itself, and with other values, dtypes and empty sizes. The oracle screens them."""
    variants = [revise(seed, tags=(*seed.tags, STATE))]
    for aspect in aspects:
        for change in _changes(seed, aspect):
            variants.append(replace(changed(seed, change), tags=(*seed.tags, aspect)))
    return list({variant.id: variant for variant in variants}.values())[:budget]


def _changes(seed: Case, aspect: str) -> list[Change]:
    if aspect == "values":
        return [partial(_of_floats, {"fill": fill, "values": None, "range": None}) for fill in _FILLS]
    if aspect == "dtypes":
        return [partial(_of_floats, {"dtype": dtype}) for dtype in ("float32", "float64")]
    if aspect == "zero-size":
        return [partial(_emptied, size) for size in sorted({size for spec in seed.tensors() for size in spec.shape})]
    return []


def _of_floats(fields: dict[str, Value], spec: TensorSpec) -> TensorSpec:
    return replace(spec, **fields) if is_float(spec.dtype) else spec


def _emptied(emptied: int, spec: TensorSpec) -> TensorSpec:
    if emptied not in spec.shape:
        return spec
    return TensorSpec(tuple(0 if size == emptied else size for size in spec.shape), spec.dtype, grad=spec.grad)
