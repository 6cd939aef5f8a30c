"""What a judge is told when it starts."""

from dataclasses import dataclass
from typing import NamedTuple

from conformance.model.settings import Settings


class Assignment(NamedTuple):
    settings: Settings
    max_memory: int
    lanes: int
    gradients: bool  # whether the target has them
    slow: bool  # a side compiles, so even a tiny case takes long
    framework: str = ""  # the target's, if it has one
    import_paths: tuple[str, ...] = ()  # where the target also looks for modules, and so must a script


@dataclass
class JudgeSettings:
    """What the judges' forkserver is started with."""

    needs_torch: bool
    threads: int
    plugins: list[str]
