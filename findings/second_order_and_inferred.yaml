# Faults of Paddle 3.3.1, shrunk from a sweep of every API. docs/findings.md describes each. Model-labelled.
cases:
  - name: accuracy-infers-its-inputs-dtype
    api: paddle.metric.accuracy
    args: [{shape: [1, 1], dtype: float64, values: [1.0]}, {shape: [1, 1], dtype: int64}]
    grad: false
    infer: true
  - name: affine-grid-infers-unknown-sizes
    api: paddle.nn.functional.affine_grid
    args: [{shape: [1, 2, 3], dtype: float32, values: [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]}, [1, 2, 4, 2]]
    grad: false
    infer: true
  - name: arange-infers-its-length-in-floats
    api: paddle.arange
    kwargs: {start: 9007199254740813, end: 9007199254740995}
    grad: false
    infer: true
  - name: atan2-infers-1-for-an-unknown-size
    api: paddle.atan2
    args: [{shape: [1, 1], dtype: float32, values: [1.0]}, {shape: [0], dtype: float32}]
    grad: false
    infer: true
  - name: audio-frequencies-infer-no-size
    api: paddle.audio.functional.fft_frequencies
    args: [1, 1]
    grad: false
    infer: true
  - name: audio-frequencies-infer-no-size
    api: paddle.audio.functional.mel_frequencies
    grad: false
    infer: true
  - name: batch-norm-second-order-in-inference
    api: paddle.nn.functional.batch_norm
    args: [{shape: [1, 1], dtype: float32, values: [1.0]}, {shape: [1], dtype: float32, values: [1.0]}, {shape: [1], dtype: float32, values: [1.0]}]
    grad: {order: 2}
  - name: batch-norm-second-order-raises
    api: paddle.nn.functional.batch_norm
    args: [{shape: [1, 1, 2], dtype: float32, values: [1.0, 2.0]}, {shape: [1], dtype: float32, values: [1.0]}, {shape: [1], dtype: float32, values: [1.0]}]
    kwargs: {training: true}
    grad: {order: 2}
  - name: bincount-infers-its-weights-dtype
    api: paddle.bincount
    args: [{shape: [1], dtype: int64}]
    kwargs: {weights: {shape: [1], dtype: int64}, minlength: 3}
    grad: false
    infer: true
  - name: combinations-infers-no-length
    api: paddle.Tensor.combinations
    args: [{shape: [2], dtype: float32, values: [1.0, 2.0]}]
    grad: false
    infer: true
  - name: compat-split-of-unknown-size-aborts
    api: paddle.compat.split
    args: [{shape: [1], dtype: float32, values: [-0.60902345]}, 1]
    grad: false
    infer: true
  - name: compat-split-static-refuses-empty-sections
    api: paddle.functional.split
    args: [{shape: [1], dtype: float32, values: [1.0]}, [0, 1]]
    grad: false
    infer: true
  - name: complex-number-infers-complex128
    api: paddle.Tensor.__add__
    args: [{shape: [4, 5, 2], dtype: bool}, {complex: [0.0, 1.0]}]
    grad: false
    infer: true
  - name: complex-number-infers-complex128
    api: paddle.Tensor.__mul__
    args: [{shape: [1], dtype: float32, values: [0.0]}, {complex: [0.0, 1.0]}]
    grad: false
    infer: true
  - name: complex-number-infers-complex128
    api: paddle.Tensor.__radd__
    args: [{shape: [1], dtype: float32, values: [1.0]}, {complex: [0.0, 1.0]}]
    grad: false
    infer: true
  - name: concat-second-order-with-a-frozen-input
    api: paddle.Tensor.diff
    args: [{shape: [1], dtype: float32, values: [1.0], grad: false}]
    kwargs: {prepend: {shape: [1], dtype: float32, values: [1.0]}}
    grad: {order: 2}
  - name: concat-second-order-with-a-frozen-input
    api: paddle.block_diag
    args: [[{shape: [], dtype: float32, values: [1.0]}, {shape: [], dtype: float32, values: [1.0]}]]
    grad: {order: 2}
  - name: concat-second-order-with-a-frozen-input
    api: paddle.cat
    args: [[{shape: [1], dtype: float32, values: [1.0], grad: false}, {shape: [1], dtype: float32, values: [1.0]}]]
    grad: {order: 2}
  - name: concat-second-order-with-a-frozen-input
    api: paddle.column_stack
    args: [[{shape: [1], dtype: float32, values: [1.0], grad: false}, {shape: [1], dtype: float32, values: [1.0]}]]
    grad: {order: 2}
  - name: concat-second-order-with-a-frozen-input
    api: paddle.dstack
    args: [[{shape: [1], dtype: float32, values: [1.0]}, {shape: [1], dtype: float32, values: [1.0], grad: false}]]
    grad: {order: 2}
  - name: concat-second-order-with-a-frozen-input
    api: paddle.hstack
    args: [[{shape: [], dtype: float32, values: [1.0]}, {shape: [], dtype: float32, values: [1.0], grad: false}]]
    grad: {order: 2}
  - name: concat-second-order-with-a-frozen-input
    api: paddle.row_stack
    args: [[{shape: [1], dtype: float32, values: [1.0], grad: false}, {shape: [1], dtype: float32, values: [1.0]}]]
    grad: {order: 2}
  - name: concat-second-order-with-a-frozen-input
    api: paddle.stack
    args: [[{shape: [3, 2, 3], dtype: float32}, {shape: [3, 2, 3], dtype: float32}, {shape: [3, 2, 3], dtype: float32, grad: false}, {shape: [3, 2, 3], dtype: float32}, {shape: [3, 2, 3], dtype: float32}]]
    kwargs: {axis: 0}
    grad: {order: 2}
  - name: conv-transpose-infers-from-unknown-kernel
    api: paddle.nn.functional.conv1d_transpose
    args: [{shape: [1, 2, 1], dtype: float32, values: [1.0, 2.0]}, {shape: [1, 1, 1], dtype: float32, values: [1.0]}]
    kwargs: {data_format: NLC}
    grad: false
    infer: true
  - name: conv-transpose-infers-from-unknown-kernel
    api: paddle.nn.functional.conv2d_transpose
    args: [{shape: [1, 1, 2, 1], dtype: float32, values: [1.0, 2.0]}, {shape: [1, 1, 1, 1], dtype: float32, values: [1.0]}]
    grad: false
    infer: true
  - name: conv-transpose-infers-from-unknown-kernel
    api: paddle.nn.functional.conv3d_transpose
    args: [{shape: [1, 2, 1, 1, 1], dtype: float32, values: [1.0, 2.0]}, {shape: [1, 1, 1, 1, 1], dtype: float32, values: [1.0]}]
    kwargs: {data_format: NDHWC}
    grad: false
    infer: true
  - name: conv-transpose-second-order-raises
    api: paddle.nn.functional.conv1d_transpose
    args: [{shape: [1, 1, 1], dtype: float32, values: [1.0], grad: false}, {shape: [1, 1, 1], dtype: float32, values: [1.0]}]
    grad: {order: 2}
  - name: conv-transpose-second-order-raises
    api: paddle.nn.functional.conv2d_transpose
    args: [{shape: [1, 1, 1, 1], dtype: float32, values: [1.0]}, {shape: [1, 1, 1, 1], dtype: float32, values: [1.0], grad: false}]
    grad: {order: 2}
  - name: conv-weight-gradient-has-no-second-order
    api: paddle.nn.functional.conv1d
    args: [{shape: [1, 1, 1], dtype: float32, values: [1.0]}, {shape: [1, 1, 1], dtype: float32, values: [1.0]}]
    grad: {order: 2}
  - name: conv-weight-gradient-has-no-second-order
    api: paddle.nn.functional.conv2d
    args: [{shape: [1, 4, 1, 1], dtype: float32, values: [1.0, 2.0, 3.0, 4.0]}, {shape: [2, 2, 1, 1], dtype: float32, values: [1.0, 2.0, 3.0, 4.0]}]
    kwargs: {groups: 2}
    grad: {order: 2}
  - name: conv3d-second-order-of-empty-crashes
    api: paddle.conv3d
    args: [{shape: [0, 1, 1, 1, 1], dtype: float32}, {shape: [1, 1, 1, 1, 1], dtype: float32, values: [1.0]}]
    grad: {order: 2}
  - name: crop-infers-minus-one
    api: paddle.crop
    args: [{shape: [2], dtype: float32, values: [1.0, 2.0]}]
    kwargs: {shape: [-1]}
    grad: false
    infer: true
  - name: cumulative-trapezoid-infers-0
    api: paddle.Tensor.cumulative_trapezoid
    args: [{shape: [2], dtype: float32, values: [1.0, 2.0]}]
    grad: false
    infer: true
  - name: empty-matmul-second-order-raises
    api: paddle.Tensor.mm
    args: [{shape: [0], dtype: float32}, {shape: [4, 0, 3], dtype: float32}]
    grad: {order: 2}
  - name: flattened-scan-infers-a-negative-size
    api: paddle.Tensor.cumsum
    args: [{shape: [1, 2], dtype: float32, values: [2.0, 2.0]}]
    grad: false
    infer: true
  - name: flattened-scan-infers-a-negative-size
    api: paddle.Tensor.logcumsumexp
    args: [{shape: [1, 2], dtype: float32, values: [1.0, 2.0]}]
    grad: false
    infer: true
  - name: float-functions-infer-integers
    api: paddle.Tensor.log1p
    args: [{shape: [1], dtype: int32, values: [2]}]
    grad: false
    infer: true
  - name: float-functions-infer-integers
    api: paddle.Tensor.logaddexp
    args: [{shape: [1], dtype: int64, values: [1]}, {shape: [1], dtype: int64, values: [3]}]
    grad: false
    infer: true
  - name: float-functions-infer-integers
    api: paddle.exp
    args: [{shape: [1], dtype: int64, values: [1]}]
    grad: false
    infer: true
  - name: float-functions-infer-integers
    api: paddle.log10
    args: [{shape: [1], dtype: int64, values: [5]}]
    grad: false
    infer: true
  - name: float-functions-infer-integers
    api: paddle.log2
    args: [{shape: [1], dtype: int64, values: [5]}]
    grad: false
    infer: true
  - name: hypot-second-order-raises
    api: paddle.Tensor.cdist
    args: [{shape: [1, 1], dtype: float32, values: [1.0]}, {shape: [1, 1], dtype: float32, values: [2.0999999046325684]}]
    kwargs: {compute_mode: use_mm_for_euclid_dist}
    grad: {order: 2}
  - name: hypot-second-order-raises
    api: paddle.Tensor.pow
    args: [{shape: [1], dtype: float32}, 0]
    grad: {order: 2}
  - name: hypot-second-order-raises
    api: paddle.linalg.vector_norm
    args: [{shape: [1, 1], dtype: float32, values: [1.0]}]
    kwargs: {axis: {tuple: [1, 0]}}
    grad: {order: 2}
  - name: hypot-second-order-raises
    api: paddle.std
    args: [{shape: [1], dtype: float32, values: [1.0]}]
    grad: {order: 2}
  - name: hypot-second-order-raises
    api: paddle.var
    args: [{shape: [1], dtype: float32, values: [1.0]}]
    grad: {order: 2}
  - name: in-place-form-loses-second-order
    api: paddle.acos_
    args: [{shape: [1], dtype: float32, values: [0.8700000047683716]}]
    grad: {order: 2}
  - name: in-place-form-loses-second-order
    api: paddle.cos_
    args: [{shape: [1], dtype: float32, values: [1.0]}]
    grad: {order: 2}
  - name: in-place-form-loses-second-order
    api: paddle.log_
    args: [{shape: [1], dtype: float32, values: [1.0]}]
    grad: {order: 2}
  - name: in-place-form-loses-second-order
    api: paddle.multiply_
    args: [{shape: [1], dtype: float32, values: [1.0]}, {shape: [1], dtype: float32, values: [1.0]}]
    grad: {order: 2}
  - name: in-place-form-loses-second-order
    api: paddle.nn.functional.elu_
    args: [{shape: [1], dtype: float32, values: [-0.20999999344348907]}]
    grad: {order: 2}
  - name: in-place-form-loses-second-order
    api: paddle.nn.functional.silu
    args: [{shape: [1], dtype: float32, values: [1.0]}]
    kwargs: {inplace: true}
    grad: {order: 2}
  - name: in-place-form-loses-second-order
    api: paddle.sin_
    args: [{shape: [1], dtype: float32, values: [1.0]}]
    grad: {order: 2}
  - name: in-place-form-loses-second-order
    api: paddle.sinc_
    args: [{shape: [1], dtype: float32, values: [2.5999999046325684]}]
    grad: {order: 2}
  - name: in-place-form-loses-second-order
    api: paddle.square_
    args: [{shape: [1], dtype: float32, values: [1.0]}]
    grad: {order: 2}
  - name: instance-norm-second-order-raises
    api: paddle.nn.functional.instance_norm
    args: [{shape: [1, 1], dtype: float32, values: [1.0]}]
    grad: {order: 2}
  - name: interpolate-area-static-size-tensor
    api: paddle.nn.functional.interpolate
    args: [{shape: [1, 1, 1, 1, 1], dtype: float32, values: [1.0]}]
    kwargs: {size: {shape: [3], dtype: int64, values: [3, 8, 2]}, mode: area}
    grad: false
    infer: true
  - name: interpolate-recompute-scales-unknown-size
    api: paddle.nn.functional.interpolate
    args: [{shape: [1, 1, 1, 1], dtype: float32, values: [1.0]}]
    kwargs: {scale_factor: 2, recompute_scale_factor: true}
    grad: false
    infer: true
  - name: linalg-infers-its-inputs-dtype
    api: paddle.linalg.matrix_rank
    args: [{shape: [1, 1], dtype: complex64}]
    grad: false
    infer: true
  - name: linspace-infers-no-length
    api: paddle.histogramdd
    args: [{shape: [2, 1], dtype: float32, values: [1.0, 2.0]}]
    grad: false
    infer: true
  - name: linspace-infers-no-length
    api: paddle.linspace
    args: [1, 1, 1]
    grad: false
    infer: true
  - name: linspace-infers-no-length
    api: paddle.logspace
    args: [0.1, 0.7, 1]
    grad: false
    infer: true
  - name: lstsq-infers-a-float-rank
    api: paddle.Tensor.lstsq
    args: [{shape: [1, 1], dtype: float32}, {shape: [1, 1], dtype: float32, values: [1.0]}]
    grad: false
    infer: true
  - name: lstsq-infers-a-float-rank
    api: paddle.Tensor.lstsq
    args: [{shape: [1, 1], dtype: float64}, {shape: [1, 1], dtype: float64, values: [1.0]}]
    grad: false
    infer: true
  - name: lstsq-infers-residuals-from-unknown-size
    api: paddle.Tensor.lstsq
    args: [{shape: [1, 1], dtype: float32}, {shape: [1, 1], dtype: float32, values: [1.0]}]
    kwargs: {driver: gels}
    grad: false
    infer: true
  - name: masked-fill-second-order-raises
    api: paddle.masked_fill
    args: [{shape: [2], dtype: float64}, {shape: [], dtype: bool}, {shape: [], dtype: float64}]
    grad: {order: 2}
  - name: matmul-infers-1-for-an-unknown-batch
    api: paddle.Tensor.__matmul__
    args: [{shape: [2, 1, 1], dtype: float32, values: [-1.0, -2.0]}, {shape: [1, 1, 1], dtype: float32}]
    grad: false
    infer: true
  - name: matmul-of-vectors-second-order-shape
    api: paddle.Tensor.__rmatmul__
    args: [{shape: [1], dtype: float32, values: [1.0]}, {shape: [1], dtype: float32, values: [1.0]}]
    grad: {order: 2}
  - name: matmul-of-vectors-second-order-shape
    api: paddle.mm
    args: [{shape: [1], dtype: float32, values: [1.0]}, {shape: [1], dtype: float32, values: [1.0]}]
    grad: {order: 2}
  - name: matmul-second-order-crash
    api: paddle.Tensor.__matmul__
    args: [{shape: [3, 3], dtype: float64}, {shape: [3, 3, 3, 2], dtype: float64}]
    grad: {order: 2}
  - name: matmul-second-order-crash
    api: paddle.Tensor.__rmatmul__
    args: [{shape: [3, 2, 2, 3], dtype: float32}, {shape: [3, 2], dtype: float32}]
    grad: {order: 2}
  - name: multi-label-margin-static-int32
    api: paddle.nn.functional.multi_label_margin_loss
    args: [{shape: [1, 1], dtype: float32, values: [1.0]}, {shape: [1, 1], dtype: int32}]
    grad: false
    infer: true
  - name: nanquantile-of-empty-infers-1
    api: paddle.Tensor.nanquantile
    args: [{shape: [0, 0, 1], dtype: int64}, 0.5]
    kwargs: {axis: -1, keepdim: true, interpolation: higher}
    grad: false
    infer: true
  - name: overlap-add-infers-float32
    api: paddle.Tensor.istft
    args: [{shape: [5, 2], dtype: complex128, values: [{complex: [1.0, 0.0]}, {complex: [2.0, 0.0]}, {complex: [3.0, 0.0]}, {complex: [4.0, 0.0]}, {complex: [5.0, 0.0]}, {complex: [6.0, 0.0]}, {complex: [7.0, 0.0]}, {complex: [8.0, 0.0]}, {complex: [9.0, 0.0]}, {complex: [1.0, 0.0]}]}, 8]
    grad: false
    infer: true
  - name: overlap-add-infers-float32
    api: paddle.signal.overlap_add
    args: [{shape: [1, 1], dtype: float64, values: [1.0]}, 1]
    grad: false
    infer: true
  - name: overlap-add-infers-float32
    api: paddle.signal.overlap_add
    args: [{shape: [1, 2], dtype: int32, values: [1, 2]}, 1]
    grad: false
    infer: true
  - name: overlap-add-infers-from-unknown-size
    api: paddle.signal.overlap_add
    args: [{shape: [1, 2], dtype: float32, values: [1.0, 2.0]}, 1]
    grad: false
    infer: true
  - name: pad-second-order-adds-the-value
    api: paddle.nn.functional.pad
    args: [{shape: [1, 1, 1], dtype: float32, values: [1.0]}, [1, 1, 1, 1, 1, 1]]
    kwargs: {value: 2.0}
    grad: {order: 2}
  - name: pdist-infers-no-length
    api: paddle.nn.functional.pdist
    args: [{shape: [1, 2], dtype: float32, values: [1.0, 2.0]}]
    grad: false
    infer: true
  - name: proposals-infer-float-counts
    api: paddle.vision.ops.generate_proposals
    args: [{shape: [5, 3, 1, 1], dtype: float32}, {shape: [5, 12, 1, 1], dtype: float32}, {shape: [5, 2], dtype: float32}, {shape: [1, 1, 3, 4], dtype: float32}, {shape: [1, 1, 3, 4], dtype: float32}]
    kwargs: {pre_nms_top_n: 10, nms_thresh: 0.25, min_size: 40.0, pixel_offset: true, return_rois_num: true}
    grad: false
    infer: true
  - name: put-along-axis-second-order-only-adds
    api: paddle.Tensor.put_along_axis
    args: [{shape: [3, 2], dtype: float64, grad: false}, {shape: [3, 1], dtype: int64}, {shape: [2], dtype: float64}, 0]
    kwargs: {reduce: mean}
    grad: {order: 2}
  - name: put-along-axis-second-order-only-adds
    api: paddle.Tensor.put_along_axis
    args: [{shape: [3], dtype: float64}, {shape: [3], dtype: int32}, 2, 0]
    kwargs: {broadcast: false}
    grad: {order: 2}
  - name: put-along-axis-second-order-only-adds
    api: paddle.Tensor.put_along_axis_
    args: [{shape: [2], dtype: float32}, {shape: [2], dtype: int64}, {shape: [], dtype: float32}, -1]
    kwargs: {include_self: false}
    grad: {order: 2}
  - name: put-along-axis-second-order-only-adds
    api: paddle.Tensor.put_along_axis_
    args: [{shape: [2], dtype: float64}, {shape: [2], dtype: int32}, {shape: [1], dtype: float64}, 0]
    grad: {order: 2}
  - name: put-along-axis-second-order-only-adds
    api: paddle.Tensor.scatter_reduce
    args: [{shape: [3], dtype: float64}, 0, {shape: [2], dtype: int32}, {shape: [2], dtype: float64}, amax]
    grad: {order: 2}
  - name: put-along-axis-second-order-only-adds
    api: paddle.Tensor.scatter_reduce
    args: [{shape: [3], dtype: float32}, -1, {shape: [2], dtype: int64}, {shape: [2], dtype: float32}, prod]
    grad: {order: 2}
  - name: put-along-axis-second-order-only-adds
    api: paddle.scatter_reduce
    args: [{shape: [3], dtype: float64}, -1, {shape: [2], dtype: int64}, {shape: [2], dtype: float64, grad: false}, amax]
    grad: {order: 2}
  - name: scale-act-has-no-second-order
    api: paddle.scale
    args: [{shape: [1], dtype: float32, values: [1.0]}]
    kwargs: {act: sigmoid}
    grad: {order: 2}
  - name: second-order-of-empty-raises
    api: paddle.Tensor.tensordot
    args: [{shape: [0, 0, 0], dtype: float64}, {shape: [0, 0, 0], dtype: float64}]
    grad: {order: 2}
  - name: second-order-of-empty-raises
    api: paddle.index_add_
    args: [{shape: [4, 0], dtype: float32}, {shape: [4], dtype: int64}, -2, {shape: [4, 0], dtype: float32}]
    grad: {order: 2}
  - name: second-order-of-empty-raises
    api: paddle.index_put
    args: [{shape: [0, 0, 0], dtype: float32}, {tuple: [{shape: [2, 0], dtype: int32}, {shape: [0], dtype: int32}]}, {shape: [2, 0, 0], dtype: float32}]
    kwargs: {accumulate: true}
    grad: {order: 2}
  - name: second-order-of-empty-raises
    api: paddle.linalg.matmul
    args: [{shape: [0], dtype: float32}, {shape: [0], dtype: float32}]
    grad: {order: 2}
  - name: signbit-infers-0
    api: paddle.Tensor.isneginf
    args: [{shape: [1], dtype: int8}]
    grad: false
    infer: true
  - name: signbit-infers-0
    api: paddle.Tensor.signbit
    args: [{shape: [1], dtype: float32, values: [7.0]}]
    grad: false
    infer: true
  - name: signbit-infers-0
    api: paddle.isposinf
    args: [{shape: [1], dtype: int64}]
    grad: false
    infer: true
  - name: sparse-coo-tensor-infers-its-values-dtype
    api: paddle.sparse.sparse_coo_tensor
    args: [{shape: [1, 1], dtype: int64}, {shape: [1], dtype: float64, values: [1.0]}]
    kwargs: {shape: [2], dtype: float32}
    grad: false
    infer: true
  - name: static-cond-of-empty-raises
    api: paddle.Tensor.cond
    args: [{shape: [0, 5, 2, 2], dtype: float32}]
    kwargs: {p: -1}
    grad: false
    infer: true
  - name: static-getitem-0-d-mask-beside-ellipsis
    api: paddle.Tensor.__getitem__
    args: [{shape: [1], dtype: float32, values: [1.0]}, {tuple: [{shape: [], dtype: bool, values: [false]}, Ellipsis]}]
    grad: false
    infer: true
  - name: static-getitem-0-d-mask-raises
    api: paddle.Tensor.__getitem__
    args: [{shape: [5], dtype: complex64, layout: strided}, {shape: [], dtype: bool, values: [true]}]
    grad: false
    infer: true
  - name: static-getitem-bool-of-0-d
    api: paddle.Tensor.__getitem__
    args: [{shape: [], dtype: float32, values: [1.0]}, {tuple: [false]}]
    grad: false
    infer: true
  - name: static-getitem-mask-of-empty
    api: paddle.Tensor.__getitem__
    args: [{shape: [2, 3, 4, 3, 0], dtype: int64}, {tuple: [{shape: [2, 3], dtype: bool}, {slice: [1, -1, -1]}, {slice: [1, null, 3]}]}]
    grad: false
    infer: true
  - name: static-getitem-mixed-index-dtypes
    api: paddle.Tensor.__getitem__
    args: [{shape: [2, 2, 1], dtype: float32}, {tuple: [{shape: [2], dtype: bool}, {shape: [1], dtype: int32}, {shape: [2, 1], dtype: int32}]}]
    grad: false
    infer: true
  - name: static-histogram-bin-edges-raises
    api: paddle.histogram_bin_edges
    args: [{shape: [1], dtype: float32, values: [1.0]}]
    grad: false
    infer: true
  - name: static-isin-of-empty-raises
    api: paddle.Tensor.isin
    args: [{shape: [5, 2, 0], dtype: int64}, {shape: [2], dtype: int64}]
    kwargs: {assume_unique: true, invert: true}
    grad: false
    infer: true
  - name: static-logspace-refuses-int32
    api: paddle.logspace
    args: [{shape: [1], dtype: int64, values: [2]}, 1, {shape: [1], dtype: int32, values: [5]}]
    kwargs: {dtype: int32}
    grad: false
    infer: true
  - name: static-send-ue-recv-of-lower-rank-raises
    api: paddle.geometric.send_ue_recv
    args: [{shape: [1, 1, 1], dtype: float32, values: [1.0]}, {shape: [1], dtype: float32}, {shape: [1], dtype: int64}, {shape: [1], dtype: int64}]
    grad: false
    infer: true
  - name: static-split-into-more-parts-than-elements
    api: paddle.Tensor.hsplit
    args: [{shape: [1], dtype: float32, values: [1.0]}, 2]
    grad: false
    infer: true
  - name: static-stft-keeps-a-batch-axis
    api: paddle.signal.stft
    args: [{shape: [4], dtype: float32, values: [1.0, 2.0, 3.0, 4.0]}, 4]
    grad: false
    infer: true
  - name: static-stft-refuses-a-window
    api: paddle.Tensor.istft
    args: [{shape: [5, 2], dtype: complex64, values: [{complex: [1.0, 0.0]}, {complex: [2.0, 0.0]}, {complex: [3.0, 0.0]}, {complex: [4.0, 0.0]}, {complex: [5.0, 0.0]}, {complex: [6.0, 0.0]}, {complex: [7.0, 0.0]}, {complex: [8.0, 0.0]}, {complex: [9.0, 0.0]}, {complex: [1.0, 0.0]}]}, 8]
    kwargs: {window: {shape: [8], dtype: float32, values: [1.0, 1.0, 1.4, 1.4, 1.0, 1.3, 1.1, 1.4]}}
    grad: false
    infer: true
  - name: static-stft-refuses-a-window
    api: paddle.signal.stft
    args: [{shape: [5], dtype: float32, values: [1.0, 2.0, 3.0, 4.0, 5.0]}, 5]
    kwargs: {window: {shape: [5], dtype: float32, values: [1.0, 1.0, 1.0, 1.0, 1.0]}}
    grad: false
    infer: true
  - name: static-taylor-window-raises
    api: paddle.audio.functional.get_window
    args: [taylor, 2]
    grad: false
    infer: true
  - name: sum-second-order-ignores-dtype
    api: paddle.nansum
    args: [{shape: [1], dtype: float32}]
    kwargs: {dtype: float64}
    grad: {order: 2}
  - name: sum-second-order-ignores-dtype
    api: paddle.nansum
    args: [{shape: [1], dtype: float64}]
    kwargs: {dtype: float32}
    grad: {order: 2}
  - name: sum-second-order-ignores-dtype
    api: paddle.sum
    args: [{shape: [1], dtype: float32, values: [1.0]}]
    kwargs: {dtype: float64}
    grad: {order: 2}
  - name: sum-second-order-ignores-dtype
    api: paddle.sum
    args: [{shape: [1], dtype: float64, values: [1.0]}]
    kwargs: {dtype: float32}
    grad: {order: 2}
  - name: take-along-axis-infers-1-for-an-unknown-size
    api: paddle.Tensor.take_along_axis
    args: [{shape: [2, 1], dtype: float32, values: [1.0, 2.0]}, {shape: [1, 1], dtype: int64}, 1]
    grad: false
    infer: true
  - name: tensordot-of-empty-infers-1
    api: paddle.Tensor.tensordot
    args: [{shape: [0], dtype: float32}, {shape: [2], dtype: float32, values: [1.0, 2.0]}]
    kwargs: {axes: 0}
    grad: false
    infer: true
  - name: tests-infer-their-inputs-dtype
    api: paddle.equal_all
    args: [{shape: [1], dtype: bool, values: [true]}, {shape: [1], dtype: bool}]
    grad: false
    infer: true
  - name: unbind-of-unknown-size-aborts
    api: paddle.unbind
    args: [{shape: [1], dtype: float32, values: [1.0]}]
    grad: false
    infer: true
  - name: unbind-of-unknown-size-aborts
    api: paddle.unstack
    args: [{shape: [1], dtype: float32, values: [1.0]}]
    grad: false
    infer: true
  - name: unique-consecutive-infers-a-float-inverse
    api: paddle.unique_consecutive
    args: [{shape: [1], dtype: float32}]
    kwargs: {return_inverse: true}
    grad: false
    infer: true
  - name: unique-consecutive-infers-a-float-inverse
    api: paddle.Tensor.unique_consecutive
    args: [{shape: [2, 1], dtype: int32}]
    kwargs: {return_inverse: true}
    grad: false
    infer: true
  - name: unique-infers-float32
    api: paddle.Tensor.unique
    args: [{shape: [1, 2], dtype: float32}]
    kwargs: {return_inverse: true}
    grad: false
    infer: true
  - name: unique-infers-float32
    api: paddle.compat.unique
    args: [{shape: [1], dtype: float64}]
    grad: false
    infer: true
  - name: unique-infers-float32
    api: paddle.compat.unique
    args: [{shape: [1], dtype: int64}]
    grad: false
    infer: true
  - name: unique-infers-float32
    api: paddle.compat.unique
    args: [{shape: [2], dtype: int32}]
    kwargs: {return_inverse: true}
    grad: false
    infer: true
  - name: unique-infers-float32
    api: paddle.unique
    args: [{shape: [1], dtype: float64}]
    grad: false
    infer: true
  - name: unknown-size-is-taken-as-a-number
    api: paddle.Tensor.diag
    args: [{shape: [1], dtype: float32, values: [1.0]}]
    kwargs: {offset: -1}
    grad: false
    infer: true
  - name: unknown-size-is-taken-as-a-number
    api: paddle.fft.ihfft
    args: [{shape: [2], dtype: float32, values: [1.0, 2.0]}]
    grad: false
    infer: true
  - name: unknown-size-is-taken-as-a-number
    api: paddle.fft.ihfft2
    args: [{shape: [2, 1], dtype: float32, values: [1.0, 2.0]}]
    kwargs: {axes: {tuple: [-1, 0]}}
    grad: false
    infer: true
  - name: unknown-size-is-taken-as-a-number
    api: paddle.fft.ihfftn
    args: [{shape: [1], dtype: float32, values: [1.0]}]
    kwargs: {s: [3]}
    grad: false
    infer: true
  - name: unknown-size-is-taken-as-a-number
    api: paddle.fft.rfft2
    args: [{shape: [1, 2], dtype: float32, values: [1.0, 2.0]}]
    grad: false
    infer: true
  - name: unknown-size-is-taken-as-a-number
    api: paddle.fft.rfftn
    args: [{shape: [2], dtype: float32, values: [1.0, 2.0]}]
    grad: false
    infer: true
  - name: viterbi-infers-integer-scores
    api: paddle.text.viterbi_decode
    args: [{shape: [1, 4, 6], dtype: float64}, {shape: [6, 6], dtype: float64}, {shape: [1], dtype: int64}]
    grad: false
    infer: true
  - name: weight-quantize-infers-its-inputs-dtype
    api: paddle.nn.quant.weight_quantize
    args: [{shape: [384, 128], dtype: bfloat16}]
    kwargs: {algo: llm.int8, arch: 75, group_size: -1}
    grad: false
    infer: true
  - name: weight-quantize-infers-its-inputs-dtype
    api: paddle.nn.quant.weight_quantize
    args: [{shape: [64, 0], dtype: float16}]
    kwargs: {algo: llm.int8, arch: 1}
    grad: false
    infer: true
  - name: yolo-box-infers-float32-scores
    api: paddle.vision.ops.yolo_box
    args: [{shape: [1, 24, 1, 1], dtype: float64, values: [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0]}, {shape: [1, 2], dtype: int32}, [1, 1, 1, 1, 1, 1], 3, 0.4, 1]
    grad: false
    infer: true
  - name: zero-norm-has-a-second-order
    api: paddle.linalg.vector_norm
    args: [{shape: [1, 1], dtype: float32, values: [1.0]}]
    kwargs: {p: 0, axis: [0, 1]}
    grad: {order: 2}
