"""A repro in other forms: a regression test, or a bug report."""

import re

from conformance.explain.literals import indented
from conformance.model.records import Result
from conformance.model.run import RunInfo
from conformance.model.text import escaped

UNITTEST_MAIN = 'if __name__ == "__main__":\n    unittest.main()\n'


def as_unittest(script: str, result: Result) -> str:
    head, _, body = script.partition("\n\n")
    name = re.sub(r"\W+", "_", result.api.partition(".")[2], flags=re.ASCII).strip("_")
    lines = body.splitlines()
    if any("dump_traceback_later" in line for line in lines):
        lines.insert(0, "self.addCleanup(faulthandler.cancel_dump_traceback_later)")
    title = "".join(word.title() for word in name.split("_"))
    method = [f"def test_{name}(self):", *indented(lines)]
    test_class = [f"class Test{title}(unittest.TestCase):", *indented(method)]
    blocks = [f"{head}\nimport unittest", "\n".join(test_class), UNITTEST_MAIN]
    return "\n\n\n".join(blocks)


def as_markdown(script: str, result: Result, info: RunInfo, needs: str) -> str:
    target, oracle = info.target, info.oracle
    facts = [f"call: {result.call[:2000]}", "verdict: " + ", ".join(filter(None, [result.verdict, needs]))]
    found = [finding.message for finding in result.findings] or [result.reason]
    facts += [f"found: {message}" for message in found if message]
    if result.second_opinion:
        facts.append(f"second opinion: {result.second_opinion}")
    environment = [
        f"{target.name} {target.version} ({target.build}), Python {target.python}, {info.device}, {info.mode} mode",
        f"oracle: {oracle.name} {oracle.version}",
        *(f"{key}={value}" for key, value in info.flags.items()),
    ]
    sections = [("What happens", "text", "\n".join(facts)), ("To reproduce", "python", script)]
    if result.error is not None and result.error.traceback:
        sections.append(("Traceback", "text", result.error.traceback))
    sections.append(("Environment", "text", "\n".join(environment)))
    body = "\n".join(f"### {title}\n\n{_fenced(text, language)}" for title, language, text in sections)
    return f"## `{result.api}`: {result.verdict}\n\n{body}"


def _fenced(text: str, language: str) -> str:
    text = escaped(text.rstrip(), keep="\n\t")
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}{language}\n{text}\n{fence}\n"
