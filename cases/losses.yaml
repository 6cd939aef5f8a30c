# Losses and attention.
cases:
  - name: regression-losses
    api:
      - paddle.nn.functional.mse_loss
      - paddle.nn.functional.l1_loss
      - paddle.nn.functional.smooth_l1_loss
      - paddle.nn.functional.poisson_nll_loss
      - paddle.nn.functional.kl_div
    matrix: {reduction: [none, sum, mean]}
    args: [{shape: [3, 4]}, {shape: [3, 4]}]
    kwargs: {reduction: $reduction}

  - name: two-way-losses
    api:
      - paddle.nn.functional.binary_cross_entropy
      - paddle.nn.functional.binary_cross_entropy_with_logits
      - paddle.nn.functional.sigmoid_focal_loss
      - paddle.nn.functional.soft_margin_loss
      - paddle.nn.functional.multi_label_soft_margin_loss
      - paddle.nn.functional.hinge_embedding_loss
    matrix: {reduction: [none, mean], shape: [[3, 4], [0, 4]]}
    args: [{shape: $shape, dtype: float64}, {shape: $shape, dtype: float64}]
    kwargs: {reduction: $reduction}

  - name: weighted-logits
    api: paddle.nn.functional.binary_cross_entropy_with_logits
    args: [{shape: [3, 4]}, {shape: [3, 4]}]
    kwargs: {weight: {shape: [3, 4]}, pos_weight: {shape: [4]}}

  - name: unreduced-costs
    api: [paddle.nn.functional.square_error_cost, paddle.nn.functional.log_loss]
    args: [{shape: [5, 1]}, {shape: [5, 1]}]

  - name: gaussian-variance-forms
    api: paddle.nn.functional.gaussian_nll_loss
    matrix: {variance: [[3, 4], [3, 1], [3]]}
    args: [{shape: [3, 4]}, {shape: [3, 4]}, {shape: $variance, grad: false}, true]

  - name: hard-labels
    api: paddle.nn.functional.cross_entropy
    matrix: {reduction: [none, mean], ignored: [-100, 1], weight: [null, {shape: [4]}], softmax: [true, false]}
    args: [{shape: [5, 3, 4]}, {shape: [5, 3], dtype: int64}]
    kwargs: {weight: $weight, ignore_index: $ignored, reduction: $reduction, use_softmax: $softmax}

  - name: soft-labels
    api: paddle.nn.functional.cross_entropy
    matrix: {smoothing: [0.0, 0.125], weight: [null, {shape: [4]}]}
    args: [{shape: [3, 4]}, {shape: [3, 4]}]
    kwargs: {weight: $weight, soft_label: true, label_smoothing: $smoothing}

  - name: classes-on-axis-one
    api: [paddle.nn.functional.cross_entropy, paddle.nn.functional.softmax_with_cross_entropy]
    args: [{shape: [2, 4, 3]}, {shape: [2, 1, 3], dtype: int32}]
    kwargs: {axis: 1}

  - name: picked-classes
    api: [paddle.nn.functional.nll_loss, paddle.nn.functional.multi_margin_loss]
    matrix: {reduction: [none, mean], weight: [null, {shape: [4]}]}
    args: [{shape: [5, 4]}, {shape: [5], dtype: int64}]
    kwargs: {weight: $weight, reduction: $reduction}

  - name: triples
    api: [paddle.nn.functional.margin_ranking_loss, paddle.nn.functional.triplet_margin_with_distance_loss]
    args: [{shape: [5, 3]}, {shape: [5, 3]}, {shape: [5, 3]}]
    kwargs: {margin: 0.5, reduction: none}

  - name: pairs-of-embeddings
    api: [paddle.nn.functional.cosine_embedding_loss, paddle.nn.functional.npair_loss]
    args: [{shape: [5, 3]}, {shape: [5, 3]}, {shape: [5], dtype: int64}, 0.25]

  - name: dice
    api: paddle.nn.functional.dice_loss
    args: [{shape: [2, 5, 3]}, {shape: [2, 5, 1], dtype: int64}, 0.0]

  - name: full-class-tree
    api: paddle.nn.functional.hsigmoid_loss
    args: [{shape: [5, 3]}, {shape: [5, 1], dtype: int64}, 4, {shape: [3, 3]}, {shape: [3, 1]}]

  - name: clustered-classes
    api: paddle.nn.functional.adaptive_log_softmax_with_loss
    args: [{shape: [9, 4]}, {shape: [9], dtype: int64}, {shape: [4, 3]}, [[{shape: [4, 2]}, {shape: [2, 3]}]], [2, 5]]

  - name: sampled-classes
    api: paddle.nn.functional.class_center_sample
    matrix: {samples: [2, 9]}
    args: [{shape: [6], dtype: int64}, 12, $samples]

  - name: ctc
    api: paddle.nn.functional.ctc_loss
    matrix: {reduction: [none, mean], by_times: [false, true]}
    args: [{shape: [7, 2, 5]}, {shape: [2, 3], dtype: int32}, {shape: [2], dtype: int64}, {shape: [2], dtype: int64}]
    kwargs: {reduction: $reduction, norm_by_times: $by_times}

  - name: transducer
    api: paddle.nn.functional.rnnt_loss
    matrix: {fastemit: [0.0, 0.5]}
    args: [{shape: [2, 5, 4, 6]}, {shape: [2, 3], dtype: int32}, {shape: [2], dtype: int32}, {shape: [2], dtype: int32}]
    kwargs: {fastemit_lambda: $fastemit}

  - name: attention
    api: paddle.nn.functional.scaled_dot_product_attention
    matrix:
      memory: [[2, 3, 4, 8], [2, 3, 2, 8]]
      mask: [null, {shape: [2, 1, 3, 3]}, {shape: [3, 3], dtype: bool}]
    args: [{shape: [2, 3, 4, 8]}, {shape: $memory}, {shape: $memory}, $mask]

  - name: causal-attention
    api: paddle.nn.functional.scaled_dot_product_attention
    args: [{shape: [4, 2, 8]}, {shape: [4, 2, 8]}, {shape: [4, 2, 8]}]
    kwargs: {is_causal: true}
