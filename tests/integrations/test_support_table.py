"""support.csv."""

from integration_kit import FAULTY, call, conformance


def test_each_case_is_counted_under_its_api_and_dtype(tmp_path):
    (tmp_path / "faulty.py").write_text(FAULTY)
    lines = [call("abs"), call("abs", 4), call("abs", 4, "float64"), call("sin"), call("exp"), "not a call"]
    (tmp_path / "calls.txt").write_text("\n".join(lines))
    conformance(tmp_path, "run", "calls.txt", "--target=faulty.py:Faulty", "--oracle=numpy", "--no-shrink", "--out=out")
    assert (tmp_path / "out/support.csv").read_text().splitlines() == [
        "api,dtype,passed,failed,unsupported,inconclusive",
        "paddle.abs,float32,2,0,0,0",
        "paddle.abs,float64,1,0,0,0",
        "paddle.exp,float32,0,0,1,0",
        "paddle.sin,float32,0,1,0,0",
    ]
    row = "".join(f"<td>{cell}</td>" for cell in ("paddle.sin", "float32", 0, 1, 0, 0))
    assert row in (tmp_path / "out/report.html").read_text()
