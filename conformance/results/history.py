"""One case's results on several builds."""

from conformance.model.records import Result
from conformance.results.phrases import outcome_of

History = list[Result]  # one for each build, oldest first


def turning_points(history: History) -> list[int]:
    """The builds on which the outcome is not that of the build before."""
    outcomes = [outcome_of(result) for result in history]
    return [index for index in range(1, len(history)) if outcomes[index] != outcomes[index - 1]]
