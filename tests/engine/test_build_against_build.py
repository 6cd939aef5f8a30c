import sys


def test_a_second_build_is_an_oracle_for_any_api(tool):
    calls = {
        'paddle.cumsum(Tensor([3],"int32"), dtype="int32", name="ignores dtype", )': "mismatch",
        'paddle.tanh(Tensor([9],"float32"), name="gradient off", )': "mismatch",
        'paddle.sum(Tensor([16384],"float32"), name="sequential", )': "pass",
        'paddle.add(Tensor([2],"float32"), Tensor([3],"float32"), )': "rejected",
        'paddle.linalg.eigh(Tensor([3, 3],"float32"), name="one ulp of each", )': "pass",
        'paddle.argmax(Tensor([3],"float32",values=[1.0,nan,3.0]), )': "pass",  # a fault of both builds
        'paddle.autograd.backward(Tensor([],"float32"), )': "invalid",
        'paddle.nn.functional.dropout1d(Tensor([2, 30, 4],"float32"), )': "pass",
    }
    sides = ("--target", "planted:Paddle", "--oracle", "paddle", "--oracle-python", sys.executable)
    tool("run", tool.write("calls.txt", *calls), *sides, "--no-shrink", status=1)
    assert tool.verdicts() == calls
