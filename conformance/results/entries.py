"""One entry of a baseline: what it accepts, and how an update changes it."""

from msgspec import Struct
from msgspec.structs import replace

from conformance.model.ranking import severity_rank
from conformance.model.records import FAILING, Error, Finding, Result

_LONGEST_CALL = 500
_VERDICTS_WITH_FINDINGS = {"mismatch", "missing_error", "flaky"}
_VERDICTS_WITH_ERRORS = {"crash", "timeout", "target_error", "flaky"}


class KnownFinding(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    kind: str
    phase: str = ""  # any, if left out
    severity: str = ""  # the worst that is accepted; any, if left out

    def accepts(self, seen: "KnownFinding") -> bool:
        same_place = self.kind == seen.kind and self.phase in ("", seen.phase)
        return same_place and _is_no_worse(seen.severity, self.severity)


class KnownError(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    type: str  # an exception's class, a signal's name, or "timeout"
    phase: str = ""  # any, if left out

    def accepts(self, error: Error) -> bool:
        return self.type == error.type and self.phase in ("", error.phase)


class Entry(Struct, omit_defaults=True, forbid_unknown_fields=True):
    id: str
    verdicts: list[str]  # a user lists several, `pass` among them if need be, where behaviour is undefined
    severity: str = ""  # the worst that is accepted; any, if left out
    findings: list[KnownFinding] = []
    errors: list[KnownError] | None = None  # any, if left out
    kinds: list[str] = []  # format 1's findings; reading turns them into `findings`
    reason: str = ""
    call: str = ""  # for readers; the id is what counts
    file: str = ""  # that held the case, from the baseline's folder

    def allows(self, result: Result) -> bool:
        if result.verdict not in self.verdicts:
            return False
        if not result.failed:
            return True
        return (
            _is_no_worse(result.severity, self.severity)
            and all(self._allows_finding(seen) for seen in _findings_of(result))
            and self._allows_error(result.error)
        )

    def _allows_finding(self, seen: KnownFinding) -> bool:
        return any(known.accepts(seen) for known in self.findings)

    def _allows_error(self, error: Error | None) -> bool:
        if error is None or self.errors is None:
            return True
        return any(known.accepts(error) for known in self.errors)


def revised(old: Entry | None, result: Result, file: str) -> Entry | None:
    """The entry that a case has after an update. It accepts the result, and as little else as the user allows."""
    if result.verdict == "pass":
        if old is not None and old.allows(result):
            return replace(old, file=file or old.file)
        return None
    new = _exact_entry(result, file)
    if old is None:
        return new
    new.reason = old.reason or new.reason
    new.file = file or old.file
    # An update writes one verdict and one error, so a longer list is a user's.
    if len(old.verdicts) > 1:
        _keep_other_verdicts(old, new)
    elif old.errors and len(old.errors) > 1 and new.errors:
        new.errors = _joined_errors(old, new)
    return new


def _exact_entry(result: Result, file: str) -> Entry:
    entry = Entry(result.id, [result.verdict], reason=result.reason, call=result.call[:_LONGEST_CALL], file=file)
    if result.failed:
        entry.severity = result.severity
        entry.findings = _fewest(_findings_of(result))
        entry.errors = []
        if result.error is not None:
            entry.errors.append(KnownError(result.error.type, result.error.phase))
    return entry


def _keep_other_verdicts(old: Entry, new: Entry) -> None:
    """The verdicts that this run did not see stay accepted, with the details that they need."""
    others = set(old.verdicts) - set(new.verdicts)
    has_failed = new.verdicts[0] in FAILING
    new.verdicts = list(dict.fromkeys(old.verdicts + new.verdicts))
    if not has_failed:
        new.severity, new.findings, new.errors = old.severity, old.findings, old.errors
        return
    if not others.isdisjoint(FAILING):
        new.severity = _wider(old.severity, new.severity)
    if others & _VERDICTS_WITH_FINDINGS:
        new.findings = _fewest(old.findings + new.findings)
    if others & _VERDICTS_WITH_ERRORS or len(old.errors or ()) > 1:
        new.errors = _joined_errors(old, new)


def _joined_errors(old: Entry, new: Entry) -> list[KnownError] | None:
    if old.errors is None or new.errors is None:
        return None
    return list(dict.fromkeys(old.errors + new.errors))


def _findings_of(result: Result) -> list[KnownFinding]:
    return [_as_known(finding, result) for finding in result.findings]


def _as_known(finding: Finding, result: Result) -> KnownFinding:
    return KnownFinding(finding.kind, finding.phase, finding.severity or result.severity)


def _fewest(findings: list[KnownFinding]) -> list[KnownFinding]:
    """Without those that another one covers, and in a fixed order."""
    kept: list[KnownFinding] = []
    for finding in sorted(findings, key=_widest_first):
        if not any(known.accepts(finding) for known in kept):
            kept.append(finding)
    return kept


def _widest_first(finding: KnownFinding) -> tuple[str, str, int, str]:
    return finding.kind, finding.phase, severity_rank(finding.severity), finding.severity


def _is_no_worse(severity: str, limit: str) -> bool:
    return severity_rank(severity) >= severity_rank(limit)


def _wider(one: str, other: str) -> str:
    if not one or not other:
        return ""
    return min(one, other, key=severity_rank)
