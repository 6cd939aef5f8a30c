"""A baseline's entries by cause: what one accepts, and how an update changes them."""

from collections import Counter
from collections.abc import Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from conformance.cases.line import LineError
from conformance.cases.stored import case_of
from conformance.explain.known import known_names
from conformance.model.ranking import severity_rank
from conformance.model.records import Result
from conformance.model.values import TensorSpec
from conformance.results.phrases import cause_in_words, message_of

_LONGEST_CALL = 500
_SMALL_SIZE = 32
_ENOUGH_PLAIN_CALLS = 2


class CauseEntry(Struct, omit_defaults=True, forbid_unknown_fields=True):
    cause: str
    what: str = ""  # for readers; the cause is what counts
    severity: str = ""  # the worst that is accepted; any, if left out
    reason: str = ""
    ops: list[str] = []  # that may have it; any, if left out
    gradients: list[str] = []  # that may be wrong; any, if left out
    plain_ops: list[str] | None = None  # that may have it in a plain call, which is worse; any, if left out
    call: str = ""  # one case that had it, for readers
    example: str = ""  # that case's id. When it passes with this seed, the cause may be fixed.
    seed: int = 0

    def allows(self, result: Result) -> bool:
        if severity_rank(result.severity) < severity_rank(self.severity):
            return False
        if self.ops and not set(_ops_of(result)) <= set(self.ops):
            return False
        if self.plain_ops is not None and _op_of(result) not in self.plain_ops and _is_plain_call(result):
            return False
        return not self.gradients or set(_gradients_of(result)) <= set(self.gradients)


def _is_plain_call(result: Result) -> bool:
    """With no keyword, on small vectors and matrices of typical real floats, and with the usual gradient."""
    try:
        case = case_of(result)
    except LineError:
        return False
    if case.program.keywords() or case.grad is not True or case.order != 1 or not case.program.is_single_call:
        return False
    tensors = case.tensors()
    return bool(tensors) and all(map(_is_plain_tensor, tensors))


def _is_plain_tensor(tensor: TensorSpec) -> bool:
    is_small = 1 <= tensor.ndim <= 2 and all(1 < size < _SMALL_SIZE for size in tensor.shape)
    return is_small and tensor.dtype in ("float32", "float64") and tensor == TensorSpec(tensor.shape, tensor.dtype)


def _op_of(result: Result) -> str:
    return result.cause_facts.op if result.cause_facts else result.api


def _plain_ops_of(result: Result) -> list[str] | None:
    if result.verdict != "mismatch":
        return None
    return [_op_of(result)] if _is_plain_call(result) else []


def _ops_of(result: Result) -> list[str]:
    """A signature that many ops share is a fault that each of them brings in anew. A shared site is not."""
    facts = result.cause_facts
    if facts is not None and facts.shared and facts.signature is not None:
        return [facts.op]
    return []


def _gradients_of(result: Result) -> list[str]:
    if _ops_of(result):
        return []
    # "gradient of x[2]" is an item of the list x.
    subjects = {finding.subject.partition("[")[0] for finding in result.findings if finding.phase == "backward"}
    return sorted(subjects - {""})


def _entry_for(result: Result, seed: int) -> CauseEntry:
    reason = message_of(result)
    if names := known_names(result):
        reason = f"known: {', '.join(names)}"
    return CauseEntry(
        cause=result.cause,
        what=cause_in_words(result),
        severity=result.severity,
        reason=reason,
        ops=_ops_of(result),
        gradients=_gradients_of(result),
        plain_ops=_plain_ops_of(result),
        call=result.call[:_LONGEST_CALL],
        example=result.id,
        seed=seed,
    )


def _joined(kept: CauseEntry, other: CauseEntry) -> CauseEntry:
    """`kept`, widened to accept what `other` does."""
    severity = min(kept.severity, other.severity, key=lambda name: (severity_rank(name), name))
    ops = sorted({*kept.ops, *other.ops}) if kept.ops else []
    gradients = sorted({*kept.gradients, *other.gradients}) if kept.gradients else []
    plain_ops = None
    if kept.plain_ops is not None and other.plain_ops is not None:
        plain_ops = sorted({*kept.plain_ops, *other.plain_ops})
    return replace(kept, severity=severity, ops=ops, gradients=gradients, plain_ops=plain_ops)


def _example_order(entry: CauseEntry) -> tuple[int, int, str]:
    return severity_rank(entry.severity), len(entry.call), entry.example


class CauseUpdate:
    """Gathers a run's results, and then gives the entries that the baseline has after it."""

    def __init__(self, old: Mapping[str, CauseEntry], seed: int) -> None:
        self._old = old
        self._seed = seed
        self._examples = {entry.example for entry in old.values() if entry.seed == seed}
        self._examples_run: set[str] = set()
        self._seen: dict[str, CauseEntry] = {}
        self._reasons: dict[str, str] = {}
        self._plain_calls: Counter[str] = Counter()  # by API, how many were judged
        self._ops: dict[str, dict[str, str]] = {}  # by cause: each API that had it, with its op

    def add(self, result: Result, reason: str = "") -> None:
        """`reason` is that of the case's own entry, which the cause's entry replaces."""
        if result.id in self._examples:
            self._examples_run.add(result.id)
        is_judged = result.verdict in ("pass", "mismatch")
        if is_judged and self._plain_calls[result.api] < _ENOUGH_PLAIN_CALLS and _is_plain_call(result):
            self._plain_calls[result.api] += 1
        if not result.failed:
            return
        self._ops.setdefault(result.cause, {})[result.api] = _op_of(result)
        if reason and reason != result.reason:
            self._reasons.setdefault(result.cause, reason)
        entry = _entry_for(result, self._seed)
        if other := self._seen.get(result.cause):
            entry = _joined(*sorted([entry, other], key=_example_order))
        self._seen[result.cause] = entry

    def entries(self) -> dict[str, CauseEntry]:
        entries = {
            cause: replace(entry, reason=self._reasons.get(cause, entry.reason)) for cause, entry in self._seen.items()
        }
        for cause, entry in entries.items():
            # That no plain call had the cause says nothing unless some were tried.
            untried = {op for api, op in self._ops[cause].items() if self._plain_calls[api] < _ENOUGH_PLAIN_CALLS}
            if entry.plain_ops is not None:
                entry.plain_ops = sorted({*entry.plain_ops, *untried})
        for cause, old in self._old.items():
            # Other inputs may miss a fault that is still there, so they only ever widen an entry.
            was_repeated = old.seed == self._seed and old.example in self._examples_run
            if cause not in entries:
                if not was_repeated:
                    entries[cause] = old
            elif was_repeated:
                entries[cause].reason = old.reason or entries[cause].reason
            else:
                entries[cause] = _joined(old, entries[cause])
        return entries


def declines_float32(result: Result) -> bool:
    """Whether the target says that it lacks something for a call whose first tensor is float32."""
    phase = result.error.phase if result.error else "forward"
    return result.verdict == "unsupported" and result.dtype == "float32" and phase in ("forward", "backward")


def declines_plain_call(result: Result) -> bool:
    """Every tensor is float32, so no rare dtype that a larger sweep draws can explain it."""
    try:
        return declines_float32(result) and all(tensor.dtype == "float32" for tensor in case_of(result).tensors())
    except LineError:
        return False


def fixed_examples(entries: Mapping[str, CauseEntry], seed: int, results: Iterable[Result]) -> dict[str, CauseEntry]:
    """The entries whose causes no result has, by the ids of their examples."""
    unseen = {cause: entry for cause, entry in entries.items() if entry.seed == seed}
    for result in results:
        unseen.pop(result.cause, None)
    return {entry.example: entry for entry in unseen.values()}
