# Faults of Paddle 3.3.1 whose outcome depends on the heap or the processor: each reads or writes memory that it should
# not. The verdict varies between machines, so no gate runs them. docs/findings.md describes each. Model-labelled.
cases:
  - name: lstm-without-bias-crashes
    call: 'paddle.nn.LSTM(2, 3, bias_hh_attr=False)(Tensor([1, 2, 2],"float32"))'

  - name: deform-conv-mask-alone-has-no-gradient
    api: paddle.vision.ops.deform_conv2d
    args: [{shape: [1, 1, 3, 3], grad: false}, {shape: [1, 2, 3, 3], grad: false}, {shape: [1, 1, 1, 1], grad: false}]
    kwargs: {mask: {shape: [1, 1, 3, 3]}}

  - name: proposals-accept-misfit-shapes
    api: paddle.vision.ops.distribute_fpn_proposals
    args: [{shape: [3, 4]}, 2, 5, 4, 224, false, {shape: [0], dtype: int32}]

  - name: nms-accepts-too-few-scores
    api: paddle.vision.ops.nms
    args: [{shape: [4, 4]}, 0.5, {shape: [3]}]

  - name: incomplete-gamma-does-not-broadcast
    api: paddle.gammaincc
    args: [{values: [1.0, 2.0, 3.0, 4.0]}, {values: 1.5}]
    grad: false

  - name: clip-in-place-of-integers
    api: paddle.Tensor.clip_
    args: [{values: [-3, 4], dtype: int64}]
    kwargs: {min: -1}

  - name: getitem-0-d-bool-beside-other-indices
    api: paddle.Tensor.__getitem__
    args:
      - {shape: [4], dtype: int64}
      - {tuple: [true, ..., true]}

  - name: index-tensors-are-not-checked
    api: paddle.Tensor.__getitem__
    args:
      - {shape: [0], dtype: int64}
      - {values: [0], dtype: int64}

  - name: setitem-value-gradient-uninitialised
    api: paddle.Tensor.__setitem__
    args:
      - {shape: [4, 5], dtype: float64}
      - {values: [0, 2], dtype: int64}
      - {shape: [2, 5], dtype: float64}

  - name: masked-scatter-one-value-short
    api: paddle.masked_scatter_
    args: [{shape: [3], dtype: int64}, {values: [true, true, true], dtype: bool}, {shape: [2], dtype: int64}]

  - name: scatter-spare-updates-gradient
    api: paddle.scatter
    args: [{shape: [3]}, {values: [0, 2], dtype: int64}, {shape: [3]}]

  - name: multiplex-of-no-rows-backward
    api: paddle.multiplex
    args: [[{shape: [0, 2]}, {shape: [0, 2]}], {shape: [0, 1], dtype: int32}]

  - name: scatter-0-d-index-skips-the-shape-check
    api: paddle.scatter
    args: [{shape: [3, 4], grad: false}, {values: 0, dtype: int64}, {shape: [3], grad: false}]

  - name: conv-empty-kernel-gradient
    api: paddle.nn.functional.conv1d
    args: [{shape: [2, 3, 4]}, {shape: [1, 3, 0]}]

  - name: bilinear-of-no-features
    api: paddle.nn.functional.bilinear
    args: [{shape: [5, 0]}, {shape: [5, 5]}, {shape: [4, 0, 5]}]

  - name: max-pool-starts-from-float32-lowest
    api: [paddle.nn.functional.max_pool1d, paddle.nn.functional.adaptive_max_pool1d]
    args: [{values: [[[-1.0e+100, -2.0e+100]]], dtype: float64}, 2]
    kwargs: {return_mask: true}
    grad: false

  - name: max-pool1d-negative-kernel
    api: paddle.nn.functional.max_pool1d
    args: [{shape: [1, 1, 6]}, -1]
    kwargs: {stride: 2, padding: 1}
    grad: false

  - name: negative-pool-output-size-crashes
    api: paddle.nn.functional.adaptive_max_pool2d
    args: [{shape: [3, 3, 3, 5]}, -1]

  - name: max-unpool-of-empty-crashes
    api: paddle.nn.functional.max_unpool3d
    args: [{shape: [2, 2, 5, 0, 0], dtype: int64}, {shape: [2, 2, 5, 0, 0], dtype: int64}, 3]
    kwargs: {padding: 1}

  - name: batch-norm-statistics-of-wrong-size
    api: paddle.nn.functional.batch_norm
    args: [{shape: [2, 5, 2]}, {shape: [3]}, {shape: [3]}]
    kwargs: {data_format: NCL, training: true}
    grad: false

  - name: normalize-0d
    api: paddle.nn.functional.normalize
    args: [{shape: []}]
    kwargs: {axis: 0}
    grad: false

  - name: grid-sample-gradient-at-the-border
    api: paddle.nn.functional.grid_sample
    args: [{values: [[[[5.0, 5.0], [5.0, 5.0]]]]}, {values: [[[[1.0, 0.0]]]]}]
    kwargs: {padding_mode: border}

  - name: conv-transpose-padding-exceeds-output
    api: paddle.nn.functional.conv2d_transpose
    args: [{shape: [2, 3, 4, 4]}, {shape: [3, 2, 1, 1]}, {shape: [2]}]
    kwargs: {stride: [3, 2], padding: 50}

  - name: bmm-empty-inner
    api: paddle.bmm
    args: [{shape: [8, 16, 0]}, {shape: [8, 0, 16]}]
    grad: false

  - name: vector-norm-0d-axis-grad
    api: paddle.linalg.vector_norm
    args: [{shape: []}]
    kwargs: {p: -1, axis: -1, keepdim: true}

  - name: svd-empty-full-basis
    api: paddle.linalg.svd
    args: [{shape: [3, 0], dtype: float64}]
    kwargs: {full_matrices: true}
    grad: false

  - name: qr-empty-batch-grad
    api: paddle.linalg.qr
    args: [{shape: [0, 4, 4]}]

  - name: solve-partial-grad
    api: paddle.linalg.solve
    args: [{shape: [2, 2], dtype: float64, grad: false}, {shape: [2], dtype: float64}]

  - name: triangular-solve-leading-one-grad
    api: paddle.linalg.triangular_solve
    args: [{shape: [1, 2, 2], dtype: float64}, {shape: [1, 1, 2, 3], dtype: float64}]

  - name: triangular-solve-accepts-misfit-sides
    api: paddle.linalg.triangular_solve
    args: [{shape: [2, 2], grad: false}, {shape: [3, 3], grad: false}]

  # A small batch corrupts the heap and fails later, or not at all.
  - name: nll-loss-ignored-labels-corrupt-memory
    api: paddle.nn.functional.nll_loss
    args: [{shape: [4000000, 1]}, {shape: [4000000], dtype: int64}]
    kwargs: {ignore_index: 0}
    grad: false

  - name: alignment-losses-accept-another-batch
    api: paddle.nn.functional.ctc_loss
    args: [{shape: [5, 2, 4]}, {shape: [2, 2], dtype: int32}, {shape: [3], dtype: int64}, {shape: [2], dtype: int64}]

  - name: view-beyond-storage
    api: paddle.as_strided
    args: [{shape: [2, 2], dtype: int64}, [2, 2], [2, 2]]

  - name: slice-scatter-negative-axis
    api: paddle.slice_scatter
    args: [{values: [1, 2, 3, 4], dtype: int32}, {values: [9], dtype: int32}, [-1], [-2], [-1], [1]]

  - name: select-scatter-unchecked-position
    api: paddle.select_scatter
    args: [{shape: [4], dtype: int64}, {shape: [], dtype: int64}, 0, -5]

  - name: overlapping-operand
    call: 'base = Tensor([4],"float32",grad=False); view = paddle.Tensor.__getitem__(base, slice(1,None,None)); other = paddle.Tensor.__getitem__(base, slice(None,-1,None)); paddle.Tensor.add_(view, other); testing paddle.Tensor.add_'

  - name: amax-of-an-empty-axis
    api: [paddle.amax, paddle.amin]
    args: [{shape: [2, 0]}, 1]
    grad: false

  - name: unique-consecutive-axis-out-of-range
    api: paddle.unique_consecutive
    args: [{shape: [6]}]
    kwargs: {axis: -2}

  - name: unique-negative-axis
    api: paddle.unique
    args: [{shape: [4, 5]}]
    kwargs: {axis: -2}

  - name: sparse-subtract-misplaces-gradient
    api: paddle.sparse.subtract
    args: [{values: [1.0, 3.0, 2.0, 0.0]}, {values: [0.0, 3.0, 4.0, 5.0]}]

  - name: sparse-reshape-of-empty
    api: paddle.sparse.reshape
    args: [{shape: [0]}, [1, -1]]

  - name: fft-repeated-axis
    api: paddle.fft.rfft2
    args: [{shape: [0, 0]}]
    kwargs: {s: [1, 1], axes: [0, 0]}
