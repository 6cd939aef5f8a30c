# Tensors from Python data, casts by name, and the APIs that have PyTorch's signatures.
cases:
  - api: [paddle.to_tensor, paddle.tensor, paddle.asarray]
    matrix: {data: [0.1, true, [], [[1, 2], [3, 4]], [1, 2.5]]}
    args: [$data]
  - name: python-floats-keep-their-digits-in-float64
    api: paddle.to_tensor
    args: [[0.1], float64]
    expect: {values: [0.1]}
  - name: ragged-lists
    api: paddle.to_tensor
    args: [[[1, 2], [3]]]
    expect: {error: true}
  - api: [paddle.Tensor.half, paddle.Tensor.double, paddle.Tensor.long, paddle.Tensor.bool, paddle.Tensor.contiguous]
    args: [{shape: [3, 2], layout: transposed}]
  - api: paddle.Tensor.to
    matrix: {destination: [cpu, float64, int32]}
    args: [{shape: [3]}, $destination]
  - api: paddle.Tensor.type_as
    args: [{shape: [3]}, {shape: [1], dtype: float64}]
  - api: paddle.Tensor.set_value
    args: [{shape: [2, 3]}, {shape: [2, 3]}]
  - api: paddle.narrow
    args: [{shape: [2, 5]}, 1, -3, 2]
  - api: paddle.Tensor.repeat
    args: [{shape: [2, 3]}, 2, 1]
  - api: paddle.Tensor.split_with_sizes
    args: [{shape: [5, 2]}, [2, 0, 3]]
  - api: paddle.block_diag
    args: [[{shape: [2, 3]}, {shape: [2]}, {shape: []}]]
  - api: paddle.scatter_reduce
    matrix: {reduce: [sum, mean, amax]}
    args: [{shape: [3, 2]}, 0, {shape: [4, 2], dtype: int64}, {shape: [4, 2]}, $reduce]
  - api: [paddle.Tensor.new_zeros, paddle.Tensor.new_ones]
    args: [{shape: [1], dtype: int32}, 2, 3]
  - api: [paddle.hann_window, paddle.hamming_window, paddle.blackman_window, paddle.bartlett_window, paddle.kaiser_window]
    matrix: {periodic: [true, false]}
    args: [8, $periodic]
  - api: paddle.Tensor.softmax
    args: [{shape: [2, 3]}, -1]
  - api: paddle.nn.functional.dropout1d
    args: [{shape: [8, 8, 3]}, 0.25]
  - api: paddle.nn.functional.triplet_margin_loss
    args: [{shape: [4, 3]}, {shape: [4, 3]}, {shape: [4, 3]}]
    kwargs: {swap: true}
  - api: paddle.nn.functional.multi_label_margin_loss
    args: [{shape: [2, 4]}, {values: [[3, 0, -1, 1], [2, -1, -1, -1]], dtype: int64}]
