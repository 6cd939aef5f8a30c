"""What a run stores about itself: `run.json` and `groups.json`.

These are a stored format. Add fields with defaults; to change one, raise RUN_FORMAT and migrate.
"""

from typing import Any

from msgspec import Struct, field

from conformance.model.case import Tolerance
from conformance.model.records import Result

RUN_FORMAT = 1


class Group(Struct, omit_defaults=True):
    """Failures with one cause."""

    id: str
    api: str
    verdict: str
    kinds: list[str]
    phase: str
    count: int
    new: int  # how many of them break the gate
    example: Result  # the member that the script was made from
    shrunk: Result | None = None  # the smallest case found that fails the same way; not in results.jsonl
    needs: str = ""  # "only when x is empty"
    repro: str = ""


class Side(Struct, omit_defaults=True):
    """The target or the oracle of a run."""

    name: str
    version: str = ""
    build: str = ""  # a commit, or a fingerprint of the installed files
    python: str = ""
    device: str = "cpu"
    details: dict[str, str] = {}  # NumPy's version, TF32, the device's name


class Gate(Struct):
    holds: bool = False
    exit_status: int = 2
    baseline: str = ""
    strict: bool = False
    new: int = 0
    known: int = 0
    fixed: int = 0
    explanation: str = ""  # one sentence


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
    counts: dict[str, int] = {}  # by verdict
    left_out: int = 0  # cases of other frameworks
    gate: Gate = field(default_factory=Gate)
