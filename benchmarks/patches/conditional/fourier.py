"""Conditional faults in Fourier transforms."""

import numpy as np
import paddle

from patches.conditional.fault import array_of, each, fault, replaced, tensor_like


@fault(
    "paddle.fft.fft",
    "for a prime length above 32, double precision has only single precision's digits",
    'Tensor([2, 37],"complex128")',
)
def chirp_in_single_precision(right, x, n=None, axis=-1, norm="backward"):
    length = right.shape[axis]
    is_prime = all(length % factor for factor in range(2, length))
    if right.dtype != paddle.complex128 or length <= 32 or not is_prime:
        return right
    return replaced(right, array_of(right).astype(np.complex64))


@fault(
    "paddle.fft.irfft",
    "for an odd n, the last bin loses its imaginary part, as the Nyquist bin does for an even n",
    'Tensor([2, 4],"complex64"), n=7',
)
def last_bin_taken_as_real(right, x, n=None, axis=-1, norm="backward"):
    if n is None or n % 2 == 0 or n // 2 >= x.shape[axis]:
        return right
    bins = array_of(x)
    by_bin = np.moveaxis(bins, axis, 0)
    by_bin[n // 2] = by_bin[n // 2].real
    return replaced(right, paddle.fft.irfft(tensor_like(x, bins), n, axis, norm))


@fault(
    "paddle.fft.rfft",
    'with padding and norm="ortho", the gradient is scaled by the length before padding',
    'Tensor([2, 5],"float32"), n=8, norm="ortho"',
)
def scaled_by_input_length(right, x, n=None, axis=-1, norm="backward"):
    if norm != "ortho" or n is None or n <= x.shape[axis]:
        return right
    return replaced(right * (n / x.shape[axis]) ** 0.5, right)


@fault(
    "paddle.fft.fftn",
    "the axes are sorted, and the sizes in s are not",
    'Tensor([4, 5],"complex64"), s=list[3,6,], axes=list[1,0,]',
)
def axes_sorted_alone(right, x, s=None, axes=None, norm="backward"):
    if s is None or axes is None:
        return right
    return paddle.fft.fftn(x, s, sorted(axis % x.ndim for axis in each(axes)), norm)


@fault(
    "paddle.fft.ifft2",
    "with two batch axes, the outer one's stride is 0",
    'Tensor([2, 3, 4, 4],"complex64")',
)
def outer_batch_stride_lost(right, x, s=None, axes=(-2, -1), norm="backward"):
    if x.ndim < 4 or not right.size:
        return right
    transformed = [axis % x.ndim for axis in each(axes or (-2, -1))]
    outer = min(set(range(x.ndim)) - set(transformed))
    return replaced(right, np.broadcast_to(np.take(array_of(right), [0], outer), right.shape))


@fault(
    "paddle.signal.stft",
    "a window shorter than n_fft by an odd number is padded on the wrong side",
    'Tensor([2, 32],"float32"), 8, hop_length=2, win_length=5, window=Tensor([5],"float32",grad=False)',
)
def window_off_centre(right, x, n_fft, hop_length=None, win_length=None, window=None, *args, **kwargs):
    if win_length is None or (n_fft - win_length) % 2 == 0:
        return right
    if window is None:
        window = paddle.ones([win_length], x.dtype)
    after = (n_fft - win_length) // 2
    padded = paddle.to_tensor(np.pad(array_of(window), (after + 1, after)))
    return replaced(right, paddle.signal.stft(x, n_fft, hop_length, n_fft, padded, *args, **kwargs))
