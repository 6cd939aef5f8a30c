"""Segment reductions, and message passing on graphs."""

import math
import operator
from collections import Counter
from typing import Any

import numpy as np

from conformance.declare import (
    INDEX,
    OMIT,
    WIDE,
    Array,
    Choice,
    Draw,
    Drawn,
    Tensor,
    Unspecified,
    Values,
    may_refuse,
    op,
    require,
    require_broadcast,
    torch,
)
from conformance.ops.families.dependent import (
    MILD_FILLS,
    Dependent,
    require_indices,
    require_rank,
    require_shape,
    shares_of,
    size_of,
)
from conformance.ops.families.indexing.integer_means import floored_means, truncated_quotients
from conformance.ops.families.sampling.evidence import Facts, Law, counts

FEATURES = (*WIDE, "int32", "int64", "float16")
FILLS = ("special", "huge", "tiny", *MILD_FILLS)
MESSAGES = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv}
TORCH_REDUCTIONS = {"sum": "sum", "mean": "sum", "max": "amax", "min": "amin"}
REDUCE_OP = Choice(*TORCH_REDUCTIONS, invalid=["prod"])


def _pooled(rows: Array, groups: Array, count: int, how: str) -> Array:
    require(how in TORCH_REDUCTIONS, f"{how!r} is no reduction")
    if how == "mean" and not rows.is_floating_point():
        means, remainders = floored_means(rows, groups.long(), count)
        return (means + ((means < 0) & (remainders > 0))).to(rows.dtype)
    column = (1,) * (rows.ndim - 1)
    members = torch.bincount(groups, minlength=count).reshape(count, *column)
    # torch shares the gradient of a maximum with the starting value if they are equal, which NaN never is.
    start = rows.new_full((count, *rows.shape[1:]), torch.nan if rows.is_floating_point() else 0)
    index = groups.long().reshape(len(groups), *column).expand(rows.shape)
    pooled = torch.where(
        members > 0, start.scatter_reduce(0, index, rows, TORCH_REDUCTIONS[how], include_self=False), 0
    )
    if how != "mean":
        return pooled
    return (pooled / members.clamp(min=1)).to(rows.dtype)


def _numpy_pooled(rows: Array, groups: Array, count: int, how: str) -> Array:
    pooled = np.zeros((count, *rows.shape[1:]), rows.dtype)
    for group in np.unique(groups):
        members = rows[groups == group]
        if how == "mean" and rows.dtype.kind == "i":
            pooled[[group]] = truncated_quotients(members.astype(object).sum(0, keepdims=True), len(members))
        else:
            pooled[[group]] = getattr(np, how)(members, axis=0, keepdims=True)
    return pooled


def _segment_ids(v: Values) -> Any:
    return np.sort(v.indices(v.size // 2 + 2), axis=None)


def _declare_segment(how: str) -> None:
    @op(
        f"geometric.segment_{how} incubate.segment_{how}",
        data=Tensor(FEATURES, "N | N D | N D F", fills=FILLS),
        segment_ids=Tensor(INDEX, "N", values=_segment_ids),
        exact=how in ("max", "min"),
        selects=how in ("max", "min"),
    )
    def segment(data: Array, segment_ids: Array) -> Array:
        """There is a row for each id up to the largest, of zeros where it has no member. Integer means truncate."""
        require(data.ndim, "the data needs a first axis")
        require_shape(segment_ids, "segment_ids", data.shape[:1], (len(data), 1))
        ids = segment_ids.flatten()
        require(not (ids < 0).any(), "a segment id is negative")
        may_refuse(segment_ids.ndim == 2 or (ids.diff() < 0).any(), "segments are runs of sorted ids")
        return _pooled(data, ids, int(ids.max()) + 1 if len(ids) else 0, how)

    @segment.numpy
    def _(data: Array, segment_ids: Array) -> Array:
        return _numpy_pooled(data, segment_ids.ravel(), segment_ids.max(initial=-1) + 1, how)


for _how in TORCH_REDUCTIONS:
    _declare_segment(_how)


def _row_count(x: Any, out_size: Any) -> int:
    size = 0 if out_size is None else int(np.ravel(out_size)[0])
    return size if size > 0 else size_of(x, 0)


def _nodes_of(name: str) -> Tensor:
    return Tensor(INDEX, "E", values=lambda v: v.indices(size_of(getattr(v.args, name), 0)))


DESTINATIONS = Tensor(INDEX, "E", values=lambda v: v.indices(_row_count(v.args.x, v.array("out_size"))))
OUT_SIZE = Drawn(lambda d: d.pick("out_size", (OMIT, 0, 2, 7)), tensor=True, values=lambda v: size_of(v.args.x, 0) + 1)


def _message_op(d: Draw) -> str:
    return d.pick("message_op", ("add", "sub", "mul", "div" if "float" in d.x.dtype else "add"))


def _operand(v: Values) -> Any:
    """Away from 0 where it divides."""
    values = v.filled()
    return np.where(np.abs(values) < 0.25, 1, values) if v.args.message_op == "div" else values


def _edges(x: Array, src_index: Array, dst_index: Array, destinations: int) -> tuple[Array, Array]:
    require(x.ndim, "the features need a first axis")
    require_shape(src_index, "src_index", (src_index.numel(),), (src_index.numel(), 1))
    require_shape(dst_index, "dst_index", (src_index.numel(),), (src_index.numel(), 1))
    may_refuse(src_index.ndim + dst_index.ndim > 2, "the indices are documented as 1-D")
    require_indices(src_index, len(x), "src_index")
    require_indices(dst_index, destinations, "dst_index")
    return src_index.flatten().long(), dst_index.flatten().long()


def _messages(left: Array, right: Array, how: str) -> Array:
    """For torch and NumPy alike. Both have a row for each edge, and the rest of their shapes broadcast."""
    require(how in MESSAGES, f"{how!r} is no message op")
    if how == "div" and "int" in str(left.dtype):
        raise Unspecified("the documentation does not say how integers divide")
    rank = 1 + len(require_broadcast(left.shape[1:], right.shape[1:]))
    left, right = (side.reshape(len(side), *(1,) * (rank - side.ndim), *side.shape[1:]) for side in (left, right))
    return MESSAGES[how](left, right)


@op(
    "geometric.send_u_recv",
    x=Tensor(FEATURES, "N | N D | N D F", fills=FILLS),
    src_index=_nodes_of("x"),
    dst_index=DESTINATIONS,
    reduce_op=REDUCE_OP,
    out_size=OUT_SIZE,
    selects=True,
)
def send_u_recv(x: Array, src_index: Array, dst_index: Array, reduce_op: str = "sum", out_size: Any = None) -> Array:
    """A node that receives nothing gets zeros. Integer means truncate."""
    sources, destinations = _edges(x, src_index, dst_index, _row_count(x, out_size))
    return _pooled(x[sources], destinations, _row_count(x, out_size), reduce_op)


@send_u_recv.numpy
def _(x: Array, src_index: Array, dst_index: Array, reduce_op: str, out_size: Any) -> Array:
    return _numpy_pooled(x[src_index.ravel()], dst_index.ravel(), _row_count(x, out_size), reduce_op)


@op(
    "geometric.send_ue_recv",
    x=Tensor(FEATURES, "N D | N F D", fills=FILLS),
    y=Tensor(FEATURES, "E | E 1 | E D", values=_operand, fills=MILD_FILLS),
    src_index=_nodes_of("x"),
    dst_index=DESTINATIONS,
    message_op=Drawn(_message_op, invalid=["pow"]),
    reduce_op=REDUCE_OP,
    out_size=OUT_SIZE,
)
def send_ue_recv(
    x: Array,
    y: Array,
    src_index: Array,
    dst_index: Array,
    message_op: str = "add",
    reduce_op: str = "sum",
    out_size: Any = None,
) -> Array:
    """Node and edge features broadcast after their first axis. A node that receives nothing gets zeros."""
    sources, destinations = _edges(x, src_index, dst_index, _row_count(x, out_size))
    require(y.shape[:1] == sources.shape, "y needs a row for each edge")
    return _pooled(_messages(x[sources], y, message_op), destinations, _row_count(x, out_size), reduce_op)


@send_ue_recv.numpy
def _(x: Array, y: Array, sources: Array, destinations: Array, message_op: str, reduce_op: str, size: Any) -> Array:
    messages = _messages(x[sources.ravel()], y, message_op)
    return _numpy_pooled(messages, destinations.ravel(), _row_count(x, size), reduce_op)


@op(
    "geometric.send_uv",
    x=Tensor(FEATURES, "N D | N F D", fills=FILLS),
    y=Tensor(FEATURES, "N 1 | N D", values=_operand, fills=MILD_FILLS),
    src_index=_nodes_of("x"),
    dst_index=_nodes_of("y"),
    message_op=Drawn(_message_op, invalid=["pow"]),
)
def send_uv(x: Array, y: Array, src_index: Array, dst_index: Array, message_op: str = "add") -> Array:
    """The features broadcast after their first axis."""
    sources, destinations = _edges(x, src_index, dst_index, size_of(y, 0))
    return _messages(x[sources], y[destinations], message_op)


@send_uv.numpy
def _(x: Array, y: Array, src_index: Array, dst_index: Array, message_op: str) -> Array:
    return _messages(x.take(src_index.ravel(), 0), y.take(dst_index.ravel(), 0), message_op)


def _column_starts(v: Values) -> Any:
    counts = np.ravel(shares_of(v, v.args.row.size))
    return np.r_[0, np.cumsum(counts[1:])[:-1], v.args.row.size][: v.size]


def _evenly_sampled(own_edges: list[Any], sampled: list[Any]) -> Facts:
    """Whether each node's first edge is drawn as often as any other would be."""
    drawn, missed = [], []
    for own, chosen in zip(own_edges, sampled):
        if 0 < len(chosen) < len(own):
            others = int((own != own[0]).any(1).sum())
            drawn.append(int((chosen == own[0]).all(1).any()))
            missed.append(math.comb(others, len(chosen)) / math.comb(len(own), len(chosen)))
    chance = np.array(missed)
    return counts(np.array(drawn), Law(lambda k: chance, lambda k: 1 - chance), 0, 1)


def _neighbor_properties(out: list[Any], a: Any) -> dict[str, Any]:
    starts, edges = a.colptr.ravel(), np.c_[a.row.ravel(), a.eids.ravel()] if a.return_eids else a.row.reshape(-1, 1)
    sampled = np.split(np.stack(out[::2], 1), np.cumsum(out[1])[:-1])
    own_edges = [edges[starts[node] : starts[node + 1]] for node in a.input_nodes.ravel()]
    for own, chosen in zip(own_edges, sampled):
        if not Counter(map(tuple, chosen.tolist())) <= Counter(map(tuple, own.tolist())):
            return {"each node gets its own edges, none twice": False}
    return _evenly_sampled(own_edges, sampled)


@op(
    "geometric.sample_neighbors",
    row=Tensor(INDEX, "3*E", values=lambda v: v.indices(v.args.colptr.size - 1)),
    colptr=Tensor(INDEX, "N+2", values=_column_starts),
    input_nodes=Tensor(INDEX, "M", values=lambda v: v.indices(v.args.colptr.size - 1)),
    sample_size=[1, 2, 100],
    eids=Dependent(INDEX, "3*E", values=lambda v: v.distinct(v.size), when=lambda d: d.return_eids),
    perm_buffer=Dependent(INDEX, values=lambda v: np.arange(v.size), when=lambda d: False),
    loose=(0, 2),
    properties=_neighbor_properties,
    examples=['Tensor([200],"int64"), Tensor([41],"int64"), Tensor([2000],"int64"), 2'],
)
def sample_neighbors(
    row: Array,
    colptr: Array,
    input_nodes: Array,
    sample_size: int = -1,
    eids: Array = None,
    return_eids: bool = False,
    perm_buffer: Array = None,
) -> Any:
    """Edges are sampled evenly, without replacement, in any order. The counts are int32."""
    require(eids is not None or not return_eids, "return_eids needs eids")
    eids_fit = eids is None or eids.numel() == row.numel()
    require(eids_fit or not return_eids, "eids needs an id for each edge")
    may_refuse(not eids_fit, "eids is not used, but it lacks an id for each edge")
    may_refuse(not input_nodes.ndim, "input_nodes is documented as several nodes, so it has an axis")
    require_rank(row, "row", 1, 2)
    require_indices(input_nodes, colptr.numel() - 1, "input_nodes")
    starts = colptr.flatten().tolist()
    spans = [list(range(starts[node], starts[node + 1])) for node in input_nodes.flatten().tolist()]
    if sample_size >= 0:
        generator = np.random.default_rng(0)
        spans = [generator.permutation(span)[:sample_size].tolist() for span in spans]
    edges = torch.tensor([edge for span in spans for edge in span], dtype=torch.int64)
    sizes = torch.tensor([len(span) for span in spans], dtype=torch.int32)
    return [row.flatten()[edges], sizes, *([eids.flatten()[edges]] if return_eids else [])]
