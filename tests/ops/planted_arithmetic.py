"""Paddle with wrong answers planted where an exemption would hide them."""

from conformance.adapter import PaddleTarget


def _last_of_a_tie(real):
    return lambda x: x.shape[0] - 1 - real(x.flip(0))


def _constant(real):
    return lambda *args, **kwargs: real(*args, **kwargs).detach().fill_(12345)


def _steep(real):
    """The right value, with a gradient 100 times too large."""

    def function(*args, **kwargs):
        result = real(*args, **kwargs)
        return result.detach() + 100 * (result - result.detach())

    return function


def _steep_values(real):
    def function(*args, **kwargs):
        values, indices = real(*args, **kwargs)
        return _steep(lambda: values)(), indices

    return function


PLANTED = {
    "paddle.argmax": _last_of_a_tie,
    "paddle.argmin": _last_of_a_tie,
    **dict.fromkeys(["paddle.std", "paddle.mean", "paddle.prod", "paddle.cumprod", "paddle.pow"], _constant),
    **dict.fromkeys(["paddle.sum", "paddle.cumsum", "paddle.quantile", "paddle.histogram"], _constant),
    **dict.fromkeys(["paddle.nansum", "paddle.nanmean", "paddle.nanquantile", "paddle.nanmedian"], _steep),
    "paddle.topk": _steep_values,
}


class Planted(PaddleTarget):
    def resolve(self, api):
        real = super().resolve(api)
        return PLANTED[api](real)
