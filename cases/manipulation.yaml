# Reshaping, permuting, joining, splitting, slicing and copying tensors, and facts about them.
cases:
  - name: reshape
    api: [paddle.reshape, paddle.Tensor.reshape_]
    matrix:
      shape: [[4, -1], [0, 12], [{values: 6, dtype: int32}, -1], {values: [3, 8], dtype: int32}]
    args: [{shape: [2, 3, 4]}, $shape]
  - name: sizes-one-by-one
    api: [paddle.Tensor.reshape, paddle.Tensor.view, paddle.Tensor.expand]
    args: [{shape: [2, 3]}, 1, 2, 3]
  - name: reshape-must-keep-the-count
    api: [paddle.reshape, paddle.view]
    args: [{shape: [2, 3]}, [4, 2]]
    expect: {error: true}
  - name: view-as-another-dtype
    api: paddle.view
    matrix: {dtype: [uint8, int32, float64]}
    args: [{shape: [3, 4], grad: false}, $dtype]
  - api: paddle.view_as
    args: [{shape: [3, 4]}, {shape: [2, 6]}]
  - name: as-strided-offset-counts-bytes
    api: paddle.as_strided
    args: [{values: [0, 1, 2, 3, 4, 5, 6], dtype: int32}, [2, 2], [1, 3], 4]
    expect: {values: [[1, 4], [2, 5]]}
  - api: paddle.Tensor.set_
    args: [{shape: [2]}, {shape: [3, 4]}, [3, 2], [4, 2]]

  - name: add-or-remove-axes
    api: [paddle.squeeze, paddle.unsqueeze, paddle.Tensor.unsqueeze_]
    matrix: {axis: [-1, [0, 2]]}
    args: [{shape: [1, 3, 1]}, $axis]
  - api: paddle.flatten
    matrix: {shape: [[2, 3, 4, 2], [2, 0, 4, 2]]}
    args: [{shape: $shape}]
    kwargs: {start_dim: 1, end_dim: -2}
  - api: paddle.unflatten
    args: [{shape: [2, 6]}, -1, [3, -1]]
  - name: whole-tensor
    api:
      - paddle.atleast_1d
      - paddle.atleast_2d
      - paddle.atleast_3d
      - paddle.flatten
      - paddle.squeeze
      - paddle.t
      - paddle.clone
      - paddle.assign
      - paddle.Tensor.detach
    matrix:
      x: [{shape: []}, {shape: [3, 4], layout: transposed, fill: special}]
    args: [$x]

  - api: [paddle.transpose, paddle.permute]
    matrix: {dtype: [float32, complex64, bool]}
    args: [{shape: [2, 3, 4], dtype: $dtype}, [2, 0, 1]]
  - name: two-axes
    api: [paddle.transpose, paddle.moveaxis]
    args: [{shape: [2, 3, 4]}, 0, -1]
  - api: [paddle.flip, paddle.reverse]
    matrix: {axis: [-1, [0, 2]]}
    args: [{shape: [2, 3, 4], layout: strided}, $axis]
  - api: paddle.roll
    matrix: {shifts: [[1, -6], {values: [2, 1], dtype: int64}]}
    args: [{shape: [3, 5]}, $shifts, [0, 1]]
  - api: paddle.rot90
    matrix: {k: [1, 2, -1]}
    args: [{shape: [2, 3, 4]}, $k, [2, 0]]

  - name: concat
    api: paddle.concat
    matrix: {axis: [1, {values: -1, dtype: int64}], dtype: [float32, int8]}
    args: [[{shape: [2, 3], dtype: $dtype}, {shape: [2, 0], dtype: $dtype}, {shape: [2, 1], dtype: $dtype}], $axis]
  - name: stacks
    api: [paddle.stack, paddle.vstack, paddle.hstack, paddle.dstack, paddle.column_stack]
    matrix: {shape: [[3], [2, 3]]}
    args: [[{shape: $shape}, {shape: $shape}]]
  - name: joined-shapes-must-agree
    api: [paddle.concat, paddle.stack]
    args: [[{shape: [2, 3]}, {shape: [2, 4]}]]
    expect: {error: true}
  - api: paddle.broadcast_tensors
    args: [[{shape: [3, 1]}, {shape: [4]}]]
  - api: paddle.meshgrid
    matrix: {indexing: [ij, xy]}
    args: [{shape: [2]}, {shape: [3]}, {shape: [4]}]
    kwargs: {indexing: $indexing}
  - api: paddle.cartesian_prod
    args: [[{shape: [2]}, {shape: [3]}]]
  - api: paddle.combinations
    matrix: {replacement: [false, true]}
    args: [{shape: [4]}, 3, $replacement]

  - name: equal-parts
    api: [paddle.split, paddle.chunk, paddle.tensor_split, paddle.vsplit, paddle.hsplit, paddle.dsplit]
    args: [{shape: [4, 2, 6]}, 2]
    grad: {outputs: [1]}
  - api: paddle.split
    args: [{shape: [2, 7]}, [2, -1, 1], -1]
  - name: unequal-parts
    api: [paddle.tensor_split, paddle.hsplit]
    matrix: {cuts: [3, [2, 1, 9]]}
    args: [{shape: [7]}, $cuts]
  - api: [paddle.unbind, paddle.unstack]
    args: [{shape: [2, 3, 2]}, -2]

  - api: paddle.tile
    matrix: {repeats: [[2], [2, 1, 3]]}
    args: [{shape: [2, 3]}, $repeats]
  - api: [paddle.expand, paddle.broadcast_to]
    matrix: {shape: [[2, -1, 4], [3, 0]]}
    args: [{shape: [3, 1]}, $shape]
  - api: paddle.expand_as
    args: [{shape: [3, 1]}, {shape: [2, 3, 4]}]
  - api: paddle.repeat_interleave
    matrix: {repeats: [2, {values: [2, 0, 1], dtype: int64}]}
    args: [{shape: [2, 3]}, $repeats, 1]

  - api: paddle.slice
    args: [{shape: [4, 5]}, [0, -1], [1, -3], [100, -1]]
  - api: paddle.strided_slice
    args: [{shape: [4, 5]}, [0, 1], [0, 4], [4, 0], [2, -3]]
  - api: paddle.crop
    args: [{shape: [4, 5]}, [2, -1], [1, 2]]
  - api: paddle.unfold
    args: [{shape: [2, 7]}, 1, 2, 3]
  - api: paddle.slice_scatter
    args: [{shape: [3, 6]}, {shape: [3, 2]}, [1], [1], [5], [2]]
  - api: paddle.select_scatter
    args: [{shape: [3, 4]}, {shape: [3]}, 1, -1]

  - name: diagonals
    api: [paddle.diag, paddle.diagflat, paddle.diagonal, paddle.tril, paddle.triu, paddle.Tensor.triu_]
    matrix: {offset: [1, -2]}
    args: [{shape: [3, 4]}, $offset]
  - api: paddle.diag
    args: [{values: [1, 2], dtype: int64}, 1, 7]
    expect: {values: [[7, 1, 7], [7, 7, 2], [7, 7, 7]]}
  - api: paddle.diag_embed
    args: [{shape: [2, 3], grad: false}, 1, 2, 0]
  - api: [paddle.diagonal_scatter, paddle.Tensor.fill_diagonal_tensor]
    args: [{shape: [3, 2, 4]}, {shape: [2, 3], grad: false}, 1, 0, 2]
  - api: paddle.Tensor.fill_diagonal_
    matrix: {wrap: [false, true]}
    args: [{shape: [7, 2]}, 5, 0, $wrap]

  - name: casts
    api: paddle.cast
    matrix: {from: [float64, int64, bool], to: [bfloat16, int32, bool, complex64]}
    args: [{shape: [9], dtype: $from}, $to]
  - name: cast-truncates
    api: [paddle.Tensor.astype, paddle.Tensor.cast_]
    args: [{values: [-1.75, 0.5, 2.5], grad: false}, int64]
    expect: {dtype: int64, values: [-1, 0, 2]}
  - api: paddle.as_complex
    args: [{shape: [3, 2]}]
  - api: paddle.as_real
    args: [{shape: [3], dtype: complex128}]
  - api: paddle.nn.utils.parameters_to_vector
    args: [[{shape: [2, 3]}, {shape: [3]}]]
  - api: paddle.nn.utils.vector_to_parameters
    args: [{shape: [9]}, [{shape: [2, 3]}, {shape: [3]}]]

  - name: facts
    api:
      - paddle.shape
      - paddle.rank
      - paddle.numel
      - paddle.is_empty
      - paddle.is_complex
      - paddle.tolist
      - paddle.Tensor.dim
      - paddle.Tensor.__len__
    matrix: {shape: [[2, 3], [2, 0]]}
    args: [{shape: $shape}]
  - api: paddle.Tensor.item
    args: [{shape: [2, 3], dtype: int64}, 1, 2]
  - api: paddle.Tensor.__bool__
    matrix: {value: [0.0, 2.0]}
    args: [{values: $value}]
  - api: paddle.broadcast_shape
    args: [[2, 1, 0], [3, 1]]
