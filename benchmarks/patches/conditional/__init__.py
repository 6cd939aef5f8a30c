"""Faults that only some calls show, as in real kernels. They test what a sweep reaches.

They were written without reading the generator. Do not change one to suit it, or it to suit one of them.
"""

from patches.conditional import fourier, indexing, layers, linalg
from patches.conditional.fault import FAULTS

__all__ = ["FAULTS", "fourier", "indexing", "layers", "linalg"]
