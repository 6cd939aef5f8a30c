"""Describing a target that died, hung or grew too large, from its exit code and what it printed."""

import os
import re
import signal

from conformance.execute.limits import Job
from conformance.execute.processes import describe_exit
from conformance.frameworks.registry import DEFAULT, framework_of
from conformance.model.memory import readable_size
from conformance.spec.allowed import is_listed
from conformance.wire.messages import Failure, Phase, Trouble

_LARGE_BYTES = 1 << 28  # a SIGKILL during a case this large is the system's answer to a lack of memory
# What Python's faulthandler prints.
_FATAL = re.compile(r"^Fatal Python error: (Seg|Abort|Bus|Float|Illegal)", re.MULTILINE)
_SIGNALS = {"Seg": "SIGSEGV", "Abort": "SIGABRT", "Bus": "SIGBUS", "Float": "SIGFPE", "Illegal": "SIGILL"}
_PYTHON_FRAME = re.compile(r'File "([^"]+)", line (\d+) in (\w+)')
_NOISE = re.compile(r'^(Extension modules: |  File ".*conformance/(execute/worker|frameworks)/).*\n', re.MULTILINE)


def has_crashed(log: str) -> bool:
    return _FATAL.search(log) is not None


def describe_death(trouble: Trouble, exit_code: int, phase: Phase, log: str, job: Job) -> Failure:
    log = _NOISE.sub("", log)
    failure = Failure(trouble, phase, trouble.value, "", traceback=log.strip())
    if trouble == Trouble.MEMORY:
        failure.message = f"the target grew past {readable_size(job.memory)}"
    elif trouble == Trouble.TIMEOUT:  # where a loop happened to be is no site to group by
        failure.message = f"no answer after {job.timeout:g} s"
    elif exit_code == -signal.SIGKILL and job.nbytes > _LARGE_BYTES:
        failure.trouble = Trouble.MEMORY
        failure.message = "the system killed the target, as it does when memory runs out"
    else:
        # A crash handler may hang and be killed, so the signal that it names comes before the exit code.
        fatal = _FATAL.search(log)
        failure.type = _SIGNALS[fatal[1]] if fatal else describe_exit(exit_code)
        failure.message = f"the process died ({failure.type})"
        failure.site = _site(log, job.request.api)
        failure.inside = _inner_op(log, job.request.api)
    return failure


def _site(log: str, api: str) -> str:
    """The innermost kernel, or else the innermost line of Python."""
    pattern = (framework_of(api) or DEFAULT).native_frame
    if pattern and (kernels := re.findall(pattern, log, re.MULTILINE)):
        return str(kernels[-1])
    if frame := _PYTHON_FRAME.search(log):
        return f"{os.path.basename(frame[1])}:{frame[2]}"
    return ""


def _inner_op(log: str, api: str) -> str:
    """The innermost public function that the API had called."""
    framework, own = api.partition(".")[0], api.rpartition(".")[2]
    functions: list[str] = [function for _, _, function in _PYTHON_FRAME.findall(log)]
    if own not in functions:
        return ""
    called = functions[: functions.index(own)]
    return next((name for name in called if is_listed(f"{framework}.{name}")), "")
