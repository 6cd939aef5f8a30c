"""A failure's cause, from the facts in its result. Messages play no part, and no framework is imported."""

import fnmatch
import os
import re
from functools import cache, lru_cache

import msgspec
from msgspec.structs import fields, replace

from conformance.cases.identity import digest
from conformance.frameworks.registry import declared_names, find_class, find_declaration, framework_of
from conformance.model.cause import SHARED_SIGNATURES, Cause, Circumstance, Signature, essentials
from conformance.model.records import FINDING_KINDS, Error, Result

# A frame of Python's own tracebacks.
_FRAME = re.compile(r'^ *File "(?P<path>.+)", line (?P<line>\d+), in (?P<function>.+)\n *(?P<code>.*)', re.MULTILINE)
# A kernel's file or symbol. `kernel_factory.cc` and the like serve every op.
_KERNEL = re.compile(r".kernel|_impl\.h$", re.IGNORECASE)
_CONVERSIONS = ("bool", "int", "index", "float")  # of a tensor to a number, which any op may ask for
_INNER_NAMESPACES = ("", ".linalg", ".nn.functional")


def set_cause(
    result: Result, signature: Signature | None = None, circumstance: Circumstance | None = None, member: str = ""
) -> None:
    """Without a tested circumstance, an empty input is taken to matter, and nothing else."""
    if circumstance is None:
        matters = "0-size" in result.aspects and result.verdict not in ("invalid", "flaky")
        circumstance = Circumstance.EMPTY if matters else Circumstance.ORDINARY
    facts = _cause_of(result, signature, circumstance)
    if not facts.shared:
        facts = replace(facts, member=member, built_on=_built_on(facts.op))
    result.cause_facts = facts
    result.cause = cause_id(facts)


def ensure_cause(result: Result) -> None:
    """For a failure that no judge has diagnosed: an unreadable line, or one that an older release recorded."""
    if result.failed and not result.cause:
        set_cause(result)


@lru_cache(maxsize=4096)
def cause_id(cause: Cause) -> str:
    """Baselines store this. A new field of Cause has a default, which is left out, so that earlier ids stay."""
    cause = essentials(cause)
    given = [field.name for field in fields(Cause) if getattr(cause, field.name) != field.default]
    stored = msgspec.to_builtins(cause)
    facts = {name: stored[name] for name in given}
    return digest(repr(sorted(facts.items())))


def _cause_of(result: Result, signature: Signature | None, circumstance: Circumstance) -> Cause:
    op, verdict, error = root_name(result.api), result.verdict, result.error
    if verdict in ("invalid", "flaky"):
        return Cause(op, verdict)
    if signature is Signature.FLOAT32_ARGUMENT:  # it shows in any phase, and in an optimizer's state
        return Cause(op, verdict, kind="value", shared=True, signature=signature)
    if signature in SHARED_SIGNATURES:
        return Cause(op, verdict, result.phase, _basic_kind(result), shared=True, signature=signature)
    cause = Cause(op, verdict, result.phase, signature=signature, circumstance=circumstance)
    if error is None:
        return replace(cause, kind=_basic_kind(result))
    op = _inner_op(result.api, error.inside) or op
    site, shared = _site(error, op)
    if verdict == "target_error":  # which signal ends a damaged process is chance
        cause = replace(cause, error=error.type)
    return replace(cause, op=op, site=site, shared=shared)


def _basic_kind(result: Result) -> str:
    """Of the first phase that is wrong. Which other findings come with it differs from case to case."""
    kinds = {finding.kind for finding in result.findings if finding.phase == result.phase}
    return next((kind for kind in FINDING_KINDS if kind in kinds), min(kinds, default=""))


def _site(error: Error, op: str) -> tuple[str, bool]:
    """Where the error arose, and whether all ops that fail there have one fault."""
    file = re.sub(r":\d+$", "", error.site)
    if not file.endswith(".py") and _KERNEL.search(file):
        return file, True
    if error.died:  # the line of Python that it had reached says no more than the op does
        return "", False
    for frame in reversed(list(_FRAME.finditer(error.traceback))):
        if f"{os.path.basename(frame['path'])}:{frame['line']}" != error.site:
            continue
        function = frame["function"]
        is_own = function.rstrip("_") == op.rpartition(".")[2].rstrip("_")
        if is_own:
            break
        raises = frame["code"].startswith(("raise ", "assert "))
        # A function such as `check_dtype` raises on behalf of its caller.
        is_conversion = function.strip("_") in _CONVERSIONS
        if (raises and "check" not in function) or is_conversion:
            return f"{file}, {function}: {frame['code']}", True
        break
    return file, False


def _inner_op(api: str, name: str) -> str:
    framework = api.partition(".")[0]
    for namespace in _INNER_NAMESPACES:
        if name and find_declaration(f"{framework}{namespace}.{name}"):
            return root_name(f"{framework}{namespace}.{name}")
    return ""


@cache
def _built_on(op: str) -> str:
    framework = framework_of(op)
    inner_ops = framework.inner_ops if framework else {}
    return next((inner for glob, inner in inner_ops.items() if fnmatch.fnmatchcase(op, glob)), "")


@cache
def root_name(api: str) -> str:
    """One name for an API's function, method, in-place forms and synonyms, and for a layer that only calls it."""
    kind = find_class(api)
    if kind is not None:
        return root_name(kind.function().name) if kind.function else api
    name = _declared_name(api)
    function = name.replace(".Tensor.", ".")
    if not function.endswith("__"):
        function = function.removesuffix("_")
    if function != name and find_declaration(function):
        return _declared_name(function)
    return name


def _declared_name(api: str) -> str:
    """The name under which the API's answer was declared."""
    declaration = find_declaration(api)
    if declaration is None:
        return api
    others = map(find_declaration, _names_under(api.partition(".")[0]))
    namesakes = [other for other in others if other and other.torch_answer is declaration.torch_answer]
    first = min([declaration, *namesakes], key=lambda other: (not other.derived, len(other.name), other.name))
    return first.name


@cache
def _names_under(framework: str) -> list[str]:
    return declared_names(framework)


def sibling_names(api: str) -> list[str]:
    """The API's other names."""
    root = root_name(api)
    declaration = find_declaration(root)
    last = root.rpartition(".")[2]

    def may_be_sibling(name: str) -> bool:  # quicker than asking each for its root
        other = find_declaration(name)
        same_answer = other is not None and declaration is not None and other.torch_answer is declaration.torch_answer
        return same_answer or name.rstrip("_").endswith(f".{last}")

    candidates = filter(may_be_sibling, _names_under(api.partition(".")[0]))
    return [name for name in candidates if name != api and root_name(name) == root]
