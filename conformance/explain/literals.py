"""Values as Python source. Text from a case only ever appears through `repr` or in a one-line comment."""

import base64
import zlib

import numpy as np

from conformance.model.arrays import Array, dtype_name
from conformance.model.text import escaped
from conformance.wire.arrays import STORAGE

LISTED_ELEMENTS = 256  # more are packed into one line
_NON_FINITE = {"nan": "np.nan", "inf": "np.inf", "-inf": "-np.inf"}


def comment(text: str, most: int = 300) -> str:
    shown = escaped(text[:most])
    if len(text) > most:
        shown += "..."
    # In a file's first two lines, Python reads "coding: x" in a comment as the file's encoding.
    return "# " + shown.replace("coding:", "coding :").replace("coding=", "coding =")


def indented(lines: list[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def is_narrow(array: Array) -> bool:
    """Whether NumPy lacks its dtype."""
    return dtype_name(array.dtype) in STORAGE


def scalar(value: object) -> str:
    if isinstance(value, complex | np.complexfloating):
        return f"complex({scalar(value.real)}, {scalar(value.imag)})"
    if isinstance(value, float | np.floating):
        text = str(value)  # for a NumPy float, the shortest text that reads back as the same value
        return _NON_FINITE.get(text, text)
    if isinstance(value, np.generic):
        value = value.item()
    return repr(value)


def _nested(array: Array) -> str:
    if not array.ndim:
        return scalar(array[()])
    return "[" + ", ".join(_nested(np.asarray(row)) for row in array) + "]"


def array_source(array: Array) -> str:
    """An array of a dtype that NumPy lacks is written as float32."""
    if is_narrow(array):
        array = array.astype(np.float32)
    dtype, shape = repr(dtype_name(array.dtype)), list(array.shape)
    if not array.size:
        return f"np.zeros({shape}, {dtype})"
    flat = array.reshape(-1)
    if array.size > 4 and flat[1:].tobytes() == flat[:-1].tobytes():
        return f"np.full({shape}, {scalar(flat[0])}, {dtype})"
    if array.size <= LISTED_ELEMENTS:
        return f"np.array({_nested(array)}, {dtype})"
    packed = base64.b64encode(zlib.compress(array.tobytes(), 1)).decode()
    return f"np.frombuffer(zlib.decompress(base64.b64decode({packed!r})), {dtype}).reshape({shape}).copy()"
