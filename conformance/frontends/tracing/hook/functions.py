"""Finds Paddle's tensor operations, and puts the recorder's wrappers in their places."""

from __future__ import annotations

import inspect
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:  # the traced program's interpreter need not have this package
    from conformance.frontends.tracing.hook.recorder import Function, Recorder

Restated = tuple[str, list[Any], dict[str, Any]]  # the API, args and kwargs of a public call


def install(paddle: Any, recorder: Recorder, folder: str) -> None:
    with open(os.path.join(folder, "names.txt"), encoding="utf-8") as file:
        apis = file.read().split()
    # All are found before any is replaced, so that no wrapper is wrapped again.
    public = [site for api in apis if (site := _locate(paddle, api))]
    wrappers: dict[int, Function] = {}
    for site in sorted(public, key=_preference):
        wrapper = recorder.wrap(site.api, site.function)
        setattr(site.owner, site.name, wrapper)
        if site.owner is not paddle.Tensor:
            # So that pickle finds it.
            wrapper.__module__ = site.owner.__name__
            wrapper.__qualname__ = site.name
            wrappers[id(site.function)] = wrapper
    for api, restate in _INTERNAL.items():
        if internal := _locate(paddle, api):
            wrapper = recorder.wrap(api, internal.function, restate, is_kernel=restate is None)
            setattr(internal.owner, internal.name, wrapper)
    _replace_in_layers(wrappers)


class Site(NamedTuple):
    """Where an API's function is kept."""

    api: str
    owner: Any  # a module or a class
    name: str
    function: Function


def _preference(site: Site) -> tuple[bool, int]:
    """The last name of a function wins inside Paddle. That is its own name, and the most specific of those."""
    return site.name == site.function.__name__, len(site.api)


def _replace_in_layers(wrappers: dict[int, Function]) -> None:
    """Layers hold their own references, from `from ..functional import layer_norm`."""
    for module_name, module in list(sys.modules.items()):
        if module_name.startswith(("paddle.nn.", "paddle.vision.", "paddle.incubate.nn.")):
            for name, value in list(getattr(module, "__dict__", {}).items()):
                if id(value) in wrappers:
                    setattr(module, name, wrappers[id(value)])


def _locate(paddle: Any, api: str) -> Site | None:
    _, *namespaces, name = api.split(".")
    owner = paddle
    for part in namespaces:
        owner = getattr(owner, "__dict__", {}).get(part)
    if owner is None:
        return None
    function = inspect.getattr_static(owner, name, None)
    if not inspect.isroutine(function) or not callable(function) or isinstance(function, staticmethod):
        return None
    # A built-in function on a class is not bound to its receiver, and a wrapper would be.
    if inspect.isclass(owner) and inspect.isbuiltin(function):
        return None
    return Site(api, owner, name, function)


def _restate_convolution(
    x: Any,
    weight: Any,
    bias: Any = None,
    stride: Any = 1,
    padding: Any = 0,
    padding_algorithm: str | None = None,
    dilation: Any = 1,
    groups: int = 1,
    data_format: str = "NCHW",
    *_: Any,
    **__: Any,
) -> Restated:
    if padding_algorithm in ("SAME", "VALID"):
        padding = padding_algorithm
    named = dict(bias=bias, stride=stride, padding=padding, dilation=dilation, groups=groups, data_format=data_format)
    return f"paddle.nn.functional.conv{len(weight.shape) - 2}d", [x, weight], named


def _restate_batch_norm(*args: Any) -> Restated:
    is_test, momentum, epsilon, layout, use_global_stats = args[5:10]
    named = dict(training=not is_test, momentum=momentum, epsilon=epsilon, data_format=layout)
    named["use_global_stats"] = bool(use_global_stats or is_test)
    return "paddle.nn.functional.batch_norm", list(args[:5]), named


def _restate_group_norm(x: Any, weight: Any, bias: Any, epsilon: float, groups: int, layout: str) -> Restated:
    return "paddle.nn.functional.group_norm", [x, groups, epsilon, weight, bias, layout], {}


# What layers call in place of a public function. Those with no public form are recorded so that they are counted.
_INTERNAL: dict[str, Callable[..., Restated] | None] = {
    "paddle.nn.functional.conv._conv_nd": _restate_convolution,
    "paddle._C_ops.batch_norm": _restate_batch_norm,
    "paddle._C_ops.group_norm": _restate_group_norm,
    "paddle._C_ops.rnn": None,
    "paddle._C_ops.spectral_norm": None,
    "paddle._C_ops.sync_batch_norm_": None,
}
