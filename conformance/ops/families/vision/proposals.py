"""Choosing among boxes: suppression, proposals, and their levels in a feature pyramid."""

import math
from typing import Any

import numpy as np

from conformance.declare import OMIT, WIDE, Array, Tensor, Values, because, may_refuse, op, require, torch
from conformance.ops.families.dependent import Dependent, require_rank, require_shape, shares_of, size_of
from conformance.ops.families.vision.boxes import boxes_within, centres_and_sizes, decoded, overlaps, require_boxes

PICTURE = 256  # the side of the pictures that made-up boxes lie on
LARGEST_LOG_GROWTH = math.log(1000 / 16)  # Faster R-CNN's bound on how much a delta may enlarge an anchor
SINGLE = ("float32",)
_ROWS = 16


def _picture_boxes(v: Values) -> Any:
    return boxes_within(v, PICTURE, PICTURE, smallest=0.3)


def _scores(v: Values) -> Any:
    """All different, since the order of tied boxes is not documented."""
    return (v.distinct(v.size) + 0.5) / max(v.size, 1)


def _survivors(boxes: Array, threshold: float, pixel: float = 0, eta: float = 1, most: int | None = None) -> Array:
    """Greedy suppression, of boxes that are already in their order."""
    boxes = boxes.detach()
    worst, kept = boxes.new_zeros(len(boxes)).numpy(), list[int]()
    for index in range(len(boxes)):
        if index % _ROWS == 0:  # the overlaps of several boxes with all later ones, since one at a time is slow
            first = index
            rows = overlaps(boxes[first : first + _ROWS, None], boxes[first:], pixel).numpy()
        if not worst[index] > threshold or not kept:
            kept.append(index)
            if len(kept) == most:
                break
            worst[first:] = np.fmax(worst[first:], rows[index - first])
            threshold *= eta if eta < 1 and threshold > 0.5 else 1
    return torch.tensor(kept, dtype=torch.int64)


def _best_first(scores: Array) -> Array:
    return scores.argsort(descending=True, stable=True)


@op(
    "vision.ops.nms",
    boxes=Tensor(WIDE, "R+6 4", values=_picture_boxes),
    iou_threshold=[0.0, 0.5, 1.0],
    scores=Tensor(WIDE, "R+6", values=_scores, optional=True),
    category_idxs=Dependent(
        ["int64"],
        "R+6",
        values=lambda v: v.rng.choice(v.args.categories or [0], v.shape),
        when=lambda d: d.scores is not None,
        optional=True,
    ),
    categories=lambda d: OMIT if d.category_idxs is None else d.pick("categories", ([0, 1], [3, 1, 7])),
    top_k=lambda d: d.pick("top_k", (OMIT, 1, 5)) if d.aspect == "arguments" or d.categories else OMIT,
    grad=because("the result holds indices", False),
)
def nms(
    boxes: Array,
    iou_threshold: float = 0.3,
    scores: Array = None,
    category_idxs: Array = None,
    categories: Any = None,
    top_k: int | None = None,
) -> Array:
    """Without scores, earlier boxes win. top_k applies with or without categories."""
    require_boxes(boxes, "boxes", 2)
    require_shape(scores, "scores", boxes.shape[:1])
    require_shape(category_idxs, "category_idxs", boxes.shape[:1])
    require(category_idxs is None or categories is not None, "category_idxs needs categories")
    may_refuse(top_k is not None and not 0 < top_k <= len(boxes), "top_k is not a number of boxes")
    order = torch.arange(len(boxes)) if scores is None else _best_first(scores)
    groups = [order] if category_idxs is None else [order[category_idxs[order] == each] for each in categories]
    kept = torch.cat([group[_survivors(boxes[group], iou_threshold)] for group in groups])
    return order[torch.isin(order, kept)][:top_k]


@nms.numpy
def _(boxes: Array, threshold: float, scores: Array, category_idxs: Array, categories: Any, top_k: Any) -> Array:
    kinds = np.zeros(len(boxes)) if category_idxs is None else category_idxs
    areas, kept = np.prod(boxes[:, 2:] - boxes[:, :2], 1), list[int]()
    is_kept = np.zeros(len(boxes), bool)
    for index in range(len(boxes)) if scores is None else np.argsort(-scores, kind="stable"):
        rivals = np.flatnonzero(is_kept & (kinds == kinds[index]))
        sides = np.minimum(boxes[rivals, 2:], boxes[index, 2:]) - np.maximum(boxes[rivals, :2], boxes[index, :2])
        shared = np.prod(sides.clip(0), 1)
        listed = category_idxs is None or kinds[index] in categories
        if listed and not np.any(shared / (areas[rivals] + areas[index] - shared) > threshold):
            is_kept[index] = True
            kept.append(index)
    return np.array(kept[:top_k], np.int64)


def _first(indices: Array, count: int) -> Array:
    return indices[:count] if count >= 0 else indices


def _decayed(boxes: Array, scores: Array, pixel: float, sigma: float | None) -> Array:
    if not len(boxes):
        return scores
    ious = overlaps(boxes[:, None], boxes, pixel).triu(1)
    suppressed = ious.amax(0)[:, None]
    decay = (1 - ious) / (1 - suppressed) if sigma is None else ((suppressed**2 - ious**2) * sigma).exp()
    return scores * decay.amin(0)


@op(
    "vision.ops.matrix_nms",
    bboxes=Tensor(WIDE, "N 2*M 4", values=lambda v: _picture_boxes(v) / (PICTURE if v.args.normalized else 1)),
    scores=Tensor(WIDE, "N C 2*M", values=_scores, last_block=32),
    score_threshold=[0.0, 0.3],
    post_threshold=[0.0, 0.2],
    nms_top_k=[-1, 3],
    keep_top_k=[-1, 4],
    gaussian_sigma=[0.5],
    background_label=[-1, 1],
)
def matrix_nms(
    bboxes: Array,
    scores: Array,
    score_threshold: float,
    post_threshold: float,
    nms_top_k: int,
    keep_top_k: int,
    use_gaussian: bool = False,
    gaussian_sigma: float = 2.0,
    background_label: int = 0,
    normalized: bool = True,
    return_index: bool = False,
    return_rois_num: bool = True,
) -> Any:
    """Returns (detections, indices, counts), or (detections, counts) without return_index, as its docstring says.
    That leaves out the call without counts, whose type annotations give (detections, None, indices or None).
    As in SOLOv2's code, sigma multiplies the Gaussian's exponent.
    """
    require_boxes(bboxes, "bboxes", 3)
    require(scores.ndim == 3 and scores.shape[::2] == bboxes.shape[:2], "scores must be [N, C, M]")
    found, places, counts = [bboxes.new_zeros(0, 6)], [torch.zeros(0, dtype=torch.int64)], []
    for picture, boxes in enumerate(bboxes):
        rows, indices = found[:1], places[:1]
        for label, own in enumerate(scores[picture]):
            order = _best_first(own)
            order = _first(order[(own[order] > score_threshold) & (label != background_label)], nms_top_k)
            decayed = _decayed(boxes[order], own[order], int(not normalized), gaussian_sigma if use_gaussian else None)
            good = decayed > post_threshold
            rows.append(torch.column_stack([torch.full_like(decayed, label), decayed, boxes[order]])[good])
            indices.append(order[good] + picture * len(boxes))
        best = _first(_best_first(torch.cat(rows)[:, 1]), keep_top_k)
        found.append(torch.cat(rows)[best])
        places.append(torch.cat(indices)[best])
        counts.append(len(best))
    detections, index = torch.cat(found), torch.cat(places).int()[:, None]
    if not return_rois_num:
        return detections, None, index if return_index else None
    rois_num = torch.tensor(counts, dtype=torch.int32)
    if return_index:
        return detections, index, rois_num
    return detections, rois_num


def _anchors(v: Values) -> Any:
    """Clear of the picture's edges, so that no proposal is clipped to a sliver whose fate rounding decides."""
    return PICTURE / 4 + boxes_within(v, PICTURE * 0.7, PICTURE * 0.7)


@op(
    "vision.ops.generate_proposals",
    scores=Tensor(SINGLE, "N A H W", values=_scores, last_block=32),
    bbox_deltas=Tensor(SINGLE, "N 4*A H W", domain=(-0.4, 0.4), fills=()),
    img_size=Tensor(SINGLE, "N 2", values=lambda v: v.integers(PICTURE, PICTURE + 16)),
    anchors=Tensor(SINGLE, "H W A 4", values=_anchors),
    variances=Tensor(SINGLE, "H W A 4", domain=(0.5, 1), fills=()),
    pre_nms_top_n=[10],
    post_nms_top_n=[4],
    nms_thresh=[0.75, 0.25],
    min_size=[40.0],
    eta=[0.875],
    return_rois_num=lambda d: d.aspect != "arguments" or d.pick("return_rois_num", (True, False)),
)
def generate_proposals(
    scores: Array,
    bbox_deltas: Array,
    img_size: Array,
    anchors: Array,
    variances: Array,
    pre_nms_top_n: int = 6000,
    post_nms_top_n: int = 1000,
    nms_thresh: float = 0.5,
    min_size: float = 0.1,
    eta: float = 1.0,
    pixel_offset: bool = False,
    return_rois_num: bool = False,
) -> Any:
    """As in Faster R-CNN, the best pre_nms_top_n are taken before small boxes are dropped."""
    require_rank(scores, "scores", 4)
    batch, kinds, height, width = scores.shape
    require_shape(bbox_deltas, "bbox_deltas", (batch, 4 * kinds, height, width))
    require_shape(img_size, "img_size", (batch, 2), (batch, 3))
    for name, tensor in (("anchors", anchors), ("variances", variances)):
        require_shape(tensor, name, (height, width, kinds, 4), (height * width * kinds, 4))
    pixel, rois, probabilities = int(pixel_offset), [scores.new_zeros(0, 4)], [scores.new_zeros(0)]
    for own, deltas, size in zip(scores.permute(0, 2, 3, 1).flatten(1), bbox_deltas.permute(0, 2, 3, 1), img_size):
        order = _first(_best_first(own), pre_nms_top_n or -1)
        deltas = (deltas.reshape(-1, 4) * variances.reshape(-1, 4))[order]
        deltas = torch.cat([deltas[:, :2], deltas[:, 2:].clamp(max=LARGEST_LOG_GROWTH)], 1)
        boxes = decoded(anchors.reshape(-1, 4)[order], deltas, pixel)
        boxes = boxes.minimum(size[[1, 0, 1, 0]].to(boxes.dtype) - pixel).clamp(min=0)
        kept = (centres_and_sizes(boxes, pixel)[1] >= min_size).all(1).nonzero()[:, 0]
        kept = kept[_survivors(boxes[kept], nms_thresh, pixel, eta, post_nms_top_n)]
        rois.append(boxes[kept])
        probabilities.append(own[order[kept]])
    counts = torch.tensor([len(part) for part in rois[1:]], dtype=torch.int32)
    return torch.cat(rois), torch.cat(probabilities)[:, None], counts if return_rois_num else None


def _pyramid_boxes(v: Values) -> Any:
    """Sizes from far below the referring scale to far above it."""
    zoom = v.args.refer_scale * 2 ** v.uniform(-3, 4, (*v.shape[:-1], 1)[: len(v.shape)])
    return boxes_within(v, 1, 1) * zoom


def _levels(areas: Any, low: int, high: int, refer_level: int, refer_scale: int) -> Any:
    """Counted from `low`. Comparing areas keeps a box of exactly the referring scale at its level."""
    least_areas = [(refer_scale * 2.0 ** (level - refer_level)) ** 2 for level in range(low + 1, high + 1)]
    return (areas[:, None] >= areas.new_tensor(least_areas)).sum(1)


@op(
    "vision.ops.distribute_fpn_proposals",
    fpn_rois=Tensor(WIDE, "3*R 4", values=_pyramid_boxes),
    min_level=[2, 1],
    max_level=[5, 3],
    refer_level=[4, 2],
    refer_scale=[224, 16],
    rois_num=Dependent(
        ["int32"],
        "N",
        values=lambda v: shares_of(v, size_of(v.args.fpn_rois, 0)),
        when=lambda d: d.aspect != "arguments" or d.pick("rois_num given", (True, False)),
    ),
    exact=True,
)
def distribute_fpn_proposals(
    fpn_rois: Array,
    min_level: int,
    max_level: int,
    refer_level: int,
    refer_scale: int,
    pixel_offset: bool = False,
    rois_num: Array = None,
) -> Any:
    """The logarithm is to base 2, levels are clipped to their range, and boxes keep their order within a level."""
    require_boxes(fpn_rois, "fpn_rois", 2)
    require(min_level <= max_level, "max_level is below min_level")
    may_refuse(not 0 < min_level < max_level, "a pyramid has several levels, counted from 1")
    require(
        rois_num is None or (rois_num.ndim == 1 and rois_num.sum() == len(fpn_rois)), "rois_num must count the boxes"
    )
    areas = centres_and_sizes(fpn_rois.double(), int(pixel_offset))[1].clamp(min=0).prod(1)
    levels = _levels(areas, min_level, max_level, refer_level, refer_scale)
    members = [levels == level for level in range(max_level - min_level + 1)]
    restore = levels.argsort(stable=True).argsort().int()[:, None]
    counts = None
    if rois_num is not None:
        owners = torch.repeat_interleave(rois_num)
        counts = [torch.bincount(owners[member], minlength=len(rois_num)).int() for member in members]
    return [fpn_rois[member] for member in members], restore, counts
