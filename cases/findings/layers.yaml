# Faults of Paddle 3.3.1 in the layers of paddle.nn.functional. Each case fails there.
cases:
  - name: relu-drops-nan
    api: [paddle.nn.functional.relu, paddle.nn.functional.relu_]
    args: [{values: [-2.0, .nan, 3.0]}]

  - name: float64-layers-round-settings-to-float32
    api:
      - paddle.nn.functional.selu
      - paddle.nn.functional.hardsigmoid
      - paddle.nn.functional.label_smooth
    args: [{values: [[-0.7, 0.3]], dtype: float64}]

  - name: complex128-activations-lose-precision
    api:
      - paddle.nn.functional.sigmoid
      - paddle.nn.functional.silu
      - paddle.nn.functional.softplus
      - paddle.nn.functional.log_sigmoid
    args: [{shape: [5], dtype: complex128}]

  - name: softsign-complex-gradient
    api: paddle.nn.functional.softsign
    args: [{shape: [3], dtype: complex64}]

  - name: hardshrink-keeps-the-threshold
    api: paddle.nn.functional.hardshrink
    args: [{values: [-0.5, 0.5, 1.0]}]

  - name: masking-activations-turn-inf-to-nan
    api: [paddle.nn.functional.softshrink, paddle.nn.functional.thresholded_relu]
    args: [{values: [-.inf, 2.0]}]

  - name: log-sigmoid-of-minus-inf
    api: paddle.nn.functional.log_sigmoid
    args: [{values: [-.inf, 1.0]}]

  - name: celu-gradient-overflows
    api: paddle.nn.functional.celu
    args: [{values: [200.0, -1.0]}]

  - name: silu-gradient-overflows
    api: paddle.nn.functional.silu
    args: [{values: [-200.0, 1.0]}]

  - name: gelu-tanh-gradient-overflows
    api: paddle.nn.functional.gelu
    args: [{values: [1.0e+21, -1.0e+21]}]
    kwargs: {approximate: true}

  - name: swish-gradient-cancels
    api: paddle.nn.functional.swish
    args: [{values: [1.0e+9]}]

  - name: softmax-clamps-logits
    api: [paddle.nn.functional.softmax, paddle.nn.functional.log_softmax]
    args: [{values: [50.0, -50.0], dtype: float64}]

  - name: gumbel-softmax-gradient-ignores-temperature
    api: paddle.nn.functional.gumbel_softmax
    args: [{shape: [4, 3]}]
    kwargs: {temperature: 2.0}

  - name: prelu-weight-gradient-alone-crashes
    api: paddle.nn.functional.prelu
    args: [{shape: [3, 2], grad: false}, {shape: [2]}]
    kwargs: {data_format: NC}

  - name: prelu-without-channels
    api: paddle.nn.functional.prelu
    args: [{shape: [2, 0]}, {shape: [0]}]
    kwargs: {data_format: NC}

  - name: conv-same-ignores-dilation
    api: [paddle.nn.functional.conv2d, paddle.nn.functional.conv2d_transpose]
    args: [{shape: [1, 1, 5, 5]}, {shape: [1, 1, 3, 3]}]
    kwargs: {padding: SAME, dilation: 2}

  - name: window-larger-than-input
    api: paddle.nn.functional.conv2d
    args: [{shape: [1, 1, 4, 2]}, {shape: [1, 1, 3, 3]}]

  - name: window-count-rounds-toward-zero
    api: [paddle.nn.functional.max_pool2d, paddle.nn.functional.avg_pool2d]
    args: [{shape: [1, 1, 2, 2]}, 3]
    kwargs: {stride: 2}

  - name: conv-without-input-channels
    api: paddle.nn.functional.conv2d
    args: [{shape: [2, 0, 3, 3]}, {shape: [4, 0, 1, 1]}]

  - name: conv-empty-bias
    api: paddle.nn.functional.conv1d
    args: [{shape: [2, 3, 4]}, {shape: [1, 3, 3]}, {shape: [0]}]

  - name: max-pool-drops-nan
    api: paddle.nn.functional.max_pool1d
    args: [{values: [[[.nan, 1.0, 1.0, .nan]]]}, 2]
    grad: false

  - name: max-pool-mask-ignores-same
    api: paddle.nn.functional.max_pool1d
    args: [{shape: [1, 1, 6]}, 3]
    kwargs: {stride: 1, padding: SAME, return_mask: true}

  - name: max-pool-mask-refuses-uneven-padding
    api: paddle.nn.functional.max_pool2d
    args: [{shape: [1, 1, 4, 4]}, 2]
    kwargs: {padding: [1, 0, 0, 1], return_mask: true}

  - name: avg-pool-gradient-in-float32
    api: [paddle.nn.functional.avg_pool1d, paddle.nn.functional.adaptive_avg_pool1d]
    args: [{shape: [1, 2, 9], dtype: float64}, 3]

  - name: avg-pool-divisor-override
    api: paddle.nn.functional.avg_pool2d
    args: [{values: [[[[1.0]]]]}, 2]
    kwargs: {padding: 1, divisor_override: 4}

  - name: avg-pool-ignores-trailing-padding
    api: paddle.nn.functional.avg_pool1d
    args: [{values: [[[2.0, 2.0]]]}, 2]
    kwargs: {stride: 1, padding: [0, 1], exclusive: false}

  - name: lp-pool-in-float32
    api: paddle.nn.functional.lp_pool1d
    args: [{shape: [1, 2, 6], dtype: float64}, 2, 3]

  - name: lp-pool-minus-inf
    api: paddle.nn.functional.lp_pool1d
    args: [{values: [[[2.0, 3.0]]]}, -.inf, 2]
    grad: false

  - name: fractional-pool-windows
    api: paddle.nn.functional.fractional_max_pool2d
    args: [{values: [[[[1.0, 2.0, 7.0, 3.0, 4.0, 5.0, 6.0]]]]}, [1, 3]]
    kwargs: {random_u: 0.3}

  - name: max-unpool1d-spatial-output-size
    api: paddle.nn.functional.max_unpool1d
    args: [{shape: [1, 1, 3]}, {shape: [1, 1, 3], dtype: int64}, 2]
    kwargs: {output_size: [7]}

  - name: max-unpool-zero-kernel
    api: paddle.nn.functional.max_unpool2d
    args: [{shape: [1, 1, 2, 2]}, {values: [[[[0, 1], [2, 3]]]], dtype: int64}, 0]
    kwargs: {stride: 2}

  - name: norm-with-one-parameter-loses-its-gradient
    api: [paddle.nn.functional.batch_norm, paddle.nn.functional.instance_norm]
    args: [{shape: [2, 3, 4]}, {shape: [3]}, {shape: [3]}]
    kwargs: {weight: {shape: [3]}, data_format: NCL}

  - name: batch-norm-inference-on-batch-statistics
    api: paddle.nn.functional.batch_norm
    args: [{shape: [4, 3]}, {shape: [3]}, {shape: [3]}]
    kwargs: {data_format: NC, use_global_stats: false}

  - name: batch-norm-of-one-value
    api: paddle.nn.functional.batch_norm
    args: [{values: [[2.0]]}, {shape: [1]}, {shape: [1]}]
    kwargs: {training: true, data_format: NC}
    grad: false

  - name: group-norm-gradient-without-weight
    api: paddle.nn.functional.group_norm
    args: [{shape: [1, 2, 2]}, 1]
    kwargs: {data_format: NCL}

  - name: group-norm-gradient-divides-by-weight
    api: paddle.nn.functional.group_norm
    args: [{shape: [1, 2, 2]}, 1]
    kwargs: {weight: {values: [0.0, 1.0]}, bias: {values: [1.0, 1.0]}, data_format: NCL}

  - name: group-norm-gradient-of-empty
    api: paddle.nn.functional.group_norm
    args: [{shape: [2, 2, 0]}, 1]
    kwargs: {weight: {shape: [2]}, bias: {shape: [2]}, data_format: NCL}

  - name: layer-norm-gradient-with-frozen-weight
    api: paddle.nn.functional.layer_norm
    args: [{shape: [3, 4]}, [4]]
    kwargs: {weight: {shape: [4], grad: false}}

  - name: layer-norm-over-every-axis
    api: paddle.nn.functional.layer_norm
    args: [{shape: [2, 3]}, [2, 3]]

  - name: local-response-norm-averages
    api: paddle.nn.functional.local_response_norm
    args: [{values: [[[1.0], [1.0], [1.0]]]}, 3]
    kwargs: {alpha: 1.0, beta: 1.0, data_format: NCL}

  - name: local-response-norm-of-empty
    api: paddle.nn.functional.local_response_norm
    args: [{shape: [2, 3, 0]}, 3]
    kwargs: {data_format: NCL}

  - name: normalize-gradient-adds-epsilon
    api: paddle.nn.functional.normalize
    args: [{values: [[3.0, 4.0]]}]
    kwargs: {epsilon: 1.0}

  - name: layer-p-norm-root-in-float32
    api: paddle.nn.functional.pairwise_distance
    args: [{shape: [5], dtype: float64}, {shape: [5], dtype: float64}]
    kwargs: {p: 3.0}

  - name: pairwise-distance-inf-drops-nan
    api: paddle.nn.functional.pairwise_distance
    args: [{values: [1.0, .nan, 2.0]}, {values: [0.0, 0.0, 0.0]}]
    kwargs: {p: .inf}

  - name: cosine-similarity-overflows
    api: paddle.nn.functional.cosine_similarity
    args: [{values: [[.inf, 0.0]]}, {values: [[1.0, 0.0]]}]
    grad: false

  - name: dropout-downscale-of-vector
    api: paddle.nn.functional.dropout
    args: [{shape: [3]}]
    kwargs: {training: false, mode: downscale_in_infer}

  - name: embedding-sparse-updates-padding
    api: paddle.nn.functional.embedding
    args: [{values: [0, 1], dtype: int64}, {shape: [3, 2]}]
    kwargs: {padding_idx: 0, sparse: true}

  - name: embedding-padding-index-below-range
    api: paddle.nn.functional.embedding
    args: [{values: [0, 1], dtype: int64}, {shape: [2, 2]}]
    kwargs: {padding_idx: -3}

  - name: embedding-max-norm-of-empty
    api: paddle.nn.functional.embedding
    args: [{shape: [2, 0], dtype: int64}, {shape: [5, 2]}]
    kwargs: {max_norm: 2.5}

  - name: empty-layers-skip-their-checks
    api: paddle.nn.functional.gather_tree
    args: [{shape: [0, 2, 3], dtype: int64}, {shape: [3, 2, 3], dtype: int64}]

  - name: dropout-unchecked-axis
    api: paddle.nn.functional.dropout
    args: [{shape: [4, 7]}]
    kwargs: {p: 0, axis: 5}

  - name: pad-odd-length
    api: paddle.nn.functional.pad
    args: [{shape: [2, 3, 4]}, [1, 1, 1]]

  - name: pad-replicates-nothing
    api: paddle.nn.functional.pad
    args: [{shape: [2, 2, 0]}, [1, 1]]
    kwargs: {mode: replicate}

  - name: zeropad2d-one-number
    api: paddle.nn.functional.zeropad2d
    args: [{shape: [1, 1, 2, 2]}, 1]

  - name: fold-uneven-padding
    api: paddle.nn.functional.fold
    args: [{shape: [1, 1, 18]}, [3, 2], 1]
    kwargs: {paddings: [1, 0, 2, 1]}

  - name: fold-without-channels
    api: paddle.nn.functional.fold
    args: [{shape: [3, 0, 4]}, [2, 2], 1]

  - name: interpolate-places-in-float32
    api: paddle.nn.functional.interpolate
    args: [{shape: [1, 1, 4], dtype: float64}]
    kwargs: {size: [7], mode: linear}

  - name: interpolate-to-one-element
    api: paddle.nn.functional.interpolate
    args: [{values: [[[[0.0, 1.0, 2.0, 3.0]]]]}]
    kwargs: {size: [2, 1], mode: bilinear}

  - name: interpolate-area-ignores-format
    api: paddle.nn.functional.interpolate
    args: [{shape: [1, 4, 2]}]
    kwargs: {size: [3], mode: area, data_format: NWC}

  - name: interpolate-area-refuses-scale
    api: paddle.nn.functional.interpolate
    args: [{shape: [1, 1, 4, 4]}]
    kwargs: {scale_factor: 0.5, mode: area}

  - name: interpolate-recompute-ignores-format
    api: paddle.nn.functional.interpolate
    args: [{shape: [1, 4, 5, 2]}]
    kwargs: {scale_factor: 2, data_format: NHWC, recompute_scale_factor: true}

  - name: interpolate-without-channels-last
    api: paddle.nn.functional.interpolate
    args: [{shape: [2, 3, 3, 4, 0]}]
    kwargs: {scale_factor: 2, mode: trilinear, data_format: NDHWC}

  - name: grid-sample-grid-gradient-alone-crashes
    api: paddle.nn.functional.grid_sample
    args: [{shape: [2, 3, 4, 2], grad: false}, {shape: [2, 2, 2, 2]}]

  - name: affine-grid-of-one-row
    api: paddle.nn.functional.affine_grid
    args: [{shape: [1, 2, 3]}, [1, 1, 1, 2]]

  - name: affine-grid-of-empty-crashes
    api: paddle.nn.functional.affine_grid
    args: [{shape: [0, 2, 3]}, [0, 2, 0, 0]]

  - name: affine-grid-theta-of-wrong-shape
    api: paddle.nn.functional.affine_grid
    args: [{shape: [4, 3, 3]}, [4, 2, 4, 4]]
    grad: false

  - name: pairwise-distance-inf-tied-gradient
    api: paddle.nn.functional.pairwise_distance
    args: [{values: [2.0, 2.0]}, {values: [0.0, 0.0]}]
    kwargs: {p: .inf, epsilon: 0.0}

  - name: instance-norm-weight-gradient-alone
    api: paddle.nn.functional.instance_norm
    args: [{shape: [3, 2, 4], grad: false}]
    kwargs: {weight: {shape: [2]}, bias: {shape: [2]}}

  - name: label-smooth-prior-of-wrong-size
    api: paddle.nn.functional.label_smooth
    args: [{shape: [4]}, {shape: [1, 2]}]
    grad: false

  - name: pixel-shuffle-negative-factor
    api: paddle.nn.functional.pixel_shuffle
    args: [{shape: [0, 0, 0, 0]}, -1]
    grad: false
