"""Chained lines and steps. Like a single call they are data, and no part of them is evaluated."""

import keyword
import re
from collections.abc import Sequence

from msgspec.structs import replace

from conformance.cases import rules
from conformance.cases.identity import TESTING, methods_of, usual_api
from conformance.cases.line_parser import END, LineError, Parser
from conformance.cases.rules import brief
from conformance.model.program import CALLED, WITH_STATE, Link, Program, Step
from conformance.model.values import Name, TensorSpec, Value
from conformance.wire.steps import AS_ARRAY

MAX_STEPS = 200
MAX_LINKS = 16  # in one step

_API = re.compile(rules.API_NAME)
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_OPERATOR = re.compile(r"[-+*/%@&|^~<>!=\[]|(and|or|not|if|for|in|is)$")
_NO_OPERATORS = "a step has no operators; call an API such as paddle.add or paddle.Tensor.__getitem__"
# The format's own words, and the modules that a repro script imports.
_RESERVED = frozenset(
    f"Tensor Array Dtype VarType Place Ellipsis list tuple slice complex text type dict inf nan {TESTING} "
    "paddle torch jax jnp numpy np math sys".split()
)


class StepParser(Parser):
    """Reads steps that follow `earlier`. `;` ends a step, as the end of the text does."""

    __slots__ = ("names", "steps")

    def __init__(self, text: str, start: int = 0, earlier: Sequence[Step] = ()) -> None:
        super().__init__(text, start)
        self.steps = list(earlier)
        self.names = {name for step in earlier for name in step.binds}

    def program(self) -> Program:
        api = ""
        self.step()
        while not api and self.skip(";") and not self.at_end():
            if self.skip(TESTING):
                api = self.api_name()
            else:
                self.step()
        self.finish()
        try:
            return program_of(self.steps, api)
        except rules.Invalid as error:
            raise LineError(self.start + 1, str(error)) from None

    def at_end(self) -> bool:
        token = self.tokens[self.at]
        return token == END or token[0] == "#"

    def step(self) -> None:
        if len(self.steps) == MAX_STEPS:
            self.fail(f"this is past the limit of {MAX_STEPS} steps; split the case")
        binds = self.bound_names()
        step = self.expression()
        if not self.at_end() and self.tokens[self.at] != ";":
            self.refuse_operator()
            self.expected("the end of the step", "write one call a step")
        if not (binds or step.api or step.links):
            self.fail("this step does nothing; bind its value to a name", self.at - 1)
        self.steps.append(replace(step, binds=binds))
        self.names.update(binds)

    def bound_names(self) -> tuple[str, ...]:
        if self.tokens[self.at + 1] not in ("=", ","):
            return ()
        names: list[str] = []
        while not names or self.skip(","):
            name = self.tokens[self.at]
            if "." in name:
                self.fail(f"{brief(name)} cannot be assigned to; a step binds only a plain name")
            if not _NAME.fullmatch(name):
                self.expected("a name that starts with a letter")
            if name in _RESERVED or keyword.iskeyword(name) or name in names:
                self.fail(f"the name {name!r} is taken; choose another")
            names.append(name)
            self.at += 1
        self.take("=")
        return tuple(names)

    def expression(self) -> Step:
        token = self.tokens[self.at]
        first, dot, members = token.partition(".")
        if first in self.names:
            self.tokens[self.at] = dot + members  # what is left of the token; its column is off by the name
            if not dot:
                self.at += 1
            return Step("", (Name(first),), {}, self.links())
        if token.startswith("Tensor(") or token in ("Tensor", "Array"):
            return Step("", (self.value(0),), {}, self.links())
        if keyword.iskeyword(token):
            self.fail(f"a step is one call, and cannot use `{token}`")
        self.refuse_operator()
        if _API.fullmatch(token) and self.tokens[self.at + 1] != "(":
            self.fail(self.why_unknown(first))
        api = self.api_name()
        self.take("(")
        args, kwargs = self.arguments()
        return Step(api, tuple(args), kwargs, self.links())

    def api_name(self) -> str:
        token = self.tokens[self.at]
        if not _API.fullmatch(token):
            self.expected("a call, a tensor or an earlier name")
        self.at += 1
        return token

    def links(self) -> tuple[Link, ...]:
        links: list[Link] = []
        while (token := self.tokens[self.at]) == "(" or token.startswith("."):
            member = CALLED
            if token != "(":
                *attributes, member = self.members(token)
                links += [Link(name, is_attribute=True) for name in attributes]
                self.at += 1
            if self.skip("("):
                args, kwargs = self.arguments()
                links.append(Link(member, tuple(args), kwargs))
            else:
                links.append(Link(member, is_attribute=True))
            if len(links) > MAX_LINKS:
                self.fail(f"this is past the limit of {MAX_LINKS} calls in one step", self.at - 1)
        return tuple(links)

    def members(self, token: str) -> list[str]:
        names = token[1:].split(".")
        for name in names:
            if name.startswith("_"):
                self.fail(f"{brief(name)} is private; a step may use only public methods and attributes")
            if "+" in name or "-" in name:
                self.fail(_NO_OPERATORS)
            if not _NAME.fullmatch(name):
                self.expected("the name of a method or an attribute")
        return names

    def value(self, depth: int) -> Value:
        token, following = self.tokens[self.at], self.tokens[self.at + 1]
        found: Value
        if token in self.names and following != "(":
            self.at += 1
            found = Name(token)
        elif token in ("dict", "Array") and following == "(" and depth < rules.MAX_NESTING:
            self.at += 2
            found = self.keywords(depth) if token == "dict" else self.array(depth)
        else:
            found = super().value(depth)
        if self.tokens[self.at] not in (",", ")", "]"):
            self.refuse_operator()
        return found

    def array(self, depth: int) -> TensorSpec:
        """A NumPy array, described as a tensor is."""
        at = self.at
        spec = self.tensor(depth)
        if spec.place is not None or spec.strides is not None or spec.layout != "contiguous":
            self.fail("an Array takes no place, strides or layout", at)
        return replace(spec, place=AS_ARRAY, grad=False)

    def keywords(self, depth: int) -> dict[str, Value]:
        found: dict[str, Value] = {}
        while not self.skip(")"):
            key = self.tokens[self.at]
            if not rules.is_keyword_name(key) or key in found:
                self.expected("a new key, as in dict(params=list[p,])")
            self.at += 1
            self.take("=")
            found[key] = self.value(depth + 1)
            if not self.skip(",") and self.tokens[self.at] != ")":
                self.expected("',' or ')'")
        return found

    def single_token(self, token: str) -> Value:
        try:
            return super().single_token(token)
        except LineError:
            if token[:1] in ("+", "-", "*", "~") or (_NAME.match(token) and re.search(r"\w[-+]\w", token)):
                self.fail(_NO_OPERATORS)
            if not _API.fullmatch(token) or token in ("true", "false", "null"):
                raise
        first = token.partition(".")[0]
        if first in self.names or self.tokens[self.at + 1] == "(":
            self.fail(f"an argument cannot use {brief(token)}; bind its value to a name in an earlier step")
        self.fail(self.why_unknown(first))

    def why_unknown(self, name: str) -> str:
        if self.names:
            return rules.unknown("name", name, sorted(self.names))
        return f"unknown name {brief(name)}; no earlier step binds it"

    def refuse_operator(self) -> None:
        if _OPERATOR.match(self.tokens[self.at]):
            self.fail(_NO_OPERATORS)


def program_of(steps: Sequence[Step], api: str = "") -> Program:
    """`api` is what the steps test, where that is not the usual one. Raises Invalid."""
    usual = usual_api(steps)
    if not usual:
        raise rules.Invalid("the steps call nothing; add a step that calls an API or a method")
    program = Program(tuple(steps), api or usual)
    if program.api != usual and not _uses(steps, program.api):
        raise rules.Invalid(f"no step uses {brief(api)}, so the case cannot test it")
    for step in steps:
        later_links = step.links[1:] if step.api else step.links
        if any(link.member == WITH_STATE for link in later_links):
            raise rules.Invalid(f"{WITH_STATE} must directly follow the call that builds a layer")
    if program.is_single_call and _needs_steps(steps[0].values()):
        raise rules.Invalid("dict() and Array() are for steps and chained lines, and this is a single call")
    return program


def _uses(steps: Sequence[Step], api: str) -> bool:
    return api in methods_of(steps) or any(step.api == api for step in steps)


def _needs_steps(value: Value) -> bool:
    if type(value) in (list, tuple):
        return any(map(_needs_steps, value))
    if type(value) is slice:
        return _needs_steps([value.start, value.stop, value.step])
    return type(value) is dict or (type(value) is TensorSpec and value.place == AS_ARRAY)
