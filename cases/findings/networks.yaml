# Faults of Paddle 3.3.1 in layers, losses and attention. Each case fails there.
cases:
  - name: cross-entropy-mean-counts-ignored-rows
    api: paddle.nn.functional.cross_entropy
    args: [{values: [[0.5, 1.5], [2.0, -1.0]]}, {values: [1, -100], dtype: int64}]

  - name: cross-entropy-soft-label-has-no-gradient
    api: paddle.nn.functional.cross_entropy
    args: [{values: [[0.5, 1.5]]}, {values: [[0.25, 0.75]]}]
    kwargs: {soft_label: true}

  - name: loss-labels-have-no-gradient
    api:
      - paddle.nn.functional.kl_div
      - paddle.nn.functional.binary_cross_entropy
      - paddle.nn.functional.binary_cross_entropy_with_logits
      - paddle.nn.functional.log_loss
    args: [{values: [[0.25], [0.625]]}, {values: [[0.5], [0.125]]}]

  - name: nll-loss-weight-has-no-gradient
    api: paddle.nn.functional.nll_loss
    args: [{shape: [2, 3]}, {values: [0, 2], dtype: int64}, {shape: [3]}]

  - name: returned-softmax-has-no-gradient
    api: paddle.nn.functional.softmax_with_cross_entropy
    args: [{shape: [3, 4]}, {shape: [3, 1], dtype: int64}]
    kwargs: {return_softmax: true}

  - name: returned-softmax-alone-crashes
    api: paddle.nn.functional.softmax_with_cross_entropy
    args: [{shape: [3, 4]}, {shape: [3, 1], dtype: int64}]
    kwargs: {return_softmax: true}
    grad: {outputs: [1]}

  - name: fused-softmax-mask-has-no-gradient
    api: paddle.incubate.softmax_mask_fuse
    args: [{shape: [1, 2, 2, 32]}, {shape: [1, 1, 2, 32]}]

  - name: hard-gumbel-softmax-has-no-gradient
    api: paddle.nn.functional.gumbel_softmax
    args: [{shape: [8, 2]}]
    kwargs: {hard: true}

  - name: avg-pool-of-padding-is-nan
    api: paddle.nn.functional.avg_pool1d
    args: [{values: [[[1.0, 2.0, 3.0]]]}, 2]
    kwargs: {padding: 1, ceil_mode: true}

  - name: softplus-loses-its-tail
    api: paddle.nn.functional.softplus
    args: [{values: [-20.0]}]

  - name: activations-lose-their-tails
    api:
      - paddle.nn.functional.elu
      - paddle.nn.functional.celu
      - paddle.nn.functional.selu
      - paddle.nn.functional.tanhshrink
    args: [{values: [-1.0e-10]}]

  - name: hardswish-of-minus-inf
    api: paddle.nn.functional.hardswish
    args: [{values: [-.inf]}]

  - name: hardsigmoid-moves-its-corners
    api: paddle.nn.functional.hardsigmoid
    args: [{values: [4.0]}]
    kwargs: {slope: 0.1}

  - name: interpolate-refuses-size-with-scale
    api: paddle.nn.functional.interpolate
    args: [{shape: [1, 1, 2, 2]}]
    kwargs: {size: [3, 3], scale_factor: 2}

  - name: conv-transpose-refuses-largest-size
    api: paddle.nn.functional.conv2d_transpose
    args: [{shape: [1, 1, 3, 3]}, {shape: [1, 1, 3, 3]}]
    kwargs: {stride: 2, output_size: [9, 9]}

  - name: multi-margin-weight-after-the-power
    api: paddle.nn.functional.multi_margin_loss
    args: [{values: [[0.0, 1.0]]}, {values: [0], dtype: int64}]
    kwargs: {p: 2, weight: {values: [3.0, 1.0]}}

  - name: cosine-embedding-margin-inside-the-hinge
    api: paddle.nn.functional.cosine_embedding_loss
    args: [{values: [[1.0, 0.0]]}, {values: [[-1.0, 1.0]]}, {values: [-1], dtype: int64}]
    kwargs: {margin: 0.5}

  - name: binary-cross-entropy-stops-at-100
    api: paddle.nn.functional.binary_cross_entropy
    args: [{values: [0.0]}, {values: [1.0]}]
    grad: false

  - name: binary-cross-entropy-weighs-columns
    api: [paddle.nn.functional.binary_cross_entropy, paddle.nn.functional.binary_cross_entropy_with_logits]
    args: [{values: [[0.5, 0.5], [0.25, 0.25]]}, {values: [[1.0, 1.0], [1.0, 1.0]]}, {values: [1.0, 3.0]}]
    grad: false

  - name: normalize-overflows
    api: paddle.nn.functional.normalize
    args: [{values: [[3.0e+200, 4.0e+200]], dtype: float64}]

  - name: pairwise-distance-overflows
    api: paddle.nn.functional.pairwise_distance
    args: [{values: [3.0e+20, 4.0e+20]}, {values: [0.0, 0.0]}]

  - name: weight-quantize-scale-is-not-float32
    api: paddle.nn.quant.weight_quantize
    args: [{shape: [64, 32], dtype: float16}]
    kwargs: {arch: 80}

  - name: weight-quantize-packs-int4
    api: paddle.nn.quant.weight_quantize
    args: [{shape: [64, 32], dtype: float16}]
    kwargs: {algo: weight_only_int4, arch: 80}
