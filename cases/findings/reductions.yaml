# Faults of Paddle 3.3.1 in reductions. docs/findings.md describes each.
cases:
  - name: sum-of-empty-ignores-dtype
    api: [paddle.sum, paddle.nansum]
    args: [{shape: [2, 0], dtype: int64}]
    kwargs: {dtype: float64}

  - name: sum-of-bfloat16-casts-last
    api: paddle.sum
    args: [{values: [1.5, 1.5], dtype: bfloat16}]
    kwargs: {dtype: int32}

  - name: mean-of-int64-in-float32
    api: paddle.mean
    args: [{values: [16777217, 16777217], dtype: int64}]

  - name: prod-gradient-at-zero
    api: paddle.prod
    args: [{values: [2.0, 0.0, 3.0]}]

  - name: std-gradient-of-constant-data
    api: paddle.std
    args: [{values: [2.0, 2.0, 2.0]}]

  - name: var-refuses-unbiased-with-correction
    api: paddle.var
    args: [{shape: [5]}]
    kwargs: {unbiased: false, correction: 2}

  - name: logsumexp-of-infinities
    api: paddle.logsumexp
    args: [{values: [[inf, 1], [-inf, -inf]]}, 1]
    grad: false

  - name: reduce-as-to-the-same-shape
    api: paddle.reduce_as
    args: [{shape: [2], dtype: int32}, {shape: [2], dtype: int32}]

  - name: nanmedian-of-integers-truncates
    api: paddle.nanmedian
    args: [{values: [1, 2], dtype: int32}]

  - name: quantile-of-integers
    api: [paddle.quantile, paddle.nanquantile]
    args: [{values: [1, 5, 9], dtype: int64}, 0.5]
    kwargs: {interpolation: lower}

  - name: quantile-list-of-one
    api: [paddle.quantile, paddle.nanquantile]
    args: [{values: [1.0, 2.0, 3.0, 4.0]}, [0.75]]

  - name: quantile-of-nothing
    api: [paddle.quantile, paddle.nanquantile]
    args: [{shape: [0]}, 0.5]
    grad: false
