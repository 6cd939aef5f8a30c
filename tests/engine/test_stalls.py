"""Whatever stops, hangs or prints without end, a run goes on or ends with a clear error."""

import os
import signal
from pathlib import Path

import psutil
import pytest

from conformance import UsageError
from conformance.cases.line import parse_line
from conformance.execute import processes
from conformance.execute.local import LocalExecutor
from conformance.execute.tasks import JudgeTask
from conformance.frameworks import plugins
from conformance.model.settings import Settings

SIN = JudgeTask([parse_line('paddle.sin(Tensor([3],"float32"))')])


@pytest.fixture(autouse=True)
def short_limits(monkeypatch, tmp_path):
    monkeypatch.setattr(processes, "STALL_SECONDS", 3)
    monkeypatch.setattr(plugins, "IMPORT_SECONDS", 1)
    monkeypatch.setenv("PYTHONPATH", f"{Path(__file__).parent}{os.pathsep}{tmp_path}", prepend=os.pathsep)


@pytest.fixture
def quick():
    with LocalExecutor(Settings(target="planted:Reference", oracle="numpy", timeout=60), 1) as executor:
        assert executor.answer(SIN)[0].verdict == "pass"
        yield executor


def forkserver_of_judges(executor):
    return psutil.Process(executor._judges._process.pid)


def test_a_stopped_judge_is_replaced(quick):
    for judge in forkserver_of_judges(quick).children():
        judge.send_signal(signal.SIGSTOP)
    assert quick.answer(SIN)[0].verdict == "pass"


def test_a_stopped_forkserver_of_judges_ends_the_run(quick):
    forkserver = forkserver_of_judges(quick)
    forkserver.send_signal(signal.SIGSTOP)
    for judge in forkserver.children():
        judge.kill()
    with pytest.raises(UsageError, match="has not answered for 3 s"):
        quick.answer(SIN)


def test_a_target_whose_import_hangs_cannot_start(tmp_path):
    (tmp_path / "sleeper.py").write_text("import time\nprint('waiting for a lock', flush=True)\ntime.sleep(600)\n")
    with (
        LocalExecutor(Settings(target="sleeper:Target", oracle="numpy"), 1) as executor,
        pytest.raises(UsageError, match=r"(?s)not ready after .*waiting for a lock"),
    ):
        executor.ready()


def test_a_plug_in_whose_import_hangs_is_named(tmp_path):
    (tmp_path / "hanging_plugin.py").write_text("import time\ntime.sleep(600)\n")
    with pytest.raises(UsageError, match=r"hanging_plugin.py cannot be loaded: .*not ready after 1 s"):
        plugins.load_plugins([str(tmp_path / "hanging_plugin.py")])


def test_what_a_target_prints_is_not_kept(quick):
    (result,) = quick.answer(JudgeTask([parse_line('paddle.sin(Tensor([3],"float32"), name="floods")')]))
    assert result.verdict == "pass", result.reason
