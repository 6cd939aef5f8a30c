"""`bisect`, and what a run records about its build. The release is a wheel of a framework made here."""

import base64
import hashlib
import json
import signal
import venv
import zipfile
from pathlib import Path

import numpy
import pytest
from integration_kit import FAULTY, call, conformance, finish, start, wait_until

FAULTY_BUILD = "faulty/bin/python"
PACKAGES = str(Path(numpy.__file__).parents[1])
PLUGIN = """
from conformance.adapter import Framework, Target
from conformance.declare import WIDE, Tensor, op

class Toy(Target):
    framework = "toy"

def declare():
    op(":toy.negative", x=Tensor(WIDE))(lambda x: -x).numpy(lambda x: -x)

FRAMEWORK = Framework("toy", Toy, declare=declare)
"""
CALL = 'toy.negative(Tensor([3],"float32"), )'
OPTIONS = ("--plugin", "toy_plugin.py", "--oracle", "numpy", "--call", CALL)


def write_wheel(folder, name, version, files):
    info = f"{name}-{version}.dist-info"
    files[f"{info}/METADATA"] = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    files[f"{info}/WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    record = ""
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)
            digest = base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest()).rstrip(b"=").decode()
            record += f"{path},sha256={digest},{len(text)}\n"
        wheel.writestr(f"{info}/RECORD", f"{record}{info}/RECORD,,\n")


@pytest.fixture(scope="module")
def tool(tmp_path_factory):
    folder = tmp_path_factory.mktemp("builds")
    (folder / "toy_plugin.py").write_text(PLUGIN)
    write_wheel(folder, "toy", "1.0", {"toy/__init__.py": "def negative(x):\n    return -x\n"})
    # Installing a release takes seconds, so the faulty build is an interpreter.
    venv.create(folder / "faulty")
    (packages,) = folder.glob("faulty/lib/*/site-packages")
    (packages / "toy.py").write_text("def negative(x):\n    return x\n")
    (packages / "lent.pth").write_text(PACKAGES)
    # This lends the builds the NumPy that the tests have.
    write_wheel(folder, "numpy", "2.0", {"lent.pth": PACKAGES})

    def run(*args, **variables):
        index = {"PIP_NO_INDEX": 1, "PIP_FIND_LINKS": folder, "XDG_CACHE_HOME": folder / "cache"}
        return conformance(folder, *args, *OPTIONS, **index, **variables)

    run.folder = folder
    run.first = run("bisect", "--build", "1.0", FAULTY_BUILD, "--format", "json")
    run.python = next(folder.glob("cache/conformance/builds/toy-1.0-*/bin/python"), None)
    return run


def test_releases_are_installed_once_and_mix_with_interpreters(tool):
    assert tool.first.returncode == 0 and "Installing toy 1.0" in tool.first.stderr, tool.first.stderr
    (case,) = json.loads(tool.first.stdout)
    assert (case["call"], case["verdicts"], len(case["id"])) == (CALL, ["pass", "mismatch"], 16)
    again = tool("bisect", "--build", tool.python, "--build", FAULTY_BUILD, "--build", "1.0")
    assert "Installing" not in again.stderr
    assert f"broke in {FAULTY_BUILD}" in again.stdout and f"fixed in 1.0, after {FAULTY_BUILD}" in again.stdout


@pytest.mark.parametrize(("build", "words"), [("9.9", "toy==9.9 cannot be installed"), ("no/python", "neither")])
def test_a_build_that_cannot_be_had_is_a_clear_error(tool, build, words):
    done = tool("bisect", "--build", "1.0", "--build", build)
    assert (done.returncode, done.stdout) == (2, "") and words in done.stderr
    assert not list(tool.folder.glob("cache/conformance/builds/toy-9.9-*/"))


def test_patched_sources_and_pythonpath_are_part_of_the_build(tool):
    def run(*args, **variables):
        done = tool("run", "--target-python", tool.python, "--out", "run", *args, **variables)
        return done, json.loads((tool.folder / "run/run.json").read_text())["target"]

    assert "patched" not in str(run()[1])
    source = next(tool.python.parents[1].glob("lib/*/site-packages/toy/__init__.py"))
    original = source.read_text()
    source.write_text(original.replace("-x", "+x"))
    refused, _ = run("--resume")
    _, target = run()
    source.write_text(original)
    assert refused.returncode == 2 and "the target's build" in refused.stderr
    assert target["details"]["patched"] == "toy/__init__.py"

    hooks = tool.folder / "my hooks"
    hooks.mkdir()
    (hooks / "sitecustomize.py").write_text("print('patching')")
    assert run(PYTHONPATH=hooks)[1]["details"]["patched"] == "sitecustomize.py"
    assert f"PYTHONPATH='{hooks}' conformance run" in (tool.folder / "run/summary.md").read_text()


def test_a_resumed_run_counts_the_time_before_it_was_interrupted(tmp_path):
    (tmp_path / "faulty.py").write_text(FAULTY)
    gate, info = tmp_path / "gate", tmp_path / "reports/latest/run.json"
    args = ("run", "--target", "faulty:Faulty", "--oracle", "numpy", "--timeout", 200, "--call", call("tanh"))
    process = start(tmp_path, *args, GATE=gate)
    wait_until(Path(f"{gate}.None").exists)
    process.send_signal(signal.SIGINT)
    finish(process)
    stored = json.loads(info.read_text())
    assert stored["seconds"] > 0
    info.write_text(json.dumps(stored | {"seconds": 5000}))
    gate.touch()
    assert conformance(tmp_path, *args, "--resume", GATE=gate).returncode == 0
    assert json.loads(info.read_text())["seconds"] > 5000


def test_a_sweep_of_one_name_lists_the_others(tmp_path):
    quick = ("--target", "reference", "--oracle", "numpy", "--budget", 5)
    done = conformance(tmp_path, "sweep", "hypot", "paddle.hypot_", *quick)
    assert "Other names, not run: paddle.Tensor.hypot, paddle.Tensor.hypot_\n" in done.stdout
