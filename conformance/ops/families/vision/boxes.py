"""Boxes as [left, top, right, bottom]: making them, and coding them against priors."""

from typing import Any

import numpy as np

from conformance.declare import OMIT, WIDE, Array, Choice, Draw, Tensor, Values, because, may_refuse, op, require, torch
from conformance.ops.families.common import listed
from conformance.ops.families.dependent import require_rank, require_shape

ENCODE, DECODE = "encode_center_size", "decode_center_size"


def boxes_within(v: Values, width: float, height: float, smallest: float = 0.1) -> Any:
    """Boxes inside a picture, each side at least a share `smallest` of it."""
    if v.shape[-1:] != (4,):
        return v.uniform(0, width)
    halves = (*v.shape[:-1], 2)
    sizes = v.uniform(smallest, 0.8, halves)
    starts = v.uniform(0, 1, halves) * (1 - sizes)
    return np.concatenate([starts, starts + sizes], -1) * [width, height, width, height]


def require_boxes(boxes: Array, name: str, *ranks: int) -> None:
    require_rank(boxes, name, *ranks)
    require(boxes.shape[-1] == 4, f"{name} needs four coordinates a box")


def centres_and_sizes(boxes: Array, pixel: float) -> tuple[Array, Array]:
    """`pixel` is 1 where the right and bottom edges name the last pixel inside, else 0."""
    sizes = boxes[..., 2:] - boxes[..., :2] + pixel
    return boxes[..., :2] + sizes / 2, sizes


def corners(centres: Array, sizes: Array, pixel: float = 0) -> Array:
    return torch.cat([centres - sizes / 2, centres + sizes / 2 - pixel], -1)


def overlaps(one: Array, others: Array, pixel: float) -> Array:
    """Intersection over union."""

    def shared_length(axis: int) -> Array:
        start = torch.maximum(one[..., axis], others[..., axis])
        end = torch.minimum(one[..., axis + 2], others[..., axis + 2])
        length = end - start
        return torch.where(length >= 0, length + pixel, 0)

    shared = shared_length(0) * shared_length(1)
    return shared / (sum(centres_and_sizes(boxes, pixel)[1].prod(-1) for boxes in (one, others)) - shared)


def decoded(priors: Array, deltas: Array, pixel: float) -> Array:
    centres, sizes = centres_and_sizes(priors, pixel)
    return corners(centres + deltas[..., :2] * sizes, deltas[..., 2:].exp() * sizes, pixel)


def _coder_boxes(v: Values) -> Any:
    side = 1 if v.args.box_normalized else 40
    return boxes_within(v, side, side)


def _target_shape(d: Draw) -> tuple[int, ...]:
    if d.code_type == ENCODE:
        return d.shape_from("N 4")
    return d.shape_from("M N 4" if d.axis else "N M 4")


@op(
    "vision.ops.box_coder",
    prior_box=Tensor(WIDE, "M 4", values=_coder_boxes),
    prior_box_var=Tensor(WIDE, "M 4", domain=(0.1, 1), fills=(), optional=True, scalars=[[0.5, 0.25, 2.0, 1.0]]),
    target_box=Tensor(WIDE, _target_shape, values=lambda v: _coder_boxes(v) if len(v.shape) < 3 else v.uniform(-1, 1)),
    code_type=Choice(DECODE, invalid=["encode"]),
    axis=lambda d: d.pick("axis", (0, 1)) if d.code_type == DECODE else OMIT,
)
def box_coder(
    prior_box: Array,
    prior_box_var: Any,
    target_box: Array,
    code_type: str = ENCODE,
    box_normalized: bool = True,
    axis: int = 0,
) -> Array:
    """SSD's coding, in which decoding undoes encoding. A box that is not normalised includes its last pixel."""
    require(code_type in (ENCODE, DECODE), f"{code_type!r} is no code type")
    require_boxes(prior_box, "prior_box", 2)
    require_boxes(target_box, "target_box", 2 if code_type == ENCODE else 3)
    variances = torch.as_tensor([1.0] * 4 if prior_box_var is None else prior_box_var, dtype=prior_box.dtype)
    require_shape(variances, "prior_box_var", (4,), prior_box.shape)
    pixel = int(not box_normalized)
    if code_type == ENCODE:
        centres, sizes = centres_and_sizes(prior_box, pixel)
        to_centres, to_sizes = centres_and_sizes(target_box[:, None], pixel)
        return torch.cat([(to_centres - centres) / sizes, (to_sizes / sizes).abs().log()], -1) / variances
    require(axis in (0, 1) and target_box.shape[1 - axis] == len(prior_box), "the priors do not fit target_box")
    return decoded(prior_box.unsqueeze(axis), target_box * variances.expand(prior_box.shape).unsqueeze(axis), pixel)


@box_coder.numpy
def _(priors: Array, variances: Any, targets: Array, code_type: str, normalized: bool, axis: int) -> Array:
    far_edge = np.array([0, 0, 1, 1]) * (not normalized)
    to_centred = np.array([[0.5, 0, -1, 0], [0, 0.5, 0, -1], [0.5, 0, 1, 0], [0, 0.5, 0, 1]])
    variances = np.broadcast_to(1.0 if variances is None else variances, priors.shape)
    priors = (priors + far_edge) @ to_centred
    if code_type == ENCODE:
        targets = ((targets + far_edge) @ to_centred)[:, None]
        shifts = (targets - priors)[..., :2] / priors[:, 2:]
        return np.concatenate([shifts, np.log(np.abs(targets / priors)[..., 2:])], -1) / variances
    priors, deltas = np.expand_dims(priors, axis), targets * np.expand_dims(variances, axis)
    centred = [priors[..., :2] + deltas[..., :2] * priors[..., 2:], np.exp(deltas[..., 2:]) * priors[..., 2:]]
    return np.concatenate(centred, -1) @ np.linalg.inv(to_centred) - far_edge


def _listed(value: Any) -> list[float]:
    return [] if value is None else listed(value)


def _prior_sizes(min_sizes: Any, max_sizes: Any, aspect_ratios: Any, flip: bool, max_second: bool) -> Any:
    smallest, largest, ratios = _listed(min_sizes), _listed(max_sizes), [1.0]
    require(smallest and min(smallest) > 0, "min_sizes must be positive")
    require(len(largest) in (0, len(smallest)), "each min size needs a max size")
    require(all(low < high for low, high in zip(smallest, largest)), "a max size must exceed its min size")
    for ratio in _listed(aspect_ratios):
        if all(abs(ratio - known) > 1e-6 for known in ratios):
            ratios += [ratio, 1 / ratio] if flip else [ratio]
    sizes = []
    for index, side in enumerate(smallest):
        shapes = [(side * ratio**0.5, side / ratio**0.5) for ratio in ratios]
        if largest:
            shapes.insert(1 if max_second else len(shapes), ((side * largest[index]) ** 0.5,) * 2)
        sizes += shapes
    return sizes


@op(
    "vision.ops.prior_box",
    input=Tensor(WIDE, "N C H W", fills=()),
    image=Tensor(WIDE, "N 3 4*H 8*W", fills=()),
    min_sizes=[[2.0], [2.0, 4.0], 3.0],
    max_sizes=lambda d: d.pick("max_sizes", (OMIT, [2 * side for side in _listed(d.min_sizes)])),
    aspect_ratios=[[2.0], [1.0, 2.0, 0.5, 3.0], 4.0],
    variance=lambda d: d.pick("variance", ([0.5, 0.5, 0.25, 0.25], OMIT if d.input.dtype == "float32" else [1.0] * 4)),
    steps=[[4.0, 2.0]],
    offset=[0.25],
    grad=because("only the shapes of the tensors are read", False),
    formula_scale=because("a corner is a centre less half a size, as shares of the picture", lambda a: [1.0, 0.0]),
)
def prior_box(
    input: Array,
    image: Array,
    min_sizes: Any,
    max_sizes: Any = None,
    aspect_ratios: Any = (1.0,),
    variance: Any = (0.1, 0.1, 0.2, 0.2),
    flip: bool = False,
    clip: bool = False,
    steps: Any = (0.0, 0.0),
    offset: float = 0.5,
    min_max_aspect_ratios_order: bool = False,
) -> Any:
    """As in SSD, ratio 1 is always there and comes first, and a max size adds a square of side sqrt(min * max)."""
    require_rank(input, "input", 4)
    require_rank(image, "image", 4)
    may_refuse(not input.numel() or not image.numel(), "there is no picture to place boxes on")
    cells, pixels = (torch.tensor(x.shape[:1:-1], dtype=torch.float64) for x in (input, image))
    step = torch.tensor(_listed(steps), dtype=torch.float64) if all(_listed(steps)) else pixels / cells
    rows, columns = torch.meshgrid(torch.arange(input.shape[2]), torch.arange(input.shape[3]), indexing="ij")
    centres = (torch.stack([columns, rows], -1).double() + offset) * step
    sizes = _prior_sizes(min_sizes, max_sizes, aspect_ratios, flip, min_max_aspect_ratios_order)
    boxes = corners(centres[:, :, None] / pixels, torch.tensor(sizes, dtype=torch.float64) / pixels).to(input.dtype)
    return boxes.clamp(0, 1) if clip else boxes, torch.tensor(variance, dtype=input.dtype).expand(boxes.shape)
