import tracemalloc

import pytest

from conformance.cases import spool, text
from conformance.cases.identity import make_case
from conformance.cases.selection import selects
from conformance.cases.sources import CaseSource
from conformance.model.case import BadLine, Case
from conformance.model.errors import UsageError
from conformance.model.values import TensorSpec

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
FILES = {
    "用例.yaml": "# 注释\n- {api: paddle.f, args: [é]}\n\n- call: torch.g()\n",
    "用例.txt": '# 注释\npaddle.f("é")\n\nold.txt:7:torch.g()\nold.txt:8:# note: jax.h()\n',
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_encodings_and_line_ends(tmp_path, name, newline, encoding):
    path = tmp_path / name
    path.write_bytes(FILES[name].replace("\n", newline).encode(encoding))
    source = CaseSource([path], [])
    expected = [('paddle.f("é", )', f"{path}:2"), ("torch.g()", f"{path}:4")]
    assert [(case.call, case.source) for case in source] == expected
    assert (source.estimate(), source.frameworks()) == (2, {"paddle", "torch"})
    assert text.read_text(path) == FILES[name]


def test_read_text_refuses_other_encodings(tmp_path):
    (tmp_path / "gbk.json").write_bytes('{"reason": "已知"}'.encode("gbk"))
    with pytest.raises(UnicodeDecodeError):
        text.read_text(tmp_path / "gbk.json")


@pytest.mark.parametrize(("encoding", "junk"), [("utf-8", b"\xe9"), ("utf-16-le", b"\x00\xd8")])
def test_undecodable_bytes_cost_one_line(tmp_path, encoding, junk):
    path = tmp_path / "list.txt"
    path.write_bytes('paddle.f()\npaddle.g("'.encode(encoding) + junk + '")\npaddle.h()'.encode(encoding))
    first, bad, last = CaseSource([path], [])
    assert (first.api, last.api) == ("paddle.f", "paddle.h")
    assert (bad.source, bad.problem[:10]) == (f"{path}:2", "column 11:")
    assert b"\\x" in bad.text.encode()


def test_overlong_line_costs_one_line(tmp_path):
    path = tmp_path / "list.txt"
    path.write_text("paddle.f()" + " " * (2 * text.MAX_LINE) + "x\npaddle.g()\n")
    bad, good = CaseSource([path], [])
    assert "limit" in bad.problem and len(bad.text) < 2000
    assert good.source == f"{path}:2"


def test_folders_and_calls(tmp_path):
    files = {"b/c.YML": "- api: p.c", "a.txt": "p.a()\np.a()", "empty.yaml": "", ".x/d.txt": "p.d()", "e.md": "p.e()"}
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    source = CaseSource([tmp_path, tmp_path / "a.txt"], ["jax.f()", "jax.f("])
    found = list(source)
    assert [case.api for case in found if isinstance(case, Case)] == ["p.a", "p.a", "p.c", "jax.f"]
    assert isinstance(found[-1], BadLine) and found[-1].source == "--call 2"
    assert list(source) == found and source.estimate() == 5


def test_one_error_lists_every_bad_file(tmp_path):
    (tmp_path / "a.yaml").write_text("- api: f\n  arg: []")
    (tmp_path / "b.yaml").write_bytes(b"- api: f\n  name: caf\xe9")
    (tmp_path / "c.csv").write_text("")
    with pytest.raises(UsageError) as caught:
        CaseSource([tmp_path, tmp_path / "c.csv", tmp_path / "missing.txt"], [])
    for part in ("a.yaml:2: unknown key", "b.yaml:2: this line is not valid UTF-8", "c.csv: not a", "txt: no such"):
        assert part in str(caught.value)


CASE = make_case("paddle.cumsum", [TensorSpec((2, 0), "int32")], name="Wide-Scan", tags=("zero-size",))


@pytest.mark.parametrize(
    ("pattern", "selected"),
    [
        ("wide-scan", True),
        ("zero", True),
        ("paddle.cum*", True),
        ("cum*", True),
        ('Tensor([2, 0],"int32")', True),
        (CASE.id, True),
        (CASE.id[:6], True),
        (CASE.id[:3], False),
        ("cumprod", False),
        ("cumprod or scan", True),
        ("scan or cumprod and float", True),
        ("cumsum and not (float or zero-size)", False),
    ],
)
def test_selection(pattern, selected):
    assert selects(pattern, CASE) is selected


@pytest.mark.parametrize("pattern", ["a and", "(a or b", "not", "a b or c", "not " * 5000], ids=range(5))
def test_bad_selection(pattern):
    with pytest.raises(UsageError, match="-k"):
        selects(pattern, CASE)


def _entries(count):
    return "".join(f"- {{api: p.f, args: [{number % 7}], name: n{number}}}\n" for number in range(count))


def test_long_yaml_files_keep_their_order_and_places(tmp_path):
    (tmp_path / "a.yaml").write_text("cases:\n" + _entries(300))
    (tmp_path / "b.txt").write_text("p.g()")
    (tmp_path / "c.yaml").write_text(_entries(300) + "- {api: p.f, arg: []}\n")
    source = CaseSource([tmp_path], keep_going=True)
    places = [*(f"a.yaml:{n}" for n in range(2, 302)), "b.txt:1", *(f"c.yaml:{n}" for n in range(1, 301))]
    for one, other, place in zip(source, source, places, strict=True):
        assert one == other and one.source == str(tmp_path / place)
    (error,) = source.errors
    assert "c.yaml:301: unknown key 'arg'" in error


@pytest.mark.parametrize("head", ["", "cases:\n"])
def test_memory_does_not_grow_with_a_yaml_file(tmp_path, monkeypatch, head):
    monkeypatch.setattr(spool, "_BATCH", 16)
    monkeypatch.setattr(text, "_YAML_BLOCK_LENGTH", 1000)

    def peak(count):
        (tmp_path / "a.yaml").write_text(head + "- {api: p.f, args: [1]}\n" * count)
        tracemalloc.start()
        try:
            assert sum(1 for _ in CaseSource([tmp_path])) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(1000) < 2 * peak(100)
