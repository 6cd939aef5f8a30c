"""A framework and functions from outside this package are swept and shrunk, and their scripts run."""

import json
import math
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


def groups_of(tool):
    return json.loads((tool.folder / "reports/latest/groups.json").read_text())


def run_script(tool, group):
    script = tool.folder / "reports/latest" / group["repro"]
    return subprocess.run([sys.executable, "-B", script], cwd="/", capture_output=True, text=True, timeout=120)


def test_a_framework_in_one_module_is_swept_and_shrunk_and_its_script_runs(tool):
    module = Path(shutil.copy(EXAMPLES / "tiny_framework.py", tool.folder))
    tool("sweep", "--all", "--plugin", module.name, "--only", "sizes,zero-size", "--budget", 30, status=1)
    results = tool.results()
    assert {result["api"] for result in results} == {"tiny_framework.negative", "tiny_framework.total"}
    assert {result["api"] for result in results if result["verdict"] == "mismatch"} == {"tiny_framework.total"}
    group = groups_of(tool)[0]
    assert "paddle" not in (tool.folder / "reports/latest" / group["repro"]).read_text()
    sizes = re.search(r"Tensor\((\[.*?\])", group.get("shrunk", group["example"])["call"])[1]
    assert 16 < math.prod(json.loads(sizes)) < 33

    assert "AssertionError" in run_script(tool, group).stderr
    module.write_text(module.read_text().replace("[:16]", ""))
    fixed = run_script(tool, group)
    assert fixed.returncode == 0, fixed.stderr


@pytest.mark.parametrize("target", ["paddle", "torch"])
def test_the_script_for_a_plug_ins_own_function_imports_it_and_the_targets_framework(tool, target):
    pytest.importorskip(target)
    (tool.folder / "mine").mkdir()
    tool.write("mine/kernels.py", "def double(x):", "    return x * 3")
    tool.write(
        "declared.py",
        "from conformance.declare import WIDE, Tensor, op",
        f"op(':mine.kernels.double', x=Tensor(WIDE), framework={target!r})(lambda x: x * 2)",
    )
    call = 'mine.kernels.double(Tensor([3],"float32"))'
    tool("run", "--call", call, "--plugin", "declared.py", status=1)
    (group,) = groups_of(tool)
    script = (tool.folder / "reports/latest" / group["repro"]).read_text()
    assert re.findall(r"^import (paddle|torch)$", script, re.MULTILINE) == [target]
    assert "AssertionError" in run_script(tool, group).stderr
