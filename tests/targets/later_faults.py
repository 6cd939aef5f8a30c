"""Each framework with a fault in a second derivative, and one in an inferred shape. A script can plant them too."""

import time

from conformance.frameworks.jax.target import JaxTarget
from conformance.frameworks.paddle.target import PaddleTarget
from conformance.frameworks.torch.target import TorchTarget


def flat_sine(sin, cos, constant):
    """The right value and the right gradient, but no curvature."""
    return lambda x: sin(constant(x)) + cos(constant(x)) * (x - constant(x))


def plant_in_paddle():
    import paddle

    paddle.sin = flat_sine(paddle.sin, paddle.cos, paddle.Tensor.detach)
    tanh = paddle.tanh
    paddle.tanh = lambda x: tanh(x) if paddle.in_dynamic_mode() else tanh(x)[1:]
    cosh = paddle.cosh
    paddle.cosh = lambda x: cosh(x) if paddle.in_dynamic_mode() else time.sleep(600)


def plant_in_torch():
    import torch

    torch.sin = flat_sine(torch.sin, torch.cos, torch.Tensor.detach)
    tanh = torch.tanh
    torch.tanh = lambda x: tanh(x)[1:] if x.is_meta else tanh(x)


def plant_in_jax():
    import jax

    jax.numpy.sin = flat_sine(jax.numpy.sin, jax.numpy.cos, jax.lax.stop_gradient)
    tanh = jax.numpy.tanh
    jax.numpy.tanh = lambda x: tanh(x) if isinstance(x.shape[0], int) else tanh(x)[:1]


class Paddle(PaddleTarget):
    def start(self):
        super().start()
        plant_in_paddle()


class Torch(TorchTarget):
    def start(self):
        super().start()
        plant_in_torch()


class Jax(JaxTarget):
    def start(self):
        super().start()
        plant_in_jax()
