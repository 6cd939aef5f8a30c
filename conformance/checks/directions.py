"""Testing a subgradient as a whole. Each element may look valid alone, and the shares together still be wrong."""

from collections.abc import Iterator

import numpy as np

from conformance.checks.evidence import Evidence
from conformance.checks.slopes import Direction, Interval, Slopes
from conformance.generate.hooks import ask
from conformance.model.arrays import Array, finite_or_zero, widen
from conformance.model.outcome import GradientsByInput
from conformance.spec.params import Axis

_MOST_SLICES = 24
_MOST_LINES = 4  # elements whose rows and columns are tried alone


class Ties:
    """The elements of all inputs that have one value, and the target's gradient at them."""

    def __init__(self, value: float, gradients: GradientsByInput, slopes: Slopes, evidence: Evidence) -> None:
        self._value, self._slopes, self._evidence = value, slopes, evidence
        self._members = {position: evidence.wide[position] == value for position in gradients}
        self._shares = self._at_members(gradients)
        self._oracle_shares = self._at_members(evidence.answer.outcome.gradients or {})

    def _at_members(self, gradients: GradientsByInput) -> Direction:
        shares = {}
        for position, members in self._members.items():
            gradient = gradients.get(position)
            if gradient is None or gradient.shape != members.shape:
                gradient = np.zeros(members.shape)
            shares[position] = finite_or_zero(widen(gradient).real) * members
        return shares

    def add_up(self, allowed: float, nearby: list[GradientsByInput]) -> bool:
        """Moving all of them together breaks no tie, so that slope must be the sum of the shares."""
        # Zeros may also sit on a kink, as in copysign(0, 0), where the gradients close by have other sums.
        others = list(map(self._at_members, nearby)) if self._value == 0 else []
        return self._fits(self._members, allowed + self._rounding(), others)

    def _rounding(self) -> float:
        return 8 * self._evidence.coarsest_roundoff * sum(float(np.abs(item).sum()) for item in self._shares.values())

    def are_valid(self, position: int, disputed: Array, allowed: float, nearby: list[GradientsByInput]) -> bool:
        """`disputed` are flat indices into one input. `nearby` are the oracle's gradients at points close by."""
        if sum(int(members.sum()) for members in self._members.values()) < 2:
            return True
        allowed += self._rounding()
        axes = self._axes_of_selection(position)
        if axes is not None:
            return all(self._slice_fits(position, part, allowed) for part in self._slices(position, disputed, axes))
        others = [self._oracle_shares, *map(self._at_members, nearby)]
        return all(self._fits(direction, allowed, others) for direction in self._directions(position, disputed))

    def _fits(self, direction: Direction, allowed: float, other_subgradients: list[Direction]) -> bool:
        """g·d must lie between the one-sided derivatives along d, or else within what other subgradients give."""
        size = max(float(np.abs(moves).max(initial=0)) for moves in direction.values())
        if not size:
            return True
        direction = {position: moves / size for position, moves in direction.items()}
        slopes = self._slopes.along(direction, self._value)
        if not slopes.is_known():
            return True
        products = [_dot(other, direction) for other in other_subgradients]
        span = Interval(min([slopes.low, *products]), max([slopes.high, *products]))
        return bool(span.holds(_dot(self._shares, direction), allowed))

    def _directions(self, position: int, disputed: Array) -> Iterator[Direction]:
        """Those along which an excess shows best: the gradient itself, and its difference from the oracle's."""
        excess = {at: self._shares[at] - self._oracle_shares[at] for at in self._shares}
        yield self._shares
        yield excess
        yield {at: (difference > 0) * 1.0 for at, difference in excess.items()}
        yield {at: (difference < 0) * 1.0 for at, difference in excess.items()}
        # The slack of other rows could hide one row's excess.
        shares = self._shares[position]
        for axis in range(shares.ndim if shares.ndim > 1 else 0):
            for line in _slices_through(disputed[:_MOST_LINES], shares.shape, (axis,)):
                yield {position: shares * line}

    def _axes_of_selection(self, position: int) -> tuple[int, ...] | None:
        """For order statistics, the axes along which elements compete. None where that is not known."""
        call = self._evidence.call
        if not call.declaration.gradients.selects:
            return None
        tensor = call.inputs[position]
        for name, param in call.declaration.params.items():
            if isinstance(param, Axis) and param.of == tensor.name:
                axis, rank = getattr(ask(call, lambda a: a), name), max(tensor.spec.ndim, 1)
                if axis is None or (not isinstance(axis, int) and not len(axis)):
                    return tuple(range(rank))
                return tuple(int(each) % rank for each in np.ravel(axis))
        return None

    def _slices(self, position: int, disputed: Array, axes: tuple[int, ...]) -> Iterator[Array]:
        members = self._members[position]
        for part in _slices_through(disputed, members.shape, axes):
            yield part & members

    def _slice_fits(self, position: int, members: Array, allowed: float) -> bool:
        """Ties may trade what flows to them from their own slice's outputs, but not take more, or of another sign."""
        flows = self._slopes.one_side({position: members}, self._value)
        if flows is None:
            return True
        shares = self._shares[position][members]
        flows = finite_or_zero(flows)
        gain, loss = flows[flows > 0].sum(), flows[flows < 0].sum()
        adds_up = Interval(gain + loss, gain + loss).holds(shares.sum(), allowed + 1e-4 * (gain - loss))
        within = Interval(loss, gain)
        return bool(
            adds_up
            and within.holds(shares[shares > 0].sum(), allowed)
            and within.holds(shares[shares < 0].sum(), allowed)
        )


def _slices_through(at: Array, shape: tuple[int, ...], axes: tuple[int, ...]) -> Iterator[Array]:
    """For each of some elements, a mask of those that differ from it only along the axes. Each mask comes once."""
    indices = zip(*np.unravel_index(at, shape)) if shape else [()]
    distinct = dict.fromkeys(tuple(None if axis in axes else i for axis, i in enumerate(index)) for index in indices)
    for fixed in list(distinct)[:_MOST_SLICES]:
        mask = np.zeros(shape, bool)
        mask[tuple(slice(None) if i is None else i for i in fixed)] = True
        yield mask


def _dot(gradients: Direction, direction: Direction) -> float:
    return sum(float((gradients[position] * moves).sum()) for position, moves in direction.items())
