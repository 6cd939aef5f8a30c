"""Recording with torch, and judging without it."""

import json
import re
import zipfile
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from integration_kit import call, conformance, finish, results, start

from conformance.execute.bundles.file import Bundle
from conformance.execute.bundles.records import Record, StoredAnswer, decode, encode
from conformance.model.errors import UsageError
from conformance.model.outcome import Outcome

DEVICE = f"--target={Path(__file__).with_name('own_device.py')}:Device"
CASES = """
cases:
  - {name: rounding, api: paddle.matmul, args: [{shape: [24, 200]}, {shape: [200, 24]}]}
  - {name: strided, api: paddle.tanh, args: [{shape: [3, 4], layout: transposed}]}
  - {name: subgradient, api: paddle.abs, args: [{shape: [3], values: [0, 1, -2]}]}
  - {name: wrong-value, api: paddle.exp, args: [{shape: [50]}]}
  - {name: wrong-gradient, api: paddle.sin, args: [{shape: [50]}]}
  - {name: invalid-call, api: paddle.matmul, args: [{shape: [2, 5]}, {shape: [3, 2]}]}
  - {name: lacking, api: paddle.cos, args: [{shape: [2]}]}
"""
VERDICTS = {
    "rounding": "pass",
    "strided": "pass",
    "subgradient": "pass",
    "wrong-value": "mismatch",
    "wrong-gradient": "mismatch",
    "invalid-call": "rejected",
    "lacking": "unsupported",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundles")
    (folder / "cases.yaml").write_text(CASES)
    done = conformance(folder, "record", "cases.yaml", "--seed=7", "--out=all.bundle")
    assert done.returncode == 0, done.stderr
    (folder / "site").mkdir()
    (folder / "site/sitecustomize.py").write_text("import sys; sys.modules['torch'] = None")
    return folder


def without_torch(folder, *args):
    """In a new interpreter, so that the command's own process has no torch either."""
    return finish(start(folder, *args, PYTHONPATH=folder / "site"))


def test_a_bundle_gives_the_verdicts_and_the_scripts_without_torch(folder):
    done = without_torch(folder, "run", "all.bundle", DEVICE, "--out=out")
    assert done.returncode == 1, done.stderr
    assert {result["name"]: result["verdict"] for result in results(folder / "out")} == VERDICTS
    assert len(list((folder / "out/repro").glob("*.py"))) == 2
    info = json.loads((folder / "out/run.json").read_text())
    assert (info["seed"], info["oracle"]["name"], info["oracle"]["details"]["bundle"]) == (7, "torch", "all.bundle")


def rewritten(source, target, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))


def test_what_the_bundle_lacks_is_inconclusive_and_never_a_pass_or_a_failure(folder):
    def without_evidence(name, data):
        return encode(type(decode(data))()) if name.endswith("/evidence") else data

    rewritten(folder / "all.bundle", folder / "thin.bundle", without_evidence)
    conformance(folder, "run", "thin.bundle", DEVICE, "--no-shrink", "--out=thin")
    found = {result["name"]: result for result in results(folder / "thin")}
    for name in ("rounding", "subgradient", "wrong-value", "wrong-gradient"):
        assert (found[name]["verdict"], found[name]["reason_code"]) == ("inconclusive", "not-recorded")
        assert "the bundle cannot decide" in found[name]["reason"]


def test_another_build_can_be_the_oracle(folder):
    oracle = DEVICE.replace("target", "oracle")
    assert without_torch(folder, "record", "--call", call("sin"), oracle, "--out=peer.bundle").returncode == 0
    assert conformance(folder, "run", "peer.bundle", DEVICE, "--out=peer").returncode == 0


def test_a_run_that_needs_torch_says_so(folder):
    done = without_torch(folder, "run", "cases.yaml", DEVICE, "--out=none")
    assert done.returncode == 2
    assert "torch, which is not installed" in done.stderr and "Traceback" not in done.stderr


def test_a_record_of_an_unknown_type_is_refused_by_name(folder):
    rewritten(folder / "all.bundle", folder / "odd.bundle", lambda name, data: data.replace(b"Outcome", b"Unknown"))
    done = conformance(folder, "run", "odd.bundle", DEVICE, "--out=odd")
    assert done.returncode == 2 and "odd.bundle: damaged" in done.stderr, done.stdout


def test_the_recorded_seed_cannot_be_changed(folder):
    done = conformance(folder, "run", "all.bundle", "--seed=8", "--out=none")
    assert done.returncode == 2 and "--seed cannot change what all.bundle holds" in done.stderr


def contents(path):
    bundle = Bundle(path)
    bundle.verify()
    return bundle.manifest, [(case.id, bundle.answer(case.id), bundle.evidence(case.id)) for case in bundle.cases()]


def test_a_cut_or_changed_bundle_is_refused_by_name(folder):
    whole, right = (folder / "all.bundle").read_bytes(), contents(folder / "all.bundle")
    rng, path = np.random.default_rng(0), folder / "bad.bundle"
    for length in (0, 10, len(whole) // 2, len(whole) - 1):
        path.write_bytes(whole[:length])
        with pytest.raises(UsageError, match=r"bad\.bundle: damaged"):
            contents(path)
    # The index is at the end. Some of its bytes, such as dates, mean nothing.
    for at in [*rng.integers(len(whole), size=10), *(len(whole) - 1 - rng.integers(1500, size=40))]:
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :])
        try:
            assert contents(path) == right
        except UsageError as error:
            assert "bad.bundle: damaged" in str(error)


def test_a_newer_format_is_refused(folder):
    rewritten(folder / "all.bundle", folder / "new.bundle", lambda name, data: b'{"format_version": 2}')
    with pytest.raises(UsageError, match="format 2 needs a newer release"):
        Bundle(folder / "new.bundle")


def test_arrays_keep_their_bits():
    arrays = [
        np.array([np.nan, -0.0, np.inf], ml_dtypes.bfloat16),
        np.arange(6).reshape(2, 3).T,
        np.zeros((0, 2), np.complex64),
        np.array(True),
        np.array("float32"),
    ]
    back = decode(encode(Record(2**63, [], StoredAnswer(Outcome("T", arrays)), None, False))).answer.outcome.outputs
    assert [(a.dtype, a.shape, a.tobytes()) for a in back] == [(a.dtype, a.shape, a.tobytes()) for a in arrays]


def test_the_install_command_lists_every_dependency_but_torch():
    page = (Path(__file__).parents[2] / "docs/vendors.md").read_text()
    listed = re.search(r"^pip install (.+) && pip install --no-deps", page, re.MULTILINE)[1].split()
    project = (Path(__file__).parents[2] / "pyproject.toml").read_text()
    dependencies = project.partition("\ndependencies = [")[2].partition("\n]")[0]
    assert set(listed) == set(re.findall(r'^  "([\w-]+)', dependencies, re.MULTILINE)) - {"torch"}
