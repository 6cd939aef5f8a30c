"""What is wrong with a YAML file, and on which line."""

import functools
import re

import yaml

from conformance.cases import lookalikes
from conformance.cases.rules import MAX_NESTING
from conformance.cases.text import Blocks

TOO_DEEP = f"nesting is past the limit of {MAX_NESTING} levels; flatten it"
_LINE_BREAK = re.compile("\r\n|[\n\r\x85\u2028\u2029]")  # as the YAML parser counts lines
_FREE_TEXT = re.compile(r"[ -]*(?:name|tags|ref): ")  # a line that may hold any text


class Mistake(Exception):
    """A mistake that ends the reading of a file, or of one entry."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(line, cause)
        self.line = line
        self.cause = cause


class Mistakes:
    """All that is wrong with one file. A matrix meets the same mistake many times, and it is kept once."""

    def __init__(self, blocks: Blocks) -> None:
        self._blocks = blocks
        self.found: set[tuple[int, str]] = set()
        self.count = 0  # with repeats, so that a reader can tell whether its own part had a mistake

    @functools.cached_property
    def lines(self) -> list[str]:
        """Only a few mistakes need these, so a sound file is never held whole."""
        return _LINE_BREAK.split("".join(self._blocks()).rstrip("\n"))

    def add(self, line: int, cause: str) -> None:
        self.found.add((line, cause))
        self.count += 1

    def add_lookalike(self, character: str, line: int, column: int, advice: str = "") -> None:
        """Name the character's first occurrence from this place on. A scalar may go on over several lines."""
        for number in range(line, len(self.lines) + 1):
            index = self.lines[number - 1].find(character, column - 1)
            if index >= 0:
                self.add(number, f"column {index + 1}: {lookalikes.explain(character)}{advice}")
                return
            column = 1
        self.add(line, lookalikes.explain(character) + advice)

    def add_syntax_error(self, error: yaml.MarkedYAMLError) -> None:
        line = 1
        if error.problem_mark:
            line = min(error.problem_mark.line + 1, len(self.lines))
        start = line
        if error.context_mark:
            start = min(error.context_mark.line + 1, len(self.lines))
        # The parser may notice the damage only on the line after it, or at the end of what it was reading.
        for suspect in sorted({start, max(line - 1, 1), line}):
            text = self.lines[suspect - 1]
            if not _FREE_TEXT.match(text) and (found := lookalikes.find_in_code(text)):
                # The character may be harmless, so the parser's own complaint is kept.
                complaint = f" (bad YAML on line {line}: {error.problem})"
                self.add_lookalike(found[0], suspect, found.start() + 1, complaint)
                return
        self.add(*self._explain(error, line, start))

    def _explain(self, error: yaml.MarkedYAMLError, line: int, start: int) -> tuple[int, str]:
        """PyYAML's errors have no codes, so its words decide the advice."""
        problem = error.problem or "syntax error"
        context = error.context or ""
        if re.match(r"[ -]*\t", self.lines[line - 1]):
            return line, "a tab is used for indentation, which YAML forbids; use spaces"
        if self.lines[line - 1].startswith("```"):
            return line, "this line is a Markdown code fence; remove it"
        if "nesting depth" in problem:  # libyaml's own limit, which its look-ahead can meet before ours
            return line, TOO_DEEP
        if "unexpected ':'" in problem:
            return line, "a colon has no space after it; write `key: value`"
        unfinished = f"bad YAML {context} that starts here: {problem} on line {line}"
        if "simple key" in context:
            return start, f"{unfinished}; write `key: value`"
        if "flow" in context or "quoted" in context:
            return start, f"{unfinished}; check its brackets, commas, colons and quotes"
        advice = "check the indentation, and quote text that holds ': ' or starts with a symbol"
        return line, f"bad YAML: {problem}; {advice}"
