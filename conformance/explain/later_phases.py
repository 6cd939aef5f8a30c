"""Scripts for failures of second-order gradients and of inferred shapes."""

from functools import partial

import numpy as np

from conformance.checks.check import Fault
from conformance.execute.trial import Trial
from conformance.explain.assertions import same_dtype, same_shape, unless_missing, worst_is_right, worst_may_be_zero
from conformance.explain.expressions import Expressions
from conformance.explain.literals import indented, is_narrow
from conformance.frameworks.dialect import listed
from conformance.frameworks.inference import placeholder, unknown_dimensions
from conformance.generate.call import Call
from conformance.model.arrays import dtype_name
from conformance.model.outcome import Outcome
from conformance.oracles.oracle import shared_cotangents
from conformance.wire.messages import UNKNOWN
from conformance.wire.second_order import SecondKey, SecondPass, direction, second_passes


class SecondOrder:
    """Its lines follow those that make the inputs."""

    def __init__(self, call: Call, write: Expressions, outcome: Outcome) -> None:
        self._call = call
        self._write = write
        self._paths = write.outputs(outcome)
        shared = shared_cotangents(call, outcome)
        self._cotangents = {index: array for index, array in enumerate(shared) if array is not None}  # by output

    def every_pass(self) -> list[str]:
        lines = self._function()
        for second_pass in second_passes(self._call.tracked):
            lines += self._one_pass(second_pass)
        return lines

    def showing(self, fault: Fault) -> list[str]:
        if fault.subject is None:  # an error or a crash, which any of the passes may have caused
            return self.every_pass()
        key: SecondKey = fault.subject.key
        if key.of_cotangent:
            name = _cotangent_name(key.position)
        else:
            name = self._write.names[key.position]
        path = f"second[{self._variables(key.second_pass).index(name)}]"
        return self._function() + self._one_pass(key.second_pass) + _gradient_assertions(self._write, path, fault)

    def _function(self) -> list[str]:
        """Defines `call`, which returns the outputs that have a cotangent."""
        write = self._write
        copied = [position for position in self._call.written if position in self._call.tracked]
        body = [line for position in copied for line in write.copying(position)]
        body.append(f"out = {write.call()}")
        body += write.in_place_result()
        body.append(f"return {listed(self._paths[index] for index in self._cotangents)}")
        return [f"def call({', '.join(write.names)}):", *indented(body)]

    def _variables(self, second_pass: SecondPass) -> list[str]:
        """Those by which a pass differentiates the gradient."""
        names = []
        if second_pass.by_inputs:
            names += [self._write.names[position] for position in self._call.tracked]
        if second_pass.by_cotangents:
            names += [_cotangent_name(index) for index in self._cotangents]
        return names

    def _one_pass(self, second_pass: SecondPass) -> list[str]:
        write = self._write
        cotangents = {_cotangent_name(index): write.tensor(array) for index, array in self._cotangents.items()}
        directions = {write.names[position]: self._direction(position) for position in second_pass.first}
        lines = [f"{name} = {source}" for name, source in cotangents.items()]
        return lines + write.dialect.second_order(
            write.names, list(cotangents), directions, self._variables(second_pass)
        )

    def _direction(self, position: int) -> str:
        like = self._call.arrays[position]
        along = direction(self._call.cotangent_seed, position, dtype_name(like.dtype), like.shape)
        return self._write.tensor(along.view(like.dtype))


def _cotangent_name(output: int) -> str:
    return f"cotangent{output}"


def _gradient_assertions(write: Expressions, path: str, fault: Fault) -> list[str]:
    exists = f"assert {path} is not None, 'no gradient'"
    if fault.finding.kind == "dtype":
        return [exists, same_dtype(write.dialect, path, fault.expected)]
    if fault.finding.kind == "shape":
        return [exists, same_shape(path, fault.expected)]
    if fault.wrong is None:
        return [exists]
    array = write.dialect.to_numpy(path, is_narrow(fault.actual))
    check = worst_is_right(array, fault.actual, fault.wrong)
    if worst_may_be_zero(fault.wrong):
        return unless_missing(path, [check])
    return [exists, check]


def graph_lines(trial: Trial, write: Expressions, unknown: tuple[int, int] | None = None) -> list[str]:
    """They set `out` without running a kernel. `unknown` is a tensor's position and one of its axes."""
    tensors = trial.job.request.tensors
    types = [placeholder(tensor, position, unknown) for position, tensor in enumerate(tensors)]
    return write.dialect.infer(write.call(), dict(zip(write.names, types)))


def inference_lines(trial: Trial, write: Expressions, outcome: Outcome | None, fault: Fault) -> list[str]:
    """The whole script, since no input needs values."""
    built = partial(graph_lines, trial, write)
    if fault.subject is None or outcome is None:
        lines = built(None)
        if trial.judgement.verdict in ("crash", "timeout"):  # which an unknown size may have caused
            for unknown in unknown_dimensions([tensor.shape for tensor in trial.job.request.tensors]):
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
