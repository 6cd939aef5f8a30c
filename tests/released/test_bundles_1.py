"""Bundles of format 1 still open and judge. README.md describes the files."""

import json
import os
from pathlib import Path

import pytest
from warm_command import run_command

from conformance.cases.sources import CaseSource
from conformance.execute.bundles.file import Bundle
from conformance.execute.bundles.records import Evaluations, Record, decode

STORED = Path(__file__).with_name("bundles-1")
NAMES = ["torch.bundle", "paddle.bundle"]


@pytest.mark.parametrize("name", NAMES)
def test_every_member_opens(name):
    bundle = Bundle(STORED / name)
    bundle.verify()
    *cases, unreadable = bundle.cases()
    assert (bundle.manifest.format_version, unreadable.text) == (1, "paddle.abs(")
    assert {case.id for case in cases} == {case.id for case in CaseSource([STORED / "cases.yaml"])}
    for case in cases:
        assert isinstance(decode(bundle.answer(case.id)), Record)
        assert isinstance(decode(bundle.evidence(case.id)), Evaluations)


@pytest.mark.parametrize("name", NAMES)
def test_it_passes_right_answers_and_fails_a_wrong_one(name, tmp_path):
    args = ("run", STORED / name, f"--target={STORED}/own_target.py:Faulty", "--no-shrink", "--out=.")
    done = run_command(tmp_path, args, os.environ)
    assert done.returncode == 1, done.stderr
    results = map(json.loads, (tmp_path / "results.jsonl").read_text().splitlines())
    assert {result["name"]: result["verdict"] for result in results} == {
        **dict.fromkeys(["half", "integers", "complex", "empty", "later-phases"], "pass"),
        "floats": "mismatch",  # only the stored evaluations can show that this is more than rounding
        "invalid-call": "rejected",
        "steps": "unsupported",
        "unreadable line": "invalid",
    }
