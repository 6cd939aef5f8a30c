"""One unittest file for all of an API's failures. It needs the framework and NumPy, and nothing of ours."""

import re
from collections.abc import Sequence

from conformance.explain.exports import UNITTEST_MAIN
from conformance.explain.literals import comment, indented
from conformance.explain.regression import Method, Regression
from conformance.model.records import Result
from conformance.model.run import Group, RunInfo

_MOST_WORDS = 8  # of a class's name, after the API
_STANDARD_MODULES = ("base64", "ctypes", "faulthandler", "functools", "os", "subprocess", "sys", "unittest", "zlib")

_ASSERT_CLOSE = '''\
def assert_close(actual, expected, allowed=0, judged=True):
    """Each judged element equals the expected one, or lies within its own allowed error of it."""
    right = (actual == expected) | ((actual != actual) & (expected != expected))
    if expected.dtype.kind in "fc":
        with np.errstate(invalid="ignore", over="ignore"):
            right = right | (np.abs(actual.astype(np.result_type(actual, expected)) - expected) <= allowed)
    wrong = np.asarray(judged & ~right)
    if wrong.any():
        raise AssertionError(
            f"{wrong.sum()} of {wrong.size} elements are wrong\\n"
            f"at {np.argwhere(wrong).tolist()[:10]}\\n"
            f"actual   {actual[wrong].tolist()[:10]}\\n"
            f"expected {expected[wrong].tolist()[:10]}"
        )'''

_IN_OWN_PROCESS = '''\
def in_own_process(test):
    """A crash or a hang then fails this test, and the others still run."""

    @functools.wraps(test)
    def run(self):
        if os.environ.get("IN_OWN_PROCESS"):
            return test(self)
        command = [sys.executable, __file__, f"{type(self).__name__}.{test.__name__}"]
        environment = {**os.environ, "IN_OWN_PROCESS": "1"}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace", timeout=120)
        self.assertEqual(done.returncode, 0, done.stderr[-2000:])

    return run'''


def regression_file(api: str, info: RunInfo, classes: Sequence[tuple[Group, Regression]]) -> str:
    blocks = []
    taken: set[str] = set()
    for group, regression in classes:
        name = _class_name(api, group, regression.result, taken)
        taken.add(name)
        blocks.append(_class_source(name, group, regression))
    methods = [method for _, regression in classes for method in regression.methods]
    if any(_ends_its_process(group) for group, _ in classes):
        blocks.insert(0, _IN_OWN_PROCESS)
    if any(line.strip() == "assert_close(" for method in methods for line in method.body):
        blocks.insert(0, _ASSERT_CLOSE)
    blocks.append(UNITTEST_MAIN)

    imports = dict.fromkeys(statement for _, regression in classes for statement in regression.imports)
    text = "\n".join([*imports, *blocks])
    standard = [f"import {module}" for module in _STANDARD_MODULES if re.search(rf"(?<![\w.]){module}\.\w", text)]
    head = [
        comment(f"Regression tests for {api}, with a class for each cause of failure."),
        comment(
            f"Found on {info.target.name} {info.target.version}, against {info.oracle.name} {info.oracle.version}."
        ),
        *standard,
        "",
        *(statement for statement in imports if statement not in standard),
    ]
    return "\n\n\n".join(["\n".join(head), *blocks])


def _ends_its_process(group: Group) -> bool:
    return group.verdict in ("crash", "timeout", "flaky")


def _class_source(name: str, group: Group, regression: Regression) -> str:
    result = regression.result
    about = [f"{group.severity} {group.verdict}".strip(), group.needs, group.signature, group.novelty]
    remarks = [result.call, "; ".join(filter(None, about)), result.reason, *regression.remarks]
    parts = ["\n".join(indented([comment(remark) for remark in remarks if remark]))]
    for method in regression.methods:
        parts.append("\n".join(indented(_method_source(method, _ends_its_process(group)))))
    return f"class {name}(unittest.TestCase):\n" + "\n\n".join(parts)


def _method_source(method: Method, in_own_process: bool) -> list[str]:
    lines = [f"def {method.name}({', '.join(['self', *method.parameters])}):", *indented(method.body)]
    if in_own_process and method.name.startswith("test_"):
        lines.insert(0, "@in_own_process")
    return lines


def _class_name(api: str, group: Group, result: Result, taken: set[str]) -> str:
    """Such as TestHypotOverflows, or TestRollRaisesTensorIsEmpty."""
    own = _words(api.rpartition(".")[2])
    if group.known_as:
        words = [word for word in _words(group.known_as[0]) if word not in own]
    else:
        words = _words(f"{group.signature or _symptom(group, result)} {group.needs}")
    name = "Test" + "".join(own + words[:_MOST_WORDS])
    numbered = (f"{name}{number}" for number in range(2, len(taken) + 3))
    return next(each for each in (name, *numbered) if each not in taken)


def _symptom(group: Group, result: Result) -> str:
    phase = "" if group.phase == "forward" else group.phase
    by_verdict = {
        "crash": "crashes",
        "timeout": "hangs",
        "missing_error": "answers invalid call",
        "target_error": "raises",
        "flaky": "is flaky",
    }
    return f"{phase} {by_verdict.get(group.verdict) or 'wrong ' + ' '.join(result.kinds or group.kinds)}"


def _words(text: str) -> list[str]:
    words = re.findall("[A-Za-z0-9]+", text)
    return [word[0].upper() + word[1:] for word in words if word not in ("a", "an", "the", "it", "only")]
