import math

import pytest

from conformance.cases import line_parser
from conformance.cases.identity import render
from conformance.cases.line import MAX_LINE, LineError, parse_line, parse_value
from conformance.model.values import DTypeName, Place, TensorSpec, TypeName


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-7", -7),
        ("010", 10),
        ("3.", 3.0),
        (".25", 0.25),
        ("-2.5E+3", -2500.0),
        ("-math.inf", -math.inf),
        ("nan", math.nan),
        ("1.5-2e-3j", 1.5 - 0.002j),
        ("(-0+1j)", complex(-0.0, 1)),
        ("complex(1, math.inf)", complex(1, math.inf)),
        ('"a, (b]: #c\\"', "a, (b]: #c\\"),
        ('text("a%22%0Ab")', 'a"\nb'),
        ("list[]", []),
        ("[ 1 , list[True,None,] ]", [1, [True, None]]),
        ("tuple()", ()),
        ("paddle.Size([2, -1])", [2, -1]),
        ("tuple(paddle.Size([]),list[torch.Size([3]),],)", ([], [[3]])),
        ('Tensor([2, 3],"int8",strides=paddle.Size([1, 2]))', TensorSpec((2, 3), "int8", strides=(1, 2))),
        ("tuple(Ellipsis,slice(None,-2,3),)", (..., slice(None, -2, 3))),
        ("VarType(FP16)", DTypeName("float16")),
        ("paddle.int8", DTypeName("int8")),
        ("type(np.bool_)", TypeName("numpy.bool_")),
        ("Place(gpu:1)", Place("gpu:1")),
        ('Tensor(paddle.Size([7, 0]),"BF16")', TensorSpec((7, 0), "bfloat16")),
        ('Tensor ( [7,] , "bool" , )', TensorSpec((7,), "bool")),
        ('Tensor([4, 2],"int8",is_contiguous=False,strides=[1, 4])', TensorSpec((4, 2), "int8", strides=(1, 4))),
        ('Tensor([4, 2],"int8",is_contiguous=True,strides=[2, 1])', TensorSpec((4, 2), "int8")),
        ('Tensor([4],"int8",is_contiguous=False)', TensorSpec((4,), "int8", layout="strided")),
        ('Tensor([2],"float64",values=[1,True],grad=False)', TensorSpec((2,), "float64", (1.0, 1.0), grad=False)),
    ],
)
def test_value(text, value):
    assert repr(parse_value(text)) == repr(value)


@pytest.mark.parametrize(
    "dressed",
    ["{}", "  {}\t\r\n", "a/b.txt:{}", "b.txt:12: {}", "C:\\copy (2)\\b.txt:3:{}", "列表.txt:{}", "{}  # why: because"],
)
def test_prefixes_and_spaces_do_not_change_a_case(dressed):
    call = 'paddle.flip(Tensor([9],"int64",place=Place(gpu:0)), name="x.txt:f(", )'
    assert parse_line(dressed.format(call)).call == call


# ^ marks where the error must point.
@pytest.mark.parametrize(
    ("marked", "cause"),
    [
        ("^not a call", "expected a call"),
        ("^[Pass] paddle.abs(Place(gpu:0))", "'[Pass]' stands before the call; if it is a log's prefix"),
        ("^[paddle error] paddle.abs(1)", "log's prefix"),
        ("^[accuracy error]paddle.abs(1)", "log's prefix"),
        (" ^2025-01-02 10:11:12,345 - INFO - paddle.abs(1)", "starts with 'paddle.abs('"),
        ("^run.log:3:[Pass] paddle.abs(1)", "log's prefix"),
        ("^【通过】paddle.abs(1)", "log's prefix"),
        ("paddle.exp(paddle.Size(^2))", "expected a list"),
        ("paddle.exp(paddle.Size(^" + "paddle.Size(" * 5000, "expected a list"),
        ("paddle.exp(1,^", "line ends"),
        ("paddle.exp(list[1,2^)", "expected ',' or ']'"),
        ("paddle.exp(1,^,2)", "expected a value"),
        ("paddle.exp(1 ^2)", "expected ',' or ')'"),
        ("paddle.exp(^1+2)", "expected a value"),
        ("paddle.exp(^1.2.3)", "expected a value"),
        ('paddle.exp(^"open)', "no closing quote"),
        ("paddle.exp(^'mean')", "double quotes"),
        ("paddle.exp(1)^; import os", "follows the closing bracket"),
        ('paddle.exp(^__import__("os"))', "expected a value"),
        ("paddle.exp(^type(os.system))", "unknown type"),
        ("paddle.exp(a=1, ^a=2)", "given twice"),
        ("paddle.exp(a=1, ^2)", "positional argument follows"),
        ("paddle.exp(^3=1)", "keyword's name"),
        ("paddle.exp(^slice(1,2))", "three values"),
        ('paddle.exp(^complex("1",2))', "two real numbers"),
        ('paddle.exp(^text("%ff"))', "not UTF-8"),
        ('paddle.exp(0, Tensor([3],^"int46"))', "did you mean 'int"),
        ('paddle.exp(Tensor(^[3, -1],"int32"))', "negative"),
        ('paddle.exp(Tensor(^[3.0],"int32"))', "not an integer"),
        ('paddle.exp(Tensor([3 ^3],"int32"))', "expected ','"),
        ('paddle.exp(Tensor([3],"int32",^stride=[1]))', "did you mean 'strides'"),
        ('paddle.exp(Tensor([3],"int32",^strides=[1, 1]))', "2 strides for 1"),
        ('paddle.exp(Tensor([1],"uint8",^values=[256]))', "0 to 255"),
        ("paddle.exp(Tensor([^2x.txt:paddle.exp(1)", "expected a value"),
        ("paddle.exp(^" + "9" * 5000 + ")", "limit"),
        ("paddle.exp(" + "[" * 64 + "^" + "[" * 5000, "limit"),
    ],
    ids=lambda text: text[:50],
)
def test_bad_line_is_refused_at_its_column(marked, cause):
    with pytest.raises(LineError) as caught:
        parse_line(marked.replace("^", ""))
    assert caught.value.column == marked.index("^") + 1
    assert cause in caught.value.cause


def test_no_cut_of_a_line_is_accepted():
    call = 'paddle.f(list[Tensor([2],"int8",place=Place(gpu:0)),], a=tuple(slice(0,1,None),), b=Dtype(bool), )'
    for end in range(len(call)):
        with pytest.raises(LineError):
            parse_line(call[:end])


def test_long_lines():
    case = parse_line("paddle.concat(list[" + 'Tensor([4000000000, 9],"float16"),' * 3000 + "])")
    assert len(case.tensors()) == 3000
    with pytest.raises(LineError, match="limit"):
        parse_line('paddle.f("' + "a" * MAX_LINE + '")')


def test_cache_is_bounded_and_shares_nothing_mutable(monkeypatch):
    monkeypatch.setattr(line_parser, "_CACHE_ENTRIES", 10)
    numbers = [*range(987_000, 987_050), None]
    assert parse_value(render(numbers)) == numbers
    assert len(line_parser._cache) <= 10
    parse_value("[1]").append(2)
    assert parse_value("[1]") == [1]


def test_a_size_has_the_id_of_a_list():
    assert parse_line("paddle.ones(shape=paddle.Size([2, 3]))").id == parse_line("paddle.ones(shape=list[2,3,])").id


def test_only_the_dtype_keyword_is_normalised():
    kwargs = parse_line('paddle.f(dtype="FP16", compute_dtype="fp16")').kwargs
    assert kwargs == {"dtype": "float16", "compute_dtype": "fp16"}
