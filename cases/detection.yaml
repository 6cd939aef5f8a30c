# vision.ops.
cases:
  - name: region-sampling
    api: paddle.vision.ops.roi_align
    matrix: {ratio: [-1, 2], aligned: [true, false]}
    args:
      - {shape: [2, 2, 8, 9]}
      - {values: [[1.3, 0.4, 11.1, 9.7], [6.2, 5.3, 19.4, 17.1], [0.1, 2.6, 5.9, 14.8]]}
      - {values: [1, 2], dtype: int32}
      - [2, 3]
    kwargs: {spatial_scale: 0.5, sampling_ratio: $ratio, aligned: $aligned}

  - name: region-pooling
    api: [paddle.vision.ops.roi_pool, paddle.vision.ops.psroi_pool]
    matrix: {scale: [1.0, 0.5]}
    args: [{shape: [2, 8, 7, 9]}, {shape: [4, 4]}, {shape: [2], dtype: int32}, 2, $scale]

  - name: deformable
    api: paddle.vision.ops.deform_conv2d
    matrix: {mask: [null, {shape: [2, 12, 4, 3]}]}
    args: [{shape: [2, 4, 5, 5]}, {shape: [2, 24, 4, 3]}, {shape: [4, 2, 2, 3]}, {shape: [4]}]
    kwargs: {deformable_groups: 2, groups: 2, mask: $mask}

  - name: box-encoding
    api: paddle.vision.ops.box_coder
    args: [{shape: [3, 4]}, {shape: [3, 4]}, {shape: [2, 4]}]

  - name: box-decoding
    api: paddle.vision.ops.box_coder
    matrix: {normalized: [true, false], axis: [0, 1]}
    args: [{shape: [3, 4]}, [0.5, 0.5, 0.25, 0.25], {shape: [3, 3, 4]}, decode_center_size, $normalized, $axis]

  - name: priors
    api: paddle.vision.ops.prior_box
    matrix: {caffe_order: [false, true]}
    args: [{shape: [1, 2, 3, 4]}, {shape: [1, 3, 12, 20]}, [2.0, 5.0], [4.0, 9.0], [2.0]]
    kwargs: {flip: true, clip: true, min_max_aspect_ratios_order: $caffe_order}

  - name: suppression
    api: paddle.vision.ops.nms
    matrix: {scores: [null, {shape: [20]}]}
    args: [{shape: [20, 4]}, 0.4, $scores]

  - name: suppression-by-category
    api: paddle.vision.ops.nms
    args: [{shape: [20, 4]}, 0.4, {shape: [20]}, {shape: [20], dtype: int64}, [0, 2, 5], 6]

  - name: decaying-scores
    api: paddle.vision.ops.matrix_nms
    matrix: {gaussian: [false, true]}
    args: [{shape: [2, 8, 4]}, {shape: [2, 3, 8]}, 0.1, 0.2, 6, 7, $gaussian]
    kwargs: {return_index: true}

  - name: proposals
    api: paddle.vision.ops.generate_proposals
    matrix: {offset: [false, true]}
    args: [{shape: [2, 3, 4, 5]}, {shape: [2, 12, 4, 5]}, {shape: [2, 2]}, {shape: [4, 5, 3, 4]}, {shape: [4, 5, 3, 4]}]
    kwargs: {pre_nms_top_n: 40, post_nms_top_n: 12, pixel_offset: $offset, return_rois_num: true}

  - name: pyramid-levels
    api: paddle.vision.ops.distribute_fpn_proposals
    matrix: {offset: [false, true]}
    args: [{shape: [20, 4]}, 2, 5, 4, 224, $offset, {shape: [2], dtype: int32}]

  - name: yolo-boxes
    api: paddle.vision.ops.yolo_box
    matrix: {clip: [true, false]}
    args: [{shape: [2, 16, 3, 3]}, {shape: [2, 2], dtype: int32}, [9, 12, 20, 28], 3, 0.3, 16, $clip]

  - name: yolo-loss
    api: paddle.vision.ops.yolo_loss
    args: [{shape: [3, 16, 4, 4]}, {shape: [3, 1, 4]}, {shape: [3, 1], dtype: int32}, [9, 12, 20, 28], [0, 1], 3, 0.5, 8]
    kwargs: {gt_score: {shape: [3, 1]}, use_label_smooth: false}
