# Faults of Paddle 3.3.1, shrunk from a sweep of every API. docs/findings.md describes each. Model-labelled.
cases:
  - name: adaptive-log-softmax-of-no-samples
    call: 'paddle.nn.AdaptiveLogSoftmaxWithLoss(0, 3, list[1,2,])(Tensor([0, 0],"float32"), Tensor([0],"int64"))'
  - name: alignment-losses-accept-another-batch
    call: 'paddle.nn.RNNTLoss()(Tensor([2, 1, 1, 1],"float32"), Tensor([1, 2],"int32"), Tensor([2],"int32"), Tensor([1],"int32"))'
    grad: false
  - name: box-coder-has-no-gradient
    api: paddle.vision.ops.box_coder
    args: [{shape: [0, 4], dtype: float32}, {shape: [0, 4], dtype: float32}, {shape: [1, 4], dtype: float32}]
    kwargs: {box_normalized: false}
  - name: box-coder-has-no-gradient
    api: paddle.vision.ops.generate_proposals
    args: [{shape: [1, 1, 1, 1], dtype: float32}, {shape: [1, 4, 1, 1], dtype: float32, values: [-0.2779678702354431, -0.23385605216026306, 0.07386669516563416, -0.24099044501781464]}, {shape: [1, 2], dtype: float32}, {shape: [1, 1, 1, 4], dtype: float32}, {shape: [1, 1, 1, 4], dtype: float32, values: [0.6666311621665955, 0.7336968183517456, 0.7248609066009521, 0.641921877861023]}]
    kwargs: {return_rois_num: true}
  - name: box-coder-has-no-gradient
    api: paddle.vision.ops.matrix_nms
    args: [{shape: [1, 1, 4], dtype: float32}, {shape: [1, 2, 1], dtype: float32}, 0.3, 0.2, 2, -1]
    kwargs: {return_rois_num: false}
  - name: box-coder-variance-list-in-float64
    api: paddle.vision.ops.box_coder
    args: [{shape: [1, 4], dtype: float64}, [0.5, 0.25, 2.0, 1.0], {shape: [1, 1, 4], dtype: float64}]
    kwargs: {code_type: decode_center_size}
  - name: cosine-embedding-margin-inside-the-hinge
    api: paddle.nn.functional.cosine_embedding_loss
    args: [{shape: [2, 3], dtype: float32, fill: ties}, {shape: [2, 3], dtype: float32, fill: ties, grad: false}, {shape: [2], dtype: float64}]
    kwargs: {margin: -0.25}
  - name: cosine-embedding-of-short-vectors
    call: 'paddle.nn.CosineEmbeddingLoss(reduction="sum")(Tensor([1, 1],"float64"), Tensor([1, 1],"float64"), Tensor([1],"int32"))'
  - name: cosine-embedding-of-short-vectors
    api: paddle.nn.functional.cosine_embedding_loss
    args: [{shape: [1, 2], dtype: float64}, {shape: [1, 2], dtype: float64}, {shape: [1], dtype: float32}]
    grad: false
  - name: cross-entropy-mean-counts-ignored-rows
    api: paddle.nn.functional.cross_entropy
    args: [{shape: [2, 2, 2], dtype: float32}, {shape: [2, 2], dtype: int32, fill: ignored}]
    kwargs: {ignore_index: -1}
  - name: cross-entropy-of-no-classes
    call: 'paddle.nn.CrossEntropyLoss()(Tensor([1, 1, 0],"float32"), Tensor([1, 1, 1],"int32"))'
    grad: false
  - name: cross-entropy-of-no-classes
    api: paddle.nn.functional.softmax_with_cross_entropy
    args: [{shape: [0], dtype: float32}, {shape: [1], dtype: int32}]
    kwargs: {ignore_index: 0}
    grad: false
  - name: cross-entropy-smoothing-ignores-axis
    call: 'paddle.nn.CrossEntropyLoss(axis=0, label_smoothing=1.0)(Tensor([4, 1, 2],"float32"), Tensor([1, 2],"int32"))'
    grad: false
  - name: cross-entropy-soft-label-has-no-gradient
    call: 'paddle.nn.CrossEntropyLoss(weight=Tensor([2],"float32",values=[1.0,2.0]), soft_label=True)(Tensor([1, 1, 2],"float32"), Tensor([1, 1, 2],"float32"))'
  - name: cross-entropy-soft-label-has-no-gradient
    api: paddle.nn.functional.softmax_with_cross_entropy
    args: [{shape: [1, 2], dtype: float32, values: [1.0, 2.0]}, {shape: [1, 2], dtype: float32}]
    kwargs: {soft_label: true}
  - name: cross-entropy-soft-weight-ignores-axis
    call: 'paddle.nn.CrossEntropyLoss(weight=Tensor([2],"float32",values=[1.0,2.0]), soft_label=True, axis=0)(Tensor([2, 1],"float32"), Tensor([2, 1],"float32"))'
    grad: false
  - name: deform-conv-mask-alone-has-no-gradient
    call: 'paddle.vision.ops.DeformConv2D(4, 6, list[1,1,], padding=1, dilation=2, groups=2, bias_attr=False)(Tensor([4, 4, 6, 8],"float64"), Tensor([4, 2, 8, 10],"float64"), mask=Tensor([4, 1, 8, 10],"float64",grad=False))'
    grad: {cotangent: ones}
  - name: dice-epsilon-misses-the-numerator
    api: paddle.nn.functional.dice_loss
    args: [{shape: [1, 3, 3], dtype: float64}, {shape: [1, 3, 1], dtype: int32}]
  - name: dice-epsilon-misses-the-numerator
    api: paddle.nn.functional.dice_loss
    args: [{shape: [2, 35], dtype: float32, fill: tiny}, {shape: [2, 1], dtype: int64}]
  - name: empty-graph-accepts-edges
    api: paddle.geometric.send_u_recv
    args: [{shape: [0], dtype: int64}, {shape: [1], dtype: int64}, {shape: [1], dtype: int64}]
    grad: false
  - name: empty-graph-accepts-edges
    api: paddle.geometric.send_ue_recv
    args: [{shape: [0], dtype: float32}, {shape: [1], dtype: float32}, {shape: [1], dtype: int64}, {shape: [1], dtype: int64}]
    grad: false
  - name: empty-graph-accepts-edges
    api: paddle.incubate.graph_send_recv
    args: [{shape: [0], dtype: float32}, {shape: [1], dtype: int64}, {shape: [1], dtype: int64}]
    grad: false
  - name: empty-messages-lose-an-axis
    api: paddle.incubate.graph_send_recv
    args: [{shape: [1, 1], dtype: float32, values: [1.0]}, {shape: [0], dtype: int64}, {shape: [0], dtype: int64}]
    kwargs: {out_size: 1}
    grad: false
  - name: fused-layer-norm-of-empty-skips-checks
    api: paddle.incubate.nn.functional.fused_layer_norm
    args: [{shape: [1, 0], dtype: float32}, {shape: [0], dtype: float32}, null, 0.125]
    kwargs: {residual: {shape: [1], dtype: float32, values: [1.0]}}
    grad: false
  - name: fused-layer-norm-returns-four-tensors
    api: paddle.incubate.nn.functional.fused_layer_norm
    args: [{shape: [1, 1], dtype: float32, values: [1.0]}, {shape: [1], dtype: float32, values: [1.0]}, {shape: [1], dtype: float32, values: [1.0]}, 0.125]
    kwargs: {residual: {shape: [1, 1], dtype: float32, values: [1.0]}}
    grad: false
  - name: fused-layer-norm-returns-four-tensors
    api: paddle.incubate.nn.functional.fused_layer_norm
    args: [{shape: [1, 0], dtype: float32}, {shape: [0], dtype: float32}, null, 0.125]
    grad: false
  - name: fused-layer-norm-returns-four-tensors
    api: paddle.incubate.nn.functional.fused_layer_norm
    args: [{shape: [1, 1], dtype: float32, values: [1.0]}, {shape: [1], dtype: float32, values: [1.0]}, null, 1.0e-05]
    grad: false
  - name: fused-rms-norm-bias-has-no-gradient
    api: paddle.incubate.nn.functional.fused_rms_norm
    args: [{shape: [1, 1], dtype: float32, values: [1.0], grad: false}, {shape: [1], dtype: float32, values: [1.0], grad: false}, null, 1.0e-05]
    kwargs: {bias: {shape: [1], dtype: float32, values: [1.0]}, residual: {shape: [1, 1], dtype: float32, values: [1.0], grad: false}}
  - name: fused-rms-norm-returns-two-tensors
    api: paddle.incubate.nn.functional.fused_rms_norm
    args: [{shape: [1, 1], dtype: float32, values: [1.0]}, {shape: [1], dtype: float32, values: [1.0]}, null, 0.125]
    grad: false
  - name: hsigmoid-accepts-misfit-shapes
    api: paddle.nn.functional.hsigmoid_loss
    args: [{shape: [1, 1], dtype: float32, values: [-0.3206273019313812]}, {shape: [1, 1], dtype: int64}, 8, {shape: [1, 1], dtype: float32, values: [0.8174186944961548]}]
    kwargs: {path_table: {shape: [1, 3], dtype: int64}}
    grad: false
  - name: hsigmoid-accepts-misfit-shapes
    api: paddle.nn.functional.hsigmoid_loss
    args: [{shape: [1, 0], dtype: float32}, {shape: [1], dtype: int64}, 2, {shape: [1], dtype: float32, values: [1.0]}]
    grad: false
  - name: hsigmoid-clips-at-40
    call: 'paddle.nn.HSigmoidLoss(2, 2)(Tensor([2, 2],"float32",values=[1224744.875,1224744.875,1224744.875,1224744.875],grad=False), Tensor([2, 1],"int64"), path_table=Tensor([2, 1],"int64"), path_code=Tensor([2, 1],"int64"))'
  - name: hsigmoid-clips-at-40
    api: paddle.nn.functional.hsigmoid_loss
    args: [{shape: [1, 10], dtype: float32, values: [9.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0]}, {shape: [1], dtype: int64}, 4, {shape: [3, 10], dtype: float32, values: [-0.88, -0.88, -0.88, -0.88, -0.88, -0.88, -0.88, -0.88, -0.88, -0.88, -0.88, -0.88, -0.88, -0.88, -0.88, -0.88, -0.88, -0.88, -0.88, -0.88, -0.88, -0.88, -0.88, -0.88, -0.88, -0.88, -0.88, -0.88, -0.88, -0.88]}]
    kwargs: {is_sparse: false}
    grad: false
  - name: hsigmoid-clips-at-40
    api: paddle.nn.functional.hsigmoid_loss
    args: [{shape: [1, 1], dtype: float32, values: [1000.0]}, {shape: [1], dtype: int64}, 4, {shape: [3, 1], dtype: float32, values: [0.4, 1.0, 1.0], grad: false}]
  - name: hsigmoid-clips-at-40
    call: 'paddle.nn.HSigmoidLoss(24, 2, bias_attr=False, is_custom=True).with_state(weight=Tensor([2, 24],"float32",values=[0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67,0.67]))(Tensor([2, 24],"float32",values=[1.0,2.0,3.0,4.0,5.0,6.0,7.0,8.0,9.0,1.0,2.0,3.0,4.0,5.0,6.0,7.0,8.0,9.0,1.0,2.0,3.0,4.0,5.0,6.0,7.0,8.0,9.0,1.0,2.0,3.0,4.0,5.0,6.0,7.0,8.0,9.0,1.0,2.0,3.0,4.0,5.0,6.0,7.0,8.0,9.0,1.0,2.0,3.0]), Tensor([2, 1],"int64"), path_table=Tensor([2, 1],"int64"), path_code=Tensor([2, 1],"int64"))'
    grad: false
  - name: hsigmoid-needs-every-gradient
    steps:
      - 'layer = paddle.nn.HSigmoidLoss(2, 2)'
      - 'saved = layer.state_dict()'
      - 'loaded = paddle.nn.HSigmoidLoss(2, 2)'
      - 'loaded.set_state_dict(saved)'
      - 'loaded(Tensor([1, 2],"float32",values=[1.0,2.0],grad=False), Tensor([1, 1],"int64"))'
  - name: hsigmoid-needs-every-gradient
    call: 'paddle.nn.HSigmoidLoss(0, 2)(Tensor([1, 0],"float32",grad=False), Tensor([1, 1],"int64"))'
  - name: htk-mel-scale-near-zero
    api: paddle.audio.functional.hz_to_mel
    args: [{shape: [1], dtype: float32, values: [2.6000000984361176e-18]}]
    kwargs: {htk: true}
    grad: false
  - name: htk-mel-scale-near-zero
    api: paddle.audio.functional.mel_to_hz
    args: [{shape: [1], dtype: float32, values: [1.2999999965401798e-09]}]
    kwargs: {htk: true}
    grad: false
  - name: label-smooth-float32-term
    api: paddle.nn.functional.cross_entropy
    args: [{shape: [1, 3], dtype: float64}, {shape: [1, 3], dtype: float64, grad: false}]
    kwargs: {label_smoothing: 0.125}
  - name: log-loss-rounds-its-epsilon
    api: paddle.nn.functional.log_loss
    args: [{shape: [1, 1], dtype: float32, values: [0.0]}, {shape: [1, 1], dtype: float32, values: [0.0]}]
    kwargs: {epsilon: 1.0e-07}
  - name: logit-loss-gradient-at-zero
    api: paddle.nn.functional.binary_cross_entropy_with_logits
    args: [{shape: [2], dtype: float32, values: [2.0, 0.0]}, {shape: [2], dtype: float32, values: [1.0, 1.0]}]
  - name: logit-loss-gradient-at-zero
    api: paddle.nn.functional.sigmoid_focal_loss
    args: [{shape: [1, 2, 1], dtype: float32, values: [0.0, 2.5]}, {shape: [1, 2, 1], dtype: float32, grad: false}]
  - name: loss-labels-have-no-gradient
    api: paddle.nn.functional.sigmoid_focal_loss
    args: [{shape: [], dtype: float32, values: [1.0]}, {shape: [], dtype: float32}]
  - name: losses-accept-any-reduction
    call: 'paddle.nn.KLDivLoss(reduction="max")(Tensor([0],"float32"), Tensor([0],"float32"))'
    grad: false
  - name: losses-accept-any-reduction
    api: paddle.nn.functional.cosine_embedding_loss
    args: [{shape: [1], dtype: float32}, {shape: [1], dtype: float32}, {shape: [1], dtype: float32}]
    kwargs: {reduction: max}
    grad: false
  - name: message-division-adds-epsilon
    api: paddle.geometric.send_ue_recv
    args: [{shape: [1, 1], dtype: float64, values: [1.0], grad: false}, {shape: [1], dtype: float64}, {shape: [1], dtype: int64}, {shape: [1], dtype: int64}]
    kwargs: {message_op: div}
  - name: message-division-adds-epsilon
    api: paddle.geometric.send_uv
    args: [{shape: [1], dtype: float64, values: [1.0], grad: false}, {shape: [1, 1], dtype: float64}, {shape: [1], dtype: int32}, {shape: [1], dtype: int32}]
    kwargs: {message_op: div}
  - name: messages-need-every-gradient
    api: paddle.geometric.send_ue_recv
    args: [{shape: [4, 5], dtype: float64, grad: false}, {shape: [0, 5], dtype: float64}, {shape: [0], dtype: int64}, {shape: [0], dtype: int64}]
    kwargs: {message_op: mul, reduce_op: sum, out_size: 7}
  - name: messages-need-every-gradient
    api: paddle.geometric.send_ue_recv
    args: [{shape: [1], dtype: float32, values: [1.0]}, {shape: [1, 1], dtype: float32, grad: false}, {shape: [1], dtype: int64}, {shape: [1], dtype: int64}]
  - name: messages-need-every-gradient
    api: paddle.geometric.send_uv
    args: [{shape: [1, 3], dtype: float32}, {shape: [0, 1], dtype: float32, grad: false}, {shape: [1], dtype: int64}, {shape: [1], dtype: int64}]
  - name: nll-loss-ignored-labels-corrupt-memory
    call: 'paddle.nn.NLLLoss(weight=Tensor([3],"float32",grad=False), ignore_index=255, reduction="sum")(Tensor([5, 3, 2],"float32"), Tensor([5, 2],"int64"))'
  - name: nll-loss-ignored-labels-corrupt-memory
    steps:
      - 'layer = paddle.nn.NLLLoss(ignore_index=255)'
      - 'layer(Tensor([4, 4, 5, 5],"float32"), Tensor([4, 5, 5],"int64"))'
      - 'saved = layer.state_dict()'
      - 'loaded = paddle.nn.NLLLoss(ignore_index=255)'
      - 'loaded.set_state_dict(saved)'
      - 'loaded.eval()'
      - 'loaded(Tensor([4, 4, 5, 5],"float32"), Tensor([4, 5, 5],"int64"))'
  - name: nll-loss-ignored-labels-corrupt-memory
    api: paddle.nn.functional.nll_loss
    args: [{shape: [4, 3], dtype: float64, values: [-0.9791241733251379, -0.22777780220951982, -3.914410451343041, -1.3589017764092697, -2.1224751612843296, -2.712105592576327, -3.9803115147099395, -3.05029739151267, -3.446221079513179, -2.005832466287677, -0.14900470758986106, -1.4522726155074164], layout: strided}, {shape: [4], dtype: int64, layout: strided}]
    kwargs: {ignore_index: 0, reduction: sum}
  - name: nll-loss-of-empty-3-d
    call: 'paddle.nn.NLLLoss()(Tensor([0, 1, 0],"float32"), Tensor([0, 0],"int64"))'
    grad: false
  - name: nms-ignores-top-k
    api: paddle.vision.ops.nms
    args: [{shape: [2, 4], dtype: float32}]
    kwargs: {top_k: 1}
    grad: false
    infer: true
  - name: proposals-accept-misfit-shapes
    api: paddle.vision.ops.generate_proposals
    args: [{shape: [1, 0, 1, 1], dtype: float32}, {shape: [1], dtype: float32, values: [0.3499999940395355]}, {shape: [1], dtype: float32}, {shape: [1], dtype: float32}, {shape: [1], dtype: float32, values: [1.0]}]
    kwargs: {return_rois_num: true}
    grad: false
  - name: proposals-refuse-their-defaults
    api: paddle.vision.ops.generate_proposals
    args: [{shape: [1, 2, 1, 1], dtype: float32}, {shape: [1, 8, 1, 1], dtype: float32, values: [-0.22, -0.14000000059604645, -0.3199999928474426, -0.38999998569488525, 0.2199999988079071, 0.008799999952316284, -0.03400000184774399, 0.054999999701976776]}, {shape: [1, 2], dtype: float32}, {shape: [1, 1, 2, 4], dtype: float32}, {shape: [1, 1, 2, 4], dtype: float32, values: [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0]}]
    grad: false
  - name: regions-of-no-picture
    call: 'paddle.vision.ops.RoIPool(1)(Tensor([0, 1, 1, 1],"float32"), Tensor([1, 4],"float32"), Tensor([0],"int32"))'
    grad: false
  - name: reindex-accepts-misfit-counts
    api: paddle.geometric.reindex_graph
    args: [{shape: [2], dtype: int64}, {shape: [1], dtype: int64}, {shape: [1], dtype: int32}]
    grad: false
  - name: reindex-accepts-misfit-counts
    api: paddle.geometric.reindex_heter_graph
    args: [{shape: [3], dtype: int32, layout: strided}, [{shape: [2], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}], [{shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}, {shape: [3], dtype: int32, layout: strided}]]
  - name: reindex-accepts-misfit-counts
    api: paddle.geometric.reindex_heter_graph
    args: [{shape: [2], dtype: int64}, [{shape: [1], dtype: int64}, {shape: [1], dtype: int64}], [{shape: [1], dtype: int32}, {shape: [2], dtype: int32}]]
    grad: false
  - name: reindex-accepts-misfit-counts
    api: paddle.incubate.graph_reindex
    args: [{shape: [2], dtype: int64}, {shape: [1], dtype: int64}, {shape: [1], dtype: int32}]
    grad: false
  - name: reindex-accepts-misfit-counts
    api: paddle.incubate.graph_reindex
    args: [{shape: [2], dtype: int64}, {shape: [0], dtype: int64}, {shape: [1], dtype: int32}]
    grad: false
  - name: returned-softmax-has-no-gradient
    api: paddle.nn.functional.softmax_with_cross_entropy
    args: [{shape: [1, 2], dtype: float32, values: [1.0, 2.0]}, {shape: [1, 2], dtype: float32, grad: false}]
    kwargs: {soft_label: true, return_softmax: true}
  - name: roi-align-gradient-of-thin-boxes
    api: paddle.vision.ops.roi_align
    args: [{shape: [1, 1, 1, 1], dtype: float64}, {shape: [1, 4], dtype: float64, grad: false}, {shape: [1], dtype: int32}, {tuple: [2, 3]}]
  - name: sampling-all-neighbors-aborts
    api: paddle.incubate.graph_sample_neighbors
    args: [{shape: [1], dtype: int64}, {shape: [2], dtype: int64}, {shape: [1], dtype: int64}]
    grad: false
  - name: sampling-from-no-nodes-crashes
    api: paddle.geometric.sample_neighbors
    args: [{shape: [200], dtype: int64}, {shape: [0], dtype: int64}, {shape: [2000], dtype: int64}, 2]
    grad: false
  - name: segment-extremes-lose-nan
    api: paddle.geometric.segment_max
    args: [{shape: [2, 2, 1], dtype: float32, values: [1.0, .nan, -0.0, -1.1]}, {shape: [2], dtype: int32}]
    grad: false
  - name: segment-extremes-lose-nan
    api: paddle.incubate.graph_send_recv
    args: [{shape: [3, 4, 2], dtype: float64, fill: special}, {shape: [2], dtype: int64}, {shape: [2], dtype: int64}]
    kwargs: {pool_type: max, out_size: 0}
    grad: false
  - name: sparse-abs-of-no-complex-element
    api: paddle.sparse.abs
    args: [{shape: [0], dtype: complex64}]
    grad: false
  - name: sparse-conv-accepts-misfit-weight
    call: 'paddle.sparse.nn.SubmConv2D(1, 2, list[1,2,])(Tensor([1, 1, 1, 2],"float32"))'
    grad: false
  - name: sparse-conv-accepts-misfit-weight
    api: paddle.sparse.nn.functional.subm_conv3d
    args: [{shape: [3, 7, 3, 8, 4], dtype: float32}, {shape: [3, 3, 3, 5, 5], dtype: float32}]
    kwargs: {bias: {shape: [5], dtype: float32}, padding: [1, 1, 1]}
  - name: sparse-conv-needs-every-gradient
    call: 'paddle.sparse.nn.SubmConv3D(0, 5, list[3,3,3,]).with_state(weight=Tensor([3, 3, 3, 0, 5],"float32",grad=False))(Tensor([1, 6, 7, 7, 0],"float32"))'
  - name: sparse-empty-has-no-backward
    api: paddle.sparse.divide
    args: [{shape: [0], dtype: float32}, {shape: [0], dtype: float32}]
  - name: sparse-empty-has-no-backward
    api: paddle.sparse.multiply
    args: [{shape: [0], dtype: float32}, {shape: [0], dtype: float32}]
  - name: sparse-empty-has-no-backward
    api: paddle.sparse.subtract
    args: [{shape: [0], dtype: float32}, {shape: [0], dtype: float32}]
  - name: sparse-empty-has-no-backward
    api: paddle.sparse.tanh
    args: [{shape: [0], dtype: float32}]
  - name: sparse-reshape-of-empty
    api: paddle.sparse.reshape
    args: [{shape: [0], dtype: int64}, [0, -1]]
    grad: false
  - name: sparse-reshape-of-empty
    api: paddle.sparse.reshape
    args: [{shape: [1, 0], dtype: float32}, [-1]]
  - name: sparse-softmax-axis-crashes
    call: 'paddle.sparse.nn.Softmax(axis=2)(Tensor([0, 1],"float32"))'
    grad: false
  - name: sparse-subtract-misplaces-gradient
    api: paddle.sparse.subtract
    args: [{shape: [17], dtype: complex64}, {shape: [17], dtype: complex64}]
  - name: sparse-subtract-misplaces-gradient
    api: paddle.sparse.subtract
    args: [{shape: [2], dtype: float64}, {shape: [2], dtype: float64}]
  - name: sparse-subtract-misplaces-gradient
    api: paddle.sparse.subtract
    args: [{shape: [2], dtype: complex128}, {shape: [2], dtype: complex128}]
  - name: sparse-window-larger-than-input
    call: 'paddle.sparse.nn.Conv2D(0, 1, list[1,3,])(Tensor([1, 1, 2, 0],"float32"))'
    grad: false
  - name: sparse-window-larger-than-input
    call: 'paddle.sparse.nn.Conv3D(1, 1, list[1,1,3,], dilation=list[1,1,2,])(Tensor([1, 1, 1, 4, 1],"float32"))'
    grad: false
  - name: sparse-windows-misread-padding
    call: 'paddle.sparse.nn.Conv3D(1, 2, list[1,1,2,], padding="SAME")(Tensor([1, 1, 1, 1, 1],"float32"))'
    grad: false
  - name: sparse-windows-misread-padding
    call: 'paddle.sparse.nn.MaxPool3D(2, stride=list[2,1,2,], padding="SAME")(Tensor([1, 1, 1, 1, 1],"float32"))'
    grad: false
  - name: sparse-windows-misread-padding
    api: paddle.sparse.nn.functional.conv2d
    args: [{shape: [1, 1, 2, 2], dtype: float32}, {shape: [1, 1, 2, 1], dtype: float32}]
    kwargs: {stride: 2, padding: [0, 1, 0, 1]}
  - name: sparse-windows-misread-padding
    api: paddle.sparse.nn.functional.conv3d
    args: [{shape: [2, 5, 260, 5, 2], dtype: float32}, {shape: [1, 1, 3, 2, 3], dtype: float32, values: [-0.76906943, 1.6137708, 1.106263, 0.17731112, 2.6383514, 0.09840041, -1.2684764, -0.59202945, -2.7691214, 1.352693, -1.114744, -2.2007067, -2.0010855, -2.1502562, 2.4812322, -0.10534521, -1.3862789, -2.296467], layout: strided}]
    kwargs: {stride: 2, padding: [0, 1, 0, 1, 0, 1]}
  - name: tied-messages-each-get-the-gradient
    api: paddle.geometric.segment_max
    args: [{shape: [3], dtype: float32, values: [122.5, 122.5, 1.0]}, {shape: [3], dtype: int64}]
  - name: tied-messages-each-get-the-gradient
    api: paddle.geometric.segment_max
    args: [{shape: [4], dtype: float32, layout: broadcast}, {shape: [4], dtype: int64}]
  - name: tied-messages-each-get-the-gradient
    api: paddle.geometric.segment_min
    args: [{shape: [2], dtype: float32, values: [-0.7127352952957153, -0.7127352952957153]}, {shape: [2], dtype: int32}]
  - name: tied-messages-each-get-the-gradient
    api: paddle.incubate.graph_send_recv
    args: [{shape: [1], dtype: float32, values: [1.0]}, {shape: [2], dtype: int64}, {shape: [2], dtype: int64}]
    kwargs: {pool_type: min}
  - name: tied-messages-each-get-the-gradient
    api: paddle.incubate.segment_max
    args: [{shape: [2], dtype: float32, fill: constant}, {shape: [2], dtype: int64}]
  - name: tied-messages-each-get-the-gradient
    api: paddle.incubate.segment_min
    args: [{shape: [2, 2], dtype: float32, values: [1224744.9, 1224744.9, 1224744.9, 1224744.9]}, {shape: [2], dtype: int64}]
  - name: tied-messages-each-get-the-gradient
    api: paddle.incubate.segment_min
    args: [{shape: [1025], dtype: float16, fill: constant}, {shape: [1025], dtype: int64}]
    grad: {cotangent: ones}
  - name: tied-messages-each-get-the-gradient
    api: paddle.geometric.send_ue_recv
    args: [{shape: [1, 1], dtype: float32, values: [-3.0]}, {shape: [2], dtype: float32, fill: ties}, {shape: [2], dtype: int32}, {shape: [2], dtype: int32}]
    kwargs: {reduce_op: max}
  - name: viterbi-of-empty-batch-crashes
    call: 'paddle.text.ViterbiDecoder(Tensor([1, 1],"float32",values=[1.0]))(Tensor([0, 1, 1],"float32"), Tensor([0],"int64"))'
    grad: false
  - name: viterbi-score-has-no-gradient
    call: 'paddle.text.ViterbiDecoder(Tensor([2, 2],"float32",values=[1.0,2.0,3.0,4.0]))(Tensor([1, 1, 2],"float32",values=[3.0,-1.6]), Tensor([1],"int64"))'
  - name: viterbi-stop-tag-is-read-from-a-row
    call: 'paddle.text.ViterbiDecoder(Tensor([2, 2],"float32",values=[1.0,2.0,3.0,4.0]))(Tensor([1, 1, 2],"float32",values=[1.0,2.0]), Tensor([1],"int64"))'
  - name: weight-quantize-scale-is-not-float32
    api: paddle.nn.quant.weight_quantize
    args: [{shape: [0, 0], dtype: float16}]
    kwargs: {arch: 1}
    grad: false
  - name: weighted-sample-accepts-misfit-weights
    api: paddle.geometric.weighted_sample_neighbors
    args: [{shape: [68], dtype: int64}, {shape: [41], dtype: int64}, {shape: [0], dtype: float32}, {shape: [1], dtype: int64}, 1]
    grad: false
  - name: weighted-sample-accepts-misfit-weights
    api: paddle.geometric.weighted_sample_neighbors
    args: [{shape: [1], dtype: int64}, {shape: [10], dtype: int64}, {shape: [8], dtype: float32}, {shape: [1], dtype: int64}, 1]
    grad: false
  - name: weighted-sample-accepts-misfit-weights
    api: paddle.geometric.weighted_sample_neighbors
    args: [{shape: [0], dtype: int64}, {shape: [5], dtype: int64}, {shape: [1], dtype: float32}, {shape: [1], dtype: int64}, 1]
    grad: false
