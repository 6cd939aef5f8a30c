"""The commands with a plug-in's own functions, and with a framework that a plug-in adds."""

import pytest
from integration_kit import EXAMPLES, conformance, results

from conformance.frameworks import registry
from conformance.frontends.cli.sweep import _every_api
from conformance.model.errors import UsageError

TINY = """
import numpy as np
from conformance.adapter import Framework, Target

def double(x):
    return x + x

class TinyTarget(Target):
    framework = "tiny"

def declare():
    from conformance.declare import WIDE, Tensor, op

    for name in (":tiny.double", ":helpers.double"):
        op(name, x=Tensor(WIDE))(lambda x: 2 * x).numpy(lambda x: 2 * x)

TINY = Framework("tiny", TinyTarget, declare=declare)
"""
CALL = 'tiny.double(Tensor([3],"float32"), )'


@pytest.fixture
def project(tmp_path):
    (tmp_path / "tiny.py").write_text(TINY)
    (tmp_path / "helpers.py").write_text("from tiny import double\n")
    return tmp_path


def test_check_knows_a_plugins_apis(tmp_path):
    args = ("check", "--call", 'custom_ops.squared_relu(Tensor([3],"float32"), )')
    assert "1 warning" in conformance(tmp_path, *args).stdout
    assert "0 warnings" in conformance(tmp_path, *args, "--plugin", EXAMPLES / "custom_declarations.py").stdout


def test_the_cases_choose_a_plugins_framework(project):
    done = conformance(project, "run", "--call", CALL, "--plugin", "tiny.py", "--oracle", "numpy", "--out", "o")
    assert done.returncode == 0, done.stdout + done.stderr
    assert [result["verdict"] for result in results(project / "o")] == ["pass"]


def test_all_sweeps_the_only_framework_that_was_brought(project):
    options = ("--oracle", "numpy", "--out", "o", "--budget", 6, "--only", "sizes", "-j", 1)
    done = conformance(project, "sweep", "--all", "--plugin", "tiny.py", *options)
    assert done.returncode == 0, done.stdout + done.stderr
    found = {(result["api"], result["verdict"]) for result in results(project / "o")}
    assert found == {("tiny.double", "pass"), ("helpers.double", "pass")}


def test_all_adds_a_plugins_functions_to_a_bundled_framework(monkeypatch):
    monkeypatch.setattr("conformance.frameworks.plugins.own_functions", lambda: ["mine.kernel"])
    # The reference has the NumPy answers of functions only.
    for target, with_classes in ((None, True), ("reference", False), (registry.DEFAULT.name, True)):
        declared = registry.declared_names(registry.DEFAULT.name, with_classes=with_classes)
        assert _every_api(target, []) == [*declared, "mine.kernel"]
    with pytest.raises(UsageError, match="one, two; choose one with --target"):
        _every_api(None, ["one", "two"])
