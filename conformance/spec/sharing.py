"""Whether an API's results share memory with the tensors that they come from, as far as the documentation says."""

from collections.abc import Callable, Mapping
from enum import Enum
from typing import Any

from conformance.spec.registry import lookup


class Sharing(Enum):
    VIEW = "view"
    COPY = "copy"
    UNSAID = "unsaid"  # a result that only rearranges or repeats its input may be either


Rule = Callable[[Mapping[str, Any]], Sharing]  # from the arguments by name

View = Callable[[Any, Any, Mapping[str, Any]], Any]  # from the contiguous input, the answer's result and the arguments

_rules: dict[str, Rule] = {}
_views: dict[str, View] = {}


def declare_sharing(names: str, sharing: Sharing | Rule) -> None:
    """`names` are under `paddle.`, and stand for their methods too."""
    for name in names.split():
        rule = sharing if callable(sharing) else lambda _: sharing
        _rules[f"paddle.{name}"] = _rules[f"paddle.Tensor.{name}"] = rule


def declare_view(names: str, view: View) -> None:
    """A view that reads bytes, so that the answer alone cannot tell where its elements lie."""
    declare_sharing(names, Sharing.VIEW)
    for name in names.split():
        _views[f"paddle.{name}"] = _views[f"paddle.Tensor.{name}"] = view


def own_view(api: str) -> View | None:
    return _views.get(api)


def is_documented(api: str) -> bool:
    """An API that has an in-place form is, by that, documented not to work in place itself."""
    return api in _rules or lookup(f"{api}_") is not None


def sharing_of(api: str, args: Mapping[str, Any]) -> Sharing:
    if api in _rules:
        return _rules[api](args)
    return Sharing.COPY if is_documented(api) else Sharing.UNSAID
