# Sums, products, moments, extremes and medians.
x-moments: &moments [paddle.sum, paddle.mean, paddle.prod, paddle.var, paddle.std]
x-medians: &medians [paddle.median, paddle.nanmedian]

cases:
  - name: reduce-over-each-axis-form
    api: *moments
    matrix:
      axis: [null, 1, -1, [0, -1], {tuple: [2, 1]}, []]
      keepdim: [false, true]
    args: [{shape: [2, 3, 4]}]
    kwargs: {axis: $axis, keepdim: $keepdim}

  - name: reduce-as-a-method
    api: [paddle.Tensor.sum, paddle.Tensor.mean, paddle.Tensor.prod, paddle.Tensor.var, paddle.Tensor.std,
          paddle.Tensor.median, paddle.Tensor.nanmedian, paddle.Tensor.max, paddle.Tensor.logsumexp]
    args: [{shape: [3, 5], dtype: float64}, -2]

  - name: reduce-0-d
    api: [paddle.sum, paddle.mean, paddle.prod, paddle.median, paddle.nanmedian, paddle.max, paddle.logsumexp]
    args: [{values: 1.75}]

  # An empty input still decides the result's shape through axis and keepdim.
  - name: reduce-with-a-zero-in-each-dimension
    api: *moments
    matrix:
      shape: [[0, 2, 4], [3, 0, 4], [3, 2, 0]]
      axis: [null, 1, [0, -1]]
      keepdim: [false, true]
    args: [{shape: $shape}]
    kwargs: {axis: $axis, keepdim: $keepdim}
    tags: [zero-size]

  - name: empty-sum-is-zero
    api: paddle.sum
    args: [{shape: [0, 2], dtype: float64}, 0]
    expect: {values: [0, 0]}
    tags: [zero-size]

  - name: empty-product-is-one
    api: paddle.prod
    args: [{shape: [2, 0], dtype: float64}, 1, true]
    expect: {shape: [2, 1], values: [[1], [1]]}
    tags: [zero-size]

  - name: reduce-to-a-given-dtype
    api: [paddle.sum, paddle.prod, paddle.nansum]
    matrix:
      from: [float32, int32]
      to: [float64, int32, int64]
    args: [{shape: [3, 4], dtype: $from, range: [1, 6]}]
    kwargs: {axis: -1, dtype: $to}
    expect: {dtype: $to}

  - name: mean-to-a-given-dtype
    api: paddle.mean
    matrix:
      from: [float32, int64, bool]
    args: [{shape: [3, 4], dtype: $from}]
    kwargs: {axis: 0, dtype: float64}

  - name: sum-takes-keepdim-before-dtype
    api: paddle.sum
    args: [{shape: [2, 3]}, 1, true, float64]
    expect: {dtype: float64, shape: [2, 1]}

  - name: reduce-integers
    api: [paddle.sum, paddle.mean, paddle.prod, paddle.max, paddle.amin, paddle.count_nonzero]
    matrix:
      dtype: [int32, int64]
      axis: [null, -1]
    args: [{shape: [3, 4], dtype: $dtype}, $axis]

  - name: reduce-booleans
    api: [paddle.sum, paddle.mean, paddle.all, paddle.any, paddle.count_nonzero]
    matrix:
      axis: [null, 0, [-1]]
    args: [{shape: [3, 4], dtype: bool}, $axis]

  - name: sum-of-int32-does-not-overflow
    api: paddle.sum
    args: [{values: [2000000000, 2000000000], dtype: int32}]
    expect: {dtype: int64, values: 4000000000}

  - name: biased-spread
    api: [paddle.var, paddle.std]
    matrix:
      axis: [null, -1, [0, 1]]
    args: [{shape: [2, 3, 4], dtype: float64}]
    kwargs: {axis: $axis, unbiased: false}

  - name: variance-with-a-correction
    api: paddle.var
    args: [{shape: [3, 6]}]
    kwargs: {axis: 1, correction: 2}

  - name: reduce-over-a-missing-axis
    api: [paddle.sum, paddle.mean, paddle.prod, paddle.var, paddle.std, paddle.median, paddle.max]
    matrix:
      axis: [2, -3]
    args: [{shape: [2, 3]}, $axis]
    expect: {error: true}

  - name: other-reductions
    api: [paddle.max, paddle.min, paddle.amax, paddle.amin, paddle.logsumexp, paddle.nansum, paddle.nanmean,
          paddle.all, paddle.any]
    matrix:
      axis: [null, [0, -1]]
      keepdim: [false, true]
    args: [{shape: [2, 3, 4]}]
    kwargs: {axis: $axis, keepdim: $keepdim}

  - name: tied-extremes
    api: [paddle.max, paddle.min, paddle.amax, paddle.amin]
    args: [{values: [[1, 4, 4, 1], [2, 2, 2, 2]]}, 1]

  - name: empty-axis-has-no-extreme
    api: [paddle.max, paddle.min]
    args: [{shape: [2, 0]}, 1]
    expect: {error: true}
    tags: [zero-size]

  - name: logsumexp-of-large-values
    api: paddle.logsumexp
    args: [{values: [[900, 901, 899], [-900, -901, -899]]}, 1]

  - name: reduce-to-a-shape
    api: paddle.reduce_as
    matrix:
      target: [[4], [3, 1], [2, 1, 4]]
    args: [{shape: [2, 3, 4]}, {shape: $target}]

  # Odd and even lengths, since the modes differ only on even ones.
  - name: median-in-both-modes
    api: *medians
    matrix:
      axis: [null, 0, -1]
      keepdim: [false, true]
      mode: [avg, min]
    args: [{shape: [5, 2, 6]}]
    kwargs: {axis: $axis, keepdim: $keepdim, mode: $mode}

  - name: nanmedian-over-several-axes
    api: paddle.nanmedian
    matrix:
      axis: [[0, -1], {tuple: [1, 2]}]
      mode: [avg, min]
    args: [{shape: [3, 2, 4], dtype: float64}]
    kwargs: {axis: $axis, mode: $mode}

  - name: median-of-integers
    api: paddle.median
    matrix:
      dtype: [int32, int64]
      axis: [null, 1]
      mode: [avg, min]
    args: [{shape: [3, 4], dtype: $dtype}]
    kwargs: {axis: $axis, mode: $mode}

  - name: lower-median-keeps-integers
    api: *medians
    matrix:
      dtype: [int32, int64]
    args: [{values: [[9, 2, 7, 4], [-1, 8, 3, 5]], dtype: $dtype}]
    kwargs: {axis: 1, mode: min}
    expect: {dtype: $dtype, values: [4, 3]}

  - name: median-with-a-zero-in-each-dimension
    api: *medians
    matrix:
      shape: [[0, 2, 4], [3, 0, 4], [3, 2, 0]]
      axis: [null, 1]
      mode: [avg, min]
    args: [{shape: $shape}]
    kwargs: {axis: $axis, mode: $mode}
    tags: [zero-size]

  - name: median-meets-nan
    api: *medians
    matrix:
      mode: [avg, min]
    args: [{values: [[3, nan, 1, 2], [4, 8, 6, 5]]}]
    kwargs: {axis: 1, mode: $mode}
    grad: false

  - name: quantile-interpolations
    api: [paddle.quantile, paddle.nanquantile]
    matrix:
      interpolation: [linear, lower, higher, midpoint, nearest]
    args: [{shape: [3, 8], dtype: float64}, [0.125, 0.75]]
    kwargs: {axis: 1, interpolation: $interpolation}
    grad: false

  - name: quantile-over-each-axis-form
    api: paddle.quantile
    matrix:
      axis: [null, -1, [0, 2]]
    args: [{shape: [2, 3, 4]}, 0.375]
    kwargs: {axis: $axis, keepdim: true}
