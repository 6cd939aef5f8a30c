"""A vendor's target in NumPy, with gradients. Some kernels are right in an unusual way, and some are wrong."""

import os
import time

import numpy as np

from conformance.adapter import Target, Unsupported


def matmul(x, y):
    """Right, but it rounds after each term, from the last to the first."""
    total = np.zeros((x.shape[0], y.shape[1]), x.dtype)
    for k in reversed(range(x.shape[1])):
        total += x[:, k, None] * y[k]
    return total


def tanh(x):
    time.sleep(float(os.environ.get("TANH_SECONDS", "0")))
    return np.tanh(x)


# Each has its forward kernel, and its backward one.
KERNELS = {
    "paddle.matmul": (matmul, lambda g, x, y: [matmul(g, y.T), matmul(x.T, g)]),
    "paddle.tanh": (tanh, lambda g, x: [g * (1 - np.tanh(x) ** 2)]),
    "paddle.abs": (np.abs, lambda g, x: [np.where(x < 0, -g, g)]),  # at 0, another subgradient than torch's
    "paddle.exp": (lambda x: np.exp(x) * x.dtype.type(1.0001), lambda g, x: [g * np.exp(x)]),  # a wrong value
    "paddle.sin": (np.sin, lambda g, x: [g * np.cos(x) * x.dtype.type(1.001)]),  # a wrong gradient
}


class Device(Target):
    framework = "paddle"
    gradients = True

    def resolve(self, api):
        if api not in KERNELS:
            raise Unsupported(f"no {api}")
        forward, self._backward = KERNELS[api]
        return forward

    def backward(self, outputs, cotangents, inputs):
        return self._backward(cotangents[0], *inputs)
