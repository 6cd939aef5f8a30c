"""The baseline: the cases that are known not to pass, and why."""

import codecs
from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec import Struct

from conformance.model.errors import UsageError
from conformance.model.records import FINDING_KINDS, VERDICTS, Result
from conformance.results.folder import replacing

BASELINE_FORMAT = 1


class Entry(Struct, omit_defaults=True, forbid_unknown_fields=True):
    id: str
    verdicts: list[str]  # several, `pass` among them if need be, where behaviour is undefined
    kinds: list[str] = []
    reason: str = ""
    call: str = ""  # for readers; the id is what counts

    def allows(self, result: Result) -> bool:
        return result.verdict in self.verdicts and set(result.kinds) <= set(self.kinds)


class _File(Struct, forbid_unknown_fields=True):
    format_version: int
    entries: list[Entry]


Baseline = dict[str, Entry]


def read_baseline(path: Path) -> Baseline:
    try:
        data = path.read_bytes()
        text = data.decode("utf-16" if data[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig")
        stored = msgspec.json.decode(text) if text.strip() else {"format_version": BASELINE_FORMAT, "entries": []}
        version = stored.get("format_version") if isinstance(stored, dict) else None
        if isinstance(version, int) and version > BASELINE_FORMAT:
            raise UsageError(f"{path}: baseline format {version} needs a newer release of conformance")
        entries = msgspec.convert(stored, _File).entries
    except FileNotFoundError:
        raise UsageError(f"{path}: no such baseline; create it with --update-baseline") from None
    except (OSError, UnicodeDecodeError, msgspec.DecodeError, RecursionError) as error:
        raise UsageError(f"{path}: not a baseline: {error}") from None
    baseline: Baseline = {}
    for entry in entries:
        for word, known in (*((v, VERDICTS) for v in entry.verdicts), *((k, FINDING_KINDS) for k in entry.kinds)):
            if word not in known:
                raise UsageError(f"{path}: entry {entry.id}: {word!r} is not one of {', '.join(known)}")
        if baseline.setdefault(entry.id, entry) is not entry:
            raise UsageError(f"{path}: entry {entry.id} is there twice; list its verdicts in one entry")
    return baseline


def updated(baseline: Baseline, results: Iterable[Result]) -> Baseline:
    """Entries for cases that this run did not have are kept, and so is every reason."""
    entries = dict(baseline)
    for result in results:
        old = entries.get(result.id)
        if old is not None and old.allows(result):
            continue
        if result.verdict == "pass":
            entries.pop(result.id, None)
        else:
            reason = old.reason if old and old.reason else result.reason
            entries[result.id] = Entry(result.id, [result.verdict], result.kinds, reason, result.call[:500])
    return entries


def write_baseline(path: Path, baseline: Baseline) -> None:
    """One entry a line, in the order of the calls, so that changes read well in a diff."""
    entries = sorted(baseline.values(), key=lambda entry: (entry.call, entry.id))
    lines = b",\n".join(msgspec.json.format(msgspec.json.encode(entry), indent=0) for entry in entries)
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path.resolve()) as file:
        file.write(b'{"format_version": %d, "entries": [\n%s\n]}\n' % (BASELINE_FORMAT, lines))
