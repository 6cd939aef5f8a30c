"""Numbering the nodes of a sampled graph, sampling by weight, and the older names of the graph functions."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from conformance.declare import (
    INDEX,
    Array,
    Param,
    Tensor,
    Tensors,
    Unspecified,
    Values,
    because,
    op,
    require,
    special,
    torch,
)
from conformance.ops.families.dependent import require_rank, shares_of, size_of
from conformance.ops.families.graphs import sample_neighbors, send_u_recv
from conformance.ops.families.no_gradient import INDEX_RESULT
from conformance.ops.families.sampling.evidence import FALSE_ALARM, Facts, Law, counts

_SAMPLING: Any = sample_neighbors
_SENDING: Any = send_u_recv


def _node_count(v: Values) -> int:
    """Enough that some neighbours are among the input nodes, and some are not."""
    return 3 * size_of(v.args.x, 0) + 2


def _neighbor_counts(v: Values) -> Any:
    neighbors = v.args.neighbors
    if isinstance(neighbors, list | tuple):
        neighbors = neighbors[min(v.item, len(neighbors) - 1)]
    return shares_of(v, size_of(neighbors, 0))


def _some_nodes(v: Values) -> Any:
    return v.integers(0, _node_count(v) - 1)


_NODES = Tensor(INDEX, "N+1", values=lambda v: v.rng.choice(_node_count(v), v.size, replace=v.size > _node_count(v)))
_ONE_GRAPH: dict[str, Any] = {
    "x": _NODES,
    "neighbors": Tensor(INDEX, "E", values=_some_nodes),
    "count": Tensor(["int32"], "N+1", values=_neighbor_counts),
    "grad": INDEX_RESULT,
}


def _reindexed(x: Array, neighbors: Array, count: Array) -> Any:
    """`count` holds one run of counts for each kind of edge."""
    for name, tensor in (("x", x), ("neighbors", neighbors), ("count", count)):
        require_rank(tensor, name, 1)
    require(x.dtype == neighbors.dtype and count.dtype == torch.int32, "neighbors has x's dtype, and count is int32")
    require(len(count) % max(len(x), 1) == 0, "count needs a number for each node")
    require((count >= 0).all() and count.sum() == len(neighbors), "the counts must add up to the number of neighbours")
    if len(x.unique()) < len(x):
        raise Unspecified("the input nodes are documented to be distinct")
    places = {node: place for place, node in enumerate(dict.fromkeys(x.tolist() + neighbors.tolist()))}
    sources = [places[node] for node in neighbors.tolist()]
    destinations = [place % len(x) for place, edges in enumerate(count.tolist()) for _ in range(edges)]
    return [torch.tensor(values, dtype=x.dtype) for values in (sources, destinations, list(places))]


def _numpy_reindexed(x: Array, neighbors: Array, count: Array, *buffers: Any) -> Any:
    nodes, first, inverse = np.unique(np.r_[x, neighbors], return_index=True, return_inverse=True)
    order = np.argsort(first)
    sources = np.argsort(order)[inverse[len(x) :]]
    destinations = np.repeat(np.resize(np.arange(len(x)), len(count)), count)
    return [values.astype(x.dtype) for values in (sources, destinations, nodes[order])]


@op("geometric.reindex_graph", **_ONE_GRAPH)
def reindex_graph(x: Array, neighbors: Array, count: Array, value_buffer: Any = None, index_buffer: Any = None) -> Any:
    """Nodes are numbered in the order in which they first appear."""
    return _reindexed(x, neighbors, count)


@op("incubate.graph_reindex", flag_buffer_hashtable=Param(), **_ONE_GRAPH)
def graph_reindex(
    x: Array,
    neighbors: Array,
    count: Array,
    value_buffer: Any = None,
    index_buffer: Any = None,
    flag_buffer_hashtable: bool = False,
) -> Any:
    """Nodes are numbered in the order in which they first appear."""
    has_buffers = value_buffer is not None and index_buffer is not None
    require(has_buffers or not flag_buffer_hashtable, "the hash table needs both buffers")
    return _reindexed(x, neighbors, count)


reindex_graph.numpy(_numpy_reindexed)
graph_reindex.numpy(_numpy_reindexed)


@op(
    "geometric.reindex_heter_graph",
    x=_NODES,
    neighbors=Tensors(INDEX, "E?", values=_some_nodes, counts=(2,)),
    count=Tensors(["int32"], "N+1", values=_neighbor_counts, counts=(2,)),
    grad=INDEX_RESULT,
)
def reindex_heter_graph(
    x: Array, neighbors: Sequence[Array], count: Sequence[Array], value_buffer: Any = None, index_buffer: Any = None
) -> Any:
    """Nodes are numbered in the order in which they first appear, graph after graph."""
    require(len(neighbors) == len(count), "each graph needs its neighbours and its counts")
    return _reindexed(x, torch.cat(list(neighbors)), torch.cat(list(count)))


@reindex_heter_graph.numpy
def _(x: Array, neighbors: Sequence[Array], count: Sequence[Array], *buffers: Any) -> Any:
    return _numpy_reindexed(x, np.concatenate(neighbors), np.concatenate(count))


@op(
    "incubate.graph_send_recv",
    **{name: _SENDING.described[name] for name in ("x", "src_index", "dst_index", "out_size")},
    pool_type=_SENDING.described["reduce_op"],
    selects=True,
)
def graph_send_recv(
    x: Array, src_index: Array, dst_index: Array, pool_type: str = "sum", out_size: Any = None
) -> Array:
    """As `geometric.send_u_recv`."""
    return send_u_recv(x, src_index, dst_index, pool_type, out_size)


graph_send_recv.numpy(_SENDING.numpy_answer)

_GRAPH = {name: _SAMPLING.described[name] for name in ("row", "colptr", "input_nodes", "sample_size", "eids")}
_LARGE_GRAPH = 'Tensor([200],"int64"), Tensor([41],"int64")'


@op(
    "incubate.graph_sample_neighbors",
    **_GRAPH,
    perm_buffer=_SAMPLING.described["perm_buffer"],
    flag_perm_buffer=Param(),
    loose=(0, 2),
    properties=_SAMPLING.choices.properties,
    examples=[f'{_LARGE_GRAPH}, Tensor([2000],"int64"), sample_size=2'],
)
def graph_sample_neighbors(
    row: Array,
    colptr: Array,
    input_nodes: Array,
    eids: Array = None,
    perm_buffer: Array = None,
    sample_size: int = -1,
    return_eids: bool = False,
    flag_perm_buffer: bool = False,
) -> Any:
    """As `geometric.sample_neighbors`."""
    require(perm_buffer is not None or not flag_perm_buffer, "flag_perm_buffer needs perm_buffer")
    return sample_neighbors(row, colptr, input_nodes, sample_size, eids, return_eids)


def _follows_weights(choices: list[tuple[Array, Array, Array]]) -> Facts:
    """From each node's edges, their weights and its sample."""
    drawn, chances = [], []
    heavy_only = light_only = 0
    for own, weights, chosen in choices:
        heaviest, lightest = own[weights.argmax()], own[weights.argmin()]
        like_heaviest = (own == heaviest).all(1)
        has_heaviest, has_lightest = (bool((chosen == edge).all(1).any()) for edge in (heaviest, lightest))
        if len(chosen) == 1:
            drawn.append(int(has_heaviest))
            chances.append(weights[like_heaviest].sum() / weights.sum())
        elif (own == lightest).all(1).sum() == 1:
            heavy_only += has_heaviest and not has_lightest
            light_only += has_lightest and not has_heaviest
    chance = np.array(chances)
    # Where just one of the two is drawn, it is the heavier at least half of the time.
    favours_heavy = not light_only or special.bdtr(heavy_only, heavy_only + light_only, 0.5) >= FALSE_ALARM
    single = counts(np.array(drawn), Law(lambda k: 1 - chance, lambda k: chance), 0, 1)
    return single | {"a heavier edge is drawn no less often": bool(favours_heavy)}


def _weighted_facts(out: list[Array], a: Any) -> Facts:
    starts, weights = a.colptr.ravel(), a.edge_weight.ravel()
    edges = np.c_[a.row.ravel(), a.eids.ravel()] if a.return_eids else a.row.reshape(-1, 1)
    samples = np.split(np.stack(out[::2], 1), np.cumsum(out[1])[:-1])
    choices = []
    for node, chosen in zip(a.input_nodes.ravel(), samples):
        span = slice(starts[node], starts[node + 1])
        if not Counter(map(tuple, chosen.tolist())) <= Counter(map(tuple, edges[span].tolist())):
            return {"each node gets its own edges, none twice": False}
        if 0 < len(chosen) < len(edges[span]):
            choices.append((edges[span], weights[span], chosen))
    return _follows_weights(choices)


@op(
    "geometric.weighted_sample_neighbors",
    **_GRAPH,
    edge_weight=Tensor(
        ["float32"], "3*E", values=lambda v: 10 ** v.uniform(-1, 1), grad=because("the result holds indices", False)
    ),
    loose=(0, 2),
    properties=_weighted_facts,
    grad=INDEX_RESULT,
    examples=[f'{_LARGE_GRAPH}, Tensor([200],"float32"), Tensor([2000],"int64"), {size}' for size in (1, 2)],
)
def weighted_sample_neighbors(
    row: Array,
    colptr: Array,
    edge_weight: Array,
    input_nodes: Array,
    sample_size: int = -1,
    eids: Array = None,
    return_eids: bool = False,
) -> Any:
    """Each draw takes one of the remaining edges, with a chance in proportion to its weight. The counts are int32."""
    require(edge_weight.numel() == row.numel(), "edge_weight needs a weight for each edge")
    require(eids is not None or not return_eids, "return_eids needs eids")
    require(eids is None or eids.numel() == row.numel(), "eids needs an id for each edge")
    if not (edge_weight > 0).all():
        raise Unspecified("the documentation gives no meaning to a weight that is not positive")
    _, sizes, edges = sample_neighbors(row, colptr, input_nodes, -1, torch.arange(row.numel()), True)
    if sample_size >= 0 and len(sizes):
        # The edges that wait least, for exponential times with the weights as rates, are such a sample.
        waits = torch.from_numpy(np.random.default_rng(0).exponential(size=len(edges))) / edge_weight.flatten()[edges]
        spans = zip(edges.split(sizes.tolist()), waits.split(sizes.tolist()))
        edges = torch.cat([own[wait.argsort()[:sample_size]] for own, wait in spans])
        sizes = sizes.clamp(max=sample_size)
    return [row.flatten()[edges], sizes, *([eids.flatten()[edges]] if return_eids else [])]
