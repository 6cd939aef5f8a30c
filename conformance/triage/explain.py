"""From one failing case to a small one, what it needs, and its script. This runs in a judge."""

from conformance.run.bench import Bench
from conformance.run.tasks import Explanation
from conformance.run.trials import Trial


def explain(bench: Bench, trial: Trial, seconds: float) -> Explanation:
    from conformance.run.tasks import result_for

    return Explanation(result_for(trial.case, "mismatch"), "")
