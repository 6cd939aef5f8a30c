import json
import re
from pathlib import Path

import jsonschema
import pytest
import yaml

from conformance.cases import yaml_cases, yaml_tree
from conformance.cases.identity import make_case
from conformance.cases.line import parse_line
from conformance.cases.schema import case_file_schema
from conformance.cases.sources import CaseSource, bundled_suite
from conformance.cases.yaml_cases import parse_yaml
from conformance.model import dtypes
from conformance.model.case import Expect, Tolerance
from conformance.model.values import FILLS, LAYOUTS

DOCS = Path(__file__).parents[2] / "docs"
SCHEMA = json.loads((DOCS / "case.schema.json").read_text())
fits_schema = jsonschema.Draft202012Validator(SCHEMA).is_valid


def read(text):
    cases, errors = parse_yaml(text, "f.yaml")
    assert errors == []
    return cases


def entry(fields):
    return "cases:\n  - api: paddle.f\n" + "".join(f"    {line}\n" for line in fields.split("\n"))


@pytest.mark.parametrize(
    ("fields", "arguments"),
    [
        ("args: [1e-5, 1E3, -inf, .inf, NaN, .nan]", "0.00001, 1000., -math.inf, math.inf, nan, nan"),
        ("args: [010, 0x1f, 1_000, +3\xa0, −2]", "10, 31, 1000, 3, -2"),
        ("args: [no, on, none, 1:3, 2024-01-02, '1e-5', !!str 3]", '"no","on","none","1:3","2024-01-02","1e-5","3"'),
        ("args: [None, null, ~, True, false, ..., Ellipsis]", "None, None, None, True, False, Ellipsis, Ellipsis"),
        ("args: [1+2j, {complex: [1, nan]}]", "complex(1,2), complex(1,nan)"),
        ("args: [{tuple: [{slice: [0, null, 2]}, [1]]}]", "tuple(slice(0,None,2),list[1])"),
        ("args: [0, {dtype: Int64}, {type: bool}, {place: 'gpu:0'}]", "0, Dtype(int64), type(bool), Place(gpu:0)"),
        ("args: [{shape: []}, {shape: [0], dtype: paddle.float16}]", 'Tensor([],"float32"), Tensor([0],"float16")'),
        ("args: [{values: 2}, fp32, 'fp32']", 'Tensor([],"float32",values=[2.0]), "float32", "fp32"'),
        ("args: [{values: [[1], [0]], dtype: bool}]", 'Tensor([2, 1],"bool",values=[True,False])'),
        ("args: [{values: [[], []]}]", 'Tensor([2, 0],"float32",values=[])'),
        ("args: [{shape: [1, 2], values: [3.0, '4'], dtype: int8}]", 'Tensor([1, 2],"int8",values=[3,4])'),
        ("args: [{shape: [2], range: [0.0, 1], fill: null}]", 'Tensor([2],"float32",range=[0,1])'),
        ("args: [{shape: [2], strides: [3], place: cpu}]", 'Tensor([2],"float32",place=Place(cpu),strides=[3])'),
        ("kwargs: {b: $$x, dtype: Float32, a: $}", 'a="$", b="$x", dtype="fp32"'),
        ("kwargs: {dtype: 'nonsense'}\ngrad: true\nexpect: {}", 'dtype="nonsense"'),
    ],
)
def test_yaml_and_line_give_the_same_id(fields, arguments):
    (case,) = read(entry(fields))
    assert case.id == parse_line(f"paddle.f({arguments})").id
    assert fits_schema(yaml.safe_load(entry(fields).replace("2024-01-02", "day")))


def test_ids_are_pinned():
    """Baselines store ids. A change here orphans every user's baseline."""
    cases = read(
        """
        - call: paddle.abs(Tensor([2, 3],"float32"))
        - {api: paddle.sum, args: [{values: [1, nan], grad: false}], kwargs: {keepdim: true, axis: [0]}}
        - {api: paddle.exp, args: [1.5], grad: {outputs: [0]}, expect: {shape: [], values: 4}, tolerance: {rtol: 1e-3}}
        """
    )
    assert [case.id for case in cases] == ["267e32e0bd5f2df5", "11daa31d8f7b0a0f", "9f9cbc9dde569a83"]


def test_matrix_gives_every_combination():
    cases = read(
        """
        - name: $label
          api: [paddle.f, paddle.g]
          matrix: {n: [1, 2], x: [{shape: [$n]}, "${n}"], label: [010]}
          args: [$x]
          tags: [3.10, no]
        """
    )
    first = ['Tensor([1],"float32")', "1", 'Tensor([2],"float32")', "2"]
    assert [case.call for case in cases] == [f"paddle.{api}({x}, )" for x in first for api in "fg"]
    assert {(case.name, case.tags, case.source) for case in cases} == {("010", ("3.10", "no"), "f.yaml:2")}


@pytest.mark.parametrize(
    ("fields", "options"),
    [
        ("grad: {order: 2}", {"order": 2}),
        ("grad: {cotangent: ones}", {"cotangent": "ones"}),
        ("grad: {outputs: [1], order: 2, cotangent: ones}", {"grad": (1,), "order": 2, "cotangent": "ones"}),
        ("infer: true\ngrad: false", {"infer": True, "grad": False}),
        ("infer: false\ngrad: {order: 1, cotangent: random}", {}),
    ],
)
def test_further_checks(fields, options):
    assert read(entry(fields)) == [make_case("paddle.f", source="f.yaml:2", **options)]
    assert fits_schema(yaml.safe_load(entry(fields)))


def test_how_a_case_is_judged():
    (case,) = read(entry("grad: {outputs: [2, 0]}\nexpect: {dtype: fp64, values: [1, nan]}\ntolerance: {atol: 1e-3}"))
    assert (case.grad, case.expect) == ((0, 2), Expect("float64", values="list[1,nan,]"))
    assert case.tolerance == Tolerance(atol=0.001)


@pytest.mark.parametrize(
    "text",
    [
        "version: 1\ncases: [{api: paddle.f, args: [1]}, {api: paddle.g, args: [1]}]",
        "- {api: paddle.f, args: [1]}\n---\n---\ncases:\n---\ncall: paddle.g(1)\n...\n",
        "common: &c {api: paddle.f, args: [1]}\ncases: [*c, {<<: *c, api: paddle.g}]",
        "x-a: [&a {args: [1]}, &b {args: [2], api: paddle.g}]\ncases: [{api: paddle.f, <<: *a}, {<<: [*a, *b]}]",
        '{\n\t"cases": [{"api": ["paddle.f", "paddle.g"], "args": [1]}]\n}',
    ],
)
def test_document_forms(text):
    assert [case.call for case in read(text)] == ["paddle.f(1, )", "paddle.g(1, )"]


STRUCTURAL_MISTAKES = [
    ("kwarg: {}", "did you mean 'kwargs'"),
    ("args: [{shpae: [2]}]", "did you mean 'shape'"),
    ("args: [{shape: [2], dtype: flaot32}]", "did you mean 'float32'"),
    ("args: [{shape: [2], dtype: float}]", "ambiguous"),
    ("args: [{shape: [2, -1]}]", "in `shape`, -1 is out of range; use 0 or more"),
    ("args: [{shape: 2}]", "expected a list"),
    ("args: [{shape: [2], fill: speical}]", "did you mean 'special'"),
    ("args: [{values: [one]}]", "not a number"),
    ("args: [{range: [0, 1]}]", "needs a shape or values"),
    ("args: [{slice: [1]}]", "takes 3 values, not 1; write it like [0, null, 2]"),
    ("args: {x: 1}", "in `args`, expected a list, found a mapping"),
    ("kwargs: {axis:0}", "colon"),
    ("matrix: {a: []}", "at least 1 value"),
    ("grad: maybe", "true or false"),
    ("grad: {outputs: []}", "at least 1 value; write it like [0]"),
    ("grad: {order: 3}", "use one of 1, 2"),
    ("grad: {order: true}", "use one of 1, 2"),
    ("grad: {cotangent: one}", "did you mean 'ones'"),
    ("grad: {oder: 2}", "did you mean 'order'"),
    ("infer: maybe", "true or false"),
    ("args: [{shape: [2.5]}]", "expected a whole number, found '2.5'; write it like [2, 3]"),
    (f"args: [{{shape: {[1] * 33}}}]", "past the limit of 32"),
    (f"args: [{{shape: [{2**63}]}}]", "too large"),
    ("expect: {eror: true}", "did you mean 'error'"),
    ("tolerance: {rtol: -1}", "0 or more"),
    ("call: paddle.f()", "both `call` and `api`"),
]
OTHER_MISTAKES = [
    ("kwargs: {dtype: itn32}", "did you mean 'int32'"),
    ("args: [{dtype: float32}]", "needs a shape or values"),
    ("args: [shape: [2], dtype: int8]", "without braces"),
    ("args: [slice(0,1,None)]", "{slice: [0, 2, null]}"),
    ("kwargs: {shape: paddle.Size(2)}", "not YAML syntax"),
    ("tolerance: {atol: nan}", "0 or more"),
    ("tolerance: {atol: inf}", "too large"),
    ("args: [{values: [[1, 2], [3]]}]", "ragged"),
    ("args: [{values: [[1], 2]}]", "ragged"),
    ("args: [{values: [1, 2], shape: [3]}]", "do not fit"),
    ("args: [{values: [1.5], dtype: int32}]", "does not fit int32"),
    ("args: [{values: [nan], dtype: int32}]", "does not fit int32"),
    ("args: [{values: [128], dtype: int8}]", "-128 to 127"),
    ("args: [{values: [1j]}]", "is complex"),
    ("args: [{values: [1], fill: ties}]", "both values and fill"),
    ("args: [{shape: [1], range: [2, 1]}]", "reversed"),
    ("args: [{shape: [1], range: [0.2, 0.8], dtype: int8}]", "holds no int8"),
    ("args: [$shap]\nmatrix: {shape: [1]}", "did you mean '$shape'"),
    ("args: [$n]", "define it under `matrix`"),
    ("matrix: {a: [[$a]]}\nargs: [$a]", "defined by itself"),
    ("api: paddle.g", "duplicate key 'api', first given on line 2"),
    ("kwargs: {axis: 0, axis: 1}", "duplicate key 'axis'"),
    ("expect: {error: true, shape: []}", "keep one"),
    ("args: !!python/object/apply:os.getcwd []", "not supported"),
    ("args: &a [*a]", "inside its own anchor"),
    ("args: [1, 2\ntags: [a]", "brackets"),
    ("name: \x00", "control character"),
]


@pytest.mark.parametrize(("fields", "cause"), STRUCTURAL_MISTAKES + OTHER_MISTAKES)
def test_mistake_names_its_line_and_cause(fields, cause):
    _, (error,) = parse_yaml(entry(fields), "f.yaml")
    assert error.startswith("f.yaml:2: " if fields.startswith("call") else "f.yaml:3: ")
    assert cause in error


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("cases:\n  - api: paddle.f\n\targs: []", "3: a tab"),
        ("cases:\n\t- api: paddle.f", "2: a tab"),
        ("```yaml\ncases: []\n```", "1: this line is a Markdown"),
        ("cases:\n  - name:\xa0a\n    api: f", "2: column 10: '\\xa0' (U+00A0, no-break space)"),
        ("version: 2\ncases: [{novel: 1}]", "1: format version '2' is not supported; upgrade"),
        ("case:\n  - &a {api: paddle.f}", "1: unknown key 'case'"),
        ("tests:\n  - &a {api: paddle.f}\n  - {api: paddle.g}", "1: unknown key 'tests'"),
        ("cases:\n  api: paddle.f", "2: `cases` is a mapping"),
        ("- name: lonely", "1: a case names no API"),
        ("- api: paddle.f, paddle.g", "1: 'paddle.f, paddle.g' is not an API's name"),
        ("\n- call: paddle.f(1 2)", "2: in `call`, column 12"),
        ("paddle.f(1)", "1: expected `cases:`"),
    ],
)
def test_mistake_in_a_file(text, start):
    _, (error,) = parse_yaml(text, "f.yaml")
    assert error.startswith(f"f.yaml:{start}")


def test_every_mistake_is_reported_once():
    text = entry("matrix: {n: [1, 2, 3]}\nargs: [$n, {shape: [-1], dtype: x}]\ntag: a") + "  - {api: f, args: [$m]}"
    assert [error.split(":")[1] for error in parse_yaml(text, "f")[1]] == ["4", "4", "5", "6"]


def _chain(link):
    return [f"v{n}: {link(n)}" for n in range(1, 12)]


@pytest.mark.parametrize(
    "text",
    [
        "[" * 200_000,
        "- " * 200_000,
        "\n".join(["v0: &v0 [1]", *_chain(lambda n: f"&v{n} [{f'*v{n - 1}, ' * 9}]")]),
        "\n".join(["v0: &v0 1", *_chain(lambda n: f"&v{n} {'[' * 20}*v{n - 1}{']' * 20}")]),
        entry("args: [$v11]\nmatrix:\n  " + "\n  ".join(["v0: [1]", *_chain(lambda n: f"[[{f'$v{n - 1}, ' * 9}]]")])),
        entry("matrix:\n  " + "\n  ".join(_chain(lambda n: list(range(10))))),
        f"- &a {{api: f, matrix: {{a: {list(range(300))}, b: {list(range(300))}}}}}\n" + "- *a\n" * 20,
        entry(f"args: [{'9' * 5000}]"),
    ],
    ids=["flow", "block", "aliases", "alias depth", "variables", "matrix", "matrices", "digits"],
)
def test_refused_past_a_limit(text):
    _, (error,) = parse_yaml(text, "f.yaml")
    assert "past the limit" in error


def test_file_size_limit(tmp_path):
    with (tmp_path / "big.yaml").open("wb") as file:
        file.truncate(yaml_cases.MAX_FILE_BYTES + 1)
    assert "size limit of 64 MiB" in CaseSource([tmp_path / "big.yaml"], keep_going=True).errors[0]


def test_pyyaml_without_its_c_parser(monkeypatch):
    text = entry("args: [1e-5, '1e-5', {shape: [2], dtype: int8}]\nkwargs:\n  axis:")
    expected = read(text)
    monkeypatch.setattr(yaml_tree, "_LOADER", yaml.BaseLoader)
    assert read(text) == expected


@pytest.mark.parametrize(("fields", "cause"), STRUCTURAL_MISTAKES)
def test_schema_refuses_what_the_reader_does(fields, cause):
    assert not fits_schema(yaml.safe_load(entry(fields)))


def test_the_published_schema_is_current():
    assert case_file_schema() == SCHEMA, "run: python -m conformance.cases.schema > docs/case.schema.json"


def test_schema_lets_a_variable_stand_for_any_value():
    fields = "args: [{shape: [$n], dtype: $n, fill: $n}]\ngrad: {order: $n}\nexpect: $n\ntolerance: {rtol: $n}"
    assert fits_schema(yaml.safe_load(entry(fields)))


def test_schema_knows_the_readers_words():
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    for field, words in (("fill", FILLS), ("layout", LAYOUTS), ("dtype", [*dtypes.ITEM_SIZE, *dtypes._SHORT_FORMS])):
        for word in words:
            assert fits_schema({"api": "f", "args": [{"shape": [], field: word}]}), word


@pytest.mark.parametrize("path", sorted(bundled_suite().rglob("*.yaml")), ids=lambda path: path.name)
def test_schema_accepts_the_bundled_suite(path):
    for document in yaml.load_all(path.read_text("utf-8"), getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
        assert fits_schema(document)


def test_the_manuals_examples_are_valid():
    blocks = re.findall(r"```(\w+)\n(.*?)```", (DOCS / "cases.md").read_text("utf-8"), re.DOTALL)
    files = [text for language, text in blocks if language == "yaml"]
    lines = [line for language, text in blocks if language == "text" for line in text.splitlines()]
    assert files and lines
    for text in files:
        assert read(text)
        assert fits_schema(yaml.safe_load(text))
    assert len({parse_line(line).id for line in lines}) == len(lines)
    shown = "".join(text for language, text in blocks if language == "console")
    assert all(f"{case.id}  {case.call}" in shown for case in read(files[0]))
