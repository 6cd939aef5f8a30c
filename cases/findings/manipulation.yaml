# Faults of Paddle 3.3.1 in reshaping, joining, slicing and copying tensors. Each case fails there.
cases:
  - name: negative-number-is-false
    api: [paddle.Tensor.__bool__, paddle.Tensor.__nonzero__]
    args: [{values: -1, dtype: int64}]

  - name: item-ignores-strides
    api: paddle.Tensor.item
    args: [{values: [1, 2, 3], dtype: int64, layout: strided}, 1]

  - name: tolist-of-bfloat16-gives-bits
    api: paddle.tolist
    args: [{values: [1.5], dtype: bfloat16}]

  - name: one-element-tensor-as-a-list
    api: [paddle.reshape, paddle.expand, paddle.roll]
    args: [{shape: [3]}, {values: [3], dtype: int64}]

  - name: assign-makes-a-number-a-vector
    api: paddle.assign
    args: [3]

  - name: reshape-of-empty-does-not-copy-sizes
    api: paddle.reshape
    args: [{shape: [5, 0]}, [0, -1]]

  - name: view-refuses-empty
    api: paddle.view
    args: [{shape: [4, 0]}, [0]]

  - name: view-refuses-0-d
    api: paddle.view
    args: [{shape: []}, [1]]

  - name: unsqueeze-inserts-axes-in-turn
    api: paddle.unsqueeze
    args: [{shape: [2, 3]}, [2, 0]]

  - name: squeeze-of-no-axes-removes-all
    api: paddle.squeeze
    args: [{shape: [1, 3, 1]}, []]

  - name: squeeze-in-place-loses-strides
    api: paddle.squeeze_
    args: [{shape: [1, 4, 1, 5], layout: transposed}, [-1]]

  - name: in-place-change-of-shape-or-dtype-needs-contiguity
    api: paddle.cast_
    args: [{shape: [3, 3], layout: strided}, float64]

  - name: overlapping-view-gradient
    api: paddle.unfold
    args: [{shape: [5]}, 0, 3, 1]

  - name: gradient-through-one-of-several-outputs
    api: paddle.unstack
    args: [{shape: [2, 3]}]
    grad: {outputs: [0]}

  - name: single-input-has-no-backward
    api: [paddle.meshgrid, paddle.broadcast_tensors]
    args: [[{shape: [3]}]]

  - name: split-index-before-the-start
    api: [paddle.tensor_split, paddle.hsplit]
    args: [{shape: [5]}, [-9, 1]]

  - name: repeat-interleave-does-not-broadcast
    api: paddle.repeat_interleave
    args: [{shape: [5]}, {values: 2, dtype: int64}]

  - name: repeat-interleave-refuses-zero
    api: paddle.repeat_interleave
    args: [{shape: [5]}, 0]

  - name: repeat-interleave-trusts-output-size
    api: paddle.repeat_interleave
    args: [{shape: [3], dtype: int64}, 2, 0]
    kwargs: {output_size: 8}

  - name: diag-embed-has-no-gradient
    api: paddle.diag_embed
    args: [{shape: [3]}]

  - name: embedded-diagonal-has-no-gradient
    api: [paddle.diagonal_scatter, paddle.Tensor.fill_diagonal_tensor]
    args: [{shape: [3, 3]}, {shape: [3]}]

  - name: embedded-diagonal-outside-the-matrix
    api: paddle.diagonal_scatter
    args: [{shape: [4, 2], dtype: int64}, {shape: [0], dtype: int64}, 7]

  - name: embedded-diagonal-of-empty-batch
    api: paddle.diagonal_scatter
    args: [{shape: [0, 2, 4, 2]}, {shape: [0, 2, 2]}, 0, 3, 2]

  - name: fill-diagonal-stops-early
    api: paddle.Tensor.fill_diagonal_
    args: [{shape: [5, 2], dtype: int64, range: [2, 9]}, 1, -1]

  - name: fill-diagonal-of-a-vector
    api: paddle.Tensor.fill_diagonal_
    args: [{shape: [2], dtype: int64}, 0]

  - name: crop-of-empty-keeps-minus-one
    api: paddle.crop
    args: [{shape: [3, 0], dtype: int64}, [-1, -1]]

  - name: crop-of-empty-gradient-shape
    api: paddle.crop
    args: [{shape: [2, 0]}, [1, 0]]

  - name: slice-scatter-of-nothing
    api: paddle.slice_scatter
    args: [{shape: [4], dtype: int64}, {shape: [0], dtype: int64}, [0], [1], [1], [1]]

  - name: repeated-axis-is-accepted
    api: [paddle.flip, paddle.squeeze]
    args: [{shape: [1, 2], dtype: int64}, [0, -2]]

  - name: unfold-accepts-axis-out-of-range
    api: paddle.unfold
    args: [{shape: [2], dtype: int64}, -2, 2, 1]

  - name: short-permutation-is-accepted
    api: [paddle.permute, paddle.transpose]
    args: [{shape: [3, 2], dtype: int64}, [0]]

  - name: broadcast-to-accepts-minus-two
    api: paddle.broadcast_to
    args: [{shape: [1], dtype: int64}, [-2]]

  - name: empty-manipulation-skips-checks
    api: paddle.split
    args: [{shape: [3, 0]}, [8], -1]

  - name: complex-of-float64-loses-digits
    api: paddle.Tensor.__complex__
    args: [{values: 0.1, dtype: float64}]

  - name: narrow-of-view-gradient
    api: paddle.narrow
    args: [{shape: [4], layout: broadcast}, 0, 0, 2]
