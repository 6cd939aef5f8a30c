"""Dtype names. NumPy stays out of this module so that reading cases is quick."""

ITEM_SIZE = {
    "bool": 1,
    "uint8": 1,
    "uint16": 2,
    "uint32": 4,
    "uint64": 8,
    "int8": 1,
    "int16": 2,
    "int32": 4,
    "int64": 8,
    "float8_e4m3fn": 1,
    "float8_e5m2": 1,
    "float16": 2,
    "bfloat16": 2,
    "float32": 4,
    "float64": 8,
    "complex64": 8,
    "complex128": 16,
}


def is_float(dtype: str) -> bool:
    return "float" in dtype


def is_complex(dtype: str) -> bool:
    return dtype.startswith("complex")


def is_inexact(dtype: str) -> bool:
    return "float" in dtype or dtype.startswith("complex")


def is_integer(dtype: str) -> bool:
    return "int" in dtype


_SHORT_FORMS = {
    "bool_": "bool",
    "boolean": "bool",
    "fp16": "float16",
    "f16": "float16",
    "half": "float16",
    "bf16": "bfloat16",
    "fp32": "float32",
    "f32": "float32",
    "fp64": "float64",
    "f64": "float64",
    "double": "float64",
    "long": "int64",
    "fp8_e4m3fn": "float8_e4m3fn",
    "fp8_e5m2": "float8_e5m2",
}
_OWNERS = ("", "paddle", "torch", "numpy", "np", "jax.numpy", "jnp", "vartype", "datatype")


def canonical(spelling: str) -> str | None:
    """The dtype meant by `Float32`, `fp32` or `paddle.float32`. Not `float` or `int`: frameworks disagree on them."""
    owner, _, name = spelling.strip().lower().rpartition(".")
    name = _SHORT_FORMS.get(name, name)
    return name if name in ITEM_SIZE and owner in _OWNERS else None


def integer_limits(dtype: str) -> tuple[int, int]:
    """The least and the greatest value of an integer dtype or of bool."""
    bits = 1 if dtype == "bool" else 8 * ITEM_SIZE[dtype]
    return (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) if dtype.startswith("int") else (0, 2**bits - 1)
