# Faults of Paddle 3.3.1 on sparse tensors, whose zeros are not stored. Each case fails there.
cases:
  - name: sparse-empty-has-no-backward
    api: paddle.sparse.add
    args: [{shape: [0, 3]}, {shape: [0, 3]}]

  - name: sparse-scalars-are-float32
    api: paddle.sparse.rad2deg
    args: [{values: [1.0, 0.0], dtype: float64}]

  - name: sparse-sqrt-of-infinity
    api: paddle.sparse.sqrt
    args: [{values: [.inf, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]}]

  - name: sparse-sum-takes-one-axis
    api: paddle.sparse.sum
    args: [{shape: [2, 3, 4]}, [0, 1]]

  - name: sparse-sum-refuses-int32
    api: paddle.sparse.sum
    args: [{values: [[1, 0], [2, 3]], dtype: int32}, -1]

  - name: sparse-slice-refuses-tensors
    api: paddle.sparse.slice
    args: [{shape: [4, 2]}, [0], {values: [1], dtype: int64}, [3]]

  - name: sparse-softmax-axis-crashes
    api: paddle.sparse.nn.functional.softmax
    args: [{values: [[1.0, 2.0], [0.0, 3.0]]}, 2]

  - name: sparse-windows-misread-padding
    api: paddle.sparse.nn.functional.conv2d
    args: [{shape: [1, 4, 4, 1]}, {shape: [3, 3, 1, 1]}]
    kwargs: {padding: SAME}

  - name: sparse-conv-needs-every-gradient
    api: paddle.sparse.nn.functional.conv2d
    args: [{shape: [1, 5, 5, 2]}, {shape: [3, 3, 2, 2], grad: false}]

  - name: sparse-conv-accepts-misfit-weight
    api: paddle.sparse.nn.functional.conv2d
    args: [{shape: [1, 4, 4, 3]}, {shape: [3, 3, 2, 1]}]
    grad: false

  - name: sparse-pool-ties-each-get-the-gradient
    api: paddle.sparse.nn.functional.max_pool3d
    args: [{values: [[[[[1.0], [1.0]]]]]}, [1, 1, 2]]

  - name: sparse-relu-loses-nan
    api: paddle.sparse.nn.functional.relu
    args: [{values: [.nan, 0.0, 1.0]}]

  - name: sparse-pow-of-minus-infinity
    api: paddle.sparse.pow
    args: [{values: [-.inf, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]}, 3]

  - name: sparse-asinh-gradient-overflows
    api: paddle.sparse.asinh
    args: [{shape: [64], range: [1.0e+20, 1.0e+21]}]

  - name: sparse-abs-of-no-complex-element
    api: paddle.sparse.abs
    args: [{shape: [2], dtype: complex128, range: [0, 0]}]
