"""The facts that tell one fault from another. They are part of the stored format, and a cause's id is their hash."""

from enum import Enum

from msgspec import Struct
from msgspec.structs import replace


class Signature(str, Enum):
    """A common kind of fault, recognised by a test."""

    FLOAT32_ARGUMENT = "float32-argument"
    FLOAT32_DIGITS = "float32-digits"
    MISSING_GRADIENT = "missing-gradient"
    MISSING_CONJUGATE = "missing-conjugate"
    NARROW_ACCUMULATOR = "narrow-accumulator"
    UNWRITTEN_MEMORY = "unwritten-memory"
    EMPTY_SKIPS_CHECKS = "empty-skips-checks"
    OVERLAP_UNNOTICED = "overlap-unnoticed"
    INFERS_INPUT_DTYPE = "infers-input-dtype"
    IN_PLACE_ONLY = "in-place-only"


class Circumstance(str, Enum):
    """The kind of input that a failure needs. The most ordinary comes first."""

    ORDINARY = "ordinary"
    FLOAT64 = "float64"
    NARROW_FLOAT = "narrow-float"
    INTEGER = "integer"
    COMPLEX = "complex"
    STRIDED = "strided"
    ZERO_D = "0-d"
    TIES = "ties"
    LARGE = "large"
    TINY = "tiny"
    NON_FINITE = "non-finite"
    EMPTY = "empty"


class Cause(Struct, frozen=True, omit_defaults=True):
    op: str  # the API's root name, or that of the inner op in which it failed
    verdict: str
    phase: str = "forward"
    kind: str = ""  # of the most basic finding
    error: str = ""  # an exception's class
    site: str = ""  # with no line number, so that an edit of that file does not change it
    shared: bool = False  # the site or the signature is the fault, whichever op reaches it
    signature: Signature | None = None
    circumstance: Circumstance = Circumstance.ORDINARY
    # Of a class: its method or attribute, `set_state_dict`, or "sparse" for sparse gradients.
    # Of a call that is wrong on ordinary input: "NaN" if it gives one, or else the switch that the fault needs.
    member: str = ""
    built_on: str = ""  # the op that does this one's work, where the framework says so


# Each is a habit of a framework's, which its ops share, and not a fault of one kernel.
SHARED_SIGNATURES = (
    Signature.FLOAT32_ARGUMENT,
    Signature.EMPTY_SKIPS_CHECKS,
    Signature.OVERLAP_UNNOTICED,
    Signature.INFERS_INPUT_DTYPE,
    Signature.IN_PLACE_ONLY,
)
SPARSE = "sparse"

SIGNATURE_PHRASES = {
    Signature.FLOAT32_ARGUMENT: "a Python float argument is rounded to float32",
    Signature.FLOAT32_DIGITS: "the result has only float32's digits",
    Signature.MISSING_GRADIENT: "a gradient is missing",
    Signature.MISSING_CONJUGATE: "a conjugate is missing",
    Signature.NARROW_ACCUMULATOR: "it sums in a narrow accumulator",
    Signature.UNWRITTEN_MEMORY: "it returns memory that was never written",
    Signature.EMPTY_SKIPS_CHECKS: "a check of the arguments is skipped for an empty input",
    Signature.OVERLAP_UNNOTICED: "an operand that shares memory with the result is overwritten before it is read",
    Signature.INFERS_INPUT_DTYPE: "the input's dtype is inferred for a result that has another",
    Signature.IN_PLACE_ONLY: "the in-place form has this fault, and the other form has not",
}

# Each follows the word "only".
CIRCUMSTANCE_PHRASES = {
    Circumstance.ORDINARY: "",
    Circumstance.FLOAT64: "for float64",
    Circumstance.NARROW_FLOAT: "for floats of 16 bits or fewer",
    Circumstance.INTEGER: "for integers or booleans",
    Circumstance.COMPLEX: "for complex numbers",
    Circumstance.STRIDED: "when a tensor is not contiguous",
    Circumstance.ZERO_D: "when a tensor is 0-d",
    Circumstance.TIES: "with zeros or equal values",
    Circumstance.LARGE: "for large values",
    Circumstance.TINY: "for tiny values",
    Circumstance.NON_FINITE: "with a NaN or an infinity",
    Circumstance.EMPTY: "when a tensor is empty",
}


def essentials(cause: Cause) -> Cause:
    """The facts that all failures of one fault share. The others differ from case to case.

    A signature shows only on some inputs. A formula that is not scaled fails at both ends of the range.
    """
    if cause.shared and cause.signature is not None:
        return replace(cause, op=cause.op.partition(".")[0], built_on="")
    circumstance = cause.circumstance
    if cause.signature is Signature.FLOAT32_DIGITS:
        circumstance = Circumstance.FLOAT64
    if circumstance is Circumstance.TINY:
        circumstance = Circumstance.LARGE
    op = cause.built_on or cause.op
    if cause.shared:
        op = op.partition(".")[0]
    member = cause.member
    # Shapes, the graph and unusual values come from what an object was built with, so every method shows their faults.
    is_of_one_method = (cause.phase, cause.kind) in (("forward", "value"), ("forward", "state"))
    if member != SPARSE and (not is_of_one_method or circumstance is not Circumstance.ORDINARY):
        member = ""
    return replace(cause, op=op, signature=None, circumstance=circumstance, member=member, built_on="")


def rarity(cause: Cause | None) -> int:
    """Lower is a more ordinary input."""
    if cause is None:
        return 0
    return list(Circumstance).index(cause.circumstance)


def needs_in_words(cause: Cause | None) -> str:
    """What is true of every failure with these facts."""
    if cause is None:
        return ""
    if cause.verdict == "missing_error":
        if cause.circumstance is Circumstance.EMPTY:
            return "only when the call is invalid and empty"
        return "only when the call is invalid"
    if cause.circumstance is Circumstance.ORDINARY:
        return ""
    return f"only {CIRCUMSTANCE_PHRASES[cause.circumstance]}"


def common_needs_in_words(cause: Cause | None) -> str:
    """What is true of every failure that has the same essentials."""
    if cause is None:
        return ""
    circumstance = essentials(cause).circumstance
    if circumstance is Circumstance.LARGE:
        return "only for large or tiny values"
    if circumstance is Circumstance.FLOAT64:
        return "only in double precision"
    return needs_in_words(cause)


def signature_in_words(cause: Cause | None) -> str:
    if cause is None or cause.signature is None:
        return ""
    return SIGNATURE_PHRASES[cause.signature]
