"""The sizes of a drawn call. Each function changes some of them, and draws the same call again."""

from collections.abc import Iterable

from conformance.model.values import TensorSpec, Value, tensors_in
from conformance.spec.declaration import Declaration
from conformance.spec.draw import Draw
from conformance.spec.params import Tensors

Arguments = dict[str, Value]

BIG = 2**31 + 1
MOST_ELEMENTS = 80_000  # in all the tensors of a case that is not meant to be big
ROOMY = 35  # a vector loop's body of 32, and a tail

# Sizes by the block that they are past. Each class has a prime, and a whole number of vectors.
SIZES_PAST = {
    0: (7, 8, 9, 15, 16, 17, 31, 32),
    32: (33, 37, 64, 65, 67, 127, 129, 257),
    1024: (1025, 1031, 1056),
    4096: (4097, 4099, 4128),
}
BLOCKS = {"vector": (0,), "short": (32, 1024), "block": (32, 1024, 4096), "long": (1024, 4096)}  # by Recipe.size
_LESSER_SIZES = (1031, 129, 67, 33)  # for a call that would be too large, such as one with a square matrix
_LONG_LISTS = (33, 67, 129)
_TILED = (33, 37)  # for two dimensions at once, as the tiles of a product or a transpose have


def tensors_of(arguments: Arguments) -> list[TensorSpec]:
    found = []
    for value in arguments.values():
        if type(value) is TensorSpec:
            found.append(value)
        elif type(value) in (list, tuple, slice):
            found += tensors_in(value)
    return found


def is_affordable(arguments: Arguments) -> bool:
    return sum([tensor.size for tensor in tensors_of(arguments)]) <= MOST_ELEMENTS


def redrawn(d: Draw, names: Iterable[str] = (), size: int = 0) -> Arguments:
    for name in names:
        d.sizes[name] = size
    d.restart()
    return d.call()


def with_size(d: Draw, size: int) -> Arguments | None:
    """This size in one dimension, in two, or in all."""
    names = list(d.sizes)
    if len(names) < 2:
        return redrawn(d, names, size) if names else None
    where = d.pick(f"{size} at", [*names, "several", "all"])
    if where == "several":
        return redrawn(d, d.rng.sample(names, 2), size)
    if where == "all":
        return redrawn(d, names, size)
    return redrawn(d, [where], size)


def emptied(d: Draw, arguments: Arguments) -> Arguments | None:
    """A call with an empty tensor. An API that takes no tensor gets a size of 0."""
    after = with_size(d, 0)
    if after is None or not tensors_of(arguments):
        return after
    return after if any(0 in tensor.shape for tensor in tensors_of(after)) else None


def roomy(d: Draw, arguments: Arguments) -> Arguments:
    if not d.sizes:
        return arguments
    return redrawn(d, list(d.sizes)[-1:], ROOMY)


def past_block(d: Draw, declaration: Declaration, block: int) -> Arguments | None:
    """One role, such as the channels or the length of a list, just past a block."""
    roles = list(d.sizes)
    if not roles:
        return None
    lists = [name for name in d.list_lengths if _may_be_long(declaration, name)]
    if block == 32:
        roles += [f"length of {name}" for name in lists]
        if len(d.sizes) > 1:
            roles.append("two")
    role = d.pick("large role", roles)
    size = d.pick(f"size past {block}", SIZES_PAST[block])
    if size > 64 or role not in d.sizes:
        _shorten_others(d, role)
    if role == "two":
        d.sizes.update(zip(d.rng.sample(list(d.sizes), 2), _TILED))
        return redrawn(d)
    if role not in d.sizes:
        d.list_lengths[role.removeprefix("length of ")] = d.pick("long list", _LONG_LISTS)
        return redrawn(d)
    return _affordable(d, role, size)


def _affordable(d: Draw, role: str, size: int) -> Arguments | None:
    """A call that is too large first has one or two other dimensions cut to 1, and then gets a lesser size."""
    arguments = redrawn(d, [role], size)
    if is_affordable(arguments):
        return arguments
    usual = dict(d.sizes)
    others = [name for name in usual if name != role]
    attempts = [dict.fromkeys(others[:count], 1) for count in (1, 2) if count <= len(others)]
    attempts += [{role: lesser} for lesser in _LESSER_SIZES if lesser < size]
    for attempt in attempts:
        d.sizes.update(usual | attempt)
        arguments = redrawn(d)
        if is_affordable(arguments):
            return arguments
    return None


def _shorten_others(d: Draw, role: str) -> None:
    """The other dimensions only add to the cost. The last stays above 2, since statistics of a pair are degenerate."""
    d.sizes.update(d.least_sizes)
    last = next(reversed(d.sizes))
    if last != role:
        d.sizes[last] = max(d.sizes[last], 3)


def _may_be_long(declaration: Declaration, name: str) -> bool:
    """Not where the result's size is the product of the items' sizes, as in meshgrid, nor where errors multiply."""
    param = declaration.params[name]
    assert isinstance(param, Tensors)
    if callable(param.shape):
        return declaration.rounding.exact
    return "?" not in param.shape


def big(d: Draw) -> Arguments | None:
    """The smallest call in which one tensor crosses 2**31 elements."""
    if not d.sizes:
        return None
    name = d.pick("big at", list(d.sizes)[::-1])

    def largest(size: int) -> int:
        d.sizes.update(dict.fromkeys(d.sizes, 1))
        return max((tensor.size for tensor in tensors_of(redrawn(d, [name], size))), default=size)

    # A draw that builds a list as long as the dimension would never end, so a small size is tried first.
    if largest(4096) < 4096 or len(repr(d.drawn)) > 2000:
        return None
    low, high = 1, BIG
    while low < high:
        middle = (low + high) // 2
        if largest(middle) >= BIG:
            high = middle
        else:
            low = middle + 1
    return redrawn(d, [name], low)
