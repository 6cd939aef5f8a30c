version: 1
x-small: &small {shape: [2, 3], dtype: float32}
cases:
  - name: magnitudes
    api: paddle.abs
    matrix:
      dtype: [float32, float64, int32]
      layout: [contiguous, transposed]
    args: [{shape: [2, 3], dtype: $dtype, layout: $layout}]
    tags: [smoke]
  - api: [paddle.floor, paddle.sign]
    args: [*small]
    grad: false
  - name: empty
    api: paddle.floor
    args: [{shape: [0, 3]}]
    ref: https://example.org/issues/1
  - name: widens
    api: paddle.cumsum
    args: [{values: [1, 2, 3], dtype: int32}]
    expect: {dtype: int64, values: [1, 3, 6]}
  - api: paddle.cumsum
    args: [{<<: *small, range: [-1, 1]}]
    kwargs: {axis: 1}
    tolerance: {rtol: 1.0e-4, atol: 1.0e-6}
  - api: paddle.cumsum
    args: [*small]
    kwargs: {axis: 5}
    expect: {error: true}
  - call: 'paddle.abs(Tensor([4],"bfloat16"), )'
