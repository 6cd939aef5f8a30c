# Faults of Paddle 3.3.1 in overflow, far tails and the gradients of weights. docs/findings.md describes each.
cases:
  - name: std-squares-overflow
    api: paddle.std
    args: [{values: [1.0e+20, -1.0e+20]}]
    grad: false

  - name: mean-sum-overflows
    api: paddle.mean
    args: [{values: [3.0e+38, 3.0e+38]}]
    grad: false

  - name: product-overflows-on-the-way
    api: paddle.cumprod
    args: [{values: [1.0e+30, 1.0e+30, 1.0e-30]}, 0]
    grad: false

  - name: expm1-gradient-far-out
    api: paddle.expm1
    args: [{values: [-45.0], dtype: float64}]

  - name: tanh-gradient-far-out
    api: [paddle.tanh, paddle.Tensor.sigmoid]
    args: [{values: [45.0], dtype: float64}]

  - name: scaled-bessel-gradient-far-out
    api: [paddle.i0e, paddle.i1e]
    args: [{values: [1.0e+9]}]

  - name: sinc-gradient-near-zero
    api: paddle.sinc
    args: [{values: [1.0e-4]}]

  - name: overflow-just-below-the-largest
    api: paddle.i0
    args: [{values: [91.0]}]
    grad: false

  - name: gammaincc-of-a-tiny-shape
    api: paddle.gammaincc
    args: [{values: [1.0e-18], dtype: float64}, {values: [0.2], dtype: float64}]
    grad: false

  - name: logaddexp-gradient-beside-minus-infinity
    api: paddle.logaddexp
    args: [{values: [1.0]}, {values: [-inf]}]

  - name: lerp-misses-its-end
    api: paddle.lerp
    args: [{values: [1.0e+20]}, {values: [120.0]}, 1.0]
    grad: false

  - name: exp-of-complex-infinity
    api: paddle.exp
    args: [{values: [{complex: [.inf, 0]}], dtype: complex64}]
    grad: false

  - name: integer-power-does-not-wrap
    api: paddle.pow
    args: [{values: [3], dtype: int32}, {values: [21], dtype: int32}]

  - name: scale-truncates-its-factor
    api: paddle.scale
    args: [{values: [4], dtype: int32}, 0.5]

  - name: quantile-beside-an-infinity
    api: paddle.quantile
    args: [{values: [1.0, inf, inf]}, 0.75]
    grad: false

  - name: floor-keeps-integers
    api: [paddle.floor, paddle.ceil]
    args: [{values: [3], dtype: int32}]

  - name: full-of-a-bool
    api: paddle.full
    args: [[2], true]

  - name: bincount-weights-have-no-gradient
    api: paddle.bincount
    args: [{values: [0, 1], dtype: int64}, {values: [0.5, 2.0]}]

  - name: histogram-weights-have-no-gradient
    api: paddle.histogram
    args: [{values: [0.5, 1.5]}, 2, 0, 2, {values: [0.5, 2.0]}]
