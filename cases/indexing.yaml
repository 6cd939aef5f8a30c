# Reading and writing at given positions.
x-basic-keys: &basic
  - -1
  - {slice: [1, null, 2]}
  - {tuple: [..., {slice: [null, null, -1]}]}
  - {tuple: [1, null, {slice: [0, 2, null]}]}
x-advanced-keys: &advanced
  - [2, 0]
  - {values: [[0, -1], [1, 2]], dtype: int32}
  - {shape: [4], dtype: bool}
  - {shape: [4, 3], dtype: bool}
  - {values: true, dtype: bool}
  - {tuple: [[0, 3], {slice: [null, null, null]}, [1, 4]]}
  - {tuple: [{slice: [1, null, null]}, {shape: [2], dtype: int64}]}
  - {tuple: [{values: 1, dtype: int64}, {slice: [null, null, null]}, [0, 2]]}

cases:
  - name: basic-subscripts
    api: paddle.Tensor.__getitem__
    matrix: {key: *basic, layout: [contiguous, strided, transposed]}
    args: [{shape: [4, 3, 5], layout: $layout}, $key]
  - name: advanced-subscripts
    api: paddle.Tensor.__getitem__
    matrix: {key: *advanced}
    args: [{shape: [4, 3, 5]}, $key]
  - name: index-tensor-on-a-view
    api: paddle.Tensor.__getitem__
    matrix: {layout: [strided, transposed, broadcast]}
    args: [{shape: [5, 3], layout: $layout}, {values: [4, 1, 1], dtype: int64}]
  - name: mask-on-0-d
    api: paddle.Tensor.__getitem__
    matrix: {truth: [false, true]}
    args: [{shape: []}, {values: $truth, dtype: bool}]
  - name: position-out-of-range
    api: paddle.Tensor.__getitem__
    matrix: {key: [3, -4]}
    args: [{shape: [3]}, $key]
    expect: {error: true}
  - name: basic-assignment
    api: paddle.Tensor.__setitem__
    matrix: {key: *basic, value: [2.5, {shape: [5]}]}
    args: [{shape: [4, 3, 5]}, $key, $value]
  - name: advanced-assignment
    api: paddle.Tensor.__setitem__
    matrix: {key: *advanced}
    args: [{shape: [4, 3, 5]}, $key, 2.5]
  - api: [paddle.index_put, paddle.Tensor.index_put_]
    matrix: {accumulate: [false, true]}
    args: [{shape: [4, 5]}, {tuple: [{shape: [3], dtype: int64}, {shape: [3], dtype: int64}]}, {shape: [3]}, $accumulate]

  - api: [paddle.gather, paddle.index_select]
    matrix: {axis: [0, -1]}
    args: [{shape: [3, 4]}, {shape: [6], dtype: int32}, $axis]
  - name: axis-before-index
    api: paddle.index_select
    args: [{shape: [3, 4]}, 1, {shape: [2], dtype: int64}]
  - name: gather-as-in-torch
    api: paddle.gather
    args: [{values: [[1, 2], [3, 4]], dtype: int64}, 1, {values: [[1], [0]], dtype: int64}]
    expect: {values: [[2], [3]]}
  - api: paddle.gather_nd
    matrix: {index: [[3], [4, 1], [2, 2, 2]]}
    args: [{shape: [2, 3, 4]}, {shape: $index, dtype: int64}]
  - api: paddle.index_sample
    args: [{shape: [3, 4]}, {shape: [3, 6], dtype: int64}]
  - api: paddle.take
    matrix: {mode: [raise, wrap, clip]}
    args: [{shape: [3, 4]}, {shape: [2, 5], dtype: int64}, $mode]
  - api: paddle.take_along_axis
    matrix: {broadcast: [false, true]}
    args: [{shape: [3, 4]}, {shape: [1, 5], dtype: int64}, 1, $broadcast]
  - api: paddle.multiplex
    args: [[{shape: [3, 2]}, {shape: [3, 2]}], {shape: [3, 1], dtype: int32}]
  - api: paddle.shard_index
    args: [{values: [[1], [6], [9]], dtype: int64}, 10, 2, 1]
    expect: {values: [[-1], [1], [4]]}

  - api: [paddle.scatter, paddle.scatter_]
    matrix: {overwrite: [false, true]}
    args: [{shape: [4, 2]}, {shape: [3], dtype: int64}, {shape: [3, 2]}, $overwrite]
  - name: scatter-as-in-torch
    api: paddle.scatter
    args: [{shape: [2, 3]}, 1, {values: [[2], [0]], dtype: int64}, {shape: [2, 1]}]
  - api: paddle.scatter_nd_add
    args: [{shape: [2, 3, 2]}, {shape: [7, 2], dtype: int64}, {shape: [7, 2]}]
  - api: paddle.scatter_nd
    args: [{shape: [5, 1], dtype: int64}, {shape: [5, 2]}, [3, 2]]
  - api: [paddle.index_add, paddle.index_add_]
    args: [{shape: [2, 3]}, {shape: [5], dtype: int64}, 1, {shape: [2, 5]}]
    kwargs: {alpha: 2}
  - api: [paddle.index_fill, paddle.index_fill_]
    args: [{shape: [2, 3]}, {shape: [2], dtype: int64}, 1, -1.5]
  - api: paddle.put_along_axis
    matrix: {reduce: [assign, add, mul, mean, amin, amax], include_self: [false, true]}
    args: [{shape: [2, 4]}, {shape: [2, 3], dtype: int64}, {shape: [2, 3]}, 1, $reduce, $include_self]

  - api: paddle.masked_select
    matrix: {mask: [[3, 4], [4], []]}
    args: [{shape: [3, 4]}, {shape: $mask, dtype: bool}]
  - api: [paddle.masked_fill, paddle.Tensor.masked_fill_]
    args: [{shape: [3, 4], fill: special}, {shape: [3, 1], dtype: bool}, -.inf]
  - api: [paddle.masked_scatter, paddle.Tensor.masked_scatter_]
    args: [{shape: [3, 4]}, {shape: [4], dtype: bool}, {shape: [12]}]
  - api: paddle.where
    matrix: {y: [{shape: [4]}, {shape: [3, 4], dtype: float64}, 0.5]}
    args: [{shape: [3, 1], dtype: bool}, {shape: [3, 4]}, $y]
  - name: where-writes-to-x
    api: paddle.where_
    args: [{shape: [3, 4], dtype: bool}, {shape: [3, 4]}, {shape: [4]}]
  - name: where-alone
    api: paddle.where
    args: [{shape: [3, 4], dtype: bool}]
