import json
from pathlib import Path

import click
import pytest
from integration_kit import FAULTY, call, conformance, results

from conformance import UsageError
from conformance.frontends.cli.options import shared_options
from conformance.frontends.options.kinds import Offered
from conformance.frontends.options.table import Options


def set_for(offered, *args):
    """The options of a command line that differ from the built-in defaults."""
    command = click.command()(shared_options(offered)(lambda options: options))
    options = command.main(list(args), standalone_mode=False)
    return {name: value for name, value in vars(options).items() if value != getattr(Options, name)}


@pytest.fixture
def configure(tmp_path, monkeypatch):
    (tmp_path / "below").mkdir()
    monkeypatch.chdir(tmp_path / "below")
    return lambda table: (tmp_path / "pyproject.toml").write_text(f"[tool.conformance]\n{table}\n")


def test_a_run_from_a_subfolder_takes_the_defaults(configure, tmp_path):
    (tmp_path / "faulty.py").write_text(FAULTY)
    (tmp_path / "mine.txt").write_text(f"{call('abs')}\n{call('exp')}\n")
    configure('target = "faulty.py:Faulty"\noracle = "numpy"\npaths = ["mine.txt"]\nout = "o"\nseed = 5\nstrict = true')
    done = conformance(tmp_path / "below", "run", "--seed", 6)
    assert done.returncode == 1, done.stderr
    assert [result["verdict"] for result in results(tmp_path / "o")] == ["pass", "unsupported"]
    assert json.loads((tmp_path / "o/run.json").read_text())["seed"] == 6
    done = conformance(tmp_path / "below", "report", "../o", "--no-strict", "--baseline", "new", "--update-baseline")
    assert done.returncode == 0


def test_spellings_and_paths(configure, tmp_path):
    configure('max_memory = "1GB"\ntarget-python = "env/bin/python"\noracle_python = "python3"\nplugin = "more"')
    assert set_for(Offered.SWEEP) == {
        "max_memory": "1GB",
        "target_python": str(tmp_path / "env/bin/python"),
        "oracle_python": "python3",
        "plugins": ("more",),
    }


def test_defaults_give_way_to_what_contradicts_them(configure):
    configure('paths = ["cases"]\nbitwise = true\ntarget = "paddle"\ntarget-python = "python3"')
    assert set(set_for(Offered.RUN, "--call", "x", "--rtol=1", "--target", "jax")) == {"calls", "rtol", "target"}
    assert set(set_for(Offered.RUN, "--target", "paddle")) == {"paths", "bitwise", "target", "target_python"}
    assert "bitwise" not in set_for(Offered.RUN, "--no-bitwise")


def test_report_takes_the_gate_but_not_the_folder(configure):
    configure('baseline = "known.json"\nout = "elsewhere"\nfail-on = "major"')
    assert set_for(Offered.REPORT) == {"baseline": Path("../known.json"), "fail_on": "major"}
    assert set_for(Offered.DIFF) == {"fail_on": "major"}
    assert set_for(Offered.RUN, "--fail-on", "minor")["fail_on"] == "minor"


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("timout = 3", "timout: there is no such option; did you mean 'timeout'"),
        ('jobs = "2"', "jobs: expected a whole number, found '2'"),
        ("jobs = true", "expected a whole number"),
        ("jobs = 0", "not in the range"),
        ('strict = "false"', "expected true or false"),
        ('mode = "fast"', "'fast' is not one of"),
        ("paths = [1]", "expected text"),
        ("update-baseline = true", "only on the command line"),
        ('max-memory = "1GB"\nmax_memory = "2GB"', "another spelling"),
        ("seed = ", "cannot be read"),
    ],
)
def test_mistakes_name_the_file_and_the_key(configure, table, message):
    configure(table)
    with pytest.raises(UsageError, match=f"pyproject.toml: .*{message}"):
        set_for(Offered.RUN)


def test_help_needs_no_sound_project(configure, tmp_path):
    configure("seed = ")
    assert conformance(tmp_path, "run", "--help").returncode == 0
