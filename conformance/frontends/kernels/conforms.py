"""`conformance.assert_conforms`."""

from collections.abc import Sequence

import numpy as np

from conformance.frontends.kernels.examples import Examples, Function
from conformance.frontends.kernels.message import describe_failure
from conformance.frontends.kernels.search import Search
from conformance.model.dtypes import canonical, is_inexact
from conformance.model.errors import UsageError
from conformance.model.ranking import LEAST_SEVERITY
from conformance.model.records import SEVERITIES


def assert_conforms(
    function: Function,
    reference: Function,
    *examples: object,
    dtypes: Sequence[object] = (),
    grad: bool = True,
    seed: int = 0,
    fail_on: str = LEAST_SEVERITY,
) -> None:
    """Check a function against a reference, on the example arguments and on variants of their tensors.

    Outputs and gradients must be as near to the reference in float64 as rounding allows. `dtypes` are further dtypes
    to try for the float tensors. `fail_on="major"` accepts errors in late digits.
    Raises AssertionError with a shrunk input and a script if the two disagree.
    """
    __tracebackhide__ = True  # pytest then shows the user's own line
    if fail_on not in SEVERITIES[1:]:
        raise UsageError(f"fail_on is {fail_on!r}; give 'minor' or 'major'")
    if isinstance(dtypes, str):
        dtypes = [dtypes]
    names = [_float_dtype(dtype) for dtype in dtypes]
    given = Examples(examples)
    with np.errstate(all="ignore"):
        search = Search(function, reference, given, seed, grad)
        failure = search.failure(names, accepts_minor=fail_on != LEAST_SEVERITY)
        if failure is not None:
            raise AssertionError(describe_failure(failure, function, given))


def _float_dtype(dtype: object) -> str:
    name = canonical(getattr(dtype, "__name__", None) or str(dtype))
    if name is None or not is_inexact(name):
        raise UsageError(f"dtypes holds {dtype!r}, which is not a float dtype such as 'float16'")
    return name
