# Faults of Paddle 3.3.1 in indexing. Each case fails there.
cases:
  - name: getitem-of-view-indexes-the-first-axis
    api: paddle.Tensor.__getitem__
    args:
      - {shape: [4, 4], dtype: int64, layout: strided}
      - {tuple: [{slice: [null, null, null]}, {values: [true, false, true, false], dtype: bool}]}

  - name: getitem-matrix-mask-beside-other-indices
    api: paddle.Tensor.__getitem__
    args:
      - {shape: [2, 2, 2], dtype: int64}
      - {tuple: [[0, 1], {values: [[true, false], [false, true]], dtype: bool}]}

  - name: getitem-empty-index-after-slice
    api: paddle.Tensor.__getitem__
    args:
      - {shape: [3, 0, 3], dtype: int64}
      - {tuple: [{slice: [null, null, null]}, {shape: [0], dtype: int64}]}

  - name: getitem-of-view-mixed-index-dtypes
    api: paddle.Tensor.__getitem__
    args:
      - {shape: [4, 3], dtype: int64, layout: strided}
      - {tuple: [{values: [0, 2], dtype: int32}, {values: [true, false, true], dtype: bool}]}

  - name: setitem-on-view-with-index-tensor
    api: paddle.Tensor.__setitem__
    args:
      - {values: [[0, 3], [1, 4], [2, 5]], dtype: int64, layout: transposed}
      - {values: [0, 2], dtype: int64}
      - {values: [[-1, -2], [-3, -4]], dtype: int64}

  - name: setitem-on-0-d
    api: paddle.Tensor.__setitem__
    args:
      - {shape: [], dtype: float64}
      - ...
      - {shape: [], dtype: float64}

  - name: setitem-with-empty-index
    api: paddle.Tensor.__setitem__
    args:
      - {shape: [5], dtype: float64}
      - {shape: [0], dtype: int32}
      - {shape: [], dtype: float64}

  - name: setitem-misplaces-new-axes
    api: paddle.Tensor.__setitem__
    args:
      - {shape: [5, 4], dtype: float64, layout: transposed}
      - {tuple: [null, {slice: [2, 4, 2]}, null]}
      - {shape: [1, 1, 1, 4], dtype: float64}

  - name: setitem-empty-value-gradient
    api: paddle.Tensor.__setitem__
    args:
      - {shape: [1]}
      - {slice: [1, null, null]}
      - {shape: [0]}

  - name: empty-indexing-skips-checks
    api: paddle.index_fill
    args: [{shape: [0], dtype: int64}, {values: [0], dtype: int64}, 0, 2]

  - name: gather-0-d-index-gradient
    api: paddle.gather
    args: [{shape: [2, 3, 2]}, {values: 2, dtype: int64}, 1]

  - name: take-wraps-twice
    api: paddle.take
    args: [{shape: [8], dtype: int64}, {values: [-9], dtype: int64}]

  - name: take-along-axis-accepts-float-indices
    api: paddle.take_along_axis
    args: [{shape: [2, 2], grad: false}, {values: [[0.0, 1.0]], grad: false}, 0]

  - name: masked-fill-value-gradient
    api: paddle.masked_fill
    args: [{shape: [3]}, {values: [true, true, false], dtype: bool}, {shape: []}]

  - name: index-fill-counts-repeats
    api: paddle.index_fill
    args: [{shape: [2]}, {values: [0, 0], dtype: int64}, 0, {shape: []}]

  - name: masked-scatter-without-values
    api: paddle.masked_scatter
    args: [{shape: [2], dtype: int64}, {values: [false, false], dtype: bool}, {shape: [0], dtype: int64}]

  - name: where-makes-a-number-float32
    api: paddle.where
    args: [{values: [true], dtype: bool}, 0.1, {shape: [1], dtype: float64}]

  - name: put-along-axis-number-has-wrong-dtype
    api: paddle.put_along_axis
    args: [{shape: [2], dtype: float64}, {values: [1], dtype: int64}, 3.0, 0]

  - name: put-along-axis-long-indices-do-not-broadcast
    api: paddle.put_along_axis
    args: [{shape: [2, 2], dtype: int64}, {values: [[0], [1], [0]], dtype: int64}, 5, 0, add]

  - name: put-along-axis-spare-values-gradient
    api: paddle.put_along_axis
    args: [{shape: [2, 3]}, {values: [[0, 1]], dtype: int64}, {shape: [2, 3]}, 0]
    kwargs: {broadcast: false}

  - name: scatter-nd-with-empty-index
    api: paddle.scatter_nd_add
    args: [{shape: [2, 2]}, {shape: [2, 0], dtype: int64}, {shape: [2, 2, 2]}]

  - name: multiplex-refuses-int64
    api: paddle.multiplex
    args: [[{shape: [2, 2]}, {shape: [2, 2]}], {values: [[1], [0]], dtype: int64}]

  - name: multiplex-gradient-has-the-output-shape
    api: paddle.multiplex
    args: [[{shape: [3, 2]}, {shape: [3, 2]}], {values: [[1], [0]], dtype: int32}]

  - name: scatter-extremes-lose-nan
    api: paddle.scatter_reduce
    args: [{values: [1.0]}, 0, {values: [0, 0], dtype: int64}, {values: [.nan, 2.0]}, amax]

  - name: put-along-axis-product-gradient
    api: paddle.put_along_axis
    args: [{values: [1.0]}, {values: [0, 0], dtype: int64}, {values: [0.0, 2.0]}, 0, mul]
