"""Metrics that add up over batches."""

from conformance.declare import WIDE, Array, Draw, Tensor, require
from conformance.model.values import TensorSpec
from conformance.spec.classes import declared_class
from conformance.spec.instances import Instance, action, method
from conformance.spec.rules import Unspecified
from conformance.spec.step_writer import StepWriter


def _over_batches(d: Draw, s: StepWriter) -> None:
    dtype = d.pick("dtype", WIDE)
    s.build("metric")
    for batch in range(3):
        if batch == 2 and d.pick("reset", (False, True)):
            s.add("metric.reset()")
        count = d.dim(f"samples{batch}") + 1
        # One true positive in each batch keeps the denominator from being 0.
        scores = (0.75, *(d.rng.choice((0.0, 0.125, 0.375, 0.625, 1.0)) for _ in range(count - 1)))
        labels = (1, *(d.rng.randrange(2) for _ in range(count - 1)))
        batch_of = TensorSpec((count, 1), dtype, values=scores), TensorSpec((count, 1), "int64", values=labels)
        s.add("metric.update({}, {})", *batch_of)
        s.add("metric.accumulate()")


class _OfPositives(Instance):
    def __init__(self) -> None:
        self.reset()

    @action()
    def reset(self) -> None:
        self.hits = self.predicted = self.relevant = 0

    @action(preds=Tensor(WIDE), labels=Tensor(["int64"]))
    def update(self, preds: Array, labels: Array) -> None:
        require(preds.numel() == labels.numel(), "each prediction needs a label")
        if not ((preds >= 0) & (preds <= 1) & (preds != 0.5)).all() or not ((labels == 0) | (labels == 1)).all():
            raise Unspecified("only probabilities other than one half, and labels of 0 and 1, name a class")
        predicted, relevant = preds.flatten() > 0.5, labels.flatten() == 1
        self.hits += int((predicted & relevant).sum())
        self.predicted += int(predicted.sum())
        self.relevant += int(relevant.sum())

    def share_of(self, count: int) -> float:
        if not count:
            raise Unspecified("the share of no samples is 0/0")
        return self.hits / count


@declared_class("metric.Precision", steps=_over_batches)
class Precision(_OfPositives):
    @method()
    def accumulate(self) -> float:
        return self.share_of(self.predicted)


@declared_class("metric.Recall", steps=_over_batches)
class Recall(_OfPositives):
    @method()
    def accumulate(self) -> float:
        return self.share_of(self.relevant)
