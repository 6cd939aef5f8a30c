"""What a run stores about itself: `run.json` and `groups.json`.

These are a stored format. Add fields with defaults; to change one, raise RUN_FORMAT and migrate.
"""

from enum import Enum
from typing import Any

from msgspec import Struct, field

from conformance.model.case import Tolerance
from conformance.model.records import Result

RUN_FORMAT = 1


class Standing(str, Enum):
    """What a result means for the gate. `Result.standing` stores the value."""

    NONE = ""  # it plays no part
    NEW = "new"  # it breaks the gate
    KNOWN = "known"  # the baseline accepts it
    FIXED = "fixed"  # the baseline lists it, and it passes
    TOLERATED = "tolerated"  # it would be new, and is milder than --fail-on

    __str__ = str.__str__  # the value, on every Python


class Group(Struct, omit_defaults=True):
    """Failures with one cause."""

    id: str  # the `cause` of its members
    api: str  # of its example
    verdict: str
    kinds: list[str]
    phase: str
    count: int
    new: int  # how many of them break the gate
    example: Result  # the member that the script was made from
    shrunk: Result | None = None  # the smallest case found that fails the same way; not in results.jsonl
    needs: str = ""  # "only when x is empty"
    repro: str = ""
    severity: str = ""  # of the worst member; if some break the gate, of the worst of those
    tolerated: int = 0  # how many are milder than --fail-on
    apis: list[str] = []  # of all its members, the example's first
    signature: str = ""  # in words: "a conjugate is missing"
    known_as: list[str] = []  # the names of the known findings that have this cause
    novelty: str = ""  # in words: "known: hypot-overflows" or "new finding"; empty for a framework with no findings


class Side(Struct, omit_defaults=True):
    """The target or the oracle of a run."""

    name: str
    version: str = ""
    build: str = ""  # a commit, or a fingerprint of the installed files
    python: str = ""
    device: str = "cpu"
    details: dict[str, str] = {}  # NumPy's version, TF32, the device's name


class AbsentEntry(Struct):
    """A baseline's entry whose case the run should have had, and did not."""

    id: str
    call: str
    file: str = ""


class Gate(Struct):
    holds: bool = False
    exit_status: int = 2
    baseline: str = ""
    strict: bool = False
    new: int = 0
    known: int = 0
    fixed: int = 0
    explanation: str = ""
    fail_on: str = "minor"
    tolerated: int = 0
    oracle_is_broken: bool = False  # it left too many cases unjudged for the run to prove anything
    absent: int = 0  # entries of the baseline whose cases left the suite
    absent_entries: list[AbsentEntry] = []  # the first of them
    by_cause: bool = False


class RunInfo(Struct):
    format_version: int = RUN_FORMAT
    command: list[str] = []  # starts with "conformance"
    versions: dict[str, str] = {}
    target: Side = field(default_factory=lambda: Side(""))
    oracle: Side = field(default_factory=lambda: Side(""))
    device: str = "cpu"
    mode: str = "eager"
    flags: dict[str, str] = {}  # FLAGS_* and the like from the environment
    seed: int = 0
    generator_version: int = 0
    tolerance: Tolerance | None = None
    settings: dict[str, Any] = {}  # all that decides a verdict; a resumed run must match it
    shard: str = ""  # "2/3"
    started: str = ""  # ISO 8601, UTC
    seconds: float = 0.0
    complete: bool = False
    counts: dict[str, int] = {}  # by verdict; they show whether a finished run's journal is whole
    left_out: int = 0  # cases of other frameworks
    gate: Gate = field(default_factory=Gate)
    left_out_frameworks: list[str] = []
    case_files: list[str] = []
    suite: str = ""  # a checksum of the cases' ids, before --shard and -k; the shards of one run share it
    superseded: bool = False  # a later run was meant to replace this one, and did not start
    python_path: str | None = None  # PYTHONPATH; None in a run that recorded neither it nor patched sources
    siblings: list[str] = []  # other names of the swept APIs, which were not run

    @property
    def select(self) -> str:
        """The pattern of -k."""
        return str(self.settings.get("select") or "")

    @property
    def is_shard(self) -> bool:
        return self.shard not in ("", "1/1")
