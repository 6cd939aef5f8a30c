"""Are the oracle's own gradients right? Checks each declaration's torch answer against finite differences.

    python benchmarks/oracle_gradients.py [GLOB...] [--cases N] [--seed N]

It takes small swept cases with ordinary values, and lists each input whose gradient is not the derivative of the
answer's value. It exits 1 if there is one that the API's documentation does not ask for.
"""

import argparse
import itertools
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from finite_differences import Slopes, slopes_of

from conformance import UsageError
from conformance.frameworks.registry import find_declaration
from conformance.generate.aspects import USUAL_ASPECTS
from conformance.generate.binding import bind_case
from conformance.generate.call import Call
from conformance.generate.inputs import make_inputs
from conformance.generate.sweep import sweep_cases
from conformance.model.case import Case
from conformance.oracles.oracle import Refusal
from conformance.oracles.torch_oracle import TorchOracle
from conformance.session.sweeping import matching
from conformance.spec.aspects import INVALID
from conformance.spec.declaration import Declaration

_ASPECTS = [aspect for aspect in USUAL_ASPECTS if aspect != INVALID]
_DRAWN_FOR_EACH_CASE = 8  # since most swept cases are not ordinary
_LARGEST = 2000  # elements in a tensor


def _is_below_epsilon(arguments: Mapping[str, Any]) -> bool:
    return bool((arguments["variance"].array < arguments["epsilon"]).any())


# By the last word of an API's name: the calls whose documented gradient is not the derivative of their value.
DOCUMENTED: dict[str, Callable[[Mapping[str, Any]], Any]] = {
    "detach": lambda arguments: True,
    "ctc_loss": lambda arguments: arguments["norm_by_times"],
    "rnnt_loss": lambda arguments: arguments["fastemit_lambda"],
    "embedding": lambda arguments: arguments["scale_grad_by_freq"] or arguments["padding_idx"] is not None,
    "gaussian_nll_loss": _is_below_epsilon,
    "gumbel_softmax": lambda arguments: arguments["hard"],
}


class Checked(NamedTuple):
    call: Call
    slopes: list[Slopes]

    @property
    def disagreements(self) -> list[Slopes]:
        return [slopes for slopes in self.slopes if not slopes.agree]

    @property
    def is_documented(self) -> bool:
        applies = DOCUMENTED.get(self.call.case.api.rpartition(".")[2])
        return applies is not None and bool(applies(self.call.bound))


def is_ordinary(case: Case) -> bool:
    return all(0 < tensor.size <= _LARGEST and tensor.fill in (None, "typical") for tensor in case.tensors())


def check(declaration: Declaration, count: int, seed: int) -> list[Checked]:
    """Up to `count` cases. None, for an API without a gradient."""
    cases = sweep_cases(declaration, _ASPECTS, _DRAWN_FOR_EACH_CASE * count)
    return list(itertools.islice(_checked(declaration, filter(is_ordinary, cases), seed), count))


def _checked(declaration: Declaration, cases: Iterator[Case], seed: int) -> Iterator[Checked]:
    oracle, random = TorchOracle(), np.random.default_rng(seed)
    for case in cases:
        call = bind_case(case, declaration, seed, True)
        if not call.tracked:
            continue
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            make_inputs(call)
            try:
                slopes = list(slopes_of(oracle, call, random))
            except Refusal:
                continue
        if slopes:
            yield Checked(call, slopes)


def report(checked: Checked) -> str:
    """Prints the disagreements of a case, and returns its heading in the totals."""
    if not checked.disagreements:
        return "agree"
    if checked.is_documented:
        return "differ as documented"
    for name, by_gradient, by_difference, _ in checked.disagreements:
        print(f"{checked.call.case.call[:500]}  # {name}: {by_gradient:.8g}, by differences {by_difference:.8g}")
    return "disagree"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("globs", nargs="*", default=["paddle.*", "jax.*"], metavar="GLOB")
    parser.add_argument("--cases", type=int, default=5, help="for each API")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--unchecked", action="store_true", help="also list the APIs that had no case to check")
    options = parser.parse_args()
    try:
        apis = matching(options.globs)
    except UsageError as error:
        parser.error(str(error))
    totals: Counter[str] = Counter()
    unchecked = []
    for api in apis:
        declaration = find_declaration(api)
        assert declaration is not None
        cases = check(declaration, options.cases, options.seed)
        totals.update(map(report, cases))
        if not cases:
            unchecked.append(api)
    print(f"\n{totals.total():,} cases of {len(apis) - len(unchecked):,} APIs: {dict(totals)}")
    print(f"{len(unchecked):,} more APIs had no ordinary case with a gradient and a smooth value")
    if options.unchecked:
        print(*unchecked)
    return int(totals["disagree"] > 0)


if __name__ == "__main__":
    sys.exit(main())
