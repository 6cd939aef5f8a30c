"""A judge's account of what it is doing, so that its death or silence can be put down to one case and one stage."""

from collections.abc import Mapping, Sequence

from conformance.execute.recovery import NO_MISHAP, Mishap, Stage
from conformance.model.case import Case
from conformance.wire.marker import Marker


class Progress:
    def __init__(self, marker: Marker) -> None:
        self._marker = marker
        self._positions: dict[str, int] = {}
        self._mishaps: Mapping[int, Mishap] = {}
        self._position = 0

    def begin(self, cases: Sequence[Case], mishaps: Mapping[int, Mishap]) -> None:
        """A new task, and what became of earlier judges that tried it."""
        self._positions = {case.id: position for position, case in enumerate(cases)}
        self._mishaps = mishaps
        self._position = 0

    def turn_to(self, case: Case) -> Mishap:
        """A case that is not the task's own, as in shrinking, counts as the one that it is tried for."""
        self._position = self._positions.get(case.id, self._position)
        return self._mishaps.get(self._position, NO_MISHAP)

    def enter(self, stage: Stage) -> None:
        self._marker.set(self._position, stage)

    def waiting(self) -> None:
        self.enter(Stage.WAITING)

    def in_backward(self, entering: bool) -> None:
        self.enter(Stage.ORACLE_BACKWARD if entering else Stage.ORACLE)
