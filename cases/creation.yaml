# Tensors made from numbers.
cases:
  - name: constants
    api: [paddle.zeros, paddle.ones, paddle.empty]
    matrix: {shape: [[], [2, 0], {values: [2, 3], dtype: int32}]}
    args: [$shape, int64]
  - name: sizes-one-by-one
    api: [paddle.zeros, paddle.ones]
    args: [2, 3]
    expect: {dtype: float32, shape: [2, 3]}
  - api: [paddle.zeros_like, paddle.ones_like, paddle.empty_like]
    matrix: {dtype: [null, bool]}
    args: [{shape: [2, 3], dtype: float64, fill: special}, $dtype]
  - api: paddle.full
    matrix: {value: [0.1, -.inf], dtype: [float16, float64, complex64]}
    args: [[2, 3], $value, $dtype]
  - name: full-keeps-large-integers
    api: paddle.full
    args: [[1], 9007199254740993, int64]
    expect: {values: [9007199254740993]}
  - api: [paddle.full_like, paddle.Tensor.fill_]
    args: [{shape: [3, 2], layout: transposed}, 2.5]
  - api: paddle.Tensor.zero_
    args: [{shape: [5], fill: special}]
  - name: negative-size
    api: [paddle.zeros, paddle.ones]
    args: [[2, -3]]
    expect: {error: true}

  - api: paddle.eye
    matrix: {columns: [null, 0, 5]}
    args: [3, $columns]
  - api: [paddle.tril_indices, paddle.triu_indices]
    matrix: {offset: [-1, 2]}
    args: [3, 5, $offset]

  - name: arange-of-integers
    api: paddle.arange
    args: [7, 0, -3]
    expect: {dtype: int64, values: [7, 4, 1]}
  - api: paddle.arange
    matrix: {dtype: [null, float64]}
    args: [-1, 1.05, 0.3, $dtype]
  - api: [paddle.linspace, paddle.logspace]
    matrix: {num: [1, 7, {values: 4, dtype: int32}]}
    args: [-1, 2, $num]
  - api: paddle.vander
    matrix: {increasing: [false, true], dtype: [float64, int32]}
    args: [{shape: [4], dtype: $dtype}, 3, $increasing]
