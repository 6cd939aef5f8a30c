"""The one-line format. A line is data: no part of it is evaluated."""

import re

from conformance.cases import lookalikes, rules
from conformance.cases.identity import make_case, program_case
from conformance.cases.line_parser import LineError, Parser
from conformance.cases.rules import brief
from conformance.cases.step_parser import StepParser
from conformance.model.case import Case
from conformance.model.values import Value

__all__ = ["GREP_PREFIX", "MAX_LINE", "LineError", "parse_line", "parse_value"]

MAX_LINE = 4_000_000
# grep's `path:` or `path:12:`. A path with parentheses must end in a suffix, or it could be a call that was cut short.
GREP_PREFIX = r'[^"(\n]*:|[^"\[,\n]*?\.[a-z]+:(?:[0-9]+:)?'

# The head of a line is the API's name and the opening parenthesis.
_HEAD = re.compile(rf"\s*({rules.API_NAME})\s*\(")
_GREPPED_HEAD = re.compile(rf"(?:{GREP_PREFIX})\s*({rules.API_NAME})\s*\(")
_LOGGED_HEAD = re.compile(r"(?<=[\s\]>|】：])[A-Za-z_]\w*\.[\w.]+\(", re.ASCII)
_LONGEST_LOG_PREFIX = 500
_STRING_OR_COMMENT = re.compile(r'"[^"]*"|#.*')
_GOES_ON = re.compile(r"\)\s*(?:\(|\.[A-Za-z_]|;\s*(?:testing |[\w.]+\(|[\w, ]+=))")
_BINDS = re.compile(r"\s*\w+(?:\s*,\s*\w+)*\s*=\s*(?:Tensor|Array|[A-Za-z_]\w*\.[\w.]+)\(")


def parse_line(text: str, source: str = "") -> Case:
    check_length(text)
    head = None
    try:
        head = _head(text)
        parser = Parser(text, head.end())
        args, kwargs = parser.arguments()
        parser.finish()
    except LineError:
        # Nearly every line is a single call, so only one that is not pays for a second look.
        is_chained = head is not None and _GOES_ON.search(_STRING_OR_COMMENT.sub("", text))
        if not is_chained and not _BINDS.match(text):
            raise
        start = head.start(1) if head else 0
        return program_case(StepParser(text, start).program(), source=source)
    return make_case(head[1], args, kwargs, source=source)


def parse_value(text: str) -> Value:
    check_length(text)
    parser = Parser(text)
    value = parser.value(0)
    parser.finish()
    return value


def check_length(text: str) -> None:
    if len(text) > MAX_LINE:
        raise LineError(MAX_LINE + 1, f"the line is past the limit of {MAX_LINE:,} characters")


def _head(text: str) -> re.Match[str]:
    if ":" in text and (head := _GREPPED_HEAD.match(text)):
        return head
    if head := _HEAD.match(text):
        return head
    raise _why_no_head(text)


def _why_no_head(text: str) -> LineError:
    indent = len(text) - len(text.lstrip())
    if logged := _LOGGED_HEAD.search(text, indent, indent + _LONGEST_LOG_PREFIX):
        prefix = brief(text[indent : logged.start()].rstrip())
        cause = f"{prefix} stands before the call; if it is a log's prefix, remove it"
        return LineError(indent + 1, f"{cause}, so that the line starts with {brief(logged[0])}")
    before_arguments = text.partition("(")[0]
    if found := lookalikes.find_in_code(before_arguments, indent):
        return LineError(found.start() + 1, lookalikes.explain(found[0]))
    return LineError(indent + 1, f"expected a call such as paddle.abs(...), found {brief(text.strip())}")
