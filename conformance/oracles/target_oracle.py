"""A second target as the oracle: another build or device, on any API, with no declaration needed."""

from collections.abc import Callable, Sequence
from typing import Any

from conformance.execute.client import Request, TargetClient
from conformance.generate.call import Call
from conformance.model.arrays import Array, widen
from conformance.model.dtypes import ITEM_SIZE, is_complex, is_inexact
from conformance.model.values import map_leaves
from conformance.oracles.oracle import Outcome, Refusal, from_reply, shared_cotangents
from conformance.wire.arrays import pack


class RemoteOracle:
    def __init__(self, name: str, client: TargetClient, request: Callable[[Call], Request]) -> None:
        self.name, self._client, self._request = name, client, request

    def evaluate(
        self,
        call: Call,
        arrays: Sequence[Array] | None = None,
        *,
        wide: bool = False,
        gradients: bool = True,
        cotangents: Sequence[Array | None] | None = None,
    ) -> Outcome:
        request = self._request(call)
        if wide or arrays is not None:
            given = call.arrays if arrays is None else arrays
            request.message, request.files = call.message([widen(array) for array in given] if wide else given)
        message = request.message
        if wide:
            message["args"] = map_leaves(message["args"], _widened)
            message["kwargs"] = {key: map_leaves(value, _widened) for key, value in message["kwargs"].items()}
        if cotangents:
            message["cotangents"] = [None if item is None else pack(item.dtype.name, item) for item in cotangents]
        reply = self._client.run([request])[0] if gradients else self._forward(request)
        error = reply.get("error")
        if error and error["phase"] == "backward" and "outputs" not in reply:
            reply = self._forward(request)
        if "outputs" not in reply:
            raise _refusal(self.name, error or reply["error"])
        outcome = from_reply(reply)
        outcome.oracle, outcome.reply = self, reply
        outcome.changed = {index: outcome.changed[index] for index in call.updated}
        outcome.backward_error = f"{error['type']}: {error['message'][:200]}" if error else ""
        if gradients and call.tracked:
            outcome.cotangents = list(cotangents or shared_cotangents(call, outcome.outputs, outcome.python))
        return outcome

    def _forward(self, request: Request) -> dict[str, Any]:
        request.message["tensors"] = [(*tensor[:4], False, *tensor[5:]) for tensor in request.message["tensors"]]
        return self._client.run([request])[0]


def _widened(leaf: Any) -> Any:
    name = leaf.get("dtype") if isinstance(leaf, dict) else leaf
    if not isinstance(name, str) or name not in ITEM_SIZE or not is_inexact(name):
        return leaf
    wide = "complex128" if is_complex(name) else "float64"
    return {"dtype": wide} if isinstance(leaf, dict) else wide


def _refusal(name: str, error: dict[str, str]) -> Refusal:
    why = f"the oracle, {name}: {error['type']}: {error['message'].strip().partition(chr(10))[0][:300]}"
    if error["category"] in ("unsupported", "mixed dtypes"):
        return Refusal("lacking", why)
    return Refusal("failed" if error["category"] else "refused", why)
