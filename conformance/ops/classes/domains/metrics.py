"""Metrics that add up over batches."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from conformance.declare import WIDE, Array, Draw, Tensor, because, require, torch
from conformance.model.values import TensorSpec
from conformance.spec.classes import declared_class
from conformance.spec.instances import Instance, action, method
from conformance.spec.rules import Unspecified
from conformance.spec.step_writer import StepWriter


def _over_batches(update: Callable[[Draw, StepWriter, int], None]) -> Callable[[Draw, StepWriter], None]:
    """`update` writes the steps that add a batch of so many samples."""

    def write(d: Draw, s: StepWriter) -> None:
        s.build("metric")
        for batch in range(3):
            if batch == 2 and d.pick("reset", (False, True)):
                s.add("metric.reset()")
            update(d, s, d.dim(f"samples{batch}") + 1)
            s.add("metric.accumulate()")

    return write


def _scored(d: Draw, count: int) -> tuple[list[float], TensorSpec]:
    """A true positive and a negative in each batch keep every denominator from being 0."""
    scores = [0.75, *(d.rng.choice((0.0, 0.125, 0.375, 0.625, 1.0)) for _ in range(count - 1))]
    labels = (1, 0, *(d.rng.randrange(2) for _ in range(count - 2)))
    return scores, TensorSpec((count, 1), "int64", values=labels)


def _add_scores(d: Draw, s: StepWriter, count: int) -> None:
    scores, labels = _scored(d, count)
    s.add("metric.update({}, {})", TensorSpec((count, 1), d.pick("dtype", WIDE), values=tuple(scores)), labels)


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


@declared_class("metric.Precision", steps=_over_batches(_add_scores))
class Precision(_OfPositives):
    @method()
    def accumulate(self) -> float:
        return self.share_of(self.predicted)


@declared_class("metric.Recall", steps=_over_batches(_add_scores))
class Recall(_OfPositives):
    @method()
    def accumulate(self) -> float:
        return self.share_of(self.relevant)


def _add_probabilities(d: Draw, s: StepWriter, count: int) -> None:
    scores, labels = _scored(d, count)
    pairs = tuple(value for score in scores for value in (1 - score, score))
    s.add("metric.update({}, {})", TensorSpec((count, 2), d.pick("dtype", WIDE), values=pairs), labels)


@declared_class("metric.Auc", num_thresholds=[8, 200], steps=_over_batches(_add_probabilities))
class Auc(Instance):
    def __init__(self, curve: str = "ROC", num_thresholds: int = 4095) -> None:
        if curve != "ROC":
            raise Unspecified("only the ROC curve is documented to be implemented")
        self.thresholds = num_thresholds
        self.reset()

    @action()
    def reset(self) -> None:
        self.samples: list[tuple[float, int]] = []

    @action(preds=Tensor(WIDE), labels=Tensor(["int64"]))
    def update(self, preds: Array, labels: Array) -> None:
        require(preds.ndim == 2 and len(preds) == labels.numel(), "each row of preds needs a label")
        if not ((preds >= 0) & (preds <= 1)).all() or not ((labels == 0) | (labels == 1)).all():
            raise Unspecified("only probabilities, and labels of 0 and 1, are documented")
        self.samples += zip(preds[:, 1].tolist(), labels.flatten().tolist())

    @method()
    def accumulate(self) -> float:
        """The chance that a positive sample scores above a negative one, with a tie as half."""
        gaps = [high - low for high, label in self.samples if label for low, other in self.samples if not other]
        if not gaps:
            raise Unspecified("a curve needs a sample of each class")
        if any(0 < abs(gap) < 1 / self.thresholds for gap in gaps):
            raise Unspecified("two scores may lie between the same two thresholds")
        return sum((gap > 0) + (gap == 0) / 2 for gap in gaps) / len(gaps)


def _add_classes(d: Draw, s: StepWriter, count: int) -> None:
    classes, leading = 4, d.pick("samples", ((count,), (count, 2)))
    labels = [d.rng.randrange(classes) for _ in range(math.prod(leading))]
    label = TensorSpec((*leading, 1), "int64", values=tuple(labels))
    if d.pick("one-hot", (False, True)):
        rows = tuple(int(at == item) for item in labels for at in range(classes))
        label = TensorSpec((*leading, classes), "int64", values=rows)
    s.add("correct = metric.compute({}, {})", TensorSpec((*leading, classes), d.pick("dtype", WIDE)), label)
    s.add("metric.update(correct)")


@declared_class("metric.Accuracy", topk=[(2,), (1, 3), [2, 1]], steps=_over_batches(_add_classes))
class Accuracy(Instance):
    """With one k, `accumulate` gives a number, as in the documented example. With several it gives a list."""

    def __init__(self, topk: Sequence[int] = (1,)) -> None:
        self.topk = topk
        self.reset()

    @action()
    def reset(self) -> None:
        self.rows: list[list[float]] = []

    @method(pred=Tensor(WIDE), label=Tensor(["int64"]), grad=because("the result is a mask", False))
    def compute(self, pred: Array, label: Array) -> Array:
        """Whether the class of each rank is the label."""
        if label.ndim != pred.ndim or label.shape[:-1] != pred.shape[:-1] or max(self.topk) > pred.shape[-1]:
            raise Unspecified("the documentation has a label for each sample, and at least k classes")
        ranked = pred.sort(-1, descending=True)
        if (ranked.values.diff() == 0).any():
            raise Unspecified("equal scores have no rank")
        if label.shape[-1] > 1:
            label = label.argmax(-1, keepdim=True)
        return (ranked.indices[..., : max(self.topk)] == label).to(torch.get_default_dtype())

    @action(correct=Tensor(WIDE))
    def update(self, correct: Array) -> None:
        self.rows += correct.flatten(0, -2).tolist()

    @method()
    def accumulate(self) -> Any:
        if not self.rows:
            raise Unspecified("the share of no samples is 0/0")
        shares = [sum(sum(row[:k]) for row in self.rows) / len(self.rows) for k in self.topk]
        return shares if len(shares) > 1 else shares[0]
