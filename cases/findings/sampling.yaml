# Faults of Paddle 3.3.1 in random generators, one case a cause. Model-labelled.
cases:
  - name: geometric-is-continuous
    api: paddle.Tensor.geometric_
    args: [{shape: [100]}, 0.3]

  - name: half-precision-rand-reaches-one
    api: paddle.rand_like
    args: [{shape: [200000], dtype: float16}]

  - name: normal-of-two-vectors
    api: [paddle.normal, paddle.log_normal]
    args: [{shape: [3]}, {shape: [3]}]

  - name: empty-sampling-skips-checks
    api: paddle.Tensor.exponential_
    args: [{shape: [0]}, -1.0]
