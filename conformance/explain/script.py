"""A standalone script for one judged case: it exits non-zero while the fault is there, and 0 once it is fixed."""

import re
from collections.abc import Sequence

from conformance.execute.assignment import Assignment
from conformance.execute.trial import Declined, Trial
from conformance.execute.worker.heap import M_PERTURB, POISON
from conformance.explain.literals import comment, indented
from conformance.explain.program_script import ProgramStatements
from conformance.explain.statements import HANG_SECONDS, Statements
from conformance.frameworks.dialect import Dialect
from conformance.frameworks.framework import Framework
from conformance.frameworks.registry import DEFAULT, framework_named, framework_of
from conformance.model.settings import devices_of

_ROUNDS = 200
_MOST_REPEATED_BYTES = 1 << 16
_POISON_HEAP = f"ctypes.CDLL(None).mallopt({M_PERTURB}, {POISON})  # glibc fills fresh memory, so reading it shows"
_STANDARD_MODULES = ("base64", "ctypes", "faulthandler", "sys", "zlib")

Tried = Trial | Declined


class ScriptWriter:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment

    def script(self, trial: Tried, needs: str = "", poisoned_heap: bool = False) -> str:
        judgement = trial.judgement
        title = f"{trial.case.api}: {judgement.verdict}"
        if needs:
            title += f", {needs}"
        dialect = self._dialect(trial)
        if _died_of_earlier_damage(trial):
            statements = _repeated([trial], dialect)
        else:
            statements = _statements(trial, dialect)
        if poisoned_heap:
            statements = [_POISON_HEAP, *statements]
        return self._assembled([title, judgement.reason], [trial], dialect, statements)

    def repeating_script(self, trials: Sequence[Tried]) -> str:
        """For a flaky case, which is the last of the trials. Any before it leave the process harmed."""
        *earlier, last = trials
        title = f"{last.case.api}: flaky" + "".join(f", after {trial.case.api}" for trial in earlier)
        dialect = self._dialect(last)
        return self._assembled([title], trials, dialect, [_POISON_HEAP, *_repeated(trials, dialect)])

    def _framework(self, api: str) -> Framework:
        """A plug-in's own function belongs to no framework, and takes the target's tensors."""
        return framework_of(api) or framework_named(self._assignment.framework) or DEFAULT

    def _dialect(self, trial: Tried) -> Dialect:
        settings = self._assignment.settings
        mode = settings.mode
        if isinstance(trial, Trial) and trial.response.reply.ran_eagerly:
            mode = "eager"
        return self._framework(trial.case.api).dialect(devices_of(settings.device)[0], mode)

    def _assembled(self, head: list[str], trials: Sequence[Tried], dialect: Dialect, statements: list[str]) -> str:
        imports = ["import numpy as np", *dialect.imports()]
        imports += self._own_imports([trial.case.api for trial in trials], imports)
        return assembled(head, imports, dialect.set_up() + statements)

    def _own_imports(self, apis: Sequence[str], imported: list[str]) -> list[str]:
        """The modules of a user's own functions, found where the target found them."""
        modules = [api.rpartition(".")[0] for api in apis if f"import {api.partition('.')[0]}" not in imported]
        if not modules:
            return []
        lines = [f"sys.path.append({path!r})" for path in self._assignment.import_paths]
        for module in dict.fromkeys(modules):
            top, *inner = module.split(".")
            lines.append(f"import {top}")
            # The rest of the name may be a module that needs its own import, or a class.
            for depth in range(1, len(inner) + 1):
                parent, name = ".".join([top, *inner[: depth - 1]]), inner[depth - 1]
                lines += [f"if not hasattr({parent}, {name!r}):", f"    import {parent}.{name}"]
        return lines


def assembled(head: list[str], imports: list[str], body: list[str]) -> str:
    """No blank line may come before the body, since `as_unittest` splits the script there."""
    text = "\n".join(imports + body)
    standard = [f"import {module}" for module in _STANDARD_MODULES if re.search(rf"\b{module}\.[\w.]+\(", text)]
    comments = [comment(line) for line in head if line]
    return "\n".join([*comments, *standard, *imports, "", *body, ""])


def _died_of_earlier_damage(trial: Tried) -> bool:
    """A process that dies outside any kernel has had its heap damaged, which one call may not bring to light."""
    error = trial.judgement.error
    return error is not None and error.type in ("SIGSEGV", "SIGABRT") and not re.search("Kernel|Functor", error.site)


def _statements(trial: Tried, dialect: Dialect) -> list[str]:
    if isinstance(trial, Declined):
        return ["raise SystemExit('the case did not run')"]
    if trial.call.program is not None:
        return ProgramStatements(trial, dialect).lines()
    return Statements(trial, dialect).lines()


def _repeated(trials: Sequence[Tried], dialect: Dialect) -> list[str]:
    statements = []
    for trial in trials:
        statements += _statements(trial, dialect)
        if isinstance(trial, Trial) and trial.call.program is None:
            statements += Statements(trial, dialect).later_phases()
    too_slow = any(trial.call is not None and trial.call.nbytes > _MOST_REPEATED_BYTES for trial in trials)
    if too_slow or dialect.mode == "compiled":
        return statements
    return [
        f"faulthandler.dump_traceback_later({3 * HANG_SECONDS}, exit=True)  # a damaged heap can hang the process",
        f"for _ in range({_ROUNDS}):  # the failure comes and goes",
        *indented(statements),
    ]
