"""Any case survives both formats, and any text is either read or refused."""

import io
import math

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from conformance.cases.identity import make_case, render
from conformance.cases.line import LineError, parse_line
from conformance.cases.writer import case_to_yaml, write_cases
from conformance.cases.yaml_cases import parse_yaml
from conformance.model import dtypes
from conformance.model.case import Expect, Tolerance
from conformance.model.values import FILLS, LAYOUTS, DTypeName, Place, TensorSpec, TypeName

quick = settings(
    max_examples=120, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)

DTYPES = st.sampled_from(list(dtypes.ITEM_SIZE))
SHAPES = st.lists(st.integers(0, 3), max_size=3).map(tuple)
TRICKY = st.sampled_from(["no", "1e-5", "$a", "$$a", "${a}", "fp32", "None", "null", "...", "", "<<", "(1", "inf", "j"])
LABELS = TRICKY | st.text(max_size=6)
STRINGS = LABELS | st.text("\"'\\\n %#:\ud800", max_size=4)


@st.composite
def tensors(draw):
    shape, dtype = draw(SHAPES), draw(DTYPES)
    if dtypes.is_inexact(dtype):
        element = st.complex_numbers() if dtypes.is_complex(dtype) else st.floats()
    else:
        element = st.booleans() if dtype == "bool" else st.integers(*dtypes.integer_limits(dtype))
    size = math.prod(shape)
    literal = st.fixed_dictionaries({"values": st.lists(element, min_size=size, max_size=size).map(tuple)})
    ranges = st.tuples(st.floats(-1e30, 0), st.integers(0, 2**63))
    generated = st.fixed_dictionaries({}, optional={"range": ranges, "fill": st.sampled_from(FILLS)})
    return TensorSpec(
        shape,
        dtype,
        **draw(literal | generated),
        layout=draw(st.sampled_from(LAYOUTS)),
        strides=draw(st.sampled_from([None, (5,) * len(shape) or None])),
        grad=draw(st.booleans()),
        place=draw(st.sampled_from([None, "gpu:0"])),
    )


LEAVES = st.one_of(
    st.sampled_from([None, True, False, ..., TypeName("numpy.int64"), TypeName("bool"), Place("gpu:1")]),
    st.integers(),
    st.floats(),
    st.complex_numbers(),
    STRINGS,
    DTYPES.map(DTypeName),
    tensors(),
)
VALUES = st.recursive(
    LEAVES,
    lambda inner: st.lists(inner, max_size=3) | st.tuples(inner) | st.builds(slice, inner, inner, inner),
    max_leaves=4,
)
CALLS = {
    "api": st.just("paddle.Tensor.__add__"),
    "args": st.lists(VALUES, max_size=3),
    "kwargs": st.dictionaries(st.sampled_from(["x", "no", "None", "list", "shape"]), VALUES, max_size=2),
}
GRADIENTS = st.just({"grad": False}) | st.fixed_dictionaries(
    {}, optional={"grad": st.just((0, 2)), "order": st.just(2), "cotangent": st.just("ones")}
)
CASES = st.builds(
    lambda gradients, **fields: make_case(**gradients, **fields),
    GRADIENTS,
    **CALLS,
    infer=st.booleans(),
    expect=st.sampled_from([None, Expect(error=True)])
    | st.builds(Expect, DTYPES, st.none() | SHAPES, st.lists(st.floats(), max_size=2).map(render)),
    tolerance=st.none() | st.builds(Tolerance, st.floats(0, 1), st.floats(0, 1), st.booleans()),
    name=LABELS,
    tags=st.lists(LABELS.filter(bool), max_size=2).map(tuple),
    ref=LABELS,
)


def damaged(pieces):
    """Edits that each replace a few characters, at a fraction of a text's length."""
    return st.lists(st.tuples(st.floats(0, 1), st.integers(0, 3), st.sampled_from(pieces)), min_size=1, max_size=3)


def apply(edits, text):
    for fraction, length, piece in edits:
        at = int(fraction * len(text))
        text = text[:at] + piece + text[at + length :]
    return text


@quick
@given(st.builds(make_case, **CALLS))
def test_line_round_trip(case):
    again = parse_line(case.call)
    assert (again.id, again.call) == (case.id, case.call)


@quick
@given(st.lists(CASES, max_size=2))
def test_yaml_round_trip(cases):
    file = io.StringIO()
    assert write_cases(iter(cases), file) == len(cases)
    again, errors = parse_yaml(file.getvalue(), "f")
    assert errors == []
    assert [(c.id, c.name, c.tags, c.ref) for c in again] == [(c.id, c.name, c.tags, c.ref) for c in cases]


@quick
@given(st.builds(make_case, **CALLS), damaged([*'()[],="-.: é，”１', "", "None", "list[", "Tensor(", "1e999"]))
def test_damaged_line_is_read_or_refused(case, edits):
    text = apply(edits, case.call)
    try:
        read = parse_line(text)
    except LineError as error:
        assert 1 <= error.column <= len(text) + 1
    else:
        assert parse_line(read.call).id == read.id


@quick
@given(CASES, damaged([*"{}[],:-'\"\n\t&*!?|", "", ": ", "$a", "null", "<<: ", "\n---\n", "\n  matrix: ", "，", "“"]))
def test_damaged_yaml_is_read_or_refused(case, edits):
    cases, errors = parse_yaml(apply(edits, case_to_yaml(case)), "f")
    assert all(int(error.split(":")[1]) >= 1 for error in errors)
    for read in [] if errors else cases:
        assert parse_yaml(case_to_yaml(read), "f")[0][0].id == read.id
