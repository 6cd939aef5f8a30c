"""Choices that cover every pair of options, made greedily one at a time."""

import random
from collections.abc import Sequence

# The merit of an option. Each weight outranks those below it.
_NEVER_USED = 10_000.0
_PRIORITY_PAIR = 100  # any other new pair counts 1
_USE = 0.001  # against an option, for each earlier use
_NOISE = 0.008


class PairCoverage:
    """Remembers which options have met in a case.

    Each option of each label has a number, and a set of options is an integer with those bits set.
    """

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self._numbers: dict[tuple[str, str], int] = {}
        self._lists: dict[tuple[str, str], list[int]] = {}  # the same, for a whole list of options
        self._unmet: list[int] = []  # by option: the options that it has not met
        self._uses: list[int] = []

    def numbers(self, label: str, options: Sequence[object]) -> list[int]:
        # Options are told apart by their text, since lists have no hash and 1 == 1.0 == True.
        key = (label, repr(options))
        numbers = self._lists.get(key)
        if numbers is None:
            numbers = self._lists[key] = [self._number(label, option) for option in options]
        return numbers

    def _number(self, label: str, option: object) -> int:
        number = self._numbers.setdefault((label, repr(option)), len(self._uses))
        if number == len(self._uses):
            self._unmet.append(-1)
            self._uses.append(0)
        return number

    def choose(self, numbers: Sequence[int], chosen: int, priority: int) -> int:
        """The index of the option that makes the most new pairs with `chosen`. Pairs with `priority` count first."""
        unmet, uses, noise = self._unmet, self._uses, self.rng.random
        best, best_merit = 0, -1e9
        for index, number in enumerate(numbers):
            merit = noise() * _NOISE - uses[number] * _USE
            if new := unmet[number] & chosen:
                merit += new.bit_count() + (new & priority).bit_count() * _PRIORITY_PAIR
            if not uses[number]:
                merit += _NEVER_USED
            if merit > best_merit:
                best, best_merit = index, merit
        return best

    def record(self, chosen: int) -> None:
        """These options have now met each other."""
        others, left = ~chosen, chosen
        while left:
            number = left.bit_length() - 1
            left ^= 1 << number
            self._unmet[number] &= others
            self._uses[number] += 1
