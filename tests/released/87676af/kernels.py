"""A project's own torch functions. Most differ from their declarations in the way that a keyword permits."""

import torch


def copy(x):
    return x.clone()


def total(x, y):
    return x + y


def rotate(x):
    return torch.fft.fft(x)


def cancels(x):
    return (x + 1000) - 1000


def count(x):
    return (x > 0).sum().int()


def root(x):
    return torch.where(x < 0, 7.0, x.abs().sqrt())


def positive_part(x):
    return torch.nan_to_num(x, 0.0).relu()


def factors(x):
    return x * 4, torch.full_like(x, 0.25)


def noise(x):
    return x * (torch.rand_like(x) < 0.5)


def largest(x):
    return x[x.argmax()]


def direction(x):
    return -x / x.norm()


def scale(data, factor=2.0):
    return data * factor


def resize(x, *shape):
    return x.reshape(*shape)


def lift_(x):
    return x.unsqueeze_(0)


def step(x, state, train=False):
    if train:
        state.add_(1)
    return x * 2


def wrong(x):
    return x * 3
