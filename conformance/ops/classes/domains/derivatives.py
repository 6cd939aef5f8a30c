"""Jacobians and Hessians. Each function returns a lazy matrix, and so is declared as that object's class."""

from collections.abc import Callable
from typing import Any

from conformance.declare import WIDE, Array, Draw, Tensor, Unspecified, because, require, torch
from conformance.model.values import Name, TensorSpec
from conformance.ops.classes.objects import NamedBySteps
from conformance.spec.classes import declared_class
from conformance.spec.instances import Instance, method
from conformance.spec.step_writer import StepWriter


def _of_a_network(summed: bool) -> Callable[[Draw, StepWriter], None]:
    def write(d: Draw, s: StepWriter) -> None:
        dtype, inputs = d.pick("dtype", WIDE), d.dim("inputs", (1, 2, 3))
        batch = [d.dim("batch", (1, 2, 3))] if d.batch_axis == 0 else []
        weight = TensorSpec((inputs, d.dim("outputs", (1, 2, 4))), dtype, range=(-0.5, 0.5), grad=False)
        s.add("x = {}", TensorSpec((*batch, inputs), dtype, range=(-1, 1)))
        s.add("product = paddle.matmul(x, {})", weight)
        s.add(f"y = paddle.{d.pick('function', ('tanh', 'exp', 'square'))}(product)")
        if summed:
            s.add("y = paddle.sum(y, axis=-1)")
        s.build("matrix", ys=Name("y"), xs=Name("x"))
        s.add("matrix.clone()")

    return write


def _derivatives(ys: Array, xs: Array, is_batched: bool) -> Array:
    """Of each element of the last axis of ys. The samples of a batch are taken to be independent."""
    if not ys.requires_grad or not xs.requires_grad or not ys.numel():
        raise Unspecified("ys does not depend on xs")
    totals = ys.reshape(len(ys), -1).sum(0) if is_batched else ys.reshape(-1)
    rows = [torch.autograd.grad(total, xs, create_graph=True, materialize_grads=True)[0] for total in totals]
    return torch.stack(rows, -2)


_OPTIONS: dict[str, Any] = {
    "ys": Tensor(WIDE, lambda d: []),
    "xs": NamedBySteps(WIDE),
    "batch_axis": [0],
    "formula_scale": because("a derivative is a sum of terms of about 1, which may cancel", lambda a: 1.0),
}


@declared_class("autograd.jacobian", steps=_of_a_network(summed=False), **_OPTIONS)
class Jacobian(Instance):
    """The batch is an argument, and ys is a result that is already computed. torch takes a function."""

    def __init__(self, ys: Array, xs: Array, batch_axis: int | None = None) -> None:
        require(batch_axis in (None, 0), "batch_axis must be None or 0")
        self.ys, self.xs, self.is_batched = ys, xs, batch_axis == 0
        if not torch.is_tensor(ys) or not torch.is_tensor(xs) or xs.ndim != 1 + self.is_batched:
            raise Unspecified("the declaration models one tensor ys, and one vector xs for each sample")
        require(self.is_batched <= ys.ndim <= xs.ndim, "ys must have a number or a vector for each sample")

    def evaluated(self) -> Array:
        return _derivatives(self.ys, self.xs, self.is_batched)

    @method(grad=because("the gradient of the matrix is of a higher order than is documented", False))
    def clone(self) -> Array:
        """A case has no subscripts, so it reads the whole matrix through this method of a tensor."""
        return self.evaluated().detach()


@declared_class("autograd.hessian", steps=_of_a_network(summed=True), **_OPTIONS)
class Hessian(Jacobian):
    __doc__ = Jacobian.__doc__

    def evaluated(self) -> Array:
        gradient = super().evaluated()
        require(gradient.shape[-2] == 1, "ys must have one element for each sample")
        return _derivatives(gradient.squeeze(-2), self.xs, self.is_batched)
