"""The public names for declaring APIs. docs/declarations.md explains them."""

from conformance.spec.declaration import Array, Declaration
from conformance.spec.draw import Draw
from conformance.spec.exemptions import because
from conformance.spec.lazy import functional, mpmath, scipy_linalg, special, torch
from conformance.spec.params import (
    ALL,
    BOOL,
    COMPLEX,
    FLOAT,
    INDEX,
    INEXACT,
    INT,
    NUMERIC,
    OMIT,
    REAL,
    SIGNED,
    WIDE,
    Axis,
    Choice,
    Drawn,
    DType,
    Param,
    Shape,
    Tensor,
    Tensors,
    as_tensor,
)
from conformance.spec.registry import op
from conformance.spec.rules import Invalid, Unspecified, dtype_of, may_refuse, require, require_broadcast, typed
from conformance.spec.values import Values

__all__ = [
    "ALL", "BOOL", "COMPLEX", "FLOAT", "INDEX", "INEXACT", "INT", "NUMERIC", "OMIT", "REAL", "SIGNED", "WIDE",
    "Array", "Axis", "Choice", "DType", "Declaration", "Draw", "Drawn", "Invalid", "Param", "Shape", "Tensor",
    "Tensors", "Unspecified", "Values", "as_tensor", "because", "dtype_of", "functional", "may_refuse", "mpmath",
    "op", "require", "require_broadcast", "scipy_linalg", "special", "torch", "typed",
]  # fmt: skip
