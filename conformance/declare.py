"""The public names for declaring APIs. docs/declarations.md explains them."""

from conformance.inputs.draw import Draw
from conformance.inputs.values import Values
from conformance.ops.declaration import Array, Declaration
from conformance.ops.lazy import functional, scipy_linalg, special, torch
from conformance.ops.params import (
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
from conformance.ops.registry import op
from conformance.ops.rules import Invalid, Unspecified, dtype_of, may_refuse, require, require_broadcast, typed

__all__ = [
    "ALL", "BOOL", "COMPLEX", "FLOAT", "INDEX", "INEXACT", "INT", "NUMERIC", "OMIT", "REAL", "SIGNED", "WIDE",
    "Array", "Axis", "Choice", "DType", "Declaration", "Draw", "Drawn", "Invalid", "Param", "Shape", "Tensor",
    "Tensors", "Unspecified", "Values", "as_tensor", "dtype_of", "functional", "may_refuse", "op", "require",
    "require_broadcast", "scipy_linalg", "special", "torch", "typed",
]  # fmt: skip
