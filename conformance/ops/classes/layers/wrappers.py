"""What takes a layer and gives one back. A function that does so is declared as the class of its result."""

import copy
from collections.abc import Callable
from typing import Any

from conformance.declare import WIDE, Array, Draw, Tensor, Unspecified, because, require, torch
from conformance.model.values import TensorSpec
from conformance.ops.classes.layers.attention import SUMS
from conformance.ops.classes.layers.common import MILD_FILLS, Container
from conformance.ops.classes.layers.normalisation import as_matrix, power_iterated
from conformance.spec.classes import declared_class
from conformance.spec.instances import Instance, Layer, States, buffer, method, new, parameter
from conformance.spec.step_writer import StepWriter


def _weighted_layer(d: Draw) -> Any:
    """Either takes [batch, channels, features]."""
    if d.pick("layer", ("Linear", "Conv1D")) == "Linear":
        return new("nn.Linear", d.dim("features"), d.dim("outputs"))
    return new("nn.Conv1D", d.dim("channels"), d.dim("outputs"), 2)


_INPUT = Tensor(WIDE, "batch channels features", fills=MILD_FILLS, last_block=32)


def _shape_of_weight(a: Any) -> tuple[int, ...]:
    require(a.name in a.layer.state, f"the layer has no parameter {a.name}")
    shape: tuple[int, ...] = a.layer.state[a.name].shape
    if 0 in shape:
        raise Unspecified("an empty weight has no norm to divide by")
    if a.dim is not None and a.dim < 0:
        raise Unspecified("dim is documented not to be negative")
    require(a.dim is None or a.dim < len(shape), "dim must be an axis of the weight")
    return shape


class _Reparametrised(Container):
    """Paddle changes the given layer and returns it, so that layer's own calls are redirected here."""

    weight: Callable[[], Array]

    def take_over(self, layer: Any, name: str) -> None:
        require(isinstance(layer, Layer), "layer must be a layer")
        self.inner, self.name, self.kind = layer, name, type(layer)
        layer.wrappers = {name: self}
        layer.__class__ = type(self.kind.__name__, (self.kind,), {"__call__": staticmethod(self.__call__)})

    @method(input=_INPUT)
    def __call__(self, input: Array) -> Any:
        plain = copy.copy(self.inner)
        plain.__class__ = self.kind
        state = self.inner.state | {self.name: self.weight()}
        plain.state = dict(state)
        result = plain(input)
        if any(plain.state[key] is not tensor for key, tensor in state.items()):
            raise Unspecified("the declaration does not model a wrapped layer that changes a buffer")
        return result

    # The inner layer's tensors are not among this object's, so it cannot list or save them.
    state_dict = set_state_dict = parameters = None  # type: ignore[assignment]


def _direction_and_magnitude(a: Any) -> States:
    shape = _shape_of_weight(a)
    magnitude = [] if a.dim is None else [shape[a.dim]]
    return {f"{a.name}_v": parameter(shape), f"{a.name}_g": parameter(magnitude, domain=(0.5, 2))}


@declared_class(
    "nn.utils.weight_norm", state=_direction_and_magnitude, layer=_weighted_layer, dim=[1, None], formula_scale=SUMS
)
class WeightNorm(_Reparametrised):
    """The magnitude is a vector, where torch keeps the weight's rank. Both new parameters get generated values."""

    def __init__(self, layer: Any, name: str = "weight", dim: int | None = 0) -> None:
        self.take_over(layer, name)
        self.dim = dim

    def weight(self) -> Array:
        direction, magnitude = self.state[f"{self.name}_v"], self.state[f"{self.name}_g"]
        if self.dim is None:
            return magnitude * direction / direction.norm()
        norms = as_matrix(direction, self.dim).norm(dim=1)
        return (direction.movedim(self.dim, -1) * magnitude / norms).movedim(-1, self.dim)


def _normalised_layer(d: Draw) -> Any:
    return new("nn.utils.weight_norm", _weighted_layer(d), dim=d.pick("dim", (0, 1, None)))


@declared_class("nn.utils.remove_weight_norm", layer=_normalised_layer, formula_scale=SUMS)
class WithoutWeightNorm(_Reparametrised):
    def __init__(self, layer: Any, name: str = "weight") -> None:
        norm = getattr(layer, "wrappers", {}).get(name, layer)
        require(isinstance(norm, WeightNorm) and norm.name == name, f"{name} has no weight normalisation")
        fixed = norm.weight().detach()
        self.inner, self.name, self.kind = norm.inner, name, norm.kind
        self.weight = norm.weight = lambda: fixed
        self.inner.wrappers = {}


def _power_vectors(a: Any) -> States:
    shape = _shape_of_weight(a)
    if a.dim is None:
        raise Unspecified("the documentation does not say which axis dim=None stands for")
    rows = shape[a.dim]
    return {f"{a.name}_u": buffer([rows]), f"{a.name}_v": buffer([torch.Size(shape).numel() // rows])}


@declared_class(
    "nn.utils.spectral_norm",
    state=_power_vectors,
    layer=_weighted_layer,
    n_power_iterations=[2, 5],
    dim=lambda d: d.pick("dim", (0, 1)),
    formula_scale=SUMS,
)
class SpectralNorm(_Reparametrised):
    """As in torch, u and v move on with each call in training, and stay as they are outside it.

    As in the paper, u and v are constants."""

    def __init__(
        self, layer: Any, name: str = "weight", n_power_iterations: int = 1, eps: float = 1e-12, dim: Any = None
    ) -> None:
        require(n_power_iterations > 0, "n_power_iterations must be positive")
        if eps > 1e-12:
            raise Unspecified("the documentation gives no formula with an eps that counts")
        self.take_over(layer, name)
        self.iterations, self.dim = n_power_iterations, dim

    def weight(self) -> Array:
        weight, keys = self.inner.state[self.name], (f"{self.name}_u", f"{self.name}_v")
        matrix = as_matrix(weight, self.dim)
        u, v = (self.state[key].clone() for key in keys)  # a later call writes to the buffers
        if self.inner.training:
            u, v = power_iterated(matrix, u, self.iterations)
            self.state.update(zip(keys, (u, v)))
        return weight / (u @ matrix @ v)


@declared_class("DataParallel", layers=_weighted_layer, formula_scale=SUMS)
class DataParallel(Container):
    """A case has one process, in which the wrapped layer's results and gradients stay as they are."""

    def __init__(self, layers: Any, *, find_unused_parameters: bool = False) -> None:
        require(isinstance(layers, Layer), "layers must be a layer")
        self.inner, self.state = layers, layers.state

    @method(input=_INPUT)
    def __call__(self, input: Array) -> Any:
        return self.inner(input)


def _predictions(d: Draw, s: StepWriter) -> None:
    features = d.dim("features")
    layers = (new("nn.Linear", features, 2), new("nn.BatchNorm1D", features, epsilon=0.5), new("nn.Dropout", 0.5))
    s.build("model", network=d.pick("network", layers))
    batch = TensorSpec((d.dim("batch"), features), d.pick("dtype", WIDE), grad=False)
    s.add("model.predict_batch({})", d.pick("inputs", (batch, [batch])))


@declared_class("Model", steps=_predictions, formula_scale=SUMS)
class Model(Instance):
    def __init__(self, network: Any) -> None:
        require(isinstance(network, Layer), "network must be a layer")
        self.network = network

    @method(inputs=Tensor(WIDE), grad=because("the predictions are NumPy arrays", False))
    def predict_batch(self, inputs: Any) -> list[Array]:
        self.network.set_mode(False)
        outputs = self.network(*inputs) if isinstance(inputs, list | tuple) else self.network(inputs)
        return [output.detach() for output in (outputs if isinstance(outputs, list | tuple) else [outputs])]
