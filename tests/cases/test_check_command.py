import subprocess
import sys

import pytest
from click.testing import CliRunner

from conformance.frontends.cli.check import command
from conformance.spec.allowed import is_listed, listed_names, nearest_name


@pytest.fixture
def check(tmp_path):
    def run(files, *options):
        for name, content in files.items():
            (tmp_path / name).write_text(content)
        result = CliRunner().invoke(command, [str(tmp_path), *options], standalone_mode=False, catch_exceptions=False)
        return result.return_value, result.output

    return run


def test_counts_equal_cases_once(check):
    status, output = check({"a.yaml": "- {api: [paddle.sin, paddle.cos], args: [1]}", "b.txt": "paddle.sin(1)"})
    assert status == 0
    assert "2 cases (and 1 repeat) of 2 APIs in 2 files: 0 errors" in output


def test_bad_lines_exit_1_and_bad_yaml_exits_2(check):
    status, output = check({"a.txt": "paddle.sin(\npaddle.sin(1)\npaddle.sin(.)"})
    assert status == 1
    assert "a.txt:1: column 12" in output and "a.txt:3: column 12" in output
    status, output = check({"b.yaml": "- apis: paddle.sin"})
    assert status == 2
    assert "b.yaml:1: unknown key 'apis'" in output and "3 errors" in output


def test_unknown_apis_are_warnings(check):
    files = {"a.txt": "paddle.cumsun(1)\npaddle.mine.op(1)"}
    status, output = check(files)
    assert (status, output.count("not allowed")) == (0, 2)
    assert "did you mean paddle.cumsum?" in output
    assert check(files, "--allow", "paddle.mine.*")[1].count("not allowed") == 1


def test_names_cannot_steer_the_terminal(check):
    _, output = check({"a.yaml": '- {api: paddle.sin, name: "\\e]0;x\\a"}'}, "--list")
    assert "\\x1b]0;x" in output


def test_reading_cases_imports_no_array_library():
    code = "import sys, conformance.cases.sources, conformance.cases.writer; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "torch", "paddle"} & set(modules)


def test_tensor_operations_are_listed():
    names = """paddle.cumsum paddle.Tensor.__setitem__ paddle.Tensor.add_ paddle.nn.functional.conv2d paddle.linalg.svd
        paddle.sparse.nn.functional.relu torch.gradient torch.Tensor.__iadd__ torch.special.erf jax.numpy.fft.fft"""
    assert set(names.split()) <= listed_names()


def test_functions_with_side_effects_are_not():
    names = """paddle.save paddle.load paddle.os.system paddle.distributed.spawn paddle.seed paddle.set_flags
        paddle.enable_static paddle.vision.ops.read_file paddle.Tensor.apply_ paddle.Tensor.register_hook
        paddle.Tensor.__getattribute__ paddle.Tensor.__reduce__ paddle.sum.__globals__ torch.save torch.load
        torch.from_file torch.compile torch.manual_seed torch.Tensor.share_memory_ jax.numpy.save jax.numpy.fromfile"""
    assert not list(filter(is_listed, names.split()))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("paddle.sni", "paddle.sin"),
        ("paddle.Matmul", "paddle.matmul"),
        ("padle.cumsum", "paddle.cumsum"),
        ("paddle.gelu", "paddle.nn.functional.gelu"),
        ("paddle.os.system", None),
    ],
)
def test_nearest_name(written, meant):
    assert nearest_name(written) == meant
