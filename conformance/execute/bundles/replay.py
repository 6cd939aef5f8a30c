"""A bundle in the oracle's place. The checks are the usual ones, and get the recorded evaluations."""

from functools import lru_cache

import numpy as np

from conformance.execute.bundles.file import Bundle
from conformance.execute.bundles.records import (
    Evaluations,
    NotRecorded,
    Record,
    StoredAnswer,
    StoredRefusal,
    decode,
    digest,
)
from conformance.generate.call import Call
from conformance.model.arrays import widen
from conformance.model.reason import Reason
from conformance.oracles.numpy_oracle import NUMPY
from conformance.oracles.opinion import Opinion, stand_in
from conformance.oracles.oracle import AS_IT_IS, Answer, Oracle, Query, Refusal


class Replay:
    def __init__(self, path: str) -> None:
        self._bundle = Bundle(path)
        self.name = self._bundle.manifest.oracle.name
        self.evaluations = lru_cache(maxsize=1)(self._read_evaluations)

    def restore_inputs(self, call: Call) -> None:
        """Another machine's NumPy may round the generated values otherwise, so the recorded ones replace them."""
        record = self._record(call)
        if record is not None and _has_layout(call, record):
            for tensor, storage in zip(call.inputs, record.storages):
                tensor.storage[...] = storage

    def opinion(self, call: Call) -> Opinion:
        record = self._record(call)
        if record is None or digest(record.storages) != digest(tensor.storage for tensor in call.inputs):
            # As when shrinking. The NumPy answers can stand in for torch, but not for another build.
            missing = Refusal(Reason.NOT_RECORDED, "the bundle has no answer for this call")
            return stand_in(call, missing) if self.name in ("torch", "numpy") else Opinion(None, missing)
        refusal = _refusal(record.refusal) if record.refusal else None
        if record.answer is None:
            return Opinion(None, refusal)
        oracle = NUMPY if record.by_numpy else _RecordedOracle(self, call, record)
        return Opinion(_answer(record.answer, oracle), refusal)

    def _record(self, call: Call) -> Record | None:
        data = self._bundle.answer(call.case.id)
        if not data:
            return None
        with self._bundle.reading():
            record: Record = decode(data)
        return record if record.seed == call.seed else None

    def _read_evaluations(self, case_id: str) -> Evaluations:
        with self._bundle.reading():
            evaluations: Evaluations = decode(self._bundle.evidence(case_id))
        return evaluations


class _RecordedOracle:
    """The further evaluations of one call."""

    def __init__(self, replay: Replay, call: Call, record: Record) -> None:
        self.name = replay.name
        self._replay = replay
        self._bound = call.bound
        self._whole, self._smooth = record.whole, record.smooth

    def evaluate(self, call: Call, query: Query = AS_IT_IS) -> Answer:
        if call.bound is not self._bound:  # other arguments, which the search for a cause tries
            return NUMPY.evaluate(call, query)
        stored = self._replay.evaluations(call.case.id).find(call, query)
        if isinstance(stored, StoredAnswer):
            return _answer(stored, self)
        if stored is not None:
            raise _refusal(stored)
        if self._smooth and _is_one_difference(call, query):
            raise Refusal(Reason.NOT_RECORDED, "differences confirmed the gradient when it was recorded")
        raise NotRecorded(too_big=not self._whole)


def _is_one_difference(call: Call, query: Query) -> bool:
    if query.gradients or not query.wide or query.arrays is None:
        return False
    return sum(np.count_nonzero(new != widen(old)) for new, old in zip(query.arrays, call.arrays)) == 1


def _has_layout(call: Call, record: Record) -> bool:
    own = [(tensor.storage.dtype, tensor.storage.shape) for tensor in call.inputs]
    return own == [(storage.dtype, storage.shape) for storage in record.storages]


def _answer(stored: StoredAnswer, oracle: Oracle) -> Answer:
    return Answer(stored.outcome, oracle, stored.cotangents, stored.refusable, stored.backward_error, stored.reply)


def _refusal(stored: StoredRefusal) -> Refusal:
    return Refusal(stored.reason, stored.why, stored.rule)
