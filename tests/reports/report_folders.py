"""Run folders built from records, for the tests of the reports."""

import hashlib
from collections import Counter

import msgspec

from conformance.model.records import Element, Error, ErrorMap, Finding, Result
from conformance.model.run import Gate, Group, RunInfo, Side
from conformance.results.folder import RunFolder

IMAGE = "<img src=x onerror=alert(1)>"
AWKWARD = (
    f"{IMAGE} </script><!--<script> <!--data--> ]]> &amp; \x00\x07\x1b[2J\x1b]0;title\x07\x9b \ufffe\u202e"
    "\r\n::error::spoofed\n##[error]spoofed `tick` ``` | [link](javascript:alert(1)) @someone 100% 中文"
)
SCRIPT = 'import paddle\n\nprint(paddle.sum(paddle.zeros([0, 3])), "</script>")\n'


def result(key, verdict="pass", api="paddle.sum", dtype="float32", **fields):
    defaults = dict(
        id=hashlib.sha256(str(key).encode()).hexdigest()[:16],
        name=f"case-{key}",
        call=f'{api}(Tensor([{key}],"{dtype}"), )',
        source="cases/reduce.yaml:12",
        tags=[],
        findings=[],
        reason="" if verdict == "pass" else f"why it is {verdict}",
    )
    return Result(api=api, verdict=verdict, dtype=dtype, **{**defaults, **fields})


def wrong_values(key, **fields):
    finding = Finding(
        "value",
        "forward",
        "2 of 6 elements differ",
        subject="output",
        shape=[2, 3],
        count=2,
        worst=[Element([1, 2], "nan", "0.25", "1e-07", "0.2500001", "0.26"), Element([0, 1], "7.5", "7", "1e-06")],
        map=ErrorMap(2, 3, "060009"),
        distances={"target": "0.5", "oracle": "1e-08", "numpy": "2e-08"},
    )
    return result(key, "mismatch", **{"findings": [finding], "reason": finding.message, "standing": "new", **fields})


def crash(key, text="Segmentation fault", **fields):
    error = Error("SIGSEGV", text, "backward", site=text, traceback=f"frame 0\n{text}")
    return result(key, "crash", **{"error": error, "reason": text, "standing": "new", **fields})


def write_run(path, results, baseline="", strict=False, grouped=True, **info):
    """Store the results as the runner does, with a group and a script for each API and failing verdict."""
    folder = RunFolder(path)
    (folder.path / "repro").mkdir(parents=True, exist_ok=True)
    groups = {}
    counts, standings = Counter(), Counter()
    with folder.journal_file.open("wb") as journal:
        for each in results:
            if each.failed and grouped:
                key = (each.api, each.verdict)
                if key not in groups:
                    name = f"g{len(groups)}"
                    each.repro = f"repro/{name}.py"
                    (folder.path / each.repro).write_text(SCRIPT)
                    groups[key] = Group(name, *key, each.kinds, each.phase, 0, 0, each, repro=each.repro)
                    groups[key].severity = each.severity
                each.group = groups[key].id
                groups[key].count += 1
                groups[key].new += each.standing == "new"
                groups[key].tolerated += each.standing == "tolerated"
            counts[each.verdict] += 1
            standings[each.standing] += 1
            journal.write(msgspec.json.encode(each) + b"\n")
    holds = not standings["new"] and not (strict and standings["fixed"])
    tallies = standings["new"], standings["known"], standings["fixed"]
    defaults = dict(
        command=["conformance", "run", "my cases/", "--seed", "7"],
        target=Side("paddle", "3.0.0"),
        oracle=Side("torch", "2.13.0"),
        flags={"FLAGS_use_stride_kernel": "0"},
        seed=7,
        complete=True,
        counts=dict(counts),
        gate=Gate(holds, int(not holds), baseline, strict, *tallies, f"{standings['new']} cases break it."),
    )
    folder.write_info(RunInfo(**{**defaults, **info}))
    folder.write_groups(list(groups.values()))
    return folder


def mixed_results():
    return [
        *(result(n, aspects=["gradient"]) for n in range(5)),
        result(5, api="paddle.mean", dtype="float64", tags=["smoke"]),
        wrong_values(6, name=IMAGE, aspects=["0-size"], ref="javascript:alert(1)"),
        wrong_values(7, dtype="float16", ref="https://example.org/issue/1"),
        crash(8, api="paddle.prod", source="cases/prod.yaml:3"),
        wrong_values(9, api="paddle.var", standing="known", known_because="divides by zero"),
        result(10, api="paddle.std", standing="fixed", known_because="was NaN"),
        result(11, "unsupported", dtype="float16", reason="no float16 kernel"),
        result(12, "inconclusive", api="paddle.mean", reason="the oracle failed"),
        result(13, "rejected"),
    ]


def awkward_results():
    everywhere = dict(name=AWKWARD, call=AWKWARD, tags=[AWKWARD], ref=AWKWARD, known_because=AWKWARD, notes=[AWKWARD])
    return [
        crash(1, AWKWARD, api=AWKWARD, source=f"{AWKWARD}.yaml:3", second_opinion=AWKWARD, **everywhere),
        crash(2, "::error::spoofed", api="::error::spoofed", call="::error::spoofed", source="a,b: c%.yaml:4"),
        crash(3, AWKWARD, standing="known", **everywhere),
        result(4, "inconclusive", reason=AWKWARD, **everywhere),
        result(5, standing="fixed", **everywhere),
        result(6, **everywhere),
    ]
