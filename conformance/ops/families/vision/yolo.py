"""YOLOv3's boxes and loss."""

import math
from typing import Any

import numpy as np

from conformance.declare import (
    WIDE,
    Array,
    Draw,
    Tensor,
    Values,
    because,
    functional,
    may_refuse,
    op,
    require,
    special,
    torch,
)
from conformance.ops.families.dependent import MILD_FILLS, require_indices, require_rank, require_shape
from conformance.ops.families.vision.boxes import boxes_within, corners, overlaps

ANCHORS = [[10, 13, 16, 30], [8, 12, 33, 23, 60, 45]]


def _predictions(x: Array, anchors: int, class_num: int) -> Array:
    """As [picture, anchor, row, column, field]."""
    require(anchors and x.shape[1] == anchors * (5 + class_num), "the channels do not fit the anchors and classes")
    may_refuse(x.shape[2] != x.shape[3], "the grid is documented as square")
    return x.unflatten(1, (anchors, 5 + class_num)).permute(0, 1, 3, 4, 2)


def _predicted_boxes(fields: Array, anchors: Array, downsample_ratio: int, scale_x_y: float) -> Array:
    """Corners, as shares of the picture."""
    height, width = fields.shape[2:4]
    cells = torch.stack(torch.meshgrid(torch.arange(width), torch.arange(height), indexing="xy"), -1)
    grid = fields.new_tensor([width, height])
    centres = cells + (fields[..., :2].sigmoid() - 0.5) * scale_x_y + 0.5
    return corners(centres / grid, fields[..., 2:4].exp() * anchors[:, None, None] / (grid * downsample_ratio))


def _box_shape(d: Draw) -> tuple[int, ...]:
    return d.dim("N"), len(d.anchors) // 2 * (5 + d.class_num + d.iou_aware), d.dim("H"), d.dim("H")


@op(
    "vision.ops.yolo_box",
    x=Tensor(WIDE, _box_shape, fills=("tiny", *MILD_FILLS)),
    img_size=Tensor(["int32"], "N 2", values=lambda v: v.integers(32, 200)),
    anchors=ANCHORS,
    class_num=[1, 3],
    conf_thresh=[0.01, 0.4],
    downsample_ratio=[8, 32],
    scale_x_y=[1.25],
    iou_aware_factor=[0.25],
    formula_scale=because("a corner is a centre less half a size", lambda a: [a.img_size.max(initial=0), 0.0]),
)
def yolo_box(
    x: Array,
    img_size: Array,
    anchors: Any,
    class_num: int,
    conf_thresh: float,
    downsample_ratio: int,
    clip_bbox: bool = True,
    name: str | None = None,
    scale_x_y: float = 1.0,
    iou_aware: bool = False,
    iou_aware_factor: float = 0.5,
) -> Any:
    """Boxes run over anchor, row and column, and an ignored one is all zeros. Clipping is to the last pixel.
    As in PP-YOLO, the IoU channels come first.
    """
    require_rank(x, "x", 4)
    require_shape(img_size, "img_size", (len(x), 2))
    count = len(anchors) // 2
    fields = _predictions(x[:, count * iou_aware :], count, class_num)
    confidence = fields[..., 4:5].sigmoid()
    if iou_aware:
        confidence = confidence ** (1 - iou_aware_factor) * x[:, :count, :, :, None].sigmoid() ** iou_aware_factor
    size = img_size.flip(1).to(x.dtype)[:, None, None, None]
    anchor_sizes = x.new_tensor(anchors).reshape(count, 2)
    boxes = _predicted_boxes(fields, anchor_sizes, downsample_ratio, scale_x_y) * size.tile(2)
    if clip_bbox:
        boxes = torch.cat([boxes[..., :2].clamp(min=0), boxes[..., 2:].minimum(size - 1)], -1)
    scores = confidence * fields[..., 5:].sigmoid()
    return [torch.where(confidence < conf_thresh, 0, out).flatten(1, 3) for out in (boxes, scores)]


@yolo_box.numpy
def _(
    x: Array,
    img_size: Array,
    anchors: Any,
    class_num: int,
    threshold: float,
    ratio: int,
    clip: bool,
    name: Any,
    stretch: float,
    iou_aware: bool,
    factor: float,
) -> Any:
    batch, count, grid = len(x), len(anchors) // 2, np.array(x.shape[:1:-1])
    out = np.zeros((batch, count, *x.shape[2:], 4 + class_num))
    for at in np.ndindex(out.shape[:4]):
        picture, anchor, row, column = at
        raw = x[picture, count * iou_aware + anchor * (5 + class_num) :, row, column][: 5 + class_num]
        unit, size = special.expit(raw), img_size[picture, ::-1]
        sure = unit[4] * (special.expit(x[at]) / unit[4]) ** (factor * iou_aware)
        centre = (np.array([column, row]) + unit[:2] * stretch - (stretch - 1) / 2) / grid * size
        half = np.exp(raw[2:4]) * anchors[2 * anchor : 2 * anchor + 2] / (grid * ratio) * size / 2
        low, high = centre - half, centre + half
        if not sure < threshold:
            out[at] = np.r_[low.clip(0) if clip else low, np.minimum(high, size - 1) if clip else high, sure * unit[5:]]
    return np.split(out.reshape(batch, math.prod(out.shape[1:4]), 4 + class_num), [4], -1)


def _truths(v: Values) -> Any:
    """Centres and sizes."""
    boxes = boxes_within(v, 1, 1)
    if v.shape[-1:] != (4,):
        return boxes
    return np.concatenate([(boxes[..., :2] + boxes[..., 2:]) / 2, boxes[..., 2:] - boxes[..., :2]], -1)


def _entropy(logits: Array, target: Any) -> Array:
    return -target * functional.logsigmoid(logits) - (1 - target) * functional.logsigmoid(-logits)


@op(
    "vision.ops.yolo_loss",
    x=Tensor(WIDE, lambda d: (d.dim("N"), len(d.anchor_mask) * (5 + d.class_num), *d.shape_from("H H")), fills=()),
    gt_box=Tensor(WIDE, "N B 4", values=_truths, last_block=32),
    gt_label=Tensor(["int32"], "N B", values=lambda v: v.indices(v.args.class_num)),
    anchors=ANCHORS,
    anchor_mask=[[0, 1], [1]],
    class_num=[3, 64],
    ignore_thresh=[0.7, 0.2],
    downsample_ratio=[8, 32],
    gt_score=Tensor(WIDE, "N B", domain=(0.2, 1), fills=(), optional=True),
    scale_x_y=[1.25],
    gradient_scale=because("the derivative of a cross entropy is a sigmoid less its target", lambda a: 4.0),
)
def yolo_loss(
    x: Array,
    gt_box: Array,
    gt_label: Array,
    anchors: Any,
    anchor_mask: Any,
    class_num: int,
    ignore_thresh: float,
    downsample_ratio: int,
    gt_score: Array = None,
    use_label_smooth: bool = True,
    name: str | None = None,
    scale_x_y: float = 1.0,
) -> Array:
    """A true box with no area is padding. Where several match one prediction, each adds its location and class
    losses, and the last one's score weighs the objectness loss.
    """
    require_rank(x, "x", 4)
    require(gt_box.ndim == 3 and gt_box.shape[::2] == (len(x), 4), "gt_box must be [N, B, 4]")
    require_shape(gt_label, "gt_label", gt_box.shape[:2])
    require_shape(gt_score, "gt_score", gt_box.shape[:2])
    require_indices(gt_label, class_num, "gt_label")
    may_refuse(not x.numel() or not gt_box.numel(), "there is no grid, or no place for a true box")
    fields, sizes = _predictions(x, len(anchor_mask), class_num), x.new_tensor(anchors).reshape(-1, 2)
    predicted = _predicted_boxes(fields.detach(), sizes[list(anchor_mask)], downsample_ratio, scale_x_y)
    grid, smoothing = x.new_tensor(x.shape[:1:-1]), use_label_smooth / class_num
    shapes = sizes / (grid * downsample_ratio)
    ignored, matched = torch.zeros(fields.shape[:4], dtype=torch.bool), x.new_zeros(fields.shape[:4])
    losses = x.new_zeros(len(x))
    for picture, index in (gt_box[..., 2:] > 1e-6).all(-1).nonzero().tolist() if x.numel() else ():
        centre, size = gt_box[picture, index].split(2)
        ignored[picture] |= overlaps(corners(centre, size), predicted[picture], 0) > ignore_thresh
        best = int(overlaps(corners(centre, size), corners(centre, shapes), 0).argmax())
        if best in anchor_mask:
            column, row = (centre * grid).long().tolist()
            at = (picture, list(anchor_mask).index(best), row, column)
            matched[at] = score = 1 if gt_score is None else gt_score[picture, index]
            place = (
                _entropy(fields[at][:2], (centre * grid).frac()) + (fields[at][2:4] - (size / shapes[best]).log()).abs()
            )
            target = x.new_full((class_num,), smoothing)
            target[gt_label[picture, index]] = 1 - smoothing
            losses[picture] += score * (place.sum() * (2 - size.prod()) + _entropy(fields[at][5:], target).sum())
    objectness = torch.where(matched > 0, matched * _entropy(fields[..., 4], 1), ~ignored * _entropy(fields[..., 4], 0))
    return losses + objectness.sum((1, 2, 3))
