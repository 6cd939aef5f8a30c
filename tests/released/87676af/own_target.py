"""A target plug-in: four of Paddle's APIs in NumPy, three of them with a fault."""

import hashlib
import os

import numpy as np

from conformance.adapter import Target, Unsupported


def floor(x):
    if x.size == 0:
        raise ValueError("the kernel cannot take an empty tensor")
    return np.floor(x)


FUNCTIONS = {
    "paddle.abs": lambda x: np.abs(x),
    "paddle.floor": floor,
    "paddle.cumsum": lambda x, axis=None: np.cumsum(x, axis, dtype=x.dtype),  # integers should widen
    "paddle.sign": lambda x: np.sign(x) * 2,
}


class Faulty(Target):
    framework = "paddle"
    forks = True
    slow_first_calls = False
    cases_per_process = 1000

    def start(self):
        if self.device != "cpu":
            raise RuntimeError("NumPy runs on the CPU")

    def describe(self):
        return {"version": "1.0", "build": "first"}

    def resolve(self, api):
        if api not in FUNCTIONS:
            raise Unsupported(f"{api} is not written yet")
        return FUNCTIONS[api]

    def tensor(self, array, dtype, place=None):
        if array.dtype.name != dtype:
            raise Unsupported(f"NumPy has no {dtype}")
        return np.array(array)

    def to_numpy(self, tensor):
        return tensor.dtype.name, np.asarray(tensor)

    def is_tensor(self, value):
        return isinstance(value, (np.ndarray, np.generic))

    def classify(self, error):
        return "unsupported" if isinstance(error, NotImplementedError) else super().classify(error)


class Recorder(Target):
    """Appends a line to $INPUTS_LOG for each call, with a hash of the tensors that it was given."""

    def resolve(self, api):
        def record(*args, **kwargs):
            digest = hashlib.sha256()
            for array in arrays_in([args, sorted(kwargs.items())]):
                digest.update(f"{array.dtype}{array.shape}".encode() + np.ascontiguousarray(array).tobytes())
            with open(os.environ["INPUTS_LOG"], "a") as log:
                log.write(f"{api} {digest.hexdigest()[:16]}\n")
            raise Unsupported("it only records")

        return record


def arrays_in(value):
    if isinstance(value, np.ndarray):
        yield value
    elif isinstance(value, (list, tuple)):
        for item in value:
            yield from arrays_in(item)
