"""The programs that a sweep of an optimizer runs: a few steps on given gradients."""

from typing import Any

from conformance.declare import OMIT, WIDE, Choice, Draw
from conformance.model.values import Name, TensorSpec
from conformance.spec.instances import Trained, new
from conformance.spec.step_writer import StepWriter

_GRADIENTS = ("dense", "sparse", "zero", "missing")


class _Parameters(Trained):
    def draw(self, d: Draw, name: str) -> Any:
        return OMIT  # the steps name them


def train(d: Draw, s: StepWriter) -> None:
    dtype = d.pick("dtype", WIDE)
    shapes = {"p": (d.dim("rows"), d.dim("columns")), "q": d.pick("shape of q", ((3,), (), (1, 2)))}
    for name, shape in shapes.items():
        s.add(f"{name} = {{}}", TensorSpec(shape, dtype))
    parameters: Any = [Name("p"), Name("q")]
    if d.pick("groups", (False, True)):
        parameters = [{"params": [Name("p")]}, {"params": [Name("q")], "learning_rate": 0.5, "weight_decay": 0.25}]
    name, kind = "optimizer", d.pick("gradients", _GRADIENTS)
    s.build(name, parameters=parameters)
    for count in range(3):
        if count == 2 and d.pick("resumed", (False, True)):
            s.add("saved = optimizer.state_dict()")
            name = "resumed"
            s.build(name, parameters=parameters)
            s.add("resumed.set_state_dict(saved)")
        _give_gradients(s, shapes, dtype, kind, count)
        s.add(f"{name}.step()")
        s.add(f"{name}.clear_grad(set_to_zero=False)")


def _give_gradients(s: StepWriter, shapes: dict[str, tuple[int, ...]], dtype: str, kind: str, count: int) -> None:
    rows, columns = shapes["p"]
    if kind == "sparse":
        looked_up = TensorSpec((3,), "int64", values=(count % rows, rows - 1, count % rows))
        cotangent = TensorSpec((3, columns), dtype)
        s.add("paddle.nn.functional.embedding({}, p, sparse=True).backward({})", looked_up, cotangent)
    elif kind == "zero" and count != 1:
        s.add("p.backward({})", TensorSpec(shapes["p"], dtype, range=(0, 0)))
    else:
        s.add("p.backward({})", TensorSpec(shapes["p"], dtype))
    if kind != "missing" or count != 1:
        s.add("q.backward({})", TensorSpec(shapes["q"], dtype))


OPTIMIZER: dict[str, Any] = {
    "steps": train,
    "parameters": _Parameters(WIDE),
    "learning_rate": Choice(0.5, 0.125, new("optimizer.lr.StepDecay", 0.5, 2)),
    "weight_decay": Choice(0.125, new("regularizer.L2Decay", 0.25)),
    "grad_clip": Choice(new("nn.ClipGradByGlobalNorm", 1.0)),
}
