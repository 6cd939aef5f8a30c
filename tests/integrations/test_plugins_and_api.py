import sys
from pathlib import Path

import numpy
import pytest
from integration_kit import EXAMPLES, FAULTY, call, conformance, modules_loaded_by, needs_paddle, results

import conformance as package
from conformance import Finding, Result, UsageError, run_cases
from conformance.frameworks.loading import load

DECLARING = """
import numpy as np
from conformance.declare import WIDE, Tensor, op

def declare():
    shifted = op("sin", x=Tensor(WIDE))(lambda x: x.sin() + 0.5)
    shifted.numpy(lambda x: np.sin(x) + 0.5)
"""


def test_the_example_target_through_the_python_api(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    calls = [call("cumsum", dtype="int32"), "paddle.abs(", call("abs"), call("exp"), call("abs"), "torch.abs(1)"]
    found = run_cases(calls=calls, target=f"{EXAMPLES}/numpy_target.py:NumpyTarget", oracle="numpy", jobs=1)
    assert [result.verdict for result in found] == ["mismatch", "invalid", "pass", "unsupported"]
    assert isinstance(found[0], Result) and isinstance(found[0].findings[0], Finding)
    assert found[0].kinds == ["dtype"]
    assert not list(tmp_path.iterdir())


@needs_paddle
def test_the_example_declaration(tmp_path):
    line = 'custom_ops.squared_relu(Tensor([2, 3],"float32"), scale=2.0, )'
    done = conformance(tmp_path, "run", "--call", line, "--plugin", EXAMPLES / "custom_declarations.py", "--out", "o")
    assert done.returncode == 0, done.stdout + done.stderr
    assert [(result["verdict"], result["aspects"]) for result in results(tmp_path / "o")] == [("pass", ["gradient"])]


def test_entry_points_reach_an_interpreter_that_has_only_numpy(tmp_path):
    installed, bare = tmp_path / "installed", tmp_path / "bare"
    (installed / "mine-1.0.dist-info").mkdir(parents=True)
    (installed / "mine-1.0.dist-info/METADATA").write_text("Metadata-Version: 2.1\nName: mine\nVersion: 1.0\n")
    (installed / "mine-1.0.dist-info/entry_points.txt").write_text(
        "[conformance.targets]\nmine = mine_target:Faulty\n[conformance.declarations]\nmine = mine_ops:declare\n"
    )
    (installed / "mine_target.py").write_text(FAULTY)
    (installed / "mine_ops.py").write_text(DECLARING)
    bare.mkdir()
    for path in Path(numpy.__file__).parents[1].glob("numpy*"):
        (bare / path.name).symlink_to(path)
    (bare / "python").write_text(f'#!/bin/sh\nPYTHONPATH="{bare}" exec "{sys.executable}" -S "$@"\n')
    (bare / "python").chmod(0o755)
    options = ("--target", "mine", "--target-python", bare / "python", "--oracle", "numpy", "--out", "o")
    done = conformance(tmp_path, "run", "--call", call("sin"), *options, PYTHONPATH=installed)
    assert done.returncode == 0, done.stdout + done.stderr  # the plug-in's sin is right only by its own declaration


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "absent:Thing"}, "No module named 'absent'"),
        ({"target": "json:dumps"}, "not a subclass of conformance.adapter.Target"),
        ({"target": "absent.py:Thing"}, "there is no file"),
        ({"mode": "fast"}, "'fast' is not one of"),
        ({"seed": [1]}, "'--seed': .1. has the wrong type"),
        ({"timeout": float("nan")}, "--timeout must be a number"),
        ({"paths": "absent.yaml"}, "no such file"),
    ],
)
def test_bad_arguments_raise_usage_errors(options, message):
    with pytest.raises(UsageError, match=message):
        run_cases(calls=call("abs"), oracle="numpy", **options)


def test_a_failing_plugin_is_placed(tmp_path):
    from conformance.frameworks.plugins import load_plugins

    (tmp_path / "failing_plugin.py").write_text("import sys\nsys.exit('no')\n")
    with pytest.raises(UsageError, match=r"SystemExit: no \(.*failing_plugin.py:2\)"):
        load_plugins([str(tmp_path / "failing_plugin.py")])


def test_a_file_does_not_take_the_place_of_a_module(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "random.py").write_text("class Outer:\n    inner = 3\n")
    assert load(f"{tmp_path}/random.py:Outer.inner") == 3
    assert load(f"{tmp_path}/random.py") is load(f"{tmp_path}/random.py") is not sys.modules["random"]


def test_the_public_modules_are_light():
    assert modules_loaded_by("import conformance") == {"conformance", "conformance.model", "conformance.model.version"}
    packages = {name.partition(".")[0] for name in modules_loaded_by("import conformance.adapter")}
    assert {name for name in packages - sys.stdlib_module_names if not name.startswith("_")} == {"conformance", "numpy"}
    assert package.run_cases is run_cases  # not hidden by a subpackage, now that those are imported
