import os

from conformance.wire.channel import anonymous_file
from conformance.wire.marker import Marker


def test_a_busy_worker_never_looks_stalled_or_blank():
    file = anonymous_file(Marker.SIZE)
    reader, writer = Marker(file), Marker(file)
    writer.set(7, 2, 9)
    if (child := os.fork()) == 0:
        for _ in range(300_000):
            writer.set(7, 2, 9)
        os._exit(0)
    seen = set()
    while not os.waitpid(child, os.WNOHANG)[0]:
        seen.add(reader.get())
    assert seen == {(7, 2, 9)}
    reader.seconds_unchanged()
    writer.set(7, 2, 9)
    assert reader.seconds_unchanged() == 0 < reader.seconds_unchanged()
