"""What a Chinese keyboard types in place of ASCII is named with its place, and never becomes a silent string."""

import pytest

from conformance.cases.line import LineError, parse_line
from conformance.cases.yaml_cases import parse_yaml

TYPED = {
    **{",": "，、", ":": "：", "[": "【［", "]": "】］", "{": "｛", "}": "｝", "(": "（", ")": "）", ".": "。．"},
    **{"-": "－—", "=": "＝", '"': "“”", "$": "￥＄", "#": "＃", "_": "＿", "1": "１", "2": "２", "e": "ｅ"},
}
LINE = 'paddle.f(Tensor([1, 2],"int8"), Tensor([1],"int8",place=Place(gpu:1)), list[-1.2e1,], a_b="x", c="y") # z'
YAML = """\
cases:
  - api: paddle.f
    matrix: {n: [1, 2]}
    args: [{shape: [1, $n], dtype: int32}, {values: [-1.2e1]}, [1, 2]]
    kwargs:
      axis: [1, -2]
      a_b: "x"
      eps: 1.2e-1 # z
      n: $n
    grad: {order: 2}
"""


def slips(text):
    """The text with one character mistyped, in every way."""
    for index, character in enumerate(text):
        for typed in TYPED.get(character, ""):
            yield index, typed, text[:index] + typed + text[index + 1 :]


def test_every_slip_in_a_line_is_named_at_its_column():
    parse_line(LINE)
    for index, typed, line in slips(LINE):
        with pytest.raises(LineError) as caught:
            parse_line(line)
        assert caught.value.column == index + 1, line
        assert f"U+{ord(typed):04X}" in caught.value.cause, line


def test_every_slip_in_yaml_is_named_at_its_line_and_column():
    assert parse_yaml(YAML, "f")[1] == []
    for index, typed, text in slips(YAML):
        line = YAML.count("\n", 0, index) + 1
        column = index - YAML.rfind("\n", 0, index)
        wanted = f"f:{line}: column {column}: {typed!r}"
        assert any(error.startswith(wanted) for error in parse_yaml(text, "f")[1]), text


# ^ marks the character that the error must name.
@pytest.mark.parametrize(
    "marked",
    [
        "kwargs: {axis: [0^，1]}",
        "kwargs: {axis: ^【0, 1】}",
        "kwargs: {axis: ^１}",
        "kwargs: {reduction: ^“sum”}",
        "kwargs: {reduction: ^‘sum’}",
        "kwargs: {axis^：0}",
        "kwargs: {axis: 0^，keepdim：true}",
        "kwargs:\n    axis: ^\u3000[0, 1]",
        "kwargs:\n    axis: 0\n      1^，2",
        "args: [1^\u200b]",
        "args: [^……]",
        "matrix: {n^：1}",
        "tags: [甲，乙]\n  args: [甲^，乙]",
    ],
)
def test_yaml_names_the_character_and_its_place(marked):
    before, after = f"- api: paddle.f\n  {marked}".split("^")
    lines = before.split("\n")
    _, errors = parse_yaml(before + after, "f")
    wanted = f"f:{len(lines)}: column {len(lines[-1]) + 1}: "
    assert any(error.startswith(wanted) and f"U+{ord(after[0]):04X}" in error for error in errors)


def test_chinese_text_is_read_where_text_belongs():
    text = """
        # 注释：【一】，“二”
        - name: 求和，（空）
          tags: [零维、空]
          ref: 见《文档》
          api: paddle.f
          args: ['甲，乙', "“丙”", 丁]
        - call: paddle.f("甲，乙", "“丙”", "丁")  # 同上。
    """
    (first, second), errors = parse_yaml(text, "f")
    assert errors == []
    assert (first.name, first.tags, first.ref) == ("求和，（空）", ("零维、空",), "见《文档》")
    assert first.args == second.args == ("甲，乙", "“丙”", "丁")


def test_chinese_text_is_not_blamed_for_another_mistake():
    with pytest.raises(LineError, match="expected ',' or '\\)'"):
        parse_line('paddle.f("甲，乙" 1)  # 注释，')
    _, (error,) = parse_yaml("- name: 甲，乙\n\tapi: paddle.f", "f")
    assert "a tab" in error
