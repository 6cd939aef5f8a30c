# Faults of Paddle 3.3.1, shrunk from a sweep of every API. docs/findings.md describes each. Model-labelled.
cases:
  - name: addmm-in-place-grows-its-input
    api: paddle.addmm_
    args: [{shape: [1], dtype: float32, values: [1.0]}, {shape: [1, 1], dtype: float32, values: [1.0]}, {shape: [1, 1], dtype: float32, values: [1.0]}]
    grad: false
  - name: addmm-in-place-grows-its-input
    api: paddle.baddbmm_
    args: [{shape: [1, 1], dtype: float32, values: [1.0]}, {shape: [1, 1, 1], dtype: float32, values: [1.0]}, {shape: [1, 1, 1], dtype: float32, values: [1.0]}]
    grad: false
  - name: argmax-0d-keepdim
    api: paddle.argmin
    args: [{shape: [], dtype: float32, values: [1.0]}]
    kwargs: {axis: 0, keepdim: true}
    grad: false
  - name: argmax-skips-nan
    api: paddle.compat.max
    args: [{shape: [2], dtype: float32, values: [1.0, .nan]}]
    kwargs: {dim: -1}
    grad: false
  - name: argmax-skips-nan
    api: paddle.compat.min
    args: [{shape: [2], dtype: float32, values: [.nan, -.inf]}]
    kwargs: {dim: -1}
  - name: cdist-empty-loses-batch
    api: paddle.Tensor.cdist
    args: [{shape: [2, 1, 0], dtype: float32}, {shape: [3, 1, 0], dtype: float32}]
    grad: false
  - name: cdist-empty-loses-batch
    api: paddle.cdist
    args: [{shape: [1, 0], dtype: float32}, {shape: [1, 0], dtype: float32}]
  - name: choice-from-empty-axis
    api: paddle.mode
    args: [{shape: [0], dtype: int64}]
    grad: false
  - name: choice-from-empty-axis
    api: paddle.topk
    args: [{shape: [0], dtype: float32}, 1]
    grad: false
  - name: cholesky-solve-gradient-overflows
    api: paddle.linalg.cholesky_solve
    args: [{shape: [1, 1], dtype: float32, values: [1.0]}, {shape: [1, 1], dtype: float32, fill: tiny}]
  - name: cov-centres-one-side
    api: paddle.Tensor.corrcoef
    args: [{shape: [2, 3], dtype: float64, values: [1.0, 1.0, 1000000.0, 1000000.0, 1000000.7021315295, 1000000.0]}]
  - name: cov-centres-one-side
    api: paddle.Tensor.corrcoef
    args: [{shape: [2, 2], dtype: float32, values: [1.0, 1000.0, 1000.0, 1000.2868041992188]}]
  - name: cov-centres-one-side
    api: paddle.Tensor.corrcoef
    args: [{shape: [3, 65], dtype: float32}]
    kwargs: {rowvar: false}
  - name: cov-centres-one-side
    api: paddle.Tensor.cov
    args: [{shape: [4, 15], dtype: float32, fill: constant}]
    kwargs: {fweights: {shape: [15], dtype: int32}, aweights: {shape: [15], dtype: float32}}
  - name: cov-centres-one-side
    api: paddle.Tensor.cov
    args: [{shape: [3, 35], dtype: float64, fill: constant, layout: strided}]
    kwargs: {fweights: {shape: [35], dtype: int32}}
  - name: cov-centres-one-side
    api: paddle.Tensor.cov
    args: [{shape: [2, 1], dtype: float32, layout: broadcast}]
    kwargs: {rowvar: false, ddof: false, aweights: {shape: [2], dtype: float32}}
  - name: cov-centres-one-side
    api: paddle.Tensor.cov
    args: [{shape: [10], dtype: float32, values: [-2.200000047683716, -2.200000047683716, -2.200000047683716, -2.200000047683716, -2.200000047683716, -2.200000047683716, -2.200000047683716, -2.200000047683716, -2.200000047683716, -2.200000047683716]}]
    grad: false
  - name: cov-centres-one-side
    api: paddle.linalg.cov
    args: [{shape: [18, 2], dtype: float32, values: [2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037, 2.1620500087738037]}]
    kwargs: {rowvar: false}
    grad: false
  - name: cov-of-one-observation
    api: paddle.Tensor.corrcoef
    args: [{shape: [1, 2], dtype: float32, values: [1.0, 2.0]}]
    kwargs: {rowvar: false}
    grad: false
  - name: cov-of-one-observation
    api: paddle.linalg.cov
    args: [{shape: [1, 2], dtype: float32, values: [1.0, 2.0]}]
    kwargs: {rowvar: false, ddof: false, fweights: {shape: [1], dtype: int32}}
    grad: false
  - name: det-of-vector
    api: paddle.linalg.det
    args: [{shape: [0, 2, 1], dtype: float32}]
    grad: false
  - name: eigenvalue-batch-grad
    api: paddle.Tensor.pinv
    args: [{shape: [2, 1, 1], dtype: float32}]
    kwargs: {hermitian: true}
  - name: eigenvalue-batch-grad
    api: paddle.linalg.eig
    args: [{shape: [2, 65, 65], dtype: float64}]
    grad: {cotangent: ones}
  - name: eigenvalues-of-empty-are-complex
    api: paddle.Tensor.eigvalsh
    args: [{shape: [0, 0], dtype: complex64}]
    grad: false
  - name: eigenvalues-of-empty-are-complex
    api: paddle.linalg.eigh
    args: [{shape: [0, 0], dtype: complex128}]
    grad: false
  - name: eigvalsh-unknown-triangle
    api: paddle.eigvalsh
    args: [{shape: [0, 1, 1], dtype: float32}]
    kwargs: {UPLO: X}
    grad: false
  - name: empty-products-skip-shape-checks
    api: paddle.Tensor.pinv
    args: [{shape: [0, 1], dtype: float32}]
    kwargs: {hermitian: true}
    grad: false
  - name: empty-products-skip-shape-checks
    api: paddle.linalg.inv
    args: [{shape: [0, 1], dtype: float32}]
    grad: false
  - name: empty-products-skip-shape-checks
    api: paddle.linalg.lu_unpack
    args: [{shape: [1, 1], dtype: float32, values: [1.0]}, {shape: [0], dtype: int32}]
    grad: false
  - name: empty-products-skip-shape-checks
    api: paddle.linalg.matmul
    args: [{shape: [2, 1, 1], dtype: float32, values: [1.0, 2.0]}, {shape: [3, 0, 1], dtype: float32}]
    kwargs: {transpose_y: true}
    grad: false
  - name: empty-products-skip-shape-checks
    api: paddle.linalg.matrix_rank
    args: [{shape: [0, 1], dtype: float32}]
    kwargs: {hermitian: true}
    grad: false
  - name: empty-sampling-skips-checks
    api: paddle.Tensor.exponential_
    args: [{shape: [1], dtype: float32, values: [1.0]}]
    kwargs: {lam: -1.0}
    grad: false
  - name: empty-search-skips-checks
    api: paddle.compat.unique
    args: [{shape: [0], dtype: int64}]
    kwargs: {dim: 1}
    grad: false
  - name: empty-search-skips-checks
    api: paddle.unique
    args: [{shape: [0], dtype: int64}]
    kwargs: {axis: 1}
    grad: false
  - name: fft-of-no-points
    api: paddle.fft.rfftn
    args: [{shape: [0], dtype: float32}]
    grad: false
  - name: fft-repeated-axis
    api: paddle.fft.hfft2
    args: [{shape: [1, 0], dtype: complex64}]
    kwargs: {axes: [0, 0]}
    grad: false
  - name: fft-repeated-axis
    api: paddle.fft.irfft2
    args: [{shape: [2, 1], dtype: complex64, values: [{complex: [-0.907036542892456, -2.123544454574585]}, {complex: [-1.1109484434127808, 1.1270115375518799]}]}]
    kwargs: {axes: [0, 0]}
    grad: false
  - name: fft-repeated-axis
    api: paddle.fft.irfftn
    args: [{shape: [1, 0], dtype: complex128}]
    kwargs: {axes: [0, 0]}
    grad: false
  - name: frame-of-empty-batch
    api: paddle.signal.overlap_add
    args: [{shape: [0, 1], dtype: float32}, 1]
    kwargs: {axis: 0}
    grad: false
  - name: half-precision-rand-reaches-one
    api: paddle.rand_like
    args: [{shape: [33, 2, 37], dtype: float16}]
    kwargs: {dtype: bfloat16}
  - name: histogram-without-bins
    api: paddle.Tensor.histogramdd
    args: [{shape: [1, 1], dtype: float32, values: [1.0]}]
    kwargs: {bins: 0}
    grad: false
  - name: histogram-without-bins
    api: paddle.histogram_bin_edges
    args: [{shape: [0], dtype: float32}]
    kwargs: {bins: 0, max: 1}
    grad: false
  - name: householder-changes-input
    api: paddle.Tensor.ormqr
    args: [{shape: [1, 1], dtype: float32}, {shape: [1], dtype: float32, values: [1.0]}, {shape: [1, 1], dtype: float32, values: [1.0]}]
  - name: householder-transposed-has-no-backward
    api: paddle.linalg.householder_product
    args: [{shape: [2, 2, 1, 1], dtype: float32, layout: transposed}, {shape: [2, 2, 1], dtype: float32, values: [1.0, 1.0, 1.0, 1.0]}]
  - name: infinity-norm-drops-nan
    api: paddle.dist
    args: [{shape: [2, 3], dtype: float32, values: [-2.935009717941284, 2.8831427097320557, -2.1641135215759277, .nan, .inf, -.inf]}, {shape: [2, 3], dtype: float32, values: [-1.0, -.inf, .inf, .inf, -1.0, 0.0]}]
    kwargs: {p: .inf}
  - name: infinity-norm-drops-nan
    api: paddle.nn.functional.normalize
    args: [{shape: [1, 2], dtype: float32, values: [.nan, 0.0]}]
    kwargs: {p: .inf}
    grad: false
  - name: infinity-norm-drops-nan
    api: paddle.norm
    args: [{shape: [2], dtype: float32, values: [.nan, 1.0]}]
    kwargs: {p: .inf}
    grad: false
  - name: infinity-norm-tied-grad
    api: paddle.Tensor.cdist
    args: [{shape: [2, 5, 3, 3], dtype: float64, fill: ties}, {shape: [2, 5, 35, 3], dtype: float64, fill: ties}]
    kwargs: {p: .inf, compute_mode: donot_use_mm_for_euclid_dist}
  - name: infinity-norm-tied-grad
    api: paddle.Tensor.dist
    args: [{shape: [1, 1, 1], dtype: float32, values: [-0.6927070021629333]}, {shape: [2], dtype: float32, values: [-2.674098253250122, -2.674098253250122]}]
    kwargs: {p: .inf}
  - name: infinity-norm-tied-grad
    api: paddle.Tensor.norm
    args: [{shape: [2], dtype: float32, values: [3.0, 3.0]}]
    kwargs: {p: .inf}
  - name: infinity-norm-tied-grad
    api: paddle.linalg.norm
    args: [{shape: [2], dtype: float32, layout: broadcast}]
    kwargs: {p: -.inf}
  - name: infinity-norm-tied-grad
    call: 'paddle.nn.PairwiseDistance(p=math.inf)(Tensor([1],"float32",values=[1224744.9]), Tensor([2],"float32",values=[1224744.9,1224744.9]))'
  - name: infinity-norm-tied-grad
    api: paddle.nn.functional.normalize
    args: [{shape: [1, 2], dtype: float32, values: [2.5, 2.5]}]
    kwargs: {p: .inf}
  - name: infinity-norm-tied-grad
    api: paddle.norm
    args: [{shape: [2], dtype: float32, values: [1200.0, 1200.0]}]
    kwargs: {p: .inf}
  - name: infinity-norm-tied-grad
    api: paddle.pdist
    args: [{shape: [4, 2], dtype: float32, values: [0.0, 0.0, 0.0, 2.0, 0.0, 2.0, 2.0, 2.0]}]
    kwargs: {p: .inf}
  - name: integer-matmul-does-not-wrap
    api: paddle.Tensor.__matmul__
    args: [{shape: [1], dtype: int64, values: [-9223372036854775808]}, {shape: [1], dtype: int64, values: [6]}]
    grad: false
  - name: integer-matmul-does-not-wrap
    api: paddle.Tensor.inner
    args: [{shape: [2], dtype: int32, values: [1, 2]}, {shape: [2], dtype: int32, values: [1, 1194485325]}]
    grad: false
  - name: integer-matmul-rounds
    api: paddle.Tensor.__rmatmul__
    args: [{shape: [1], dtype: int32, values: [16777217]}, {shape: [1], dtype: int32, values: [1]}]
    grad: false
  - name: integer-matmul-rounds
    api: paddle.Tensor.mm
    args: [{shape: [1], dtype: int32, values: [1]}, {shape: [1], dtype: int32, values: [1680274090]}]
    grad: false
  - name: lstsq-default-residuals
    api: paddle.Tensor.lstsq
    args: [{shape: [0, 2], dtype: float32}, {shape: [0, 1], dtype: float32}]
    grad: false
  - name: lu-solve-complex
    api: paddle.linalg.lu_solve
    args: [{shape: [2, 1], dtype: complex64, values: [{complex: [1.0, 0.0]}, {complex: [2.0, 0.0]}]}, {shape: [2, 2], dtype: complex64}, {shape: [2], dtype: int32}]
  - name: matmul-ranks-3-and-4-grad
    api: paddle.Tensor.__rmatmul__
    args: [{shape: [1, 1, 1], dtype: float32, values: [1.0]}, {shape: [2, 1, 1, 1], dtype: float32, values: [1.0, 2.0]}]
  - name: matmul-with-a-frozen-empty-operand
    api: paddle.Tensor.__rmatmul__
    args: [{shape: [1], dtype: float32, values: [1.0]}, {shape: [0, 1], dtype: float32, grad: false}]
  - name: matmul-with-a-frozen-empty-operand
    api: paddle.Tensor.inner
    args: [{shape: [2], dtype: float32, values: [1.0, 2.0]}, {shape: [0, 2], dtype: float32, grad: false}]
  - name: matmul-with-a-frozen-empty-operand
    api: paddle.Tensor.ormqr
    args: [{shape: [0, 0], dtype: float32}, {shape: [0], dtype: float32}, {shape: [0, 1], dtype: float32}]
  - name: matmul-with-a-frozen-empty-operand
    api: paddle.Tensor.svd_lowrank
    args: [{shape: [0, 1, 1], dtype: float32}]
    kwargs: {M: {shape: [1], dtype: float32, grad: false}}
  - name: matmul-with-a-frozen-empty-operand
    api: paddle.matmul
    args: [{shape: [0, 1], dtype: float32, grad: false}, {shape: [1], dtype: float32, values: [1.0]}]
  - name: matmul-with-a-frozen-empty-operand
    call: 'paddle.nn.GRUCell(1, 1)(Tensor([0, 1],"float32"))'
  - name: matmul-with-a-frozen-empty-operand
    call: 'paddle.nn.LSTM(2, 2, time_major=True, proj_size=1)(Tensor([1, 0, 2],"float32"))'
  - name: matmul-with-a-frozen-empty-operand
    call: 'paddle.nn.Linear(1, 1)(Tensor([0, 1],"float32",grad=False))'
  - name: matmul-with-a-frozen-empty-operand
    steps:
      - 'cell = paddle.nn.LSTMCell(1, 1)'
      - 'paddle.nn.RNN(cell)(Tensor([0, 1, 1],"float32"))'
  - name: matmul-with-a-frozen-empty-operand
    call: 'paddle.nn.SimpleRNNCell(0, 1)(Tensor([0, 0],"float32"))'
  - name: matrix-exp-loses-digits
    api: paddle.linalg.matrix_exp
    args: [{shape: [2, 4, 3, 3], dtype: float32, fill: ties}]
  - name: matrix-functions-of-empty-batch
    api: paddle.Tensor.householder_product
    args: [{shape: [0, 1, 1], dtype: float32}, {shape: [0, 1], dtype: float32}]
  - name: matrix-functions-of-empty-batch
    api: paddle.linalg.lu_solve
    args: [{shape: [0, 1], dtype: float32}, {shape: [0, 0], dtype: float32}, {shape: [0], dtype: int32}]
    grad: false
  - name: matrix-norm-repeated-axis
    api: paddle.linalg.norm
    args: [{shape: [1], dtype: float32, values: [1.0]}]
    kwargs: {p: -1, axis: [0, 1]}
    grad: false
  - name: minus-infinity-norm-of-nothing
    api: paddle.functional.norm
    args: [{shape: [0], dtype: float32}]
    kwargs: {p: -.inf}
    grad: false
  - name: minus-infinity-norm-of-nothing
    api: paddle.linalg.vector_norm
    args: [{shape: [0], dtype: float32}]
    kwargs: {p: -.inf}
    grad: false
  - name: multi-dot-needs-every-gradient
    api: paddle.linalg.multi_dot
    args: [[{shape: [1], dtype: float32, values: [1.0], grad: false}, {shape: [1], dtype: float32, values: [1.0]}]]
  - name: norm-default-of-matrix
    api: paddle.functional.norm
    args: [{shape: [1, 1], dtype: float32, values: [.nan]}]
    kwargs: {axis: {tuple: [-1, 0]}}
    grad: false
  - name: norm-default-of-matrix
    api: paddle.linalg.norm
    args: [{shape: [1, 0], dtype: float32}]
    kwargs: {axis: {tuple: [-1, 0]}}
    grad: false
  - name: norm-float32-exponent
    api: paddle.Tensor.dist
    args: [{shape: [1], dtype: float64, values: [1.0]}, {shape: [1], dtype: float64, values: [1.3]}]
    kwargs: {p: 1.5}
  - name: norm-float32-exponent
    api: paddle.cdist
    args: [{shape: [1, 1], dtype: float64, values: [1.0]}, {shape: [1, 1], dtype: float64, values: [2.2]}]
    kwargs: {p: 3}
  - name: norm-float32-exponent
    api: paddle.functional.norm
    args: [{shape: [1], dtype: float64, values: [-2.9]}]
    kwargs: {p: -2.5}
  - name: norm-float32-exponent
    api: paddle.nn.functional.normalize
    args: [{shape: [1, 1], dtype: float64, values: [-2.6]}]
    kwargs: {p: 1.5}
  - name: norm-float32-exponent
    api: paddle.norm
    args: [{shape: [1], dtype: float32, values: [2.2000000627127817e-23]}]
    kwargs: {p: 1.5, dtype: float64}
  - name: norm-float32-exponent
    api: paddle.pdist
    args: [{shape: [2, 1], dtype: float64, values: [1.9, 1.0]}]
    kwargs: {p: 3}
  - name: norm-gradient-epsilon
    api: paddle.Tensor.dist
    args: [{shape: [1], dtype: float32, values: [1.0]}, {shape: [1], dtype: float32, values: [6.099999735221259e+20]}]
    kwargs: {p: 0.5}
  - name: norm-gradient-epsilon
    api: paddle.Tensor.dist
    args: [{shape: [1], dtype: float64, values: [1.0]}, {shape: [1], dtype: float64, values: [-2.0]}]
  - name: norm-gradient-epsilon
    api: paddle.cdist
    args: [{shape: [1, 1], dtype: float64, values: [1.0]}, {shape: [1, 1], dtype: float64, values: [1.7]}]
  - name: norm-gradient-epsilon
    api: paddle.cdist
    args: [{shape: [4, 3, 5, 3], dtype: float32}, {shape: [4, 3, 64, 3], dtype: float32, fill: huge}]
    kwargs: {p: 0.5, compute_mode: donot_use_mm_for_euclid_dist}
  - name: norm-gradient-epsilon
    api: paddle.linalg.matrix_norm
    args: [{shape: [1, 1], dtype: float64, values: [1.0]}]
  - name: norm-gradient-epsilon
    api: paddle.linalg.vector_norm
    args: [{shape: [1], dtype: complex128, values: [{complex: [1.0, 0.0]}]}]
  - name: norm-gradient-epsilon
    api: paddle.nn.functional.normalize
    args: [{shape: [1], dtype: float64, values: [1.0]}]
    kwargs: {axis: 0}
  - name: norm-gradient-epsilon
    api: paddle.nn.functional.normalize
    args: [{shape: [1, 1], dtype: float32, values: [-1.2999999965401798e-09]}]
  - name: norm-gradient-epsilon
    api: paddle.norm
    args: [{shape: [1], dtype: float64, values: [1.0]}]
  - name: norm-gradient-epsilon
    api: paddle.pdist
    args: [{shape: [2, 1], dtype: float32, values: [-1.8e-09, -1.6000000213622911e-09]}]
  - name: norm-gradient-epsilon
    api: paddle.pdist
    args: [{shape: [2, 1], dtype: float64, values: [1.0, 2.0]}]
  - name: norm-overflows
    api: paddle.Tensor.cdist
    args: [{shape: [1, 1], dtype: float32, values: [-4.8000001665649554e+20]}, {shape: [1, 1], dtype: float32, values: [1.0]}]
  - name: norm-overflows
    api: paddle.linalg.matrix_norm
    args: [{shape: [1, 1], dtype: float64, values: [1.6e+169]}]
  - name: norm-overflows
    api: paddle.pdist
    args: [{shape: [2, 1], dtype: float64, values: [1.0, 2.4e+169]}]
  - name: norm-overflows
    api: paddle.renorm
    args: [{shape: [2, 1], dtype: float32, values: [-9.699999948105906e+20, 1.0]}, 2.0, -1, 50.0]
  - name: norm-overflows
    api: paddle.renorm_
    args: [{shape: [3, 2, 2, 1], dtype: float64, values: [1.6141014395809294e+169, 1.9288216021366022e+169, 2.3825784519887322e+169, -1.1190802517540595e+169, 2.223474352566704e+169, 2.6372869340590307e+169, -1.894492844895952e+169, -2.957087896950012e+169, 3.428483298389391e+169, 2.0023825025175864e+169, -2.9945934641612617e+169, 3.240024382204076e+169]}, 3.0, 3, 4.3]
    grad: false
  - name: ormqr-not-square
    api: paddle.Tensor.ormqr
    args: [{shape: [1, 2], dtype: float32}, {shape: [1], dtype: float32, values: [1.0]}, {shape: [1, 1], dtype: float32, values: [1.0]}]
    grad: false
  - name: ormqr-not-square
    api: paddle.linalg.ormqr
    args: [{shape: [2, 1], dtype: float32}, {shape: [1], dtype: float32, values: [1.0]}, {shape: [1, 2], dtype: float32, values: [1.0, 2.0]}]
    kwargs: {left: false, transpose: true}
    grad: false
  - name: qr-partial-grad
    api: paddle.linalg.pca_lowrank
    args: [{shape: [0, 2], dtype: float32}]
  - name: searchsorted-minus-infinity
    api: paddle.Tensor.bucketize
    args: [{shape: [2, 1], dtype: float32, values: [-1.4784345626831055, -.inf]}, {shape: [1], dtype: float32}]
    grad: false
  - name: searchsorted-minus-infinity
    api: paddle.isin
    args: [{shape: [1, 3, 2], dtype: float32, values: [-1.0, 0.0, .inf, -.inf, 1.0, -0.0]}, {shape: [4, 4], dtype: float32, values: [-0.0, -1.0, -1.0, 0.0, -0.0, 0.0, .nan, .nan, .inf, .inf, 1.0, 1.0, -1.0, -.inf, -.inf, -1.9563136100769043]}]
    grad: false
  - name: searchsorted-unknown-side
    api: paddle.searchsorted
    args: [{shape: [1], dtype: float32}, {shape: [0], dtype: float32}]
    kwargs: {side: middle}
    grad: false
  - name: selection-0d-grad
    api: paddle.Tensor.mode
    args: [{shape: [], dtype: float32}]
  - name: solve-of-empty-has-another-shape
    api: paddle.linalg.solve
    args: [{shape: [1, 0, 0], dtype: float32}, {shape: [1, 0], dtype: float32}]
    grad: false
  - name: solve-of-empty-has-another-shape
    api: paddle.linalg.solve
    args: [{shape: [1, 1, 1], dtype: float32}, {shape: [0, 1, 1], dtype: float32}]
    grad: false
    infer: true
  - name: solve-partial-grad
    api: paddle.Tensor.cholesky_solve
    args: [{shape: [1, 1], dtype: float32, values: [1.0], grad: false}, {shape: [1, 1], dtype: float32}]
  - name: solve-partial-grad
    api: paddle.linalg.solve
    args: [{shape: [1, 1], dtype: float32}, {shape: [1], dtype: float32, values: [1.0], grad: false}]
  - name: solve-vector-beside-leading-one
    api: paddle.Tensor.solve
    args: [{shape: [1, 2, 2], dtype: float32}, {shape: [2], dtype: float32, values: [1.0, 2.0], grad: false}]
  - name: svd-complex-batch-grad
    api: paddle.linalg.svd
    args: [{shape: [2, 2, 2], dtype: complex128}]
  - name: svd-complex-batch-grad
    api: paddle.linalg.svd
    args: [{shape: [1, 2, 2], dtype: complex64}]
  - name: svd-complex-batch-grad
    api: paddle.linalg.svd
    args: [{shape: [3, 2, 2, 2], dtype: complex128}]
  - name: svdvals-flattens-batch
    api: paddle.linalg.svdvals
    args: [{shape: [1, 2, 1], dtype: float32}]
  - name: triangular-solve-accepts-misfit-sides
    api: paddle.linalg.triangular_solve
    args: [{shape: [5, 5], dtype: float32}, {shape: [6, 4], dtype: float32}]
  - name: triangular-solve-leading-one-grad
    api: paddle.linalg.cholesky_solve
    args: [{shape: [1, 1], dtype: float32, values: [1.0]}, {shape: [1, 1, 1], dtype: float32}]
  - name: unique-consecutive-axis-out-of-range
    api: paddle.Tensor.unique_consecutive
    args: [{shape: [4, 3, 4], dtype: int64}]
    kwargs: {return_inverse: true, return_counts: true, axis: -4, dtype: int64}
  - name: unique-negative-axis
    api: paddle.Tensor.unique
    args: [{shape: [2, 2, 17], dtype: int32}]
    kwargs: {axis: -1, dtype: int64}
    grad: false
  - name: unique-negative-axis
    api: paddle.Tensor.unique
    args: [{shape: [1, 1, 1], dtype: float32}]
    kwargs: {axis: -3}
    grad: false
  - name: unique-negative-axis
    api: paddle.compat.unique
    args: [{shape: [1, 1, 1], dtype: float32}]
    kwargs: {dim: -3}
    grad: false
  - name: unique-of-empty-keeps-shape
    api: paddle.compat.unique
    args: [{shape: [0, 1], dtype: float32}]
    grad: false
  - name: unique-of-empty-keeps-shape
    api: paddle.unique_consecutive
    args: [{shape: [2, 0], dtype: int64}]
    kwargs: {axis: 0}
    grad: false
  - name: vector-norm-0d-axis-grad
    api: paddle.linalg.vector_norm
    args: [{shape: [], dtype: float32, values: [1.0]}]
    kwargs: {axis: 0}
