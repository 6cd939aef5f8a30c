# Faults of Paddle 3.3.1 in making tensors. Each case fails there.
cases:
  - name: arange-accumulates-its-step
    api: paddle.arange
    args: [-1.0, 306.35, 0.3]

  - name: full-like-rounds-large-integers
    api: paddle.full_like
    args: [{shape: [2], dtype: int64}, 9007199254740993]

  - name: fill-refuses-nan
    api: paddle.Tensor.fill_
    args: [{shape: [2]}, .nan]

  - name: logspace-refuses-zero
    api: paddle.logspace
    args: [0, 4, 0]

  - name: triangle-indices-of-no-rows
    api: paddle.tril_indices
    args: [0, 2, 2]

  - name: size-tensor-of-several-elements
    api: paddle.empty
    args: [[2, {values: [2, 2], dtype: int32}]]

  - name: vander-of-empty-has-no-gradient
    api: paddle.vander
    args: [{shape: [0]}]
