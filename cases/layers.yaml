# The layers of paddle.nn.functional. Known faults are in findings/layers.yaml.
cases:
  - name: activation
    api:
      - paddle.nn.functional.relu
      - paddle.nn.functional.relu6
      - paddle.nn.functional.leaky_relu
      - paddle.nn.functional.elu
      - paddle.nn.functional.celu
      - paddle.nn.functional.selu
      - paddle.nn.functional.gelu
      - paddle.nn.functional.sigmoid
      - paddle.nn.functional.tanh
      - paddle.nn.functional.silu
      - paddle.nn.functional.swish
      - paddle.nn.functional.mish
      - paddle.nn.functional.hardsigmoid
      - paddle.nn.functional.hardswish
      - paddle.nn.functional.hardtanh
      - paddle.nn.functional.hardshrink
      - paddle.nn.functional.softshrink
      - paddle.nn.functional.thresholded_relu
      - paddle.nn.functional.tanhshrink
      - paddle.nn.functional.softsign
      - paddle.nn.functional.softplus
      - paddle.nn.functional.log_sigmoid
    matrix:
      shape: [[3, 17], [0, 3]]
    args: [{shape: $shape, range: [-7, 7]}]

  - name: activation-in-place
    api: [paddle.nn.functional.relu_, paddle.nn.functional.elu_, paddle.nn.functional.softmax_]
    args: [{shape: [2, 5], dtype: float64}]

  - name: silu-in-place-on-request
    call: 'paddle.nn.functional.silu(Tensor([2, 5],"float32"), inplace=True, )'

  - name: gelu-tanh-form
    call: 'paddle.nn.functional.gelu(Tensor([19],"float64"), approximate=True, )'

  - name: activation-along-an-axis
    api: [paddle.nn.functional.softmax, paddle.nn.functional.log_softmax, paddle.nn.functional.glu]
    matrix:
      axis: [0, -1]
      dtype: [float32, float64]
    args: [{shape: [4, 3, 6], dtype: $dtype}]
    kwargs: {axis: $axis}

  - name: maxout
    api: paddle.nn.functional.maxout
    matrix:
      axis: [1, 3]
      fill: [typical, ties]
    args: [{shape: [2, 4, 3, 6], fill: $fill}, 2, $axis]

  - name: prelu
    api: paddle.nn.functional.prelu
    matrix:
      slopes: [[1], [3]]
      format: [NCHW, NHWC]
    args: [{shape: [2, 3, 2, 3]}, {shape: $slopes}, $format]

  - name: random-layer
    api:
      - paddle.nn.functional.dropout
      - paddle.nn.functional.dropout2d
      - paddle.nn.functional.alpha_dropout
      - paddle.nn.functional.feature_alpha_dropout
      - paddle.nn.functional.rrelu
    matrix:
      training: [true, false]
    args: [{shape: [20, 20, 2, 2]}, 0.25]
    kwargs: {training: $training}

  - name: dropout-along-axes
    api: paddle.nn.functional.dropout
    matrix:
      axis: [1, [0, 2]]
      mode: [upscale_in_train, downscale_in_infer]
    args: [{shape: [5, 8, 4]}]
    kwargs: {axis: $axis, mode: $mode}

  - name: dropout3d
    call: 'paddle.nn.functional.dropout3d(Tensor([6, 2, 2, 2, 9],"float32"), data_format="NDHWC", )'

  - name: gumbel-softmax
    api: paddle.nn.functional.gumbel_softmax
    matrix:
      hard: [false, true]
    args: [{shape: [500, 3]}]
    kwargs: {hard: $hard}

  - name: convolution-1d
    api: [paddle.nn.functional.conv1d, paddle.nn.functional.conv1d_transpose]
    matrix:
      padding: [1, [2, 0]]
      format: [NCL, NLC]
    args: [{shape: [2, 4, 4]}, {shape: [4, 4, 3]}, {shape: [4]}]
    kwargs: {stride: 2, padding: $padding, data_format: $format}

  - name: convolution-2d
    api: [paddle.nn.functional.conv2d, paddle.nn.functional.conv2d_transpose]
    matrix:
      padding: [SAME, VALID, [1, 2], [1, 0, 0, 2]]
      format: [NCHW, NHWC]
    args: [{shape: [2, 4, 5, 4], dtype: float64}, {shape: [4, 2, 2, 3], dtype: float64}]
    kwargs: {padding: $padding, groups: 2, data_format: $format}

  - name: convolution-3d
    api: [paddle.nn.functional.conv3d, paddle.nn.functional.conv3d_transpose]
    matrix:
      batch: [[2, 2, 5, 4, 3], [0, 2, 5, 4, 3]]
    args: [{shape: $batch}, {shape: [2, 2, 2, 2, 2]}]
    kwargs: {stride: [1, 2, 1], dilation: [2, 1, 1], padding: [[0, 0], [0, 0], [1, 0], [0, 1], [1, 1]]}

  - name: transposed-convolution-grows
    api: paddle.nn.functional.conv2d_transpose
    args: [{shape: [1, 2, 3, 3]}, {shape: [2, 3, 3, 3]}]
    kwargs: {stride: 2, output_size: [8, 7]}
    expect: {shape: [1, 3, 8, 7]}

  - name: convolution-of-unequal-channels
    api: [paddle.nn.functional.conv2d, paddle.nn.functional.conv2d_transpose]
    args: [{shape: [1, 3, 4, 4]}, {shape: [2, 2, 3, 3]}]
    expect: {error: true}

  - name: pooling-1d
    api: [paddle.nn.functional.max_pool1d, paddle.nn.functional.avg_pool1d]
    matrix:
      ceil: [false, true]
    args: [{shape: [2, 3, 8]}, 3, 2]
    kwargs: {ceil_mode: $ceil}

  - name: pooling-2d
    api: [paddle.nn.functional.max_pool2d, paddle.nn.functional.avg_pool2d]
    matrix:
      padding: [1, SAME, [1, 0, 0, 1]]
      format: [NCHW, NHWC]
    args: [{shape: [2, 5, 6, 4]}, [3, 2], 2, $padding]
    kwargs: {data_format: $format}

  - name: pooling-3d
    api: [paddle.nn.functional.max_pool3d, paddle.nn.functional.avg_pool3d]
    args: [{shape: [1, 2, 4, 5, 3]}, 2, [2, 1, 1], 1]

  - name: average-counts-padding
    call: 'paddle.nn.functional.avg_pool2d(Tensor([1, 2, 4, 4],"float32"), 3, 2, 1, exclusive=False, )'

  - name: pooling-mask
    api:
      - paddle.nn.functional.max_pool2d
      - paddle.nn.functional.adaptive_max_pool2d
      - paddle.nn.functional.fractional_max_pool2d
    matrix:
      fill: [typical, ties]
    args: [{shape: [2, 2, 7, 8], fill: $fill}, 3]
    kwargs: {return_mask: true}

  - name: adaptive-pooling-1d
    api: [paddle.nn.functional.adaptive_avg_pool1d, paddle.nn.functional.adaptive_max_pool1d]
    matrix:
      count: [3, 9]
    args: [{shape: [2, 3, 7]}, $count]

  - name: adaptive-pooling-2d
    call: 'paddle.nn.functional.adaptive_avg_pool2d(Tensor([2, 5, 7, 3],"float32"), list[None,3,], "NHWC", )'

  - name: adaptive-pooling-3d
    api:
      - paddle.nn.functional.adaptive_avg_pool3d
      - paddle.nn.functional.adaptive_max_pool3d
      - paddle.nn.functional.fractional_max_pool3d
    args: [{shape: [1, 2, 5, 4, 7]}, [2, 3, 3]]

  - name: power-pooling-1d
    api: paddle.nn.functional.lp_pool1d
    matrix:
      power: [1, 2, 3, .inf]
    args: [{shape: [2, 2, 9]}, $power, 3, 2]

  - name: power-pooling-2d
    call: 'paddle.nn.functional.lp_pool2d(Tensor([1, 5, 4, 2],"float32"), 2, 2, data_format="NHWC", )'

  - name: unpooling-1d
    call: 'paddle.nn.functional.max_unpool1d(Tensor([2, 2, 3],"float32"), Tensor([2, 2, 3],"int32"), 2, )'

  - name: unpooling-2d
    api: paddle.nn.functional.max_unpool2d
    matrix:
      size: [null, [7, 5]]
    args: [{shape: [2, 2, 3, 2]}, {shape: [2, 2, 3, 2], dtype: int64}, 2]
    kwargs: {output_size: $size}

  - name: unpooling-3d
    api: paddle.nn.functional.max_unpool3d
    args: [{shape: [1, 2, 2, 2, 2]}, {shape: [1, 2, 2, 2, 2], dtype: int32}, 3, 2, 1]

  - name: batch-norm
    api: paddle.nn.functional.batch_norm
    matrix:
      training: [false, true]
      format: [NCHW, NHWC]
    args: [{shape: [2, 3, 4, 3]}, {shape: [3]}, {shape: [3]}, {shape: [3]}, {shape: [3]}]
    kwargs: {training: $training, momentum: 0.75, data_format: $format}

  - name: layer-norm
    api: paddle.nn.functional.layer_norm
    matrix:
      weight: [null, {shape: [12]}]
      bias: [null, {shape: [12]}]
    args: [{shape: [2, 3, 4]}, [3, 4], $weight, $bias]

  - name: group-norm
    api: paddle.nn.functional.group_norm
    matrix:
      groups: [1, 2, 4]
      format: [NCHW, NHWC]
    args: [{shape: [2, 4, 3, 4]}, $groups]
    kwargs: {weight: {shape: [4], range: [1, 2]}, bias: {shape: [4], range: [-1, 1]}, data_format: $format}

  - name: group-norm-in-torch-order
    api: paddle.nn.functional.group_norm
    args: [{shape: [2, 4, 3, 3]}, 2, {shape: [4], range: [1, 2]}, {shape: [4], range: [-1, 1]}, 0.5]

  - name: instance-norm
    api: paddle.nn.functional.instance_norm
    matrix:
      shape: [[2, 3, 5], [2, 3, 4, 2]]
    args: [{shape: $shape}]
    kwargs: {weight: {shape: [3]}, bias: {shape: [3]}}

  - name: local-response-of-one-channel
    call: 'paddle.nn.functional.local_response_norm(Tensor([2, 3, 4, 4],"float32"), 1, alpha=0.5, )'

  - name: normalize
    api: paddle.nn.functional.normalize
    matrix:
      p: [1, 2, .inf]
      axis: [0, -1]
    args: [{shape: [3, 5]}, $p, $axis]

  - name: linear
    api: paddle.nn.functional.linear
    matrix:
      shape: [[5, 3], [2, 4, 3], [0, 3]]
    args: [{shape: $shape}, {shape: [3, 2]}, {shape: [2]}]

  - name: bilinear
    api: paddle.nn.functional.bilinear
    args: [{shape: [4, 2]}, {shape: [4, 3]}, {shape: [5, 2, 3]}, {shape: [1, 5]}]

  - name: embedding
    api: paddle.nn.functional.embedding
    matrix:
      padding: [null, -1]
      by_frequency: [false, true]
    args: [{shape: [3, 4], dtype: int64}, {shape: [4, 2]}]
    kwargs: {padding_idx: $padding, scale_grad_by_freq: $by_frequency}

  - name: embedding-sparse
    call: 'paddle.nn.functional.embedding(Tensor([9],"int64"), Tensor([4, 3],"float32"), sparse=True, )'

  - name: embedding-rescales-its-weight
    call: 'paddle.nn.functional.embedding(Tensor([3],"int32"), Tensor([6, 4],"float32"), max_norm=2.5, )'

  - name: ids-to-masks
    api: [paddle.nn.functional.one_hot, paddle.nn.functional.sequence_mask]
    matrix:
      dtype: [int32, int64]
    args: [{shape: [2, 3], dtype: $dtype}, 5]

  - name: label-smooth
    api: paddle.nn.functional.label_smooth
    matrix:
      prior: [null, {shape: [1, 4]}]
    args: [{shape: [3, 4]}, $prior, 0.25]

  - name: gather-tree
    call: 'paddle.nn.functional.gather_tree(Tensor([5, 2, 3],"int64"), Tensor([5, 2, 3],"int64"), )'

  - name: distance
    api: [paddle.nn.functional.cosine_similarity, paddle.nn.functional.pairwise_distance]
    matrix:
      other: [[4, 6], [1, 6]]
    args: [{shape: [4, 6]}, {shape: $other}]

  - name: spatial-padding
    api: paddle.nn.functional.pad
    matrix:
      mode: [constant, reflect, replicate, circular]
      format: [NCHW, NHWC]
    args: [{shape: [2, 3, 4, 3]}, [1, 2, 2, 0], $mode]
    kwargs: {data_format: $format}

  - name: padding-every-axis
    api: paddle.nn.functional.pad
    matrix:
      from_left: [true, false]
    args: [{shape: [2, 3], dtype: int64}, [1, 0, 2, 3]]
    kwargs: {value: 7, pad_from_left_axis: $from_left}

  - name: zeropad2d
    call: 'paddle.nn.functional.zeropad2d(Tensor([1, 2, 2, 3],"float32"), list[1,0,2,3,], )'

  - name: unfold
    api: paddle.nn.functional.unfold
    matrix:
      paddings: [0, [1, 0, 2, 1]]
    args: [{shape: [2, 2, 5, 4]}, [2, 3], [1, 2], $paddings, [2, 1]]

  - name: fold-adds-overlaps
    call: 'paddle.nn.functional.fold(Tensor([2, 8, 20],"float32"), list[3,4,], 2, paddings=1, )'

  - name: shuffle
    api:
      - paddle.nn.functional.pixel_shuffle
      - paddle.nn.functional.pixel_unshuffle
      - paddle.nn.functional.channel_shuffle
      - paddle.nn.functional.temporal_shift
    matrix:
      format: [NCHW, NHWC]
    args: [{shape: [4, 8, 2, 8]}, 2]
    kwargs: {data_format: $format}

  - name: resize-to-a-size
    api: paddle.nn.functional.interpolate
    matrix:
      mode: [nearest, bilinear, bicubic, area]
      size: [[7, 9], [2, 3]]
    args: [{shape: [1, 2, 4, 5]}, $size]
    kwargs: {mode: $mode}

  - name: resize-alignment
    api: paddle.nn.functional.upsample
    matrix:
      corners: [false, true]
      align: [0, 1]
    args: [{shape: [2, 5, 3]}]
    kwargs: {scale_factor: 1.5, mode: linear, align_corners: $corners, align_mode: $align, data_format: NWC}

  - name: resize-a-volume
    call: 'paddle.nn.functional.interpolate(Tensor([1, 2, 3, 2, 4],"float32"), scale_factor=2, mode="trilinear", )'

  - name: resize-with-antialiasing
    api: paddle.nn.functional.interpolate
    matrix:
      mode: [bilinear, bicubic]
    args: [{shape: [1, 2, 9, 8]}, [4, 3]]
    kwargs: {mode: $mode, antialias: true}

  - name: grid-sample
    api: paddle.nn.functional.grid_sample
    matrix:
      mode: [bilinear, nearest]
      padding: [zeros, border, reflection]
      corners: [true, false]
    args: [{shape: [2, 2, 4, 5]}, {shape: [2, 3, 3, 2]}, $mode, $padding, $corners]

  - name: affine-grid
    api: paddle.nn.functional.affine_grid
    matrix:
      corners: [true, false]
    args: [{shape: [2, 2, 3]}, [2, 1, 3, 4], $corners]
