"""Which elements of a gradient have no derivative, because they depend on a NaN, an infinity or an undefined result.

The non-finite inputs are replaced by finite ones in several ways. An element is then judged if it does not move, as in
data movement, or if nothing flows into it from an output that is not finite, as in another row of a reduction.
"""

from functools import cached_property

import numpy as np

from conformance.checks.evidence import Evidence
from conformance.generate.hooks import declared_mask
from conformance.model.arrays import Array, inexact, largest_finite, widen
from conformance.model.outcome import GradientsByInput
from conformance.oracles.oracle import Cotangents, Query

_STEADY = 1e-9  # the relative change of a gradient that is only float64's rounding


class Dependence:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence

    def without_derivative(self, position: int, truth: Array) -> Array | None:
        """A mask over one input's gradient, whose float64 value is `truth`. None if every element has one."""
        evidence = self._evidence
        open_ = ~np.isfinite(truth)
        if evidence.finite_inputs and not self.has_bad_outputs:
            return open_ if open_.any() else None
        own = evidence.wide[position]
        judged = np.isfinite(own)
        if self.has_bad_outputs:
            judged &= ~self._fed_by_bad_outputs(position, truth.shape)
        elif not evidence.call.declaration.rounding.elementwise:
            judged |= np.isnan(own)  # a NaN that reaches no output was skipped, as in nansum, and has no share
        if not judged.all() and not evidence.finite_inputs and not self._has_undefined_outputs:
            judged = judged | self._steady(position, truth)
        open_ |= ~judged
        return open_ if open_.any() else None

    @cached_property
    def has_bad_outputs(self) -> bool:
        return any(mask.any() for mask in self._bad_outputs)

    @cached_property
    def _undefined_outputs(self) -> list[Array]:
        call = self._evidence.call
        leeway = call.declaration.leeway
        masks = []
        for index, output in enumerate(self._evidence.answer.outcome.outputs):
            mask = np.zeros(output.shape, bool)
            for hook in (leeway.undefined, leeway.either):
                declared = declared_mask(call, hook, index, output.shape)
                if declared is not None:
                    mask = mask | declared
            masks.append(mask)
        return masks

    @cached_property
    def _has_undefined_outputs(self) -> bool:
        return any(mask.any() for mask in self._undefined_outputs)

    @cached_property
    def _bad_outputs(self) -> list[Array]:
        """A mask for each output. One that overflows only in a narrow dtype is not bad: it has a derivative."""
        evidence = self._evidence
        masks = []
        for index, output in enumerate(evidence.answer.outcome.outputs):
            mask = self._undefined_outputs[index]
            if inexact(output) and not np.isfinite(widen(output)).all():
                mask = mask | ~np.isfinite(evidence.output_in_float64(index))
            masks.append(mask)
        return masks

    @cached_property
    def _finite_variants(self) -> list[list[Array]]:
        """The inputs with each non-finite element above all the others, below them all, and among them."""
        evidence = self._evidence
        if evidence.finite_inputs:
            return [evidence.wide]
        # Also past the corners of functions such as hardsigmoid, whose slope would else look constant.
        beyond = 7.37 + 1.1 * max(largest_finite(evidence.wide[position]) for position in evidence.movable)
        variants = []
        for stand_in in (beyond, -beyond, 0.61):
            arrays = list(evidence.wide)
            for position in evidence.movable:
                array = arrays[position]
                # Two infinities tie, and either may be selected. So each wins in one variant.
                unequal = 1 + np.sin(np.arange(array.size) + 0.5 * position).reshape(array.shape) / 64
                arrays[position] = np.where(np.isfinite(array), array, stand_in * unequal)
            variants.append(arrays)
        return variants + self._without_zeros(variants[0])

    def _without_zeros(self, finite: list[Array]) -> list[list[Array]]:
        """One more variant, where a zero factor could hide a connection. In cumprod([a, 0, inf]), a reaches the NaN."""
        evidence, rounding = self._evidence, self._evidence.call.declaration.rounding
        has_zeros = any(not finite[position].all() for position in evidence.movable)
        if rounding.exact or rounding.elementwise or not has_zeros:
            return []
        arrays = list(finite)
        for position in evidence.movable:
            arrays[position] = np.where(arrays[position] == 0, 0.43, arrays[position])
        return [arrays]

    def _gradients(self, cotangents: Cotangents) -> list[GradientsByInput]:
        """For each variant that the oracle takes."""
        outcomes = [self._evidence.evaluate(Query(arrays, True, True, cotangents)) for arrays in self._finite_variants]
        return [outcome.gradients for outcome in outcomes if outcome is not None and outcome.gradients is not None]

    @cached_property
    def _through_bad_outputs(self) -> list[GradientsByInput]:
        cotangents: list[Array | None] = []
        for cotangent, bad in zip(self._evidence.cotangents, self._bad_outputs):
            if cotangent is None:
                cotangents.append(None)
                continue
            # Unequal weights, since a cotangent of ones would cancel in a softmax.
            weights = 1 + np.sin(np.arange(cotangent.size)).reshape(cotangent.shape) / 2
            cotangents.append(np.asarray(cotangent * weights * bad))
        return self._gradients(cotangents)

    @cached_property
    def _through_all_outputs(self) -> list[GradientsByInput]:
        return self._gradients(self._evidence.cotangents)

    def _fed_by_bad_outputs(self, position: int, shape: tuple[int, ...]) -> Array:
        if not self._through_bad_outputs:
            return np.ones(shape, bool)
        fed = self._beside_bad_outputs(shape)
        for gradients in self._through_bad_outputs:
            if gradients.get(position) is not None:
                fed = fed | (gradients[position] != 0)
        return fed

    def _beside_bad_outputs(self, shape: tuple[int, ...]) -> Array:
        """In an elementwise API the connection is known, even where the slope happens to be 0."""
        bad = self._bad_outputs[0]
        leading = bad.ndim - len(shape)
        if not self._evidence.call.declaration.rounding.elementwise or leading < 0:
            return np.zeros(shape, bool)
        summed = (*range(leading), *(leading + axis for axis, size in enumerate(shape) if size == 1))
        reduced = bad.any(axis=summed)
        if reduced.size != np.prod(shape):
            return np.zeros(shape, bool)
        return reduced.reshape(shape)

    def _steady(self, position: int, truth: Array) -> Array:
        """A zero counts only in data movement: a selection may have passed the element over in every variant."""
        declaration = self._evidence.call.declaration
        moves_data = declaration.rounding.exact and not declaration.gradients.selects
        steady = ((truth != 0) | moves_data) & (len(self._through_all_outputs) > 1)
        for gradients in self._through_all_outputs:
            gradient = gradients.get(position)
            if gradient is None:
                return np.zeros(truth.shape, bool)
            steady = steady & (np.abs(gradient - truth) <= _STEADY * np.abs(truth))
        return steady
