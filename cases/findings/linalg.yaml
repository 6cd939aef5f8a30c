# Faults of Paddle 3.3.1 in linear algebra, one case a cause. Model-labelled.
cases:
  - name: integer-matmul-rounds
    api: paddle.matmul
    args: [{values: [[16777217, 1]], dtype: int64}, {values: [[1], [0]], dtype: int64}]

  - name: matmul-vector-transpose-grad
    api: paddle.matmul
    args: [{shape: [2]}, {shape: [2, 3]}]
    kwargs: {transpose_x: true}

  - name: matmul-ranks-3-and-4-grad
    api: paddle.matmul
    args: [{shape: [2, 3, 2, 4]}, {shape: [3, 4, 5]}]

  - name: addmm-float32-coefficients
    api: paddle.addmm
    args: [{shape: [2, 3], dtype: float64}, {shape: [2, 4], dtype: float64}, {shape: [4, 3], dtype: float64}]
    kwargs: {beta: 0.3, alpha: 0.7}

  - name: addmm-vector-input-partial-grad
    api: paddle.addmm
    args: [{shape: [4], grad: false}, {shape: [3, 2]}, {shape: [2, 4]}]

  - name: baddbmm-empty
    api: paddle.baddbmm
    args: [{shape: [2, 3, 2]}, {shape: [2, 3, 0]}, {shape: [2, 0, 2]}]

  - name: inner-single-element
    api: paddle.inner
    args: [{shape: [4, 1]}, {shape: [1]}]

  - name: cross-partial-grad
    api: paddle.cross
    args: [{shape: [2, 3]}, {shape: [2, 3], grad: false}]

  - name: einsum-size-one-label-grad
    api: paddle.einsum
    args: ['ij,jk', {shape: [3, 1]}, {shape: [3, 2]}]

  - name: einsum-one-complex-operand-grad
    api: paddle.einsum
    args: ['ij->ji', {shape: [2, 3], dtype: complex64}]

  - name: einsum-diagonal-before-label
    api: paddle.einsum
    args: ['iij->j', {shape: [3, 3, 2]}]

  - name: einsum-three-operands-ellipsis
    api: paddle.einsum
    args: ['...i,ij,...j->...', {shape: [4, 5, 2]}, {shape: [2, 2]}, {shape: [5, 2]}]

  - name: empty-products-skip-shape-checks
    api: [paddle.dot, paddle.dist]
    args: [{shape: [0]}, {shape: [3]}]

  - name: norm-gradient-epsilon
    api: paddle.linalg.vector_norm
    args: [{values: [3.0e-12, 4.0e-12], dtype: float64}]

  - name: norm-float32-exponent
    api: paddle.linalg.vector_norm
    args: [{shape: [4], dtype: float64}]
    kwargs: {p: 3}
    grad: false

  - name: renorm-float32-limit
    api: paddle.renorm
    args: [{shape: [3, 4], dtype: float64}, 1.0, 0, 0.7]

  - name: infinity-norm-tied-grad
    api: paddle.linalg.vector_norm
    args: [{values: [2.0, 2.0]}]
    kwargs: {p: .inf}

  - name: infinity-norm-drops-nan
    api: paddle.cdist
    args: [{values: [[1.0, .nan, 2.0]]}, {values: [[0.0, 0.0, 0.0]]}]
    kwargs: {p: .inf}
    grad: false

  - name: norm-default-of-matrix
    api: paddle.linalg.norm
    args: [{values: [[3.0, 0.0], [0.0, 4.0]]}]
    kwargs: {axis: [0, 1]}

  - name: matrix-norm-repeated-axis
    api: paddle.linalg.matrix_norm
    args: [{shape: [2, 3]}]
    kwargs: {p: 1, axis: [0, 0], keepdim: true}

  - name: cdist-empty-loses-batch
    api: paddle.cdist
    args: [{shape: [2, 3, 4]}, {shape: [2, 0, 4]}]

  - name: cov-centres-one-side
    api: paddle.linalg.cov
    args: [{shape: [19], fill: constant}]
    grad: false

  - name: cov-of-one-observation
    api: paddle.linalg.cov
    args: [{shape: [1, 4]}]
    kwargs: {rowvar: false, ddof: false}
    grad: false

  - name: det-of-vector
    api: paddle.linalg.det
    args: [{shape: [2]}]
    grad: false

  - name: eigenvalue-batch-grad
    api: [paddle.linalg.eigh, paddle.linalg.eigvalsh, paddle.linalg.eig]
    args: [{shape: [2, 3, 3], dtype: float64}]

  - name: eig-small-complex-pair
    api: paddle.linalg.eig
    args: [{values: [[0.0, -1.0e-12], [1.0e-12, 0.0]]}]
    grad: false

  - name: svd-complex-batch-grad
    api: paddle.linalg.svd
    args: [{shape: [2, 5, 4], dtype: complex64}]

  - name: svdvals-flattens-batch
    api: paddle.linalg.svdvals
    args: [{shape: [2, 3, 4, 5]}]

  - name: qr-partial-grad
    api: paddle.linalg.qr
    args: [{shape: [3, 3]}]
    grad: {outputs: [0]}

  - name: low-rank-grad
    api: [paddle.linalg.pca_lowrank, paddle.linalg.svd_lowrank]
    args: [{shape: [17, 4], dtype: float64}]
    kwargs: {q: 4}

  - name: lu-unpack-partial-grad
    api: paddle.linalg.lu_unpack
    args: [{shape: [5, 3]}, {shape: [3], dtype: int32}]
    grad: {outputs: [1]}

  - name: lu-solve-transposed-grad
    api: paddle.linalg.lu_solve
    args: [{shape: [3, 2]}, {shape: [3, 3]}, {shape: [3], dtype: int32}]
    kwargs: {trans: T}

  - name: lu-solve-complex
    api: paddle.linalg.lu_solve
    args: [{shape: [3, 2], dtype: complex64}, {shape: [3, 3], dtype: complex64}, {shape: [3], dtype: int32}]
    kwargs: {trans: C}

  - name: lu-solve-unknown-trans
    api: paddle.linalg.lu_solve
    args: [{shape: [3, 2]}, {shape: [3, 3]}, {shape: [3], dtype: int32}]
    kwargs: {trans: X}
    grad: false

  - name: matrix-functions-of-empty-batch
    api: paddle.linalg.matrix_exp
    args: [{shape: [0, 3, 3]}]

  - name: matrix-exp-grad
    api: paddle.linalg.matrix_exp
    args: [{values: [[[9.0, 2.0], [3.0, -8.0]], [[0.1, 0.2], [0.3, 0.4]]]}]

  - name: householder-changes-input
    api: paddle.linalg.householder_product
    args: [{shape: [3, 2]}, {shape: [2]}]
    grad: false

  - name: ormqr-not-square
    api: paddle.linalg.ormqr
    args: [{shape: [4, 3]}, {shape: [3]}, {shape: [4, 2]}]
    kwargs: {transpose: true}
    grad: false

  - name: ormqr-complex-transpose
    api: paddle.linalg.ormqr
    args: [{shape: [3, 3], dtype: complex64}, {shape: [3], dtype: complex64}, {shape: [3, 2], dtype: complex64}]
    kwargs: {transpose: true}
    grad: false

  - name: unitriangular-diagonal-grad
    api: paddle.linalg.triangular_solve
    args: [{shape: [3, 3]}, {shape: [3, 2]}]
    kwargs: {upper: false, unitriangular: true}

  - name: det-singular-grad
    api: paddle.linalg.det
    args: [{values: [[1.0, 2.0], [2.0, 4.0]], dtype: float64}]

  - name: slogdet-overflows
    api: paddle.linalg.slogdet
    args: [{values: [[1.0e+30, 0.0], [0.0, 1.0e+30]]}]
    grad: false

  - name: slogdet-complex-sign-grad
    api: paddle.linalg.slogdet
    args: [{shape: [2, 2], dtype: complex64}]

  - name: lstsq-default-residuals
    api: paddle.linalg.lstsq
    args: [{shape: [5, 3]}, {shape: [5, 2]}]

  - name: matrix-rank-empty-tolerances
    api: paddle.linalg.matrix_rank
    args: [{shape: [0, 4]}, {shape: [2]}]

  - name: matmul-of-empty-does-not-broadcast
    api: paddle.matmul
    args: [{shape: [3, 1, 2, 4]}, {shape: [4, 4, 0]}]

  - name: addmm-in-place-grows-its-input
    api: paddle.Tensor.addmm_
    args: [{shape: [5, 1], grad: false}, {shape: [5, 0], grad: false}, {shape: [0, 3], grad: false}]

  - name: solve-vector-beside-leading-one
    api: paddle.linalg.solve
    args: [{shape: [1, 3, 2, 2]}, {shape: [2]}]

  - name: solve-right-takes-a-matrix-for-vectors
    api: paddle.linalg.solve
    args: [{shape: [3, 3, 3]}, {shape: [3, 3]}]
    kwargs: {left: false}

  - name: lu-unpack-accepts-misfit-pivots
    api: paddle.linalg.lu_unpack
    args: [{shape: [5, 2], grad: false}, {values: [1, 2, 3], dtype: int32}]

  - name: eigvalsh-unknown-triangle
    api: paddle.linalg.eigvalsh
    args: [{shape: [2, 2], grad: false}, X]
