"""The dtypes, ranks and shapes that a draw chooses among."""

from collections.abc import Sequence
from functools import cache

# Most cases keep to dtypes that most kernels have, so that they get judged.
_USUAL_DTYPES = ("float32", "float64", "int64")
_DTYPES_BY_ASPECT = {
    "arguments": ("float32", "float64", "int64", "int32", "bool", "complex64"),
    "values": ("float32", "float64", "int64", "int32"),
    "gradient": ("float32", "float64", "complex64"),
    "big": ("bool", "uint8", "float32"),
}
_DTYPES_BY_RECIPE = {
    "rare": ("float16", "bfloat16", "complex64"),
    "half": ("bfloat16", "float16"),
    "wide": ("float64", "float32"),
}

USUAL_SIZES = (2, 3, 4, 5)
# The last two are short, which keeps a tensor of high rank cheap.
LEADING_DIMS = (
    ("...0", USUAL_SIZES),
    ("...1", USUAL_SIZES),
    ("...2", USUAL_SIZES),
    ("...3", (2, 3)),
    ("...4", (2, 3)),
)
BROADCAST_FORMS = ("whole", "lower rank", "leading 1", "trailing 1", "inner 1", "last only", "0-d")


@cache
def ranks_for(aspect: str, size: str, at_least: int, beside: int) -> tuple[int, ...]:
    """How many dimensions `...` may stand for, in a pattern with `beside` other dimensions."""
    ranks: tuple[int, ...] = (0, 1, 2) if beside else (1, 2, 3)
    if aspect == "0-d":
        ranks = (0, 0, 1, 2)
    elif aspect == "arguments" and size == "usual" and not beside:
        ranks += (4, 5)
    ranks = tuple(rank for rank in ranks if rank >= at_least)
    return ranks[:1] if aspect == "big" else ranks


@cache
def dtypes_for(documented: tuple[str, ...], aspect: str, wanted: str) -> tuple[str, ...]:
    """`wanted` is a recipe's `dtypes`. An API that has none of those gets the aspect's usual ones."""

    def among(dtypes: Sequence[str]) -> tuple[str, ...]:
        return tuple(dtype for dtype in dtypes if dtype in documented)

    if asked := among(_DTYPES_BY_RECIPE.get(wanted, ())):
        return asked
    if wanted == "all" or aspect == "dtypes":
        return documented
    usual = among(_DTYPES_BY_ASPECT.get(aspect, _USUAL_DTYPES))
    if aspect == "big":
        usual = usual[:1]  # the narrowest, to save memory
    return usual or documented[:2]


def in_form(shape: list[int], form: str) -> list[int]:
    """A shape that broadcasts to `shape`, in one of BROADCAST_FORMS."""
    match form:
        case "lower rank":
            return shape[1:]
        case "leading 1":
            return [1, *shape[1:]]
        case "trailing 1":
            return [*shape[:-1], 1]
        case "inner 1":
            return [1 if axis % 2 else size for axis, size in enumerate(shape)]
        case "last only":
            return shape[-1:]
        case "0-d":
            return []
    return shape
