"""A real scheduler and real workers on 127.0.0.1, each in a folder of its own."""

import json
import socket
import subprocess
import sys

import psutil
import pytest
from integration_kit import FAULTY, call, conformance, environment, finish, results, start, wait_until

distributed = pytest.importorskip("distributed")

SIDES = ("--target", "faulty:Faulty", "--oracle", "numpy", "--timeout", 200, "--no-shrink")


class Cluster:
    def __init__(self, folder):
        self.folder, self.gate, self.processes = folder, folder / "gate", {}
        file = folder / "scheduler.json"
        options = ["--port", "0", "--scheduler-file", file]
        # The scheduler must manage without this package.
        self._start("scheduler", "import sys; sys.modules['conformance'] = None", options)
        wait_until(lambda: file.exists() and file.read_text().strip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = distributed.Client(self.address, set_as_default=False)

    def _start(self, kind, prelude, options, name="scheduler", **variables):
        home = self.folder / name
        home.mkdir()
        (home / "faulty.py").write_text(FAULTY)
        code = f"{prelude}\nfrom distributed.cli.dask_{kind} import main; main()"
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        with (home / "log").open("w") as log:
            self.processes[name] = subprocess.Popen(
                [sys.executable, "-c", code, *local, *options],
                cwd=home,
                env=environment(GATE=self.gate, WHO=name, **variables),
                stdout=log,
                stderr=log,
            )

    def add(self, name, prelude="", threads=1, **variables):
        options = [self.address, "--no-nanny", "--nthreads", str(threads), "--local-directory", "."]
        self._start("worker", prelude, options, name, **variables)

    def wait_for(self, count):
        wait_until(lambda: len(self.client.nthreads()) == count)

    def kill(self, name):
        self.processes[name].kill()
        self.processes[name].wait()

    def engine_processes(self, name):
        return psutil.Process(self.processes[name].pid).children(recursive=True)

    def run(self, *args, **variables):
        return start(self.folder, *args, *SIDES, "--scheduler", self.address, **variables)


@pytest.fixture
def cluster(tmp_path):
    cluster = Cluster(tmp_path)
    yield cluster
    cluster.client.close()
    for name in cluster.processes:
        cluster.kill(name)


def alive(processes):
    return [process for process in processes if process.is_running() and process.status() != psutil.STATUS_ZOMBIE]


def test_losing_a_worker_changes_no_verdict(cluster, tmp_path):
    cluster.add("one", threads=2)
    cluster.add("two")
    lines = [call(name, size) for size in range(1, 61) for name in ("abs", "sin", "tanh")]
    (tmp_path / "calls.txt").write_text("\n".join([*lines, call("floor"), call("cos"), "paddle.abs("]))
    cluster.wait_for(2)
    run = cluster.run("run", "calls.txt", "--out", "remote", FLAGS_example="7")
    wait_until(lambda: (tmp_path / "gate.two").exists() or run.poll() is not None)
    orphans = cluster.engine_processes("two")
    cluster.kill("two")  # while it holds a case
    cluster.gate.touch()
    done = finish(run)
    assert done.returncode == 1, done.stderr

    (tmp_path / "faulty.py").write_text(FAULTY)
    conformance(tmp_path, "run", "calls.txt", *SIDES, "--out", "local", "-j", 1, GATE=cluster.gate)
    remote, local = ([(r["id"], r["verdict"]) for r in results(tmp_path / out)] for out in ("remote", "local"))
    assert len(remote) == 183 and sorted(remote) == sorted(local)
    assert {verdict for _, verdict in remote} == {"pass", "mismatch", "crash", "target_error", "invalid"}
    assert len(list((tmp_path / "remote/repro").iterdir())) == 3
    assert json.loads((tmp_path / "remote/run.json").read_text())["target"]["details"]["FLAGS_example"] == "7"
    assert orphans
    wait_until(lambda: not alive(orphans) and not cluster.engine_processes("one"))


def test_a_killed_coordinator_frees_the_workers_and_a_sweep_nests_its_calls(cluster, tmp_path):
    cluster.add("one")
    run = cluster.run("run", "--call", call("tanh"))
    wait_until(lambda: (tmp_path / "gate.one").exists() or run.poll() is not None)
    assert cluster.engine_processes("one")
    run.kill()
    finish(run)
    wait_until(lambda: not cluster.engine_processes("one"))

    done = finish(cluster.run("sweep", "paddle.sin", "--budget", 20, "--out", "swept"))
    assert done.returncode == 1, done.stderr
    assert "mismatch" in {result["verdict"] for result in results(tmp_path / "swept")}


def test_workers_that_differ_are_refused(cluster, tmp_path):
    done = finish(cluster.run("run", "--call", call("abs"), DASK_CONFORMANCE__WORKER_WAIT="2s"))
    assert done.returncode == 2 and "has had no workers" in done.stderr

    cluster.add("one")
    (tmp_path / "calls.txt").write_text("\n".join(call("tanh", size) for size in range(1, 100)))
    run = cluster.run("run", "calls.txt")
    wait_until(lambda: (tmp_path / "gate.one").exists() or run.poll() is not None)
    cluster.add("two", BUILD="b")  # joins late
    done = finish(run)
    assert done.returncode == 2 and "the target's build is 1 b there and 1 a in this run" in done.stderr
    assert not (tmp_path / "gate.two").exists()

    done = finish(cluster.run("run", "--call", call("abs")))
    assert done.returncode == 2
    assert "the target's build is 1 " in done.stderr and "1 a" in done.stderr and "1 b" in done.stderr

    cluster.kill("two")
    cluster.wait_for(1)
    cluster.client.run(exec, "from conformance.model import version; version.__version__ = '0.0.1'", {})
    done = finish(cluster.run("run", "--call", call("abs")))
    assert done.returncode == 2 and "it has conformance 0.0.1" in done.stderr


def test_an_unreachable_scheduler_is_an_error(tmp_path):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unheard.getsockname()[1]}"
        args = ("run", "--call", call("abs"), "--scheduler", address)
        done = conformance(tmp_path, *args, DASK_CONFORMANCE__WORKER_WAIT="0.3s")
    assert done.returncode == 2 and f"{address} cannot be reached" in done.stderr and "Traceback" not in done.stderr


def test_a_missing_extra_is_named(monkeypatch):
    from conformance import UsageError
    from conformance.execute.cluster import ClusterExecutor
    from conformance.model.settings import Settings

    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(UsageError, match=r"conformance\[cluster\]"):
        ClusterExecutor(Settings(), "unused")
