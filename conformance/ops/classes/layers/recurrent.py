"""Layers that run a cell along a sequence."""

from collections.abc import Callable
from typing import Any

import numpy as np

from conformance.declare import INDEX, OMIT, WIDE, Array, Draw, Tensor, Unspecified, Values, because, require, torch
from conformance.ops.classes.layers.cells import (
    ACTIVATION,
    GATES,
    PROJECTION,
    SIZES,
    Cell,
    GRUCell,
    LSTMCell,
    SimpleRNNCell,
    drawn_state,
    states_like,
    widths,
)
from conformance.ops.classes.layers.common import MILD_FILLS, Container, dropped, inner_dropout
from conformance.ops.families.dependent import Dependent, require_shape, size_of
from conformance.ops.families.layers.common import one_of
from conformance.spec.classes import declared_class, state_under
from conformance.spec.instances import Function, Layer, States, method, new

_BATCH_FIRST = "The batch comes first by default, where torch has time first."


def _swapped(sequences: Array, time_major: bool) -> Array:
    """From the layer's order of axes to time first, or back."""
    require(sequences.ndim == 3, "inputs must have a batch, a time and a feature axis")
    return sequences if time_major else sequences.transpose(0, 1)


def _where(valid: Array, new_state: Any, old_state: Any) -> Any:
    if torch.is_tensor(new_state):
        return torch.where(valid, new_state, old_state)
    return tuple(torch.where(valid, *pair) for pair in zip(new_state, old_state))


def _run(cell: Cell, sequence: Array, state: Any, lengths: Array | None, backwards: bool) -> tuple[Array, Any]:
    """Time comes first. Padding leaves the state as it is."""
    count = len(sequence)
    if not count:
        raise Unspecified("the documentation has no sequence without steps")
    require_shape(lengths, "sequence_length", sequence.shape[1:2])
    if lengths is not None and ((lengths < 0) | (lengths > count)).any():
        raise Unspecified("a length is negative, or longer than the sequence")
    state = cell.at_rest(sequence[0]) if state is None else state
    outputs = {}
    for time in reversed(range(count)) if backwards else range(count):
        output, stepped = cell(sequence[time], state)
        if lengths is None:
            outputs[time], state = output, stepped
        else:
            valid = (time < lengths)[:, None]
            outputs[time], state = output * valid, _where(valid, stepped, state)
    return torch.stack([outputs[time] for time in range(count)]), state


def _padding(a: Any) -> Any:
    """A mask for the first output. The final states, of which there are at most four, are all judged."""
    if a.sequence_length is None:
        return False
    padded = np.arange(a.inputs.shape[0 if a.time_major else 1])[:, None] >= a.sequence_length
    return [(padded if a.time_major else padded.T)[..., None], *[False] * 4]


def _lengths(v: Values) -> Array:
    return v.integers(1, size_of(v.args.inputs, 0 if v.args.time_major else 1))


def _sequences(d: Draw) -> list[int]:
    sizes = [d.dim("batch"), d.dim("time")]
    return [*(sizes[::-1] if d.time_major else sizes), d.dim("features")]


_SEQUENCES: dict[str, Any] = {
    "inputs": Tensor(WIDE, _sequences, fills=MILD_FILLS, last_block=32),
    "undefined": because("the documentation does not say what the output holds at padding", _padding),
}


def _cell_names(a: Any) -> list[list[str]]:
    """By layer, then by direction."""
    if a.num_layers < 1:
        raise Unspecified("the documentation has no network without layers")
    directions = ["cell"] if a.direction == "forward" else ["cell_fw", "cell_bw"]
    return [[f"{depth}.{name}" for name in directions] for depth in range(a.num_layers)]


def _stacked_weights(kind: type[Cell]) -> Callable[[Any], States]:
    def state(a: Any) -> States:
        known = kind.declaration.constructor.params
        shared = {name: value for name, value in vars(a).items() if name in known}
        found: dict[str, Any] = {}
        for names in _cell_names(a):
            for name in names:
                found |= state_under(name, kind, **shared)
            shared["input_size"] = len(names) * widths(a, 1)[0]
        return found

    return state


def _over_sequences(parts: int) -> Callable[[Function], Function]:
    def initial_states(d: Draw) -> Any:
        return drawn_state(d, [sum(map(len, _cell_names(d))), d.dim("batch")], widths(d, parts))

    def judged_outputs(a: Any) -> Any:
        padding = _padding(a)
        return tuple(range(1, 1 + parts)) if padding and padding[0].any() else True

    return method(
        differentiable=because("an output that is open at padding has no one gradient", judged_outputs),
        initial_states=states_like(initial_states),
        sequence_length=Tensor(INDEX, "batch", values=_lengths, optional=True),
        terms=lambda a: (a.input_size + a.hidden_size) * a.num_layers,
        formula_scale=GATES,
        outputs=1 + parts,
        **_SEQUENCES,
    )


def _bias_attr(name: str) -> Callable[[Draw], Any]:
    """A framework may leave its fused kernel without a bias, so the other aspects keep both."""
    return lambda d: d.pick(name, (OMIT, False, None)) if d.aspect == "arguments" else OMIT


_STACK: dict[str, Any] = {
    **SIZES,
    "bias_ih_attr": _bias_attr("bias_ih_attr"),
    "bias_hh_attr": _bias_attr("bias_hh_attr"),
    "num_layers": [2, 3],
    "direction": one_of("forward", "bidirect", "bidirectional"),
    "dropout": inner_dropout("dropout"),
}


class _Stack(Layer):
    time_major: bool
    dropout: float

    def build(self, kind: type[Cell], hidden_size: int, num_layers: int, direction: str, **options: Any) -> None:
        self.num_layers, self.direction = num_layers, direction
        # A cell reads its input size from its weights.
        self.cells = [[self.part(kind, name, 0, hidden_size, **options) for name in row] for row in _cell_names(self)]

    def _initial(self, initial_states: Any) -> list[Any]:
        """For each cell."""
        count = sum(map(len, self.cells))
        if initial_states is None:
            return [None] * count
        parts = [initial_states] if torch.is_tensor(initial_states) else initial_states
        require(all(part.ndim == 3 and len(part) == count for part in parts), "each cell needs one initial state")
        return list(zip(*parts)) if len(parts) > 1 else list(parts[0])

    @_over_sequences(1)
    def __call__(self, inputs: Array, initial_states: Any = None, sequence_length: Array | None = None) -> Any:
        sequence, initial = _swapped(inputs, self.time_major), iter(self._initial(initial_states))
        finals = []
        for depth, cells in enumerate(self.cells):
            if depth:
                sequence = dropped(sequence, self.dropout, self.training)
            runs = [_run(cell, sequence, next(initial), sequence_length, at == 1) for at, cell in enumerate(cells)]
            sequence = torch.cat([outputs for outputs, _ in runs], 2)
            finals += [state for _, state in runs]
        if torch.is_tensor(finals[0]):
            return _swapped(sequence, self.time_major), torch.stack(finals)
        return _swapped(sequence, self.time_major), tuple(map(torch.stack, zip(*finals)))


@declared_class("nn.SimpleRNN", state=_stacked_weights(SimpleRNNCell), activation=ACTIVATION, **_STACK)
class SimpleRNN(_Stack):
    __doc__ = _BATCH_FIRST

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        direction: str = "forward",
        time_major: bool = False,
        dropout: float = 0.0,
        activation: str = "tanh",
        weight_ih_attr: Any = None,
        weight_hh_attr: Any = None,
        bias_ih_attr: Any = None,
        bias_hh_attr: Any = None,
    ) -> None:
        self.time_major, self.dropout = time_major, dropout
        self.build(SimpleRNNCell, hidden_size, num_layers, direction, activation=activation)


@declared_class("nn.GRU", state=_stacked_weights(GRUCell), **_STACK)
class GRU(_Stack):
    __doc__ = _BATCH_FIRST

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        direction: str = "forward",
        time_major: bool = False,
        dropout: float = 0.0,
        weight_ih_attr: Any = None,
        weight_hh_attr: Any = None,
        bias_ih_attr: Any = None,
        bias_hh_attr: Any = None,
    ) -> None:
        self.time_major, self.dropout = time_major, dropout
        self.build(GRUCell, hidden_size, num_layers, direction)


@declared_class("nn.LSTM", state=_stacked_weights(LSTMCell), proj_size=PROJECTION, **_STACK)
class LSTM(_Stack):
    __doc__ = _BATCH_FIRST

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        direction: str = "forward",
        time_major: bool = False,
        dropout: float = 0.0,
        weight_ih_attr: Any = None,
        weight_hh_attr: Any = None,
        bias_ih_attr: Any = None,
        bias_hh_attr: Any = None,
        proj_size: int = 0,
    ) -> None:
        self.time_major, self.dropout = time_major, dropout
        self.build(LSTMCell, hidden_size, num_layers, direction)

    @_over_sequences(2)
    def __call__(self, inputs: Array, initial_states: Any = None, sequence_length: Array | None = None) -> Any:
        return super().__call__(inputs, initial_states, sequence_length)


def _kind_of(d: Draw, name: str) -> str:
    return d.pick(name, ("SimpleRNNCell", "GRUCell", "LSTMCell"))


def _drawn_cell(name: str) -> Callable[[Draw], Any]:
    return lambda d: new(f"nn.{_kind_of(d, name)}", d.dim("features"), d.dim(f"hidden of {name}"))


def _drawn_cell_state(d: Draw, name: str) -> Any:
    parts = 2 if _kind_of(d, name) == "LSTMCell" else 1
    return drawn_state(d, [d.dim("batch")], [d.dim(f"hidden of {name}")] * parts)


# A case that builds a cell first has several steps. Those cannot leave the output at padding open, so sweeps draw none.
_UNDRAWN_LENGTHS = Dependent(INDEX, values=_lengths, when=lambda d: False)


@declared_class("nn.RNN", cell=_drawn_cell("cell"), formula_scale=GATES)
class RNN(Container):
    """It runs a given cell. torch's RNN is Paddle's SimpleRNN."""

    def __init__(self, cell: Cell, is_reverse: bool = False, time_major: bool = False) -> None:
        self.cell, self.is_reverse, self.time_major = self.adopt("cell", cell), is_reverse, time_major

    @method(
        initial_states=states_like(lambda d: _drawn_cell_state(d, "cell")),
        sequence_length=_UNDRAWN_LENGTHS,
        **_SEQUENCES,
    )
    def __call__(self, inputs: Array, initial_states: Any = None, sequence_length: Array | None = None) -> Any:
        sequence = _swapped(inputs, self.time_major)
        outputs, state = _run(self.cell, sequence, initial_states, sequence_length, self.is_reverse)
        return _swapped(outputs, self.time_major), state


@declared_class("nn.BiRNN", cell_fw=_drawn_cell("cell_fw"), cell_bw=_drawn_cell("cell_bw"), formula_scale=GATES)
class BiRNN(Container):
    def __init__(self, cell_fw: Cell, cell_bw: Cell, time_major: bool = False) -> None:
        self.cells = [self.adopt("cell_fw", cell_fw), self.adopt("cell_bw", cell_bw)]
        self.time_major = time_major

    @method(
        initial_states=states_like(lambda d: [_drawn_cell_state(d, name) for name in ("cell_fw", "cell_bw")]),
        sequence_length=_UNDRAWN_LENGTHS,
        **_SEQUENCES,
    )
    def __call__(self, inputs: Array, initial_states: Any = None, sequence_length: Array | None = None) -> Any:
        sequence = _swapped(inputs, self.time_major)
        initial = (None, None) if initial_states is None else initial_states
        require(len(initial) == 2, "each direction needs one initial state")
        runs = [_run(cell, sequence, initial[at], sequence_length, at == 1) for at, cell in enumerate(self.cells)]
        outputs, states = zip(*runs)
        return _swapped(torch.cat(outputs, 2), self.time_major), states
