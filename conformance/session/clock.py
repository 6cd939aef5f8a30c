"""How long a run has taken, over all the times that it was started."""

import contextlib
import time

from conformance.model.run import RunInfo
from conformance.results.folder import RunFolder

_SECONDS_BETWEEN_SAVES = 1.0  # what a kill can lose


class RunClock:
    def __init__(self, folder: RunFolder, info: RunInfo, began: float) -> None:
        """`began` is when this process started on the run, by `time.monotonic`."""
        self._folder = folder
        self._info = info
        self._origin = began - info.seconds
        self._saved = began

    def seconds(self) -> float:
        return round(time.monotonic() - self._origin, 2)

    def tick(self) -> None:
        if time.monotonic() - self._saved > _SECONDS_BETWEEN_SAVES:
            self.save()

    def save(self) -> None:
        self._saved = time.monotonic()
        self._info.seconds = self.seconds()
        self._folder.write_info(self._info)

    def __enter__(self) -> "RunClock":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is not None:
            with contextlib.suppress(OSError):  # a full disk may be why the run ends
                self.save()
