"""Beam search over a recurrent cell."""

import math
from typing import Any, NamedTuple

from conformance.declare import WIDE, Array, Draw, Unspecified, because, op, require, torch
from conformance.model.values import Name, TensorSpec, map_leaves
from conformance.ops.classes.layers.cells import GATES, Cell
from conformance.ops.classes.objects import Object
from conformance.ops.families.dependent import Dependent
from conformance.spec.classes import declared_class
from conformance.spec.instances import Instance, new
from conformance.spec.step_writer import StepWriter

_LEAST_GAP = 1e-4  # between two scores, below which rounding may decide their order


class _Beams(NamedTuple):
    """Each tensor starts with [batch, beam]."""

    cell_states: Any
    log_probs: Array
    finished: Array
    lengths: Array


def _kind(d: Draw) -> str:
    return d.pick("cell", ("GRUCell", "LSTMCell", "SimpleRNNCell"))


def _vocabulary(d: Draw) -> int:
    return d.dim("vocabulary", (4, 5))


_DRAWS: dict[str, Any] = {
    "cell": lambda d: new(f"nn.{_kind(d)}", d.dim("features"), d.dim("hidden")),
    "start_token": lambda d: d.pick("start_token", (0, 2)),
    "end_token": lambda d: d.pick("end_token", (1, 3)),
    "beam_size": lambda d: d.pick("beam_size", (2, 1, 3)),
    "embedding_fn": lambda d: new("nn.Embedding", _vocabulary(d), d.dim("features")),
    "output_fn": lambda d: new("nn.Linear", d.dim("hidden"), _vocabulary(d)),
}


def _initial_states(d: Draw) -> Any:
    state = TensorSpec((d.dim("batch"), d.dim("hidden")), d.pick("dtype", WIDE))
    return (state, state) if _kind(d) == "LSTMCell" else state


def _decode(d: Draw, s: StepWriter) -> None:
    s.build("decoder")
    s.add("paddle.nn.dynamic_decode({}, inits={}, max_step_num=3)", Name("decoder"), _initial_states(d))


@declared_class("nn.BeamSearchDecoder", steps=_decode, formula_scale=GATES, **_DRAWS)
class BeamSearchDecoder(Instance):
    def __init__(
        self,
        cell: Any,
        start_token: int,
        end_token: int,
        beam_size: int,
        embedding_fn: Any = None,
        output_fn: Any = None,
    ) -> None:
        require(isinstance(cell, Cell) and beam_size > 0, "cell must be a cell, and beam_size must be positive")
        if embedding_fn is None:
            raise Unspecified("no declared cell takes ids")
        self.cell, self.embedded, self.scored = cell, embedding_fn, output_fn or (lambda output: output)
        self.start_token, self.end_token, self.beam_size = start_token, end_token, beam_size

    def first_beams(self, inits: Any) -> _Beams:
        """All beams start alike, so only the first is alive."""
        states = map_leaves(inits, lambda state: state[:, None].repeat(1, self.beam_size, 1))
        like = states if torch.is_tensor(states) else states[0]
        log_probs = like.new_full(like.shape[:2], -math.inf)
        log_probs[:, 0] = 0
        lengths = torch.zeros(like.shape[:2], dtype=torch.int64)
        return _Beams(states, log_probs, lengths.bool(), lengths)

    def advanced(self, beams: _Beams, paths: Array) -> tuple[_Beams, Array]:
        """`paths` are the tokens so far, as [batch, beam, time]. A finished beam repeats the end token for free."""
        states = map_leaves(beams.cell_states, lambda state: state.flatten(0, 1))
        output, states = self.cell(self.embedded(paths[..., -1].flatten()), states)
        steps = self.scored(output).log_softmax(-1).unflatten(0, paths.shape[:2])
        words = steps.shape[-1]
        if words < self.beam_size or not 0 <= self.end_token < words:
            raise Unspecified("there must be a token for each beam, and the end token must be one")
        only_the_end = torch.where(torch.arange(words) == self.end_token, 0, -math.inf).to(steps.dtype)
        steps = torch.where(beams.finished[..., None], only_the_end, steps)

        scores, places = (beams.log_probs[..., None] + steps).flatten(1).sort(descending=True)
        if (scores[:, : self.beam_size + 1].diff() > -_LEAST_GAP).any():
            raise Unspecified("two candidates tie")
        best = places[:, : self.beam_size]
        parents = torch.arange(len(best))[:, None], best // words
        tokens, finished = best % words, beams.finished[parents]
        advanced = _Beams(
            cell_states=map_leaves(states, lambda state: state.unflatten(0, best.shape)[parents]),
            log_probs=scores[:, : self.beam_size],
            finished=finished | (tokens == self.end_token),
            lengths=beams.lengths[parents] + ~finished,
        )
        return advanced, torch.cat([paths[parents], tokens[..., None]], -1)


def _decoder(d: Draw) -> Any:
    return new("nn.BeamSearchDecoder", **{name: draw(d) for name, draw in _DRAWS.items()})


@op(
    "nn.dynamic_decode",
    decoder=Object(_decoder, invalid=[0.5]),
    inits=Dependent(WIDE, build=_initial_states),
    max_step_num=lambda d: d.pick("max_step_num", (1, 4)),
    method=False,
    grad=because("a search is not documented to have a gradient", False),
)
def dynamic_decode(
    decoder: Any,
    inits: Any = None,
    max_step_num: int | None = None,
    output_time_major: bool = False,
    impute_finished: bool = False,
    is_test: bool = False,
    return_length: bool = False,
) -> Any:
    """As in the documented example, it takes up to max_step_num + 1 steps."""
    require(isinstance(decoder, BeamSearchDecoder), "decoder must be a decoder")
    if inits is None or max_step_num is None:
        raise Unspecified("the declaration needs initial states, and a limit on the steps")
    beams = decoder.first_beams(inits)
    paths = torch.full((*beams.lengths.shape, 1), decoder.start_token)
    for _ in range(max_step_num + 1):
        beams, paths = decoder.advanced(beams, paths)
        if beams.finished.all():
            break
    tokens = paths[..., 1:].movedim(-1, 0 if output_time_major else 1)
    return (tokens, tuple(beams), beams.lengths) if return_length else (tokens, tuple(beams))
