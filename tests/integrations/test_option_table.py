import inspect

import pytest
from integration_kit import modules_loaded_by

from conformance import run_cases
from conformance.frontends.cli import report, run, sweep
from conformance.frontends.cli.main import COMMANDS
from conformance.frontends.options.kinds import Offered
from conformance.frontends.options.plan import make_plan
from conformance.frontends.options.table import OPTIONS, Options, offered_to
from conformance.generate.aspects import SHARES
from conformance.generate.program_sweep import PROGRAM_ASPECTS
from conformance.model.case import Tolerance
from conformance.model.records import SEVERITIES
from conformance.model.settings import Settings

# Users' scripts depend on these.
GATE_FLAGS = "--baseline --update-baseline --strict --no-strict --fail-on"
RUN_FLAGS = f"""{GATE_FLAGS} --call --target --target-python --oracle --oracle-python --device --oracle-device --mode
    --out --jobs -j --timeout --max-memory --seed -k --rtol --atol --bitwise --repeat --allow --plugin --shrink
    --no-shrink --shrink-seconds --resume --infer --retest --shard --scheduler"""


@pytest.mark.parametrize(
    ("module", "flags"),
    [(run, RUN_FLAGS), (sweep, f"{RUN_FLAGS} --all --only --budget --emit"), (report, f"{GATE_FLAGS} --out")],
)
def test_a_command_keeps_its_flags(module, flags):
    offered = {flag for parameter in module.command.params for flag in (*parameter.opts, *parameter.secondary_opts)}
    assert set(flags.split()) <= offered


def test_run_cases_has_the_keywords_and_defaults_of_the_table():
    parameters = inspect.signature(run_cases).parameters.values()
    keywords = {found.name: found.default for found in parameters if found.kind is found.KEYWORD_ONLY}
    assert keywords == {option.name: option.default for option in offered_to(Offered.PYTHON)}


def test_the_table_agrees_with_the_model():
    assert set(OPTIONS["fail_on"].kind.choices) == set(SEVERITIES)
    assert make_plan(Options(), set).settings == Settings()


def test_options_reach_the_plan():
    options = Options(seed=3, max_memory="1KB", rtol=0.5, shard="2/3", shrink=False, fail_on="major")
    plan = make_plan(options, lambda: {"mine", "torch", "jax"})
    assert plan.settings == Settings(target="jax", seed=3, max_memory=1024, tolerance=Tolerance(rtol=0.5))
    assert (plan.shard, plan.shrink_seconds, plan.gate.fail_on) == ((2, 3), 0.0, "major")


def test_every_option_of_the_judge_is_a_setting():
    """Options reach the engine by name, so one without a setting would do nothing."""
    elsewhere = {"select", "jobs", "rtol", "atol", "bitwise"}
    assert {option.name for option in offered_to(Offered.PYTHON)} - elsewhere <= set(Settings.__struct_fields__)
    assert make_plan(Options(infer=True), set).settings.infer


def test_help_imports_no_engine():
    modules = ", ".join(f"conformance.frontends.cli.{name}" for name in ("main", *COMMANDS))
    assert not {"numpy", "msgspec", "rich", "yaml"} & modules_loaded_by(f"import {modules}")


def test_the_help_of_sweep_names_every_aspect():
    assert [aspect for aspect in (*SHARES, *PROGRAM_ASPECTS) if aspect not in sweep.command.epilog] == []
