"""What a run stores about one case: a line of `results.jsonl`.

These are a stored format. Add fields with defaults; to change one, raise RUN_FORMAT and migrate.
"""

from msgspec import Struct

from conformance.model.case import CaseOptions, Expect, Tolerance
from conformance.model.cause import Cause
from conformance.model.reason import Reason

# Worst first.
FAILING = ("crash", "timeout", "mismatch", "missing_error", "target_error", "flaky", "invalid")
UNJUDGED = ("inconclusive", "unsupported")
VERDICTS = (*FAILING, *UNJUDGED, "rejected", "pass")
SEVERITIES = ("critical", "major", "minor")
FINDING_KINDS = ("structure", "dtype", "shape", "value", "mutation", "error", "aliasing", "state")
ASPECTS = ("0-size", "0-d", "special values", "strided", "gradient")


class Element(Struct, omit_defaults=True):
    """One wrong element. Numbers are text, since JSON has no NaN, complex or 64-bit integers."""

    index: list[int]
    actual: str
    expected: str
    allowed: str
    truth: str = ""  # the oracle in float64
    numpy: str = ""


class ErrorMap(Struct):
    """Where the errors lie: the tensor as rows by last axis, pooled into a small grid."""

    rows: int
    columns: int
    # Row-major, one digit a cell for its worst element: 0 is within the allowance, 1 to 8 are up to
    # 10**digit times the allowance (8 is also anything larger), 9 is a misplaced NaN or inf or an inexact integer.
    cells: str


class Finding(Struct, omit_defaults=True):
    kind: str
    phase: str  # "forward", "backward", "second-order" or "inferred"
    message: str
    subject: str = ""  # "output 1", "gradient of x"
    shape: list[int] | None = None
    count: int = 0  # wrong elements
    worst: list[Element] = []
    map: ErrorMap | None = None
    distances: dict[str, str] = {}  # the largest distance from the truth of "target", "oracle" and "numpy"
    severity: str = ""  # one of SEVERITIES
    step: int = 0  # of a program, from 1: the first after which the sides differ


class Error(Struct, omit_defaults=True):
    """How the target raised, died or hung."""

    type: str  # an exception's class, a signal's name, or "timeout"
    message: str
    phase: str
    site: str = ""  # the kernel or source line that failed
    inside: str = ""  # the inner op, when a Python-level API fails in another
    traceback: str = ""
    died: bool = False  # the process ended, where another error is an exception or a timeout
    step: int = 0  # of a program, from 1: the one that raised


class Result(Struct, omit_defaults=True):
    id: str
    name: str
    api: str
    call: str
    source: str
    tags: list[str]
    verdict: str
    findings: list[Finding]
    reason: str = ""  # one line; present for every verdict but `pass`
    dtype: str = ""  # of the first tensor
    aspects: list[str] = []
    notes: list[str] = []  # how it was judged, where that is unusual
    error: Error | None = None
    second_opinion: str = ""  # what NumPy says about a failure
    culprit: str = ""  # the earlier call that corrupted the process
    ref: str = ""
    grad: bool | tuple[int, ...] = True
    expect: Expect | None = None
    tolerance: Tolerance | None = None
    standing: str = ""  # "new" breaks the gate, "known" is in the baseline, "fixed" is there and passes
    known_because: str = ""  # the baseline's reason
    group: str = ""
    repro: str = ""  # relative to the run's folder
    cause: str = ""  # of a failure: the same for the same fault in every run
    cause_facts: Cause | None = None  # what `cause` is the hash of
    order: int = 1
    cotangent: str = "random"
    infer: bool = False
    severity: str = ""  # of a failure, its worst finding's; one of SEVERITIES, or "" in a run that recorded none
    compared: dict[str, tuple[int, int]] = {}  # by phase: the elements judged, and all; empty where all were
    conventions: str = ""  # of a traced case: what the oracle takes from the API's documentation
    reason_code: Reason | None = None  # why the target was not judged, for programs to read
    seconds: dict[str, float] = {}  # with --time: of "target" and "oracle"
    seconds_range: tuple[float, float] | None = None  # the target's best and worst round
    culprit_options: CaseOptions | None = None  # of the case that made the call in `culprit`

    @property
    def failed(self) -> bool:
        return self.verdict in FAILING

    @property
    def kinds(self) -> list[str]:
        return sorted({finding.kind for finding in self.findings})

    @property
    def phase(self) -> str:
        if self.error is not None:
            return self.error.phase
        return self.findings[0].phase if self.findings else "forward"
