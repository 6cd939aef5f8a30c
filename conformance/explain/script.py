"""A standalone script for one judged case: it exits non-zero while the fault is there, and 0 once it is fixed."""

import re
from collections.abc import Sequence

from conformance.execute.trial import Trial
from conformance.execute.worker.server import M_PERTURB, POISON
from conformance.explain.literals import comment
from conformance.explain.statements import HANG_SECONDS, Statements, indented
from conformance.frameworks.modes import NOT_COMPILED
from conformance.frameworks.paddle.dialect import PaddleDialect
from conformance.frameworks.registry import DEFAULT, framework_of
from conformance.model.settings import Settings, devices_of

_ROUNDS, _REPEATED_BYTES = 200, 1 << 16
_POISON_HEAP = f"ctypes.CDLL(None).mallopt({M_PERTURB}, {POISON})  # glibc fills fresh memory, so reading it shows"


def script_for(trial: Trial, settings: Settings, needs: str = "", poisoned_heap: bool = False) -> str:
    judgement, case = trial.judgement, trial.case
    assert judgement is not None
    head = [comment(f"{case.api}: {judgement.verdict}" + f", {needs}" * bool(needs))]
    head += [comment(judgement.reason)] if judgement.reason else []
    dialect = _dialect(trial, settings)
    body = _repeated([trial], dialect) if _died_of_earlier_damage(trial) else _body(trial, dialect)
    return _assembled(head, dialect, [_POISON_HEAP] * poisoned_heap + body)


def _died_of_earlier_damage(trial: Trial) -> bool:
    """A process that dies outside any kernel has had its heap damaged, which one call may not bring to light."""
    error = trial.judgement.error if trial.judgement else None
    return error is not None and error.type in ("SIGSEGV", "SIGABRT") and not re.search("Kernel|Functor", error.site)


def _repeated(trials: Sequence[Trial], dialect: PaddleDialect) -> list[str]:
    statements = [line for trial in trials for line in _body(trial, dialect)]
    if dialect.mode == "compiled" or any(trial.call and trial.call.nbytes > _REPEATED_BYTES for trial in trials):
        return statements
    return [
        f"faulthandler.dump_traceback_later({3 * HANG_SECONDS}, exit=True)  # a damaged heap can hang the process",
        f"for _ in range({_ROUNDS}):  # the failure comes and goes",
        *indented(statements),
    ]


def repeating_script(trials: Sequence[Trial], settings: Settings) -> str:
    """For a flaky case, which is the last of the trials. Any before it leave the process harmed."""
    after = "".join(f", after {trial.case.api}" for trial in trials[:-1])
    head = [comment(f"{trials[-1].case.api}: flaky{after}")]
    dialect = _dialect(trials[-1], settings)
    return _assembled(head, dialect, [_POISON_HEAP, *_repeated(trials, dialect)])


def _dialect(trial: Trial, settings: Settings) -> PaddleDialect:
    assert trial.judgement is not None
    dialect = (framework_of(trial.case.api) or DEFAULT).dialect(devices_of(settings.device)[0], settings.mode)
    if any(note.startswith(NOT_COMPILED) for note in trial.judgement.notes):
        dialect.mode = "eager"
    return dialect


def _body(trial: Trial, dialect: PaddleDialect) -> list[str]:
    return (
        Statements(trial, dialect).lines()
        if trial.request is not None
        else ["raise SystemExit('the case did not run')"]
    )


def _assembled(head: list[str], dialect: PaddleDialect, statements: list[str]) -> str:
    body = dialect.set_up() + statements
    text = "\n".join(body)
    modules = [
        module for module in ("base64", "ctypes", "faulthandler", "zlib") if re.search(rf"\b{module}\.\w+\(", text)
    ]
    imports = [f"import {module}" for module in modules] + ["import numpy as np", *dialect.imports()]
    return "\n".join([*head, *imports, "", *body, ""])
