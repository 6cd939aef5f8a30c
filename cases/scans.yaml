# Cumulative operations, differences and the trapezoidal rule.
cases:
  - name: scan-along-each-axis-form
    api: [paddle.cumsum, paddle.logcumsumexp, paddle.cummax, paddle.cummin, paddle.cumprod]
    matrix:
      axis: [null, 0, 1, -1]
    args: [{shape: [2, 3, 4]}, $axis]

  - name: scan-as-a-method
    api: [paddle.Tensor.cumsum, paddle.Tensor.cumsum_, paddle.Tensor.logcumsumexp, paddle.Tensor.cumprod]
    args: [{shape: [4, 5], dtype: float64}, -2]

  - name: scan-0-d
    api: [paddle.cumsum, paddle.logcumsumexp]
    matrix:
      axis: [null, -1]
    args: [{values: 0.5}, $axis]

  - name: scan-with-a-zero-in-each-dimension
    api: [paddle.cumsum, paddle.logcumsumexp]
    matrix:
      shape: [[0, 2, 4], [3, 0, 4], [3, 2, 0]]
      axis: [null, 0, -1]
    args: [{shape: $shape}]
    kwargs: {axis: $axis}
    tags: [zero-size]

  # The next two pull against each other: a fix for either has broken the other.
  - name: cumsum-of-narrow-integers-is-int64
    api: paddle.cumsum
    matrix:
      dtype: [int8, uint8, int16, int32]
    args: [{values: [100, 90, 80, 70], dtype: $dtype}]
    expect: {dtype: int64, values: [100, 190, 270, 340]}

  - name: cumsum-obeys-dtype
    api: [paddle.cumsum, paddle.Tensor.cumsum]
    matrix:
      from: [int32, int64, float32, bool]
      to: [int32, int64, float64]
    args: [{shape: [2, 5], dtype: $from}]
    kwargs: {axis: 1, dtype: $to}
    expect: {dtype: $to}

  - name: logcumsumexp-obeys-dtype
    api: paddle.logcumsumexp
    matrix:
      from: [float32, float64, int32, bool]
      to: [float32, float64]
    args: [{shape: [2, 5], dtype: $from}]
    kwargs: {axis: -1, dtype: $to}
    expect: {dtype: $to}

  - name: scan-integers
    api: [paddle.cumsum, paddle.logcumsumexp, paddle.cumprod, paddle.cummax, paddle.cummin]
    matrix:
      dtype: [int32, int64]
    args: [{shape: [3, 4], dtype: $dtype}, 1]

  - name: logcumsumexp-of-large-values
    api: paddle.logcumsumexp
    args: [{values: [-700, 800, 801, 0], dtype: float64}]

  - name: cumprod-through-a-zero
    api: paddle.cumprod
    args: [{values: [2, 0, 3, 0, 5]}, 0]

  - name: running-extremes-with-ties
    api: [paddle.cummax, paddle.cummin]
    args: [{values: [2, 2, 5, 1, 5, 1]}]
    kwargs: {axis: 0, dtype: int32}

  - name: scan-along-a-missing-axis
    api: [paddle.cumsum, paddle.logcumsumexp, paddle.cumprod]
    matrix:
      axis: [2, -3]
    args: [{shape: [2, 3]}, $axis]
    expect: {error: true}

  - name: differences
    api: paddle.diff
    matrix:
      dtype: [float32, int64, bool]
      n: [1, 2]
      axis: [0, -1]
    args: [{shape: [4, 5], dtype: $dtype}, $n, $axis]

  - name: differences-with-edges
    api: paddle.diff
    args: [{shape: [2, 4]}]
    kwargs: {prepend: {shape: [2, 1]}, append: {shape: [2, 2]}}

  - name: trapezoids-between-points
    api: [paddle.trapezoid, paddle.cumulative_trapezoid]
    matrix:
      points: [[4], [4, 3]]
    args: [{shape: [4, 3]}, {shape: $points}]
    kwargs: {axis: 0}

  - name: trapezoids-of-even-width
    api: [paddle.trapezoid, paddle.cumulative_trapezoid]
    matrix:
      dx: [null, 0.25]
    args: [{shape: [2, 5], dtype: float64}]
    kwargs: {dx: $dx}
