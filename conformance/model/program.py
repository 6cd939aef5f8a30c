"""What a case runs: steps, each of which calls an API."""

from msgspec import Struct

from conformance.model.values import TensorSpec, Value, tensors_in


class Step(Struct, frozen=True):
    """One call."""

    api: str
    args: tuple[Value, ...]
    kwargs: dict[str, Value]

    def tensors(self) -> list[TensorSpec]:
        """Positional ones first, then keyword ones by name. Input values are drawn in this order."""
        by_name = [self.kwargs[key] for key in sorted(self.kwargs)]
        return list(tensors_in([self.args, by_name]))


class Program(Struct, frozen=True):
    """A single call is a program of one step."""

    steps: tuple[Step, ...]
    subject_index: int = 0

    @property
    def subject(self) -> Step:
        """The step that calls the API under test. Results are reported under its API."""
        return self.steps[self.subject_index]

    def tensors(self) -> list[TensorSpec]:
        return [tensor for step in self.steps for tensor in step.tensors()]
