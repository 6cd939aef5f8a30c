"""One step of a recurrent layer."""

from collections.abc import Callable
from typing import Any

import numpy as np

from conformance.declare import OMIT, WIDE, Array, Draw, Drawn, Tensor, Unspecified, because, require
from conformance.model.values import TensorSpec
from conformance.ops.classes.layers.common import MILD_FILLS, WITHOUT
from conformance.ops.families.dependent import Dependent, require_shape
from conformance.ops.families.layers.common import one_of
from conformance.spec.classes import declared_class
from conformance.spec.instances import Function, Layer, States, method, parameter

GATES = because("a state is a sum of gated terms of about 1, which may cancel", lambda a: 1.0)
SLOPES = because(
    "a gate's slope is made from its rounded output, as in 1 - tanh**2, and a weight's gradient sums it over the rows",
    lambda a: {"inputs": 4, "states": 4, ...: 4 * max(np.abs(a.inputs).sum(0).max(initial=0), 1.0)},
)
SIZES: dict[str, Any] = {
    "input_size": Drawn(lambda d: d.dim("features")),
    "hidden_size": Drawn(lambda d: d.dim("hidden"), invalid=[0]),
    "bias_ih_attr": WITHOUT,
    "bias_hh_attr": WITHOUT,
    "formula_scale": GATES,
}
ACTIVATION = one_of("tanh", "relu")
PROJECTION = Drawn(lambda d: d.pick("proj_size", (OMIT, 0, max(d.hidden_size - 1, 0))), invalid=[-1, 10**4])


def widths(a: Any, parts: int) -> list[int]:
    """Of the hidden state, and of an LSTM's cell state."""
    return [getattr(a, "proj_size", 0) or a.hidden_size, a.hidden_size][:parts]


def drawn_state(d: Draw, leading: list[int], sizes: list[int]) -> Any:
    specs = tuple(TensorSpec((*leading, size), d.inputs.dtype) for size in sizes)
    return specs if len(specs) > 1 else specs[0]


def states_like(build: Callable[[Draw], Any]) -> Dependent:
    return Dependent(WIDE, build=build, optional=True, fills=MILD_FILLS)


def _weights(gates: int) -> Callable[[Any], States]:
    def state(a: Any) -> States:
        projection = getattr(a, "proj_size", 0)
        require(a.hidden_size > 0, "hidden_size must be positive")
        require(0 <= projection < a.hidden_size, "proj_size must be smaller than hidden_size")
        if a.weight_ih_attr is False or a.weight_hh_attr is False:
            raise Unspecified("the documentation has no cell without a weight")
        rows = gates * a.hidden_size
        return {
            "weight_ih": parameter([rows, a.input_size]),
            "weight_hh": parameter([rows, projection or a.hidden_size]),
            "bias_ih": None if a.bias_ih_attr is False else parameter([rows]),
            "bias_hh": None if a.bias_hh_attr is False else parameter([rows]),
            "weight_ho": parameter([a.hidden_size, projection]) if projection else None,
        }

    return state


def _step(parts: int) -> Callable[[Function], Function]:
    return method(
        inputs=Tensor(WIDE, "batch input_size", fills=MILD_FILLS),
        states=states_like(lambda d: drawn_state(d, [d.dim("batch")], widths(d, parts))),
        terms=lambda a: a.input_size + a.hidden_size,
        formula_scale=GATES,
        gradient_scale=SLOPES,
        outputs=1 + parts,
    )


class Cell(Layer):
    __call__: Callable[..., Any]

    def sums(self, inputs: Array, hidden: Array) -> tuple[Array, Array]:
        """What the input and the hidden state each add to the gates."""
        own = self.state
        require(inputs.ndim == 2, "inputs must be [batch, input_size]")
        require_shape(inputs, "inputs", (len(inputs), own["weight_ih"].shape[1]))
        if hidden.shape != (len(inputs), own["weight_hh"].shape[1]):
            raise Unspecified("only a state of [batch, hidden_size] is documented, though another may broadcast")
        return inputs @ own["weight_ih"].T + own.get("bias_ih", 0), hidden @ own["weight_hh"].T + own.get("bias_hh", 0)

    def at_rest(self, inputs: Array) -> Any:
        """The state where none is given."""
        return inputs.new_zeros((*inputs.shape[:1], self.state["weight_hh"].shape[1]))


@declared_class("nn.SimpleRNNCell", state=_weights(1), activation=ACTIVATION, **SIZES)
class SimpleRNNCell(Cell):
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        activation: str = "tanh",
        weight_ih_attr: Any = None,
        weight_hh_attr: Any = None,
        bias_ih_attr: Any = None,
        bias_hh_attr: Any = None,
    ) -> None:
        self.activation = activation

    @_step(1)
    def __call__(self, inputs: Array, states: Any = None) -> Any:
        from_input, from_hidden = self.sums(inputs, self.at_rest(inputs) if states is None else states)
        hidden = getattr(from_input + from_hidden, self.activation)()
        return hidden, hidden


@declared_class("nn.GRUCell", state=_weights(3), **SIZES)
class GRUCell(Cell):
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        weight_ih_attr: Any = None,
        weight_hh_attr: Any = None,
        bias_ih_attr: Any = None,
        bias_hh_attr: Any = None,
    ) -> None:
        pass

    @_step(1)
    def __call__(self, inputs: Array, states: Any = None) -> Any:
        hidden = self.at_rest(inputs) if states is None else states
        from_input, from_hidden = (sums.chunk(3, 1) for sums in self.sums(inputs, hidden))
        reset, update = ((from_input[gate] + from_hidden[gate]).sigmoid() for gate in (0, 1))
        candidate = (from_input[2] + reset * from_hidden[2]).tanh()
        hidden = update * hidden + (1 - update) * candidate
        return hidden, hidden


@declared_class("nn.LSTMCell", state=_weights(4), proj_size=PROJECTION, **SIZES)
class LSTMCell(Cell):
    """It returns the output and then both states, where torch returns the states alone."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        weight_ih_attr: Any = None,
        weight_hh_attr: Any = None,
        bias_ih_attr: Any = None,
        bias_hh_attr: Any = None,
        proj_size: int = 0,
    ) -> None:
        self.hidden_size = hidden_size

    def at_rest(self, inputs: Array) -> Any:
        return super().at_rest(inputs), inputs.new_zeros((*inputs.shape[:1], self.hidden_size))

    @_step(2)
    def __call__(self, inputs: Array, states: Any = None) -> Any:
        hidden, cell = self.at_rest(inputs) if states is None else states
        from_input, from_hidden = self.sums(inputs, hidden)
        if cell.shape != (len(inputs), self.hidden_size):
            raise Unspecified("only a cell state of [batch, hidden_size] is documented, though another may broadcast")
        admit, forget, candidate, emit = (from_input + from_hidden).chunk(4, 1)
        cell = forget.sigmoid() * cell + admit.sigmoid() * candidate.tanh()
        hidden = emit.sigmoid() * cell.tanh()
        if "weight_ho" in self.state:
            hidden = hidden @ self.state["weight_ho"]
        return hidden, (hidden, cell)
