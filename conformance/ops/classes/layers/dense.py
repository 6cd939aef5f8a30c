"""Linear layers, look-ups, and a chain of layers."""

from typing import Any

from conformance.declare import WIDE, Array, Draw, Param, Tensor, may_refuse
from conformance.ops.classes.layers.common import MILD_FILLS, Container
from conformance.spec.classes import declared_class
from conformance.spec.function_layers import layer
from conformance.spec.instances import method, new


class _Rows(Param):
    def draw(self, d: Draw, name: str) -> Any:
        return d.weight.shape[0]

    def check(self, name: str, value: Any, args: dict[str, Any]) -> None:
        may_refuse(not value or not args["embedding_dim"], "the table is empty")


layer("Identity", ":clone", "")
layer(
    "Linear",
    "linear",
    "in_features, out_features, weight_attr=None, bias_attr=None",
    state={"weight": "in_features out_features", "bias": "out_features"},
    conventions="The weight is [in, out], the transpose of torch's.",
)
layer(
    "Bilinear",
    "bilinear",
    "in1_features, in2_features, out_features, weight_attr=None, bias_attr=None",
    state={"weight": "out_features in1_features in2_features", "bias": "1 out_features"},
)
layer(
    "Embedding",
    "embedding",
    "num_embeddings, embedding_dim, padding_idx=None, max_norm=None, norm_type=2.0, *, scale_grad_by_freq=False, "
    "sparse=False, weight_attr=None",
    state={"weight": "num_embeddings embedding_dim"},
    num_embeddings=_Rows(),
    conventions="The padding id gives zeros, where torch gives whatever its row holds.",
)


def _chain(d: Draw) -> Any:
    features, hidden = d.dim("features"), d.dim("hidden")
    first = new("nn.Linear", features, hidden)
    chains = {
        "one": [first],
        "perceptron": [first, new("nn.ReLU"), new("nn.Linear", hidden, 2)],
        "with buffers": [new("nn.BatchNorm1D", features, momentum=0.75, epsilon=0.5), first],
    }
    return chains[d.pick("chain", list(chains))]


@declared_class("nn.Sequential", layers=_chain)
class Sequential(Container):
    def __init__(self, *layers: Any) -> None:
        pairs = [item if isinstance(item, list | tuple) else (at, item) for at, item in enumerate(layers)]
        self.layers = [self.adopt(str(name), inner) for name, inner in pairs]

    @method(input=Tensor(WIDE, "batch features", fills=MILD_FILLS))
    def __call__(self, input: Array) -> Any:
        for inner in self.layers:
            input = inner(input)
        return input
