# Faults of Paddle 3.3.1 in products, norms, assignments and detection, one case a cause. Model-labelled.
cases:
  - name: integer-matmul-does-not-wrap
    api: paddle.matmul
    args: [{values: [[1073741824, 1073741824, 1073741824]], dtype: int32}, {values: [[1], [1], [1]], dtype: int32}]

  - name: vecdot-wraps-before-it-widens
    api: paddle.vecdot
    args: [{values: [65536], dtype: int32}, {values: [65536], dtype: int32}]

  - name: integer-mean-overflows
    api: paddle.geometric.segment_mean
    args: [{values: [2000000000, 2000000000], dtype: int32}, {values: [0, 0], dtype: int32}]

  - name: norm-overflows
    api: [paddle.linalg.vector_norm, paddle.linalg.norm]
    args: [{values: [3.0e+20, 4.0e+20]}]
    grad: false

  - name: norm-underflows
    api: paddle.linalg.vector_norm
    args: [{values: [3.0e-30, 4.0e-30]}]
    grad: false

  - name: cov-loses-the-spread
    api: paddle.linalg.cov
    args: [{values: [10000.0, 10000.25, 10001.0]}]
    grad: false

  - name: overwritten-value-has-a-gradient
    api: paddle.index_put
    args: [{values: [0.0, 0.0]}, [{values: [1, 1], dtype: int64}], {values: [5.0, 7.0]}]

  - name: repeated-index-doubles-the-gradient
    api: paddle.index_put
    args: [{values: [0.0, 0.0]}, [{values: [1, 1], dtype: int64}], {values: [5.0]}]

  - name: lstsq-has-no-gradient
    api: paddle.linalg.lstsq
    args: [{shape: [2, 2]}, {shape: [2, 1]}]

  - name: parameters-to-vector-has-no-gradient
    api: paddle.nn.utils.parameters_to_vector
    args: [[{shape: [2]}]]

  - name: coalesce-has-no-gradient
    api: paddle.sparse.coalesce
    args: [{values: [1.0, 0.0, 2.0]}]

  - name: sparse-conv-refuses-channels-first
    api: paddle.sparse.nn.functional.conv3d
    args: [{shape: [1, 2, 3, 3, 3], range: [1, 2]}, {shape: [3, 3, 3, 2, 1]}]
    kwargs: {data_format: NCDHW}
    grad: false

  - name: matrix-nms-returns-another-tuple
    api: paddle.vision.ops.matrix_nms
    matrix: {index: [false, true]}
    args: [{shape: [1, 2, 4]}, {shape: [1, 2, 2]}, 0.0, 0.0, -1, -1]
    kwargs: {return_index: $index}
    grad: false

  - name: box-coder-has-no-gradient
    api: paddle.vision.ops.box_coder
    args: [{shape: [1, 4]}, [1.0, 1.0, 1.0, 1.0], {shape: [1, 4]}]

  - name: roi-align-boxes-have-no-gradient
    api: paddle.vision.ops.roi_align
    args: [{shape: [1, 1, 4, 4], grad: false}, {values: [[0.7, 0.7, 3.1, 3.1]]}, {values: [1], dtype: int32}, 1]

  - name: yolo-box-has-no-gradient
    api: paddle.vision.ops.yolo_box
    args: [{shape: [1, 6, 1, 1]}, {shape: [1, 2], dtype: int32}, [10, 13], 1, 0.01, 32]

  - name: yolo-truths-have-no-gradient
    api: paddle.vision.ops.yolo_loss
    args: [{shape: [1, 69, 2, 2]}, {shape: [1, 1, 4]}, {shape: [1, 1], dtype: int32}, [10, 13], [0], 64, 0.7, 8, {shape: [1, 1]}]

  - name: chosen-boxes-have-no-gradient
    api: paddle.vision.ops.distribute_fpn_proposals
    args: [{shape: [2, 4]}, 2, 3, 2, 16]
    kwargs: {rois_num: {values: [2], dtype: int32}}

  - name: pdist-gradient-below-order-one
    api: paddle.pdist
    args: [{values: [[0.0, 0.0], [1.0, 4.0]]}, 0.5]

  - name: setitem-gradient-goes-to-the-overwritten-value
    api: paddle.Tensor.__setitem__
    args: [{values: [0.0, 0.0]}, [1, 1], {values: [5.0, 7.0]}]
