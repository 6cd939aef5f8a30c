"""A target in NumPy, whose sine is 0.01 % too large."""

import ml_dtypes
import numpy as np

from conformance.adapter import Target, Unsupported


class Faulty(Target):
    framework = "paddle"

    def tensor(self, array, dtype, place=None):
        return np.array(array).view(ml_dtypes.bfloat16 if dtype == "bfloat16" else dtype)

    def resolve(self, api):
        if api == "paddle.sin":
            return lambda x: np.sin(x) * np.float32(1.0001)
        if api == "paddle.reshape":
            raise Unsupported("no views")
        return getattr(np, api.removeprefix("paddle."))
