# Functions that treat each element alone.
x-arithmetic: &arithmetic [paddle.add, paddle.subtract, paddle.multiply, paddle.divide, paddle.pow, paddle.maximum]

cases:
  - name: smooth-functions
    api: [paddle.sin, paddle.cos, paddle.tan, paddle.asin, paddle.acos, paddle.atan, paddle.sinh, paddle.cosh,
          paddle.tanh, paddle.asinh, paddle.acosh, paddle.atanh, paddle.exp, paddle.expm1, paddle.log, paddle.log2,
          paddle.log10, paddle.log1p, paddle.sqrt, paddle.rsqrt, paddle.reciprocal, paddle.square, paddle.abs,
          paddle.erf, paddle.lgamma, paddle.digamma, paddle.i0, paddle.i0e, paddle.i1,
          paddle.i1e, paddle.sinc, paddle.logit, paddle.Tensor.sigmoid]
    matrix:
      dtype: [float32, float64]
    args: [{shape: [3, 7], dtype: $dtype}]

  - name: integers-become-floats
    api: [paddle.sin, paddle.exp, paddle.log, paddle.sqrt, paddle.erf, paddle.deg2rad]
    args: [{shape: [6], dtype: int32}]
    expect: {dtype: float32}

  - name: unary-on-no-elements-or-no-axes
    api: [paddle.abs, paddle.exp, paddle.tanh, paddle.floor, paddle.isnan]
    matrix:
      shape: [[], [0, 3], [3, 0]]
    args: [{shape: $shape}]

  - name: unary-in-place
    api: [paddle.Tensor.exp_, paddle.Tensor.sqrt_, paddle.tanh_, paddle.Tensor.floor_, paddle.neg_]
    args: [{shape: [2, 5]}]

  - name: functions-with-settings
    call: 'paddle.polygamma(Tensor([7],"float64"), 2, )'
  - call: 'paddle.erfinv(Tensor([7],"float32",range=[0.3,0.9]), )'
  - call: 'paddle.gammaln(Tensor([7],"float32"), )'
  - call: 'paddle.multigammaln(Tensor([7],"float32"), 3, )'
  - call: 'paddle.logit(Tensor([7],"float32"), eps=0.25, )'
  - call: 'paddle.stanh(Tensor([7],"float32"), 1.5, -2.0, )'
  - call: 'paddle.rad2deg(Tensor([7],"float64"), )'
  - call: 'paddle.round(Tensor([7],"float64"), decimals=1, )'
  - call: 'paddle.scale(Tensor([7],"float32"), 2.5, 1.0, False, )'
  - call: 'paddle.nan_to_num(Tensor([11],"float32",fill="special",grad=False), 2.0, 9.0, )'
  - call: 'paddle.increment(Tensor([1],"int64"), 3.0, )'

  - name: steps-at-halves
    api: [paddle.floor, paddle.ceil, paddle.round, paddle.trunc, paddle.frac, paddle.sign, paddle.signbit]
    args: [{values: [-2.5, -1.5, -0.5, -0.0, 0.0, 0.5, 1.5, 2.5, 3.0]}]

  - name: mantissa-and-exponent
    api: paddle.frexp
    args: [{values: [-12.0, 0.0, 0.375, 5.0]}]
    grad: false

  - name: classify-special-values
    api: [paddle.isnan, paddle.isinf, paddle.isfinite, paddle.isposinf, paddle.isneginf]
    args: [{values: [nan, inf, -inf, 0.0, -1.5]}]

  - name: parts-of-complex-numbers
    api: [paddle.real, paddle.imag, paddle.conj, paddle.angle, paddle.abs, paddle.isreal]
    args: [{shape: [2, 3], dtype: complex64}]

  - name: complex-numbers-from-parts
    api: [paddle.complex, paddle.polar]
    args: [{shape: [2, 3], dtype: float64}, {shape: [3], dtype: float64}]

  - name: arithmetic-broadcasts-both-ways
    api: *arithmetic
    matrix:
      x: [[2, 3], [3], []]
      y: [[2, 3], [2, 1]]
    args: [{shape: $x}, {shape: $y}]

  - name: arithmetic-on-integers
    api: [paddle.add, paddle.subtract, paddle.multiply, paddle.divide, paddle.floor_divide,
          paddle.remainder, paddle.minimum, paddle.gcd, paddle.lcm]
    matrix:
      dtype: [int32, int64]
    args: [{shape: [2, 6], dtype: $dtype}, {shape: [6], dtype: $dtype}]

  - name: arithmetic-on-booleans
    api: [paddle.add, paddle.multiply]
    args: [{shape: [8], dtype: bool}, {shape: [8], dtype: bool}]

  - name: floats-promote
    api: [paddle.add, paddle.subtract, paddle.multiply, paddle.divide]
    matrix:
      other: [float64, complex64]
    args: [{shape: [2, 3]}, {shape: [3], dtype: $other}]

  - name: empty-operands-that-broadcast
    api: [paddle.add, paddle.subtract, paddle.multiply, paddle.pow, paddle.ldexp]
    matrix:
      x: [[0, 2, 4], [3, 0, 4]]
      y: [[4], [1, 1], []]
    args: [{shape: $x}, {shape: $y}]
    tags: [zero-size]

  - name: empty-second-operand
    api: [paddle.add, paddle.subtract, paddle.multiply, paddle.pow, paddle.ldexp]
    matrix:
      x: [[3, 2, 0], [2, 1]]
    args: [{shape: $x}, {shape: [3, 2, 0]}]
    tags: [zero-size]

  - name: empty-operands-that-do-not-broadcast
    api: [paddle.add, paddle.subtract, paddle.multiply, paddle.pow, paddle.ldexp]
    matrix:
      y: [[5], [2, 4], [0, 3]]
    args: [{shape: [0, 4]}, {shape: $y}]
    expect: {error: true}
    tags: [zero-size]

  - name: power-of-a-number
    api: [paddle.pow, paddle.Tensor.pow]
    matrix:
      exponent: [0, 3, 0.5, -1.5]
    args: [{shape: [2, 4]}, $exponent]

  - name: integer-powers
    api: paddle.pow
    matrix:
      dtype: [int32, int64]
    args: [{shape: [2, 6], dtype: $dtype}, {shape: [6], dtype: $dtype, range: [0, 9]}]

  - name: integer-power-of-a-number
    api: paddle.pow
    matrix:
      dtype: [int32, int64]
      shape: [[5], [0, 2], [2, 0]]
    args: [{shape: $shape, dtype: $dtype}, 3]

  - name: ldexp-dtypes
    api: paddle.ldexp
    matrix:
      x: [float32, float64, int32, int64, bool]
      y: [int32, float64]
    args: [{shape: [2, 3], dtype: $x}, {shape: [3], dtype: $y}]

  - name: ldexp-of-no-elements
    api: [paddle.ldexp, paddle.Tensor.ldexp]
    matrix:
      exponents: [[2, 0], [1], [2, 1]]
    args: [{shape: [2, 0], dtype: float64}, {shape: $exponents, dtype: int64}]
    tags: [zero-size]

  - name: other-binary-functions
    api: [paddle.minimum, paddle.fmax, paddle.fmin, paddle.atan2, paddle.hypot, paddle.logaddexp, paddle.copysign,
          paddle.nextafter, paddle.heaviside, paddle.remainder, paddle.floor_divide, paddle.gammaincc]
    args: [{shape: [3, 4], dtype: float64}, {shape: [3, 4], dtype: float64}]

  - name: extremes-meet-nan
    api: [paddle.fmax, paddle.fmin]
    args: [{values: [nan, 1, nan, 4]}, {values: [2, nan, nan, 3]}]
    grad: false

  - name: scaled-second-operand
    api: [paddle.add, paddle.subtract]
    args: [{shape: [2, 3]}, {shape: [3]}]
    kwargs: {alpha: 3}

  - name: rounded-quotients
    api: paddle.divide
    matrix:
      mode: [trunc, floor]
      dtype: [float32, int64]
    args: [{values: [7, -7, 7, -7], dtype: $dtype}, {values: [2, 2, -2, -2], dtype: $dtype}]
    kwargs: {rounding_mode: $mode}
    grad: false

  - name: clip-bounds
    api: paddle.clip
    matrix:
      min: [null, -1, {values: -0.5}]
      max: [null, 1.25]
    args: [{shape: [3, 4]}, $min, $max]

  - name: lerp-weights
    api: paddle.lerp
    matrix:
      weight: [0.25, {shape: [3], grad: false}]
    args: [{shape: [2, 3]}, {shape: [2, 3]}, $weight]

  - name: sum-of-a-list
    api: paddle.add_n
    args: [[{shape: [2, 3]}, {shape: [2, 3]}, {shape: [2, 3]}]]

  - name: comparisons
    api: [paddle.equal, paddle.not_equal, paddle.less_than, paddle.less_equal, paddle.greater_than,
          paddle.greater_equal]
    args: [{values: [1, 2, 3, nan, inf, 2e-10]}, {values: [2, 2, 2, nan, inf, 4e-10]}]

  - name: closeness
    api: [paddle.isclose, paddle.allclose, paddle.equal_all]
    matrix:
      y: [[1, 200], [1, 200.001], [1.001, 200]]
    args: [{values: [1, 200]}, {values: $y}]

  - name: logic
    api: [paddle.logical_and, paddle.logical_or, paddle.logical_xor, paddle.bitwise_and, paddle.bitwise_or,
          paddle.bitwise_xor]
    matrix:
      dtype: [bool, int32]
    args: [{shape: [3, 4], dtype: $dtype}, {shape: [4], dtype: $dtype}]

  - name: negations
    api: [paddle.logical_not, paddle.bitwise_not]
    args: [{values: [0, 1, -6], dtype: int8}]

  - name: shifts
    api: [paddle.bitwise_left_shift, paddle.bitwise_right_shift]
    matrix:
      arithmetic: [true, false]
    args: [{values: [-80, -1, 5, 90], dtype: int32}, {values: [2, 1, 3, 4], dtype: int32}, $arithmetic]
