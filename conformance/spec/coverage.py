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
        # The same for a whole list of options, and for each label's latest list. Both only save time.
        self._lists: dict[tuple[str, str], list[int]] = {}
        self._latest: dict[str, tuple[tuple[object, ...], list[int]]] = {}
        self._unmet: list[int] = []  # by option: the options that it has not met
        self._merits: list[float] = []  # by option: its merit before its pairs are counted

    def numbers(self, label: str, options: Sequence[object]) -> list[int]:
        options = tuple(options)
        latest = self._latest.get(label)
        if latest is not None and latest[0] == options:
            return latest[1]
        # Options are told apart by their text, since lists have no hash and 1 == 1.0 == True.
        key = (label, repr(options))
        numbers = self._lists.get(key)
        if numbers is None:
            numbers = self._lists[key] = [self._number(label, option) for option in options]
        self._latest[label] = options, numbers
        return numbers

    def _number(self, label: str, option: object) -> int:
        number = self._numbers.setdefault((label, repr(option)), len(self._merits))
        if number == len(self._merits):
            self._unmet.append(-1)
            self._merits.append(_NEVER_USED)
        return number

    def choose(self, numbers: Sequence[int], chosen: int, priority: int) -> int:
        """The index of the option that makes the most new pairs with `chosen`. Pairs with `priority` count first."""
        unmet, merits, noise = self._unmet, self._merits, self.rng.random
        best, best_merit = 0, -1e9
        for number in numbers:
            merit = merits[number] + noise() * _NOISE
            if new := unmet[number] & chosen:
                merit += new.bit_count() + (new & priority).bit_count() * _PRIORITY_PAIR
            if merit > best_merit:
                best, best_merit = number, merit
        return numbers.index(best)

    def record(self, chosen: int) -> None:
        """These options have now met each other."""
        unmet, merits = self._unmet, self._merits
        others, left = ~chosen, chosen
        while left:
            number = left.bit_length() - 1
            left ^= 1 << number
            unmet[number] &= others
            if merits[number] > 0:
                merits[number] = 0.0
            merits[number] -= _USE
