# Faults of Paddle 3.3.1 in vision.ops. Each case fails there.
cases:
  - name: roi-align-gradient-of-thin-boxes
    api: paddle.vision.ops.roi_align
    args: [{shape: [1, 1, 4, 4]}, {values: [[1.0, 1.0, 1.25, 1.25]]}, {values: [1], dtype: int32}, 1]

  - name: roi-pool-loses-nan
    api: paddle.vision.ops.roi_pool
    args: [{values: [[[[1.0, .nan]]]]}, {values: [[0.0, 0.0, 1.0, 0.0]]}, {values: [1], dtype: int32}, 1]

  - name: psroi-pool-refuses-one-channel
    api: paddle.vision.ops.psroi_pool
    args: [{shape: [1, 4, 4, 4]}, {shape: [1, 4]}, {values: [1], dtype: int32}, 2]

  - name: regions-of-no-picture
    api: paddle.vision.ops.roi_align
    args: [{shape: [0, 2, 4, 4]}, {shape: [3, 4]}, {shape: [0], dtype: int32}, 2]

  - name: box-coder-refuses-no-variance
    api: paddle.vision.ops.box_coder
    args: [{shape: [2, 4]}, null, {shape: [3, 4]}]

  - name: box-coder-is-half-a-pixel-off
    api: paddle.vision.ops.box_coder
    args: [{values: [[0.0, 0.0, 3.0, 3.0]]}, [1.0, 1.0, 1.0, 1.0], {values: [[0.0, 0.0, 3.0, 3.0]]}]
    kwargs: {box_normalized: false}

  - name: prior-box-sizes-are-float32
    api: paddle.vision.ops.prior_box
    args: [{shape: [1, 1, 1, 1], dtype: float64}, {shape: [1, 3, 8, 8], dtype: float64}, [2.0], [4.0]]

  - name: deform-conv-ties-filters-to-offset-groups
    api: paddle.vision.ops.deform_conv2d
    args: [{shape: [1, 2, 3, 3]}, {shape: [1, 4, 3, 3]}, {shape: [3, 2, 1, 1]}]
    kwargs: {deformable_groups: 2}

  - name: deform-conv-accepts-another-batch
    api: paddle.vision.ops.deform_conv2d
    args: [{shape: [1, 1, 3, 3]}, {shape: [2, 2, 3, 3]}, {shape: [1, 1, 1, 1]}]
    grad: false

  - name: nms-ignores-top-k
    api: paddle.vision.ops.nms
    args: [{values: [[0.0, 0.0, 1.0, 1.0], [2.0, 2.0, 3.0, 3.0]]}, 0.5, {values: [0.25, 0.75]}]
    kwargs: {top_k: 1}

  - name: proposals-refuse-their-defaults
    api: paddle.vision.ops.distribute_fpn_proposals
    args: [{shape: [3, 4]}, 2, 5, 4, 224]

  - name: proposals-raise-min-size-to-one
    api: paddle.vision.ops.generate_proposals
    args:
      - {values: [[[[0.5]]]]}
      - {shape: [1, 4, 1, 1], range: [0, 0]}
      - {values: [[8.0, 8.0]]}
      - {values: [[[[2.0, 2.0, 2.5, 6.0]]]]}
      - {values: [[[[1.0, 1.0, 1.0, 1.0]]]]}
    kwargs: {return_rois_num: true}

  - name: proposals-of-no-anchors-miscount
    api: paddle.vision.ops.generate_proposals
    args: [{shape: [2, 0, 2, 2]}, {shape: [2, 0, 2, 2]}, {shape: [2, 2]}, {shape: [2, 2, 0, 4]}, {shape: [2, 2, 0, 4]}]
    kwargs: {return_rois_num: true}

  - name: yolo-smoothing-is-capped
    api: paddle.vision.ops.yolo_loss
    args: [{shape: [1, 8, 2, 2]}, {shape: [1, 1, 4]}, {shape: [1, 1], dtype: int32}, [10, 13], [0], 3, 0.7, 8]

  - name: yolo-gradient-of-a-shared-cell
    api: paddle.vision.ops.yolo_loss
    args: [{shape: [1, 8, 1, 1]}, {shape: [1, 2, 4]}, {shape: [1, 2], dtype: int32}, [10, 13], [0], 3, 0.7, 8]
    kwargs: {use_label_smooth: false}

  - name: proposals-invent-a-box
    api: paddle.vision.ops.generate_proposals
    args: [{shape: [1, 1, 1, 1]}, {shape: [1, 4, 1, 1]}, {shape: [1, 2]}, {shape: [1, 1, 1, 4]}, {shape: [1, 1, 1, 4]}]
    kwargs: {min_size: 1000.0, return_rois_num: true}

  - name: yolo-loss-of-an-empty-grid
    api: paddle.vision.ops.yolo_loss
    args: [{shape: [2, 8, 0, 0]}, {shape: [2, 2, 4]}, {shape: [2, 2], dtype: int32}, [10, 13], [0], 3, 0.7, 8]

  - name: prior-box-of-no-pictures
    api: paddle.vision.ops.prior_box
    args: [{shape: [1, 1, 1, 1]}, {shape: [0, 1, 1, 1]}, [3.0]]
