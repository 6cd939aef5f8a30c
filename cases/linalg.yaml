# Products, norms, factorisations and solvers.
cases:
  - name: matmul-ranks
    api: [paddle.matmul, paddle.Tensor.__matmul__]
    matrix:
      x: [[4], [3, 4], [2, 3, 4]]
      y: [[4], [4, 5], [2, 4, 5]]
    args: [{shape: $x}, {shape: $y}]

  - name: matmul-transposed
    api: paddle.matmul
    matrix:
      dtype: [float32, float64, complex64]
    args: [{shape: [2, 1, 4, 3], dtype: $dtype}, {shape: [1, 3, 5, 4], dtype: $dtype}]
    kwargs: {transpose_x: true, transpose_y: true}

  - name: matmul-empty-inner-dimension
    api: paddle.matmul
    args: [{shape: [2, 0]}, {shape: [0, 3]}]
    tags: [zero-size]

  - name: products-of-vectors
    api: [paddle.dot, paddle.inner, paddle.outer, paddle.vecdot, paddle.kron, paddle.cross]
    matrix:
      dtype: [float32, int64]
    args: [{shape: [3], dtype: $dtype}, {shape: [3], dtype: $dtype}]

  - name: products-of-matrices
    api: [paddle.mm, paddle.inner, paddle.kron, paddle.tensordot, paddle.Tensor.__rmatmul__]
    args: [{shape: [3, 3], dtype: float64}, {shape: [3, 3], dtype: float64, layout: transposed}]

  - call: 'paddle.bmm(Tensor([2, 3, 4],"float32"), Tensor([2, 4, 2],"float32"))'
  - call: 'paddle.mv(Tensor([3, 5],"float64"), Tensor([5],"float64"))'
  - call: 'paddle.addmm(Tensor([1, 4],"float32"), Tensor([3, 5],"float32"), Tensor([5, 4],"float32"), 0.3, 2.0)'
  - call: 'paddle.linalg.multi_dot([Tensor([2, 6],"float32"), Tensor([6, 3],"float32"), Tensor([3],"float32")])'
  - call: 'paddle.trace(Tensor([3, 2, 4],"float32"), 1, 0, -1)'
  - call: 'paddle.matrix_transpose(Tensor([2, 5, 3],"int32"))'

  - name: einsum-of-two
    api: paddle.einsum
    matrix:
      equation: ["bij,bjk->bik", "...ij,...jk", "bij,bij->", "aij,bjk->kiab", "i...,i...->..."]
    args: [$equation, {shape: [2, 3, 3]}, {shape: [2, 3, 3]}]

  - name: einsum-of-one
    api: paddle.einsum
    matrix:
      equation: ["jii->j", "jii->ji", "kji", "i...->..."]
    args: [$equation, {shape: [2, 3, 3], dtype: float64}]

  - name: tensordot-axes
    api: paddle.tensordot
    matrix:
      axes: [0, 1, [0, 2], [[0, 1], [2]], [[0, 2], [2, 0]]]
    args: [{shape: [3, 2, 3]}, {shape: [3, 2, 3]}, $axes]

  - name: vector-norms
    api: [paddle.linalg.norm, paddle.linalg.vector_norm]
    matrix:
      p: [0, 1, 2, 3, .inf, -.inf]
    args: [{shape: [3, 5]}, $p, -1]

  - name: matrix-norms
    api: [paddle.linalg.matrix_norm, paddle.linalg.cond]
    matrix:
      p: [fro, nuc, 1, 2, -2, .inf]
    args: [{shape: [2, 3, 3]}, $p]

  - name: distances
    api: [paddle.dist, paddle.cdist]
    matrix:
      p: [1.0, 2.0, .inf]
    args: [{shape: [4, 3]}, {shape: [4, 3]}, $p]

  - name: pdist
    api: paddle.pdist
    matrix:
      shape: [[5, 3], [0, 20]]
    args: [{shape: $shape}]

  - call: 'paddle.renorm(Tensor([4, 3, 2],"float32"), 2.0, 1, 4.5)'

  - name: functions-of-a-square-matrix
    api: [paddle.linalg.inv, paddle.linalg.det, paddle.linalg.slogdet, paddle.linalg.cholesky, paddle.linalg.eigvals]
    matrix:
      dtype: [float32, float64]
    args: [{shape: [2, 4, 4], dtype: $dtype}]

  - name: eigenvectors
    api: [paddle.linalg.eigh, paddle.linalg.eigvalsh, paddle.linalg.eig]
    matrix:
      dtype: [float32, complex128]
    args: [{shape: [4, 4], dtype: $dtype}]

  - name: factorisations
    api: [paddle.linalg.svd, paddle.linalg.svdvals, paddle.linalg.qr, paddle.linalg.lu, paddle.linalg.pinv]
    matrix:
      shape: [[5, 3], [2, 3, 4]]
    args: [{shape: $shape}]

  - name: qr-modes
    api: paddle.linalg.qr
    matrix:
      mode: [complete, r]
    args: [{shape: [5, 3], dtype: complex64}, $mode]

  - name: low-rank-forward
    api: [paddle.linalg.pca_lowrank, paddle.linalg.svd_lowrank]
    args: [{shape: [12, 7], dtype: float64}, 3]
    grad: false

  - name: linear-systems
    api: [paddle.linalg.solve, paddle.linalg.triangular_solve, paddle.linalg.cholesky_solve]
    matrix:
      dtype: [float32, float64]
    args: [{shape: [2, 3, 3], dtype: $dtype}, {shape: [2, 3, 3], dtype: $dtype}]

  - name: matrix-powers
    api: paddle.linalg.matrix_power
    matrix:
      n: [0, 5, -2]
    args: [{shape: [3, 3], dtype: float64}, $n]

  - name: statistics
    api: [paddle.linalg.cov, paddle.linalg.corrcoef]
    matrix:
      rowvar: [true, false]
    args: [{shape: [4, 6]}, $rowvar]

  - call: 'paddle.linalg.svd(Tensor([5, 3],"float64"), True)'
  - call: 'paddle.linalg.eigh(Tensor([3, 3],"float64"), "U")'
  - call: 'paddle.linalg.matrix_rank(Tensor([3, 4, 5],"float32"))'
  - call: 'paddle.linalg.lstsq(Tensor([6, 3],"float64"), Tensor([6, 2],"float64"), driver="gelsd")'
  - call: 'paddle.linalg.lu_unpack(Tensor([4, 3],"float32"), Tensor([3],"int32"))'
  - call: 'paddle.linalg.lu_solve(Tensor([3, 2],"float64"), Tensor([3, 3],"float64"), Tensor([3],"int32"))'
  - call: 'paddle.linalg.cholesky_inverse(Tensor([3, 3],"float64"))'

  - name: shapes-that-do-not-fit
    api: [paddle.matmul, paddle.linalg.solve]
    args: [{shape: [3, 3]}, {shape: [4, 2]}]
    expect: {error: true}
