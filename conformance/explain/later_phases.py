"""Scripts for failures of second-order gradients and of inferred shapes."""

import numpy as np

from conformance.checks.check import Fault
from conformance.execute.trial import Trial
from conformance.explain.assertions import same_shape, worst_is_right
from conformance.explain.expressions import Expressions
from conformance.explain.literals import indented, is_narrow
from conformance.frameworks.inference import placeholder, unknown_dimensions
from conformance.model.arrays import dtype_name
from conformance.model.outcome import Outcome
from conformance.oracles.oracle import shared_cotangents
from conformance.wire.messages import UNKNOWN
from conformance.wire.second_order import SecondKey, SecondPass, direction, second_passes


def second_order_lines(trial: Trial, write: Expressions, outcome: Outcome, fault: Fault) -> list[str]:
    """They follow those that make the inputs."""
    call = trial.call
    cotangents = {index: item for index, item in enumerate(shared_cotangents(call, outcome)) if item is not None}
    names = {index: f"cotangent{index}" for index in cotangents}
    paths = write.outputs(outcome)
    operands = ", ".join(write.names)
    lines = [f"def call({operands}):"]
    copies = [at for at in call.written if at in call.tracked]
    lines += [f"    {write.operand(at)} = {write.dialect.writable(write.names[at])}" for at in copies]
    lines.append(f"    out = {write.call()}")
    if call.written:
        lines.append(f"    out = {write.operand(call.written[0])} if out is None else out")
    lines.append(f"    return [{', '.join(paths[index] for index in cotangents)}]")

    def lines_of(second_pass: SecondPass) -> tuple[list[str], list[str]]:
        by = [write.names[position] for position in call.tracked if second_pass.by_inputs]
        by += [name for name in names.values() if second_pass.by_cotangents]
        made = [f"{names[index]} = {write.tensor(item)}" for index, item in cotangents.items()]
        directions = {}
        for position in second_pass.first:
            like = call.arrays[position]
            along = direction(call.cotangent_seed, position, dtype_name(like.dtype), like.shape).view(like.dtype)
            directions[write.names[position]] = write.tensor(along)
        return made + write.dialect.second_order(write.names, list(names.values()), directions, by), by

    if fault.subject is None:  # an error or a crash, which any of the passes may have caused
        return lines + [line for second_pass in second_passes(call.tracked) for line in lines_of(second_pass)[0]]
    key: SecondKey = fault.subject.key
    of_pass, by = lines_of(key.second_pass)
    path = f"second[{by.index(names[key.position] if key.of_cotangent else write.names[key.position])}]"
    return lines + of_pass + _gradient_assertions(write, path, fault)


def _gradient_assertions(write: Expressions, path: str, fault: Fault) -> list[str]:
    lines = [f"assert {path} is not None, 'no gradient'"]
    if fault.finding.kind == "dtype":
        lines.append(f"assert {path}.dtype == {write.dialect.dtype(dtype_name(fault.expected.dtype))}, {path}.dtype")
    elif fault.finding.kind == "shape":
        lines.append(same_shape(path, fault.expected))
    elif fault.wrong is not None:
        lines.append(worst_is_right(write.dialect.to_numpy(path, is_narrow(fault.actual)), fault.actual, fault.wrong))
    return lines


def inference_lines(trial: Trial, write: Expressions, outcome: Outcome | None, fault: Fault) -> list[str]:
    """The whole script, since no input needs values."""
    tensors = trial.job.request.tensors

    def built(unknown: tuple[int, int] | None) -> list[str]:
        types = [placeholder(tensor, position, unknown) for position, tensor in enumerate(tensors)]
        return write.dialect.infer(write.call(), dict(zip(write.names, types)))

    if fault.subject is None or outcome is None:
        lines = built(None)
        if trial.judgement.verdict in ("crash", "timeout"):  # which an unknown size may have caused
            for unknown in unknown_dimensions([tensor.shape for tensor in tensors]):
                lines += ["try:", *indented(built(unknown)), "except Exception:", "    pass"]
        return lines
    unknown, index = fault.subject.key
    if index is None:
        return [*built(None), *write.same_structure(outcome.structure)]
    path, want = write.outputs(outcome)[index], fault.expected
    if fault.finding.kind == "dtype":
        name = dtype_name(want.dtype)
        return [*built(unknown), f"assert {write.dialect.dtype_name(path)} == {name!r}, {path}.dtype"]
    if fault.actual is not None:  # it was unknown without need
        return [*built(unknown), same_shape(path, want)]
    shape = [int(size) for size in np.shape(want)]
    return [
        *built(unknown),
        f"shape = [size if isinstance(size, int) else {UNKNOWN} for size in {path}.shape]",
        f"assert len(shape) == {len(shape)} and all(a in (b, {UNKNOWN}) for a, b in zip(shape, {shape})), shape",
    ]
