import signal
import subprocess
import sys

import pytest
from integration_kit import conformance, environment, finish, needs_paddle, results, start, wait_until

from conformance.cases.sources import CaseSource

TRAINING = """
import paddle
from paddle import nn

paddle.seed(0)
net = nn.Sequential(
    nn.Conv2D(1, 4, 3, padding="same"), nn.BatchNorm2D(4), nn.ReLU(), nn.MaxPool2D(2), nn.BatchNorm(4),
    nn.Flatten(), nn.Linear(64, 3),
)
optimizer = paddle.optimizer.SGD(0.1, parameters=net.parameters())
for step in range(3):
    loss = nn.CrossEntropyLoss()(net(paddle.randn([4, 1, 8, 8])), paddle.randint(0, 3, [4]))
    loss.backward()
    optimizer.step()
    optimizer.clear_grad()
    print(loss.item())
"""
FORMS = """
import os, pickle, sys
import numpy as np
import paddle, beside

x = paddle.to_tensor(np.ones((4, 6), "float32"))
2 * x.transpose([1, 0])
x[..., 1:] = 0.5
x.astype(paddle.float64)
for shape in ([2, 12], [3, 8], [3, 8]):
    x.reshape(paddle.to_tensor(np.array(shape)))
x.flatten_()
x.dim(), x.numpy()
try:
    paddle.matmul(x, paddle.ones([5]))
except ValueError:
    pass
assert pickle.loads(pickle.dumps(paddle.nn.functional.relu)) is paddle.nn.functional.relu
print(sys.argv[1:], __name__, sys.marked, flush=True)
os._exit(3)
"""


@needs_paddle
def test_a_training_step_gives_cases_that_are_judged(tmp_path):
    (tmp_path / "train.py").write_text(TRAINING)
    plain = subprocess.run(
        [sys.executable, "train.py"], cwd=tmp_path, env=environment(), capture_output=True, text=True
    )
    traced = conformance(tmp_path, "trace", "train.py")
    assert traced.returncode == 0, traced.stderr
    assert traced.stdout == plain.stdout and len(plain.stdout.split()) == 3

    ran = conformance(tmp_path, "run", "traced.yaml", "--out", "o", "--no-shrink", "-j", 1)
    judged = results(tmp_path / "o")
    expected = [
        "randn",
        "conv2d",
        "batch_norm",
        "relu",
        "max_pool2d",
        "batch_norm",
        "flatten",
        "linear",
        "randint",
        "cross_entropy",
    ]
    calls = [result for result in judged if result["api"].islower()]
    assert sorted(result["api"].rpartition(".")[2] for result in calls) == sorted(expected)
    assert {(result["verdict"], result["name"]) for result in calls} == {("pass", "train.py:12")}
    objects = {(result["api"], result["name"]) for result in judged if result["verdict"] == "pass"}
    assert objects >= {("paddle.nn.Linear", "train.py:8"), ("paddle.optimizer.SGD", "train.py:10")}
    (convention,) = [line for line in ran.stdout.splitlines() if "paddle.nn.BatchNorm2D (train.py:7)" in line]
    assert "variance" in convention


@needs_paddle
def test_every_form_is_written_although_the_program_ends_abruptly(tmp_path):
    for name, text in {
        "src/forms.py": FORMS,
        "src/beside.py": "",
        "site/sitecustomize.py": "import sys; sys.marked = 1",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    done = conformance(tmp_path, "trace", "--out", "t.txt", "src/forms.py", "--out", "-h", PYTHONPATH=tmp_path / "site")
    assert (done.returncode, done.stdout) == (3, "['--out', '-h'] __main__ 1\n"), done.stderr
    x = 'Tensor([4, 6],"float32")'
    assert [case.call for case in CaseSource([tmp_path / "t.txt"])] == [
        f"paddle.Tensor.transpose({x}, list[1,0,], )",
        'paddle.Tensor.__rmul__(Tensor([6, 4],"float32",strides=[1, 6]), 2, )',
        f"paddle.Tensor.__setitem__({x}, tuple(Ellipsis,slice(1,None,None),), 0.5, )",
        f"paddle.Tensor.astype({x}, Dtype(float64), )",
        f'paddle.Tensor.reshape({x}, Tensor([2],"int64",values=[2,12]), )',
        f'paddle.Tensor.reshape({x}, Tensor([2],"int64",values=[3,8]), )',
        f"paddle.Tensor.flatten_({x}, )",
        "paddle.ones(list[5,], )",
    ]
    assert "1 of paddle.to_tensor: an argument of type ndarray" in done.stderr


@needs_paddle
def test_a_stopped_program_keeps_its_calls(tmp_path):
    (tmp_path / "long.py").write_text("import time, paddle\npaddle.ones([2])\nopen('up', 'w')\ntime.sleep(300)\n")
    tracing = start(tmp_path, "trace", "long.py")
    wait_until(lambda: (tmp_path / "up").exists() or tracing.poll() is not None)
    tracing.terminate()
    assert finish(tracing).returncode == 128 + signal.SIGTERM
    assert [case.api for case in CaseSource([tmp_path / "traced.yaml"])] == ["paddle.ones"]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["empty.py"], "No call of Paddle"),
        (["absent.py"], "no such script"),
        (["--out", "empty.py", "empty.py"], "name a .yaml file"),
        (["--target-python", "absent", "empty.py"], "not a program"),
    ],
)
def test_nothing_is_overwritten_when_there_is_nothing_to_write(tmp_path, args, message):
    (tmp_path / "empty.py").touch()
    (tmp_path / "traced.yaml").write_text("earlier")
    done = conformance(tmp_path, "trace", *args)
    assert done.returncode == 2 and message in done.stderr
    assert (tmp_path / "traced.yaml").read_text() == "earlier"
