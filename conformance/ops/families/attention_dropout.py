"""The law of attention with dropout: each weight is dropped alone, and the others are scaled up.

With few keys, a row of the output tells which weights were dropped, so values and gradients are judged one by one.
With more keys, they are held to bounds, moments and identities that hold for every draw.
"""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from conformance.declare import Array
from conformance.ops.families.laws import UNLIKELY, hoeffding_bound, is_plausible, is_within, summed_to

MOST_KEYS = 12  # every subset of the keys is tried up to here,
MOST_WORK = 2**26  # and while the subsets times the output's elements stay below this
OPERANDS = ("query", "key", "value")


def _transposed(x: Array) -> Array:
    return x.swapaxes(-1, -2)


@dataclass
class DroppedAttention:
    """One call and the target's output, as [batch, heads, positions, features]. Heads may share a key's."""

    query: Array
    key: Array
    value: Array
    bias: Array | None
    keep: Any
    scale: float
    rate: float
    output: Array
    roundoff: float  # the relative error of a few operations
    smallest: float  # the least normal number
    largest: float

    def _bounded(self, sizes: Array) -> Array:
        """A size that may overflow the dtype bounds nothing."""
        return np.where(sizes <= self.largest / 2, sizes, np.inf)

    def _for_each_head(self, x: Array) -> Array:
        return np.repeat(x, self.query.shape[1] // x.shape[1], 1)

    @cached_property
    def _keys(self) -> Array:
        return self._for_each_head(self.key)

    @cached_property
    def _values(self) -> Array:
        return self._for_each_head(self.value)

    @cached_property
    def _log_weights(self) -> Array:
        scores = self.query @ _transposed(self._keys) * self.scale
        if self.bias is not None:
            scores = scores + self.bias
        scores = np.where(self.keep, scores, -np.inf)
        scores = scores - scores.max(-1, keepdims=True)
        log_weights = np.where(self.keep, scores - np.log(np.exp(scores).sum(-1, keepdims=True)), -np.inf)
        # A row with a score that is not finite has no weights, and so no law.
        is_finite = np.isfinite(self._bounded(self._product_sizes)) & ~np.isnan(log_weights)
        return np.where(is_finite.all(-1, keepdims=True), log_weights, np.nan)

    @cached_property
    def _product_sizes(self) -> Array:
        return np.abs(self.query) @ _transposed(np.abs(self._keys))

    @cached_property
    def _weights(self) -> Array:
        return np.exp(self._log_weights)

    @cached_property
    def _weight_limits(self) -> tuple[Array, Array]:
        """The least and the most that a weight may be after the rounding of the scores, and of all that follows."""
        sizes = self._product_sizes * abs(self.scale)
        if self.bias is not None:
            sizes = sizes + np.abs(self.bias)
        # A key whose weight vanishes however its score is rounded, such as a masked one, does not move the others.
        matters = self._log_weights + self.roundoff * sizes > math.log(self.smallest)
        error = self.roundoff * (sizes + np.max(sizes, -1, where=matters, initial=0, keepdims=True)) / 4
        error = np.nan_to_num(error, posinf=0)
        longest_sum = max(*self.query.shape[2:], *self.value.shape[2:])
        summing = self.roundoff * (1 + math.sqrt(longest_sum) / 8)
        least = np.exp(self._log_weights - error) * (1 - summing)
        most = np.exp(np.minimum(self._log_weights + error, 0)) * (1 + summing)
        # A law cannot rank an error, so it leaves vanishing weights to the calls without dropout.
        most = most + max(self.roundoff**2, self.smallest)
        return least, most

    @cached_property
    def _slack(self) -> Array:
        least, most = self._weight_limits
        values = np.abs(self._values) / (1 - self.rate)
        return self._bounded(most @ values) - least @ values + self.smallest

    @cached_property
    def _draws(self) -> tuple[Array, Array, Array]:
        """The rows that some draw explains, and the weights that are kept in all, and in any, of those draws."""
        shape, keys = self._weights.shape, self.key.shape[2]
        if keys > MOST_KEYS or self.output.size * 2**keys > MOST_WORK:
            return np.ones(shape[:3], bool), np.zeros(shape, bool), np.ones(shape, bool)
        explained, always, ever = np.zeros(shape[:3], bool), np.ones(shape, bool), np.zeros(shape, bool)
        for draw in itertools.product((False, True), repeat=keys):
            kept = np.array(draw)
            result = (self._weights * kept) @ self._values / (1 - self.rate)
            fits = is_within(self.output, result, self._slack).all(-1)
            explained |= fits
            always[fits] &= kept
            ever[fits] |= kept
        return explained, always, ever

    def properties(self) -> dict[str, Any]:
        explained, always, ever = self._draws
        if not explained.all():
            return {"each row sums the values of some keys, with their weights scaled up": False}
        kept_weights = self._weights / (1 - self.rate)
        # The output lies between the sum of its negative terms and the sum of its positive terms.
        centre, radius = kept_weights @ self._values / 2, kept_weights @ np.abs(self._values) / 2
        spread = hoeffding_bound(np.square(kept_weights) @ np.square(self._values), self.output.size)
        mean = self._weights @ self._values
        visible = self._weights > 0
        dropped, unsure = np.sum(visible & ~ever), np.sum(visible & ever & ~always)
        return {
            "each element lies within the reach of its values": is_within(self.output, centre, radius + self._slack),
            "no element lies improbably far from its mean": is_within(self.output, mean, spread + self._slack),
            "about dropout_p of the weights drop": is_plausible(dropped, visible.sum(), self.rate, unsure),
            "the kept weights are scaled so that the mean stays": self._keeps_the_mean(mean),
            "the output varies as much as dropping makes it": self._varies_enough(mean),
        }

    def _keeps_the_mean(self, mean: Array) -> bool:
        """Along its mean, the whole output is one sum of independent terms: one for each weight."""
        terms = self._weights * (mean @ _transposed(self._values)) / (1 - self.rate)
        radius = hoeffding_bound(np.square(terms).sum()) + np.sum(self._slack * np.abs(mean))
        return bool(is_within(np.sum(self.output * mean), np.square(mean).sum(), radius))

    def _varies_enough(self, mean: Array) -> bool:
        """The rows' squared deviations are independent and not negative, which bounds the lower tail of their sum."""
        variance = self.rate * (1 - self.rate)
        expected = (np.square(self._weights) @ np.square(self._values)).sum(-1) * self.rate / (1 - self.rate)
        kurtosis = max(3, 1 / variance - 3)
        least = expected.sum() - np.sqrt(2 * kurtosis * np.square(expected).sum() * math.log(1 / UNLIKELY))
        return not np.square(np.abs(self.output - mean) + self._slack).sum() < least

    def _pulled_back(self, scores: Array, kept_weights: Array, cotangent: Array, read: Any) -> dict[str, Array]:
        """Each input's gradient, from that of the scores. `read` is applied to the other factor of each product."""
        gradients = {
            "query": scores @ read(self._keys * self.scale),
            "key": _transposed(scores) @ read(self.query * self.scale),
            "value": _transposed(kept_weights) @ cotangent,
        }
        for name in OPERANDS:
            shape, gradient = getattr(self, name).shape, gradients[name]
            by_owner = gradient.reshape(len(gradient), shape[1], -1, *shape[2:]).sum(2)
            gradients[name] = summed_to(by_owner, shape)
        if self.bias is not None:
            gradients["attn_mask"] = summed_to(scores, self.bias.shape)
        return gradients

    def _gradients(self, cotangent: Array) -> dict[str, Array]:
        """NaN where the output does not tell the draw."""
        _, always, ever = self._draws
        kept = np.where((always == ever) | (self._weights == 0), ever, np.nan)
        kept_weights = self._weights * kept / (1 - self.rate)
        shares = kept_weights * (cotangent @ _transposed(self._values))
        scores = shares - self._weights * shares.sum(-1, keepdims=True)
        return self._pulled_back(scores, kept_weights, cotangent, np.asarray)

    def _gradient_sizes(self, weights: Array, cotangent: Array) -> dict[str, Array]:
        """The same sums with every term positive and every weight kept, which no draw's gradient exceeds."""
        kept_weights = weights / (1 - self.rate)
        shares = weights * self._bounded(np.abs(cotangent) @ _transposed(np.abs(self._values)) / (1 - self.rate))
        scores = shares + weights * shares.sum(-1, keepdims=True) + self.smallest
        return self._pulled_back(scores, kept_weights, np.abs(cotangent), np.abs)

    def gradient_properties(self, cotangent: Array, found: Mapping[str, Array]) -> dict[str, Any]:
        least, most = (self._gradient_sizes(weights, cotangent) for weights in self._weight_limits)
        slack = {
            name: self._bounded(most[name]) - least[name] + self.roundoff * most[name] + self.smallest for name in most
        }
        statements = {}
        for name, expected in self._gradients(cotangent).items():
            if name in found:
                fits = is_within(found[name], expected, slack[name])
                is_bounded = is_within(found[name], 0, most[name] + slack[name])
                statements[f"the gradient of {name} is that of the output's own draw"] = fits & is_bounded

        def along_itself(name: str) -> tuple[Array, Array]:
            operand = getattr(self, name)
            return np.sum(found[name] * operand), np.sum(slack[name] * np.abs(operand))

        if "value" in found:
            change, radius = along_itself("value")
            radius += np.sum(self._slack * np.abs(cotangent))
            statements["the output is linear in value"] = is_within(change, np.sum(cotangent * self.output), radius)
        if "query" in found and "key" in found:
            (by_query, query_radius), (by_key, key_radius) = along_itself("query"), along_itself("key")
            statements["scaling query does what scaling key does"] = is_within(
                by_query, by_key, query_radius + key_radius
            )
        return statements
