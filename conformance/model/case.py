"""What a case is: a program, and how to judge it."""

from msgspec import Struct

from conformance.model.program import Program
from conformance.model.values import TensorSpec, Value

COTANGENTS = ("random", "ones")
TRACED = "traced"  # the tag of a recorded call, whose name is the program's line that made it


class Expect(Struct, frozen=True, omit_defaults=True):
    """Pins on the first output, checked on top of the oracle's answer."""

    dtype: str | None = None
    shape: tuple[int, ...] | None = None
    values: str | None = None  # a number or nested list in the one-line format, since JSON has no NaN
    error: bool = False


class Tolerance(Struct, frozen=True, omit_defaults=True):
    """A user's replacement for the computed allowance."""

    rtol: float = 0.0
    atol: float = 0.0
    bitwise: bool = False


class Case(Struct, frozen=True):
    """Build these with `conformance.cases.identity.make_case`, which fills in `id` and `call`."""

    id: str
    call: str  # the program in the one-line format
    program: Program
    grad: bool | tuple[int, ...] = True  # a tuple names the outputs to differentiate
    expect: Expect | None = None
    tolerance: Tolerance | None = None
    name: str = ""
    tags: tuple[str, ...] = ()
    source: str = ""
    ref: str = ""
    order: int = 1  # 2 also compares the gradients of the gradients
    cotangent: str = "random"  # one of COTANGENTS
    infer: bool = False  # also compare the shapes and dtypes that are inferred without running

    @property
    def api(self) -> str:
        """The API under test."""
        return self.program.api

    @property
    def args(self) -> tuple[Value, ...]:
        """Of a single call."""
        return self.program.steps[0].args

    @property
    def kwargs(self) -> dict[str, Value]:
        return self.program.steps[0].kwargs

    def tensors(self) -> list[TensorSpec]:
        return self.program.tensors()


class CaseOptions(Struct, frozen=True, omit_defaults=True):
    """What a case's id depends on, beside its call."""

    grad: bool | tuple[int, ...] = True
    expect: Expect | None = None
    tolerance: Tolerance | None = None
    order: int = 1
    cotangent: str = "random"
    infer: bool = False


class BadLine(Struct, frozen=True):
    """A line of a list that cannot be read. It becomes one `invalid` result."""

    id: str
    text: str
    source: str  # "path:line"
    problem: str  # with the column and the cause
