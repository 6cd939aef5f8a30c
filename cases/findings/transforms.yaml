# Faults of Paddle 3.3.1 in Fourier transforms and signals, one case a cause. Model-labelled.
cases:
  - name: fft-of-no-points
    api: paddle.fft.rfft
    args: [{shape: [0]}]

  - name: fftshift-tensor-shifts
    api: [paddle.fft.fftshift, paddle.fft.ifftshift]
    args: [{shape: [10]}]

  - name: fftshift-last-axis-in-list
    api: [paddle.fft.fftshift, paddle.fft.ifftshift]
    args: [{shape: [2, 4]}]
    kwargs: {axes: [0, -1]}

  - name: fftfreq-negative
    api: [paddle.fft.fftfreq, paddle.fft.rfftfreq]
    args: [-1]

  - name: istft-odd-size
    api: paddle.signal.istft
    args: [{shape: [4, 5], dtype: complex64}, 7]
    kwargs: {hop_length: 2}

  - name: frame-of-empty-batch
    api: paddle.signal.frame
    args: [{shape: [4, 0]}, 2, 2]
    kwargs: {axis: 0}
