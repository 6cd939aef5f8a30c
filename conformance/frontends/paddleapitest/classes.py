"""PaddleAPITest's class for each result."""

import re

from conformance.execute.worker.wrapper import REPORTED
from conformance.model.reason import Reason
from conformance.model.records import Result

# Each line has exactly one of these as its own.
CLASSES = (
    "pass",
    "skip",
    "paddle_error",
    "paddle_accuracy",
    "paddle_bitwise",
    "paddle_cuda",
    "paddle_crash",
    "oom",
    "timeout",
    "torch_error",
    "torch_only_error",
    "both_error",
    "config_input",
    "config_parse",
    "config_convert",
)
# Names that PaddleAPITest has dropped and older scripts still read, each with the class that took its place.
FORMER_CLASSES = {"accuracy_error": "paddle_accuracy", "crash": "paddle_crash"}
# Names that meant more before they were split. Their files still get those lines, in addition to the lines' own files.
# A line that is in two of these has the first as its own.
NARROWED_CLASSES = ("skip", "torch_error", "paddle_error")

_CLASS_OF_REASON = {
    Reason.UNREADABLE: "config_parse",
    Reason.NOT_ALLOWED: "config_parse",
    Reason.NO_INPUTS: "config_input",
    Reason.TOO_BIG: "oom",
    Reason.TARGET_OUT_OF_MEMORY: "oom",
}
# These apply only where there was an oracle to ask.
_CLASS_OF_ORACLE_REASON = {
    Reason.UNSPECIFIED: "config_convert",
    Reason.ORACLE_LACKS: "config_convert",
    Reason.ORACLE_OUT_OF_MEMORY: "oom",
    Reason.NO_ROOM_FOR_TRUTH: "oom",
    Reason.ORACLE_FAILED: "torch_error",
    Reason.NO_ORACLE_GRADIENT: "torch_error",
}
_FORMER_OOM = (Reason.TOO_BIG, Reason.TARGET_OUT_OF_MEMORY, Reason.ORACLE_OUT_OF_MEMORY)
_FORMER_TORCH_ERROR = (Reason.ORACLE_REFUSED, Reason.ORACLE_LACKS, Reason.ORACLE_FAILED, Reason.NO_ORACLE_GRADIENT)
_WRONG_ANSWERS = ("mismatch", "missing_error")
# In Paddle's own message, as in "CUDA error(700), an illegal memory access was encountered".
_CUDA_ERROR = re.compile(r"\b(CUDA|CUDNN|CUBLAS|CUFFT|CURAND|CUSOLVER|CUSPARSE) error", re.IGNORECASE)


def class_of(result: Result, *, alone: bool = False, bitwise: bool = False) -> str:
    """`alone` says that Paddle ran without an oracle, and `bitwise` that values had to equal the oracle's."""
    if result.verdict == "pass":
        return "pass"
    if result.verdict == "unsupported":
        return "skip"
    if result.failed and result.verdict != "invalid":
        return _class_of_failure(result, bitwise)
    if alone and result.reason_code is Reason.NO_INPUTS and result.error is not None:
        return _class_without_oracle(result)  # it was Paddle that refused to make a tensor
    if result.reason_code in _CLASS_OF_REASON:
        return _CLASS_OF_REASON[result.reason_code]
    if result.verdict == "invalid":
        return "config_parse"
    if alone:
        return _class_without_oracle(result)
    if result.reason_code in _CLASS_OF_ORACLE_REASON:
        return _CLASS_OF_ORACLE_REASON[result.reason_code]
    return _class_of_refusal(result)


def former_class_of(result: Result, *, alone: bool = False) -> str:
    """The class that the first release gave a result. Scripts that were written for it still read that file."""
    if _answered_wrongly(result):
        return "accuracy_error"
    if _died(result):
        return "crash"
    name = class_of(result, alone=alone)
    if name == "paddle_cuda":
        return "paddle_error"
    if name in ("pass", "paddle_error", "timeout", "torch_error"):
        return name
    if result.reason_code in _FORMER_OOM:
        return "oom"
    if not alone and (result.verdict == "rejected" or result.reason_code in _FORMER_TORCH_ERROR):
        return "torch_error"
    return "skip"


def _answered_wrongly(result: Result) -> bool:
    return result.verdict in _WRONG_ANSWERS or (result.verdict == "flaky" and result.error is None)


def _died(result: Result) -> bool:
    if result.verdict == "flaky":
        return result.error is not None and result.error.died
    return result.verdict == "crash"


def _class_of_failure(result: Result, bitwise: bool) -> str:
    if _answered_wrongly(result):
        # A flaky answer differs from Paddle's own in another run.
        only_bits = result.verdict == "flaky" or (bitwise and result.kinds == ["value"])
        return "paddle_bitwise" if only_bits else "paddle_accuracy"
    if result.verdict == "timeout" or (result.error is not None and result.error.type == "timeout"):
        return "timeout"
    if _is_cuda_error(result):
        return "paddle_cuda"
    return "paddle_crash" if _died(result) else "paddle_error"


def _is_cuda_error(result: Result) -> bool:
    error = result.error
    return error is not None and (error.type == REPORTED or _CUDA_ERROR.search(error.message) is not None)


def _class_without_oracle(result: Result) -> str:
    if result.error is not None:
        return "paddle_cuda" if _is_cuda_error(result) else "paddle_error"
    # A folder of the first release has no reason codes.
    return "pass" if result.reason_code in (Reason.NO_ORACLE, None) else "skip"


def _class_of_refusal(result: Result) -> str:
    if result.reason_code is Reason.UNDOCUMENTED_USE:
        return "skip"  # only Paddle refused, as it may
    if result.verdict == "rejected":
        return "both_error"
    if result.reason_code in (Reason.ORACLE_REFUSED, Reason.INVALID_CALL):
        return "torch_only_error" if result.error is None else "both_error"
    return "skip"
