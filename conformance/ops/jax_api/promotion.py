"""JAX's promotion lattice, with 64-bit dtypes enabled."""

from collections.abc import Callable, Iterable
from functools import cache

from conformance.declare import Unspecified
from conformance.model.dtypes import ITEM_SIZE, is_complex, is_inexact

Rule = Callable[[str], str]  # from the operands' common dtype to the one that an API computes in

# Python's numbers are weak: they give way to any array of their own kind.
WEAK = {bool: "bool", int: "int", float: "float", complex: "complex"}
_ON_THEIR_OWN = {"int": "int64", "float": "float64", "complex": "complex128"}
_NEXT = {
    "bool": ("int",),
    "int": ("uint8", "int8"),
    "uint8": ("uint16", "int16"),
    "uint16": ("uint32", "int32"),
    "uint32": ("uint64", "int64"),
    "uint64": ("float",),
    "int8": ("int16",),
    "int16": ("int32",),
    "int32": ("int64",),
    "int64": ("float",),
    "float": ("complex", "float16", "bfloat16", "float8_e4m3fn", "float8_e5m2"),
    "float16": ("float32",),
    "bfloat16": ("float32",),
    "float32": ("float64", "complex64"),
    "float64": ("complex128",),
    "complex": ("complex64",),
    "complex64": ("complex128",),
}


@cache
def _reachable(dtype: str) -> frozenset[str]:
    return frozenset({dtype}.union(*map(_reachable, _NEXT.get(dtype, ()))))


def common(dtypes: Iterable[str]) -> str:
    """The least dtype that all of these promote to."""
    shared = frozenset.intersection(*map(_reachable, dtypes))
    if not shared:
        raise Unspecified("an 8-bit float is not promoted to another float")
    least = max(shared, key=lambda dtype: len(_reachable(dtype)))
    return _ON_THEIR_OWN.get(least, least)


def promoted(dtype: str) -> str:
    return dtype


def numeric(dtype: str) -> str:
    return "int32" if dtype == "bool" else dtype


def inexact(dtype: str) -> str:
    if is_inexact(dtype):
        return dtype
    return "float64" if ITEM_SIZE[dtype] == 8 else "float32"


def summed(dtype: str) -> str:
    if is_inexact(dtype):
        return dtype
    return "uint64" if dtype.startswith("u") else "int64"


def counted(dtype: str) -> str:
    return "int64" if dtype == "bool" else dtype


def real_part(dtype: str) -> str:
    return f"float{4 * ITEM_SIZE[dtype]}" if is_complex(dtype) else inexact(dtype)


def as_complex(dtype: str) -> str:
    return "complex128" if real_part(dtype) == "float64" else "complex64"


STATED: dict[Rule, str] = {
    promoted: "Operands promote by JAX's lattice, in which Python's numbers are weak.",
    numeric: "Operands promote by JAX's lattice, and booleans to int32.",
    inexact: "Operands promote by JAX's lattice; then 64-bit integers give float64, and narrower ones float32.",
    summed: "Booleans and integers widen to 64 bits.",
    counted: "Booleans give int64, and other dtypes are kept.",
}
