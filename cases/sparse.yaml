# Sparse tensors. The target gets each with its zeros not stored, and results are compared dense.
cases:
  - name: sparse-unary
    api:
      - paddle.sparse.abs
      - paddle.sparse.asin
      - paddle.sparse.asinh
      - paddle.sparse.atan
      - paddle.sparse.atanh
      - paddle.sparse.expm1
      - paddle.sparse.log1p
      - paddle.sparse.sin
      - paddle.sparse.sinh
      - paddle.sparse.square
      - paddle.sparse.tan
      - paddle.sparse.tanh
      - paddle.sparse.sqrt
      - paddle.sparse.neg
      - paddle.sparse.deg2rad
      - paddle.sparse.rad2deg
      - paddle.sparse.isnan
      - paddle.sparse.coalesce
      - paddle.sparse.nn.functional.relu
      - paddle.sparse.nn.functional.relu6
      - paddle.sparse.nn.functional.leaky_relu
      - paddle.sparse.nn.functional.softmax
      - paddle.Tensor.coalesce
      - paddle.Tensor.is_coalesced
    args: [{shape: [3, 4, 5]}]

  - name: sparse-binary
    api: [paddle.sparse.add, paddle.sparse.multiply, paddle.sparse.divide, paddle.sparse.mask_as]
    matrix: {dtype: [float32, int64]}
    args: [{shape: [4, 5], dtype: $dtype}, {shape: [4, 5], dtype: $dtype}]

  - name: sparse-difference
    api: paddle.sparse.subtract
    args: [{shape: [4, 5]}, {shape: [4, 5]}]
    grad: false

  - name: sparse-with-a-number
    api: [paddle.sparse.pow, paddle.sparse.multiply, paddle.sparse.divide]
    args: [{shape: [4, 5]}, 3]

  - name: sparse-cast
    api: paddle.sparse.cast
    args: [{shape: [4, 5]}, int32, float64]

  - name: sparse-sum
    api: paddle.sparse.sum
    matrix: {axis: [null, 0, -1], keepdim: [false, true]}
    args: [{shape: [3, 4, 5]}, $axis]
    kwargs: {keepdim: $keepdim}

  - name: sparse-rearranged
    api: paddle.sparse.transpose
    args: [{shape: [3, 4, 5]}, [2, 0, 1]]

  - name: sparse-reshaped
    api: paddle.sparse.reshape
    args: [{shape: [3, 4, 5]}, [0, -1, 2]]

  - name: sparse-sliced
    api: paddle.sparse.slice
    args: [{shape: [3, 4, 5]}, [0, -1], [1, -4], [9, -1]]

  - name: sparse-conv2d
    api: [paddle.sparse.nn.functional.conv2d, paddle.sparse.nn.functional.subm_conv2d]
    args: [{shape: [2, 5, 6, 2]}, {shape: [3, 3, 2, 3]}, {shape: [3]}]
    kwargs: {padding: 1}

  - name: sparse-conv3d
    api: [paddle.sparse.nn.functional.conv3d, paddle.sparse.nn.functional.subm_conv3d]
    args: [{shape: [1, 4, 5, 4, 2]}, {shape: [3, 3, 3, 2, 3]}]

  - name: sparse-pooling
    api: paddle.sparse.nn.functional.max_pool3d
    matrix: {padding: [0, 1]}
    args: [{shape: [1, 4, 5, 4, 2]}, 3, 2, $padding]
