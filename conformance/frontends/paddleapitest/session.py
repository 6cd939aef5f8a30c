"""One `paddleapitest` command: an ordinary run, whose results also go to PaddleAPITest's files as they come."""

import os
from dataclasses import replace
from pathlib import Path

from conformance.execute.bundles.file import Bundle
from conformance.frontends.console import say, warn
from conformance.frontends.options.bundles import judged_by
from conformance.frontends.paddleapitest.exports import write_dump, write_failed_tests
from conformance.frontends.paddleapitest.flags import Flags
from conformance.frontends.paddleapitest.gate import AloneGate
from conformance.frontends.paddleapitest.lines import GivenLines
from conformance.frontends.paddleapitest.log_dir import LogDir
from conformance.frontends.paddleapitest.progress import LineProgress, read_line
from conformance.model.errors import FolderError, Remedy, UsageError
from conformance.model.records import Result
from conformance.model.run import Standing
from conformance.model.text import counted
from conformance.results import journal
from conformance.results.folder import RunFolder
from conformance.results.gate import Gatekeeper
from conformance.session.coordinator import Plan, execute
from conformance.session.recording import record

_REMEDIES = {
    Remedy.OWN_FOLDER: "; give this one its own --log_dir",
    Remedy.OTHER_FOLDER: "; use another --log_dir",
    Remedy.START_AFRESH: ". Use another --log_dir, or delete its checkpoint.txt to start afresh",
}


class _FirstFailure(Exception):
    """Ends the run for `--exit_on_error`."""


def run(flags: Flags) -> int:
    if flags.records:
        return _record(flags)
    with LogDir(flags.log_dir) as log:
        given = GivenLines(flags, [*log.files, log.retest_queue])
        if flags.retest and not log.checkpoint.exists():
            raise UsageError(f"--retest: {flags.log_dir} holds no earlier run; name its folder with --log_dir")
        plan = _plan(flags)
        if flags.use_dump:
            # Now, so that a bad path is not found after hours.
            _dump_folder(flags).mkdir(parents=True, exist_ok=True)
        try:
            status = _run_lines(flags, plan, log, given)
        except FolderError as error:
            raise UsageError(error.problem + _REMEDIES[error.remedy]) from None
        _export(flags, plan, given)
        counts = ", ".join(f"{count:,} {name}" for name, count in log.counts().items() if count)
        say(f"Lines by class: {counts or 'none'}")
    return status


def _record(flags: Flags) -> int:
    given = GivenLines(flags, [])
    settings = flags.recording_settings()
    cases = (read_line(flags, text, source) for text, source in given)
    recording = record(Plan(settings, jobs=1), cases, 0, flags.bundle_file)
    if recording.unanswered:
        warn(f"note: Paddle has no answer for {counted(recording.unanswered, 'case')}")
    say(f"Recorded {counted(recording.manifest.cases, 'case')} in {flags.bundle_file}; copy it to the other machine")
    return 0


def _plan(flags: Flags) -> Plan:
    settings = flags.settings()
    plan = Plan(
        settings,
        out=flags.log_dir,
        gate=AloneGate() if flags.paddle_only else Gatekeeper(),
        jobs=flags.jobs(settings),
        accumulates=True,
        how_to_resume="run the same command",
        # Scripts go on with other GPUs, with more time for the calls that are left, or with more APIs allowed.
        may_change=("device", "timeout", "allow"),
        fingerprint={"test_cpu": flags.test_cpu},
    )
    if not flags.custom_device_vs_gpu:
        return plan
    bundle = Bundle(flags.bundle_file)
    bundle.verify()
    return judged_by(plan, bundle)


def _run_lines(flags: Flags, plan: Plan, log: LogDir, given: GivenLines) -> int:
    folder = RunFolder(flags.log_dir)
    progress = LineProgress(flags, log, given)
    with journal.owning(folder):
        journal.check_ours(folder)
        log.adopt_former_classes()
        if flags.retest:
            log.queue_for_retest(flags.classes_to_retest)
        resume = progress.recall(folder)
    done, left = progress.count_lines()
    if done:
        warn(
            f"note: this goes on with the earlier run in {flags.log_dir}, and does not rerun {counted(done, 'line')} "
            "that its checkpoint.txt holds. To rerun, use another --log_dir or delete that file."
        )

    def observe(result: Result) -> None:
        progress.record(result)
        if flags.exit_on_error and plan.gate.standing(result).standing is Standing.NEW:
            raise _FirstFailure

    try:
        status = execute(replace(plan, resume=resume, observe=observe), progress.cases, progress.count_results() + left)
    except _FirstFailure:
        warn("note: --exit_on_error stopped the run at its first failure. The same command goes on from there.")
        # Conclude the run as it stands, so that the failure gets its script and its report.
        with journal.owning(folder):
            LineProgress(flags, log, given).recall(folder)
        return execute(replace(plan, resume=True), lambda _: (), 0)
    log.retest_queue.unlink(missing_ok=True)
    return status


def _export(flags: Flags, plan: Plan, given: GivenLines) -> None:
    folder = RunFolder(flags.log_dir)
    if flags.generate_failed_tests:
        tests = flags.log_dir / "failed_tests"
        say(f"Wrote {counted(write_failed_tests(folder, tests), 'unit test')} to {tests}")
    if flags.use_dump:
        ids = [read_line(flags, line, "").id for line in given.single_calls]
        count = write_dump(folder, plan.settings, ids, _dump_folder(flags))
        say(f"Dumped {counted(count, 'case')} to {_dump_folder(flags)}")


def _dump_folder(flags: Flags) -> Path:
    if flags.dump_dir:
        return Path(os.path.expanduser(flags.dump_dir))
    return flags.log_dir / "dump"
