"""The text of the AssertionError: what failed, and a script that shows it."""

import os
import sys

from conformance.execute.trial import Trial
from conformance.explain.literals import comment
from conformance.explain.script import assembled
from conformance.explain.statements import Statements
from conformance.frontends.kernels.examples import API, Examples, Function
from conformance.model.ranking import LEAST_SEVERITY
from conformance.model.text import clip

_LONGEST_CALL = 600


def describe_failure(trial: Trial, function: Function, examples: Examples) -> str:
    judgement = trial.judgement
    findings = [fault.finding for fault in judgement.faults]
    details = [clip(trial.case.call, _LONGEST_CALL)]
    details += [finding.message for finding in findings] or [judgement.reason]
    if any(finding.kind == "structure" and finding.phase == "backward" for finding in findings):
        details.append("If the function is not meant to have gradients, give grad=False.")
    if judgement.severity == LEAST_SEVERITY:
        details.append('Only late digits are wrong, here and in every other variant. fail_on="major" accepts that.')
    lines = [f"{_name_of(function)} does not conform to its reference"]
    lines += [f"  {detail}" for detail in details]
    if judgement.error is not None:
        lines += ["", judgement.error.traceback]
    lines += ["", "This script shows it:", "", _script(trial, function, examples)]
    return "\n".join(lines)


class _Source(str):
    """Stands for itself in a repr."""

    def __repr__(self) -> str:
        return str(self)


def _script(trial: Trial, function: Function, examples: Examples) -> str:
    dialect = examples.framework.dialect(examples.device, "eager")
    names = examples.names(function)
    arguments = examples.arguments([_Source(name) for name in names])
    lines = [
        *dialect.set_up(),
        *_import_of(function),
        f"def {API}({', '.join(names)}):",
        f"    return under_test({', '.join(map(repr, arguments))})",
        *Statements(trial, dialect).lines(),
    ]
    return assembled([], ["import numpy as np", *dialect.imports()], lines)


def _name_of(function: Function) -> str:
    return str(getattr(function, "__qualname__", type(function).__name__))


def _import_of(function: Function) -> list[str]:
    module = sys.modules.get(getattr(function, "__module__", None) or "")
    name = getattr(function, "__name__", "")
    if module is None or module.__name__ == "__main__" or getattr(module, name, None) is not function:
        return [f"under_test = ...  {comment(f'{_name_of(function)} cannot be imported: put it here')}"]
    lines = [f"from {module.__name__} import {name} as under_test"]
    if file := getattr(module, "__file__", None):
        depth = module.__name__.count(".")
        if hasattr(module, "__path__"):  # a package's file is inside its own folder
            depth += 1
        root = os.path.normpath(os.path.join(os.path.dirname(file), *[".."] * depth))
        lines.insert(0, f"sys.path.append({root!r})")
    return lines
