"""Recurrent layers."""

from typing import Any

from conformance.declare import OMIT, WIDE, Array, Choice, Draw, Drawn, Tensor, Unspecified, require, torch
from conformance.model.values import TensorSpec
from conformance.spec.classes import declared_class, state_under
from conformance.spec.instances import Layer, States, method, parameter

_BIAS = Choice(False)


def _cell_state(a: Any) -> States:
    gates = 4 * a.hidden_size
    return {
        "weight_ih": parameter([gates, a.input_size]),
        "weight_hh": parameter([gates, a.hidden_size]),
        "bias_ih": None if a.bias_ih_attr is False else parameter([gates]),
        "bias_hh": None if a.bias_hh_attr is False else parameter([gates]),
    }


def _pair(d: Draw, name: str, shape: list[int]) -> Any:
    """The hidden and the cell state, or neither."""
    if not d.pick(f"{name} given", (False, True)):
        return OMIT
    return TensorSpec(tuple(shape), d.inputs.dtype), TensorSpec(tuple(shape), d.inputs.dtype)


class _Pair(Tensor):
    def draw(self, d: Draw, name: str) -> Any:
        assert callable(self.shape)
        return _pair(d, name, list(self.shape(d)))


_SIZES: dict[str, Any] = {
    "input_size": Drawn(lambda d: d.dim("features")),
    "hidden_size": Drawn(lambda d: d.dim("hidden")),
    "bias_ih_attr": _BIAS,
    "bias_hh_attr": _BIAS,
}
_MILD = ("ties", "tiny", "constant")


@declared_class("nn.LSTMCell", state=_cell_state, **_SIZES)
class LSTMCell(Layer):
    """The gates are in the order input, forget, cell, output."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        weight_ih_attr: Any = None,
        weight_hh_attr: Any = None,
        bias_ih_attr: Any = None,
        bias_hh_attr: Any = None,
    ) -> None:
        require(hidden_size > 0, "hidden_size must be positive")
        self.input_size, self.hidden_size = input_size, hidden_size

    @method(
        inputs=Tensor(WIDE, "batch input_size", fills=_MILD),
        states=_Pair(WIDE, lambda d: [d.dim("batch"), d.hidden_size], fills=_MILD),
        terms=lambda a: a.input_size + a.hidden_size,
    )
    def __call__(self, inputs: Array, states: Any = None) -> Any:
        require(inputs.ndim == 2 and inputs.shape[1] == self.input_size, "inputs must be [batch, input_size]")
        shape = (len(inputs), self.hidden_size)
        hidden, cell = states or (inputs.new_zeros(shape), inputs.new_zeros(shape))
        require(hidden.shape == cell.shape == shape, "each state must be [batch, hidden_size]")
        own = self.state
        gates = inputs @ own["weight_ih"].T + own.get("bias_ih", 0)
        gates = gates + hidden @ own["weight_hh"].T + own.get("bias_hh", 0)
        admit, forget, candidate, emit = gates.chunk(4, 1)
        cell = forget.sigmoid() * cell + admit.sigmoid() * candidate.tanh()
        hidden = emit.sigmoid() * cell.tanh()
        return hidden, (hidden, cell)


def _cell_names(a: Any) -> list[list[str]]:
    """By layer, then by direction."""
    require(a.direction in ("forward", "bidirect", "bidirectional"), "direction must be forward or bidirect")
    directions = ["cell"] if a.direction == "forward" else ["cell_fw", "cell_bw"]
    return [[f"{depth}.{name}" for name in directions] for depth in range(a.num_layers)]


def _stack_state(a: Any) -> States:
    found = {}
    for depth, names in enumerate(_cell_names(a)):
        features = len(names) * a.hidden_size if depth else a.input_size
        for name in names:
            found |= state_under(name, LSTMCell, features, a.hidden_size, None, None, a.bias_ih_attr, a.bias_hh_attr)
    return found


def _sequences(d: Draw) -> list[int]:
    sizes = [d.dim("batch"), d.dim("time")]
    return [*(sizes[::-1] if d.time_major else sizes), d.input_size]


@declared_class("nn.LSTM", state=_stack_state, num_layers=[2], direction=["bidirect"], **_SIZES)
class LSTM(Layer):
    """The batch comes first by default, where torch has time first."""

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
        self.num_layers, self.direction, self.time_major, self.dropout = num_layers, direction, time_major, dropout
        self.hidden_size = hidden_size
        self.cells = []
        for depth, names in enumerate(_cell_names(self)):
            features = len(names) * hidden_size if depth else input_size
            self.cells.append([self.part(LSTMCell, name, features, hidden_size) for name in names])

    @method(
        inputs=Tensor(WIDE, _sequences, fills=_MILD),
        initial_states=_Pair(
            WIDE, lambda d: [d.num_layers * len(_cell_names(d)[0]), d.dim("batch"), d.hidden_size], fills=_MILD
        ),
        terms=lambda a: a.input_size + a.hidden_size,
        outputs=3,
    )
    def __call__(self, inputs: Array, initial_states: Any = None) -> Any:
        if self.dropout and self.training and self.num_layers > 1:
            raise Unspecified("dropout between the layers is random")
        require(inputs.ndim == 3, "inputs must have a batch, a time and a feature axis")
        sequence = inputs if self.time_major else inputs.transpose(0, 1)
        if not len(sequence):
            raise Unspecified("a sequence of no steps")
        finals: list[Any] = []
        for cells in self.cells:
            outputs = []
            for backwards, cell in enumerate(cells):
                state = initial_states and tuple(item[len(finals)] for item in initial_states)
                steps = []
                for item in sequence.flip(0) if backwards else sequence:
                    output, state = cell(item, state)
                    steps.append(output)
                outputs.append(torch.stack(steps[::-1] if backwards else steps))
                finals.append(state)
            sequence = torch.cat(outputs, 2)
        hidden, cell_state = (torch.stack(items) for items in zip(*finals))
        return sequence if self.time_major else sequence.transpose(0, 1), (hidden, cell_state)
