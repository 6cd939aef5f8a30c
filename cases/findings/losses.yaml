# Faults of Paddle 3.3.1 in losses and attention. Each case fails there.
cases:
  - name: cross-entropy-stops-at-64
    api: paddle.nn.functional.cross_entropy
    args: [{values: [[-40.0, 45.0]]}, {values: [0], dtype: int64}]

  - name: cross-entropy-smoothing-adds-an-axis
    api: paddle.nn.functional.cross_entropy
    args: [{shape: [2, 3]}, {shape: [2], dtype: int64}]
    kwargs: {label_smoothing: 0.125, reduction: none}

  - name: cross-entropy-smoothing-drops-ignore-index
    api: paddle.nn.functional.cross_entropy
    args: [{shape: [2, 3]}, {values: [0, 1], dtype: int64}]
    kwargs: {label_smoothing: 0.125, ignore_index: 1}

  - name: cross-entropy-soft-weight-ignores-axis
    api: paddle.nn.functional.cross_entropy
    args: [{shape: [2, 3, 3]}, {shape: [2, 3, 3]}]
    kwargs: {weight: {values: [1.0, 2.0, 4.0]}, soft_label: true, axis: 1}

  - name: unstable-mode-refuses-an-axis
    api: paddle.nn.functional.softmax_with_cross_entropy
    args: [{shape: [2, 3, 4]}, {shape: [2, 1, 4], dtype: int64}]
    kwargs: {numeric_stable_mode: false, axis: 1}

  - name: nll-loss-mean-of-nothing
    api: paddle.nn.functional.nll_loss
    args: [{shape: [0, 4]}, {shape: [0], dtype: int64}]

  - name: nll-loss-accepts-extra-labels
    api: paddle.nn.functional.nll_loss
    args: [{shape: [3, 2]}, {shape: [3, 4], dtype: int64}]

  - name: logit-loss-gradient-at-zero
    api: [paddle.nn.functional.binary_cross_entropy_with_logits, paddle.nn.functional.sigmoid_focal_loss]
    args: [{values: [[0.0, 0.0]]}, {values: [[0.0, 1.0]]}]

  - name: focal-loss-refuses-vectors
    api: paddle.nn.functional.sigmoid_focal_loss
    args: [{shape: [3]}, {shape: [3]}]

  - name: focal-loss-of-soft-labels
    api: paddle.nn.functional.sigmoid_focal_loss
    args: [{values: [[2.0]]}, {values: [[0.5]]}]

  - name: gaussian-nll-variance-has-no-gradient
    api: paddle.nn.functional.gaussian_nll_loss
    args: [{shape: [3]}, {shape: [3]}, {shape: [3]}]

  - name: soft-margin-overflows
    api: paddle.nn.functional.soft_margin_loss
    args: [{values: [-100.0]}, {values: [1.0]}]

  - name: dice-epsilon-misses-the-numerator
    api: paddle.nn.functional.dice_loss
    args: [{values: [[1.0, 0.0]]}, {values: [[0]], dtype: int64}, 0.5]

  - name: hsigmoid-charges-for-padding
    api: paddle.nn.functional.hsigmoid_loss
    args: [{values: [[0.0]]}, {values: [[0]], dtype: int64}, 3, {values: [[1.0], [1.0]]}]

  - name: hsigmoid-needs-every-gradient
    api: paddle.nn.functional.hsigmoid_loss
    args: [{shape: [2, 3]}, {shape: [2, 1], dtype: int64}, 4, {shape: [3, 3], grad: false}]

  - name: cosine-embedding-of-short-vectors
    api: paddle.nn.functional.cosine_embedding_loss
    args: [{values: [[1.0e-6, 0.0]]}, {values: [[1.0, 0.0]]}, {values: [1], dtype: int64}]

  - name: hinge-losses-lose-nan
    api: paddle.nn.functional.margin_ranking_loss
    args: [{values: [.nan]}, {values: [1.0]}, {values: [1.0]}]

  - name: multi-margin-float32-term
    api: paddle.nn.functional.multi_margin_loss
    args: [{shape: [2, 3], dtype: float64}, {shape: [2], dtype: int64}]

  - name: npair-refuses-float64
    api: paddle.nn.functional.npair_loss
    args: [{shape: [3, 2], dtype: float64}, {shape: [3, 2], dtype: float64}, {shape: [3], dtype: float64}]

  - name: huber-delta-is-float32
    api: paddle.nn.functional.smooth_l1_loss
    args: [{values: [2.0], dtype: float64}, {values: [0.0], dtype: float64}]
    kwargs: {delta: 0.3}

  - name: losses-accept-any-reduction
    api: paddle.nn.functional.kl_div
    args: [{shape: [2, 3]}, {shape: [2, 3]}, max]

  - name: ctc-impossible-alignment-costs-nothing
    api: paddle.nn.functional.ctc_loss
    args:
      - {shape: [2, 1, 3]}
      - {values: [[1, 1]], dtype: int32}
      - {values: [2], dtype: int64}
      - {values: [2], dtype: int64}

  - name: rnnt-refuses-int64-lengths
    api: paddle.nn.functional.rnnt_loss
    args: [{shape: [1, 3, 3, 4]}, {shape: [1, 2], dtype: int32}, {shape: [1], dtype: int64}, {shape: [1], dtype: int64}]

  - name: attention-ignores-scale-zero
    api: paddle.nn.functional.scaled_dot_product_attention
    args: [{shape: [1, 3, 1, 4]}, {shape: [1, 3, 1, 4]}, {shape: [1, 3, 1, 4]}]
    kwargs: {scale: 0.0}

  - name: causal-attention-sees-the-future
    api: paddle.nn.functional.scaled_dot_product_attention
    args: [{values: [[[200.0]], [[1.0]]]}, {values: [[[0.0]], [[200.0]]]}, {values: [[[1.0]], [[2.0]]]}]
    kwargs: {is_causal: true}

  - name: swiglu-gradient-of-large-gates
    api: paddle.incubate.nn.functional.swiglu
    args: [{values: [1.0e+9]}, {values: [2.0]}]

  - name: fused-dropout-refuses-vectors
    api: paddle.incubate.nn.functional.fused_dropout_add
    args: [{shape: [3]}, {shape: [3]}]
    kwargs: {training: false, mode: downscale_in_infer}

  - name: margin-losses-make-scalars-vectors
    api: paddle.nn.functional.hinge_embedding_loss
    args: [{shape: []}, {shape: []}, 1.0, none]

  - name: cross-entropy-weight-refuses-float-labels
    api: paddle.nn.functional.cross_entropy
    args: [{shape: [2, 3]}, {values: [0.0, 2.0]}, {shape: [3]}]

  - name: cross-entropy-of-no-classes
    api: paddle.nn.functional.softmax_with_cross_entropy
    args: [{shape: [2, 0]}, {values: [[0], [0]], dtype: int64}]

  - name: hsigmoid-accepts-misfit-shapes
    api: paddle.nn.functional.hsigmoid_loss
    args: [{shape: [2, 3]}, {shape: [2, 1], dtype: int64}, 4, {shape: [3, 5]}]
    grad: false

  - name: swiglu-product-overflows
    api: paddle.incubate.nn.functional.swiglu
    args: [{values: [-1.0e+20, 1.0e+20]}]

  - name: multi-margin-cancels
    api: paddle.nn.functional.multi_margin_loss
    args: [{values: [[1.0e+8, 0.0]]}, {values: [0], dtype: int64}]

  - name: multi-label-margin-without-labels
    api: paddle.nn.functional.multi_label_margin_loss
    args: [{shape: [1, 2]}, {values: [[-1, -1]], dtype: int64}]

  - name: adaptive-log-softmax-of-no-samples
    call: 'paddle.nn.functional.adaptive_log_softmax_with_loss(Tensor([0, 2],"float32"), Tensor([0],"int64"), Tensor([2, 3],"float32"), list[list[Tensor([2, 2],"float32"),Tensor([2, 3],"float32")]], list[2,5])'
