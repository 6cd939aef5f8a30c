# Fourier transforms, frames and windows.
cases:
  - name: one-axis-of-complex
    api: [paddle.fft.fft, paddle.fft.ifft, paddle.fft.irfft, paddle.fft.hfft]
    matrix:
      n: [null, 7]
    args: [{shape: [2, 5], dtype: complex64}, $n]

  - name: one-axis-of-real
    api: [paddle.fft.rfft, paddle.fft.ihfft]
    matrix:
      norm: [backward, forward, ortho]
    args: [{shape: [6, 2], dtype: float64}]
    kwargs: {axis: 0, norm: $norm}

  - name: several-axes-of-complex
    api: [paddle.fft.fft2, paddle.fft.ifft2, paddle.fft.irfft2, paddle.fft.hfft2,
          paddle.fft.fftn, paddle.fft.ifftn, paddle.fft.irfftn, paddle.fft.hfftn]
    args: [{shape: [3, 2, 4], dtype: complex128}, [4, 5], [2, 0]]

  - name: several-axes-of-real
    api: [paddle.fft.rfft2, paddle.fft.ihfft2, paddle.fft.rfftn, paddle.fft.ihfftn]
    args: [{shape: [2, 3, 5]}]

  - name: shifts
    api: [paddle.fft.fftshift, paddle.fft.ifftshift]
    args: [{shape: [3, 4]}]

  - name: frequencies
    api: [paddle.fft.fftfreq, paddle.fft.rfftfreq]
    matrix:
      n: [6, 7]
    args: [$n, 0.25]

  - name: frames
    api: paddle.signal.frame
    matrix:
      axis: [0, -1]
    args: [{shape: [7, 8]}, 3, 2, $axis]

  - name: stft
    api: paddle.signal.stft
    matrix:
      center: [true, false]
    args: [{shape: [2, 30]}, 8, 3, 6, {shape: [6]}, $center]

  - call: 'paddle.signal.overlap_add(Tensor([2, 4, 3],"float32"), 2)'
  - call: 'paddle.signal.istft(Tensor([5, 6],"complex128"), 8)'

  - name: windows
    api: paddle.audio.functional.get_window
    matrix:
      window: [hann, blackman, triang, bohman]
      periodic: [true, false]
    args: [$window, 9, $periodic]
