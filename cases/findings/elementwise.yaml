# Faults of Paddle 3.3.1 in elementwise functions and operators. docs/findings.md describes each.
cases:
  - name: sqrt-of-infinity
    api: paddle.sqrt
    args: [{values: [inf, inf, inf, inf, inf, inf, inf, inf]}]
    grad: false

  - name: complex128-exp-in-single-precision
    api: [paddle.exp, paddle.Tensor.sigmoid]
    args: [{values: [1.1+2.3j, -0.7+0.4j], dtype: complex128}]
    grad: false

  - name: complex-log1p-and-expm1-near-zero
    api: [paddle.log1p, paddle.expm1]
    args: [{values: [1e-9+1e-9j], dtype: complex64}]
    grad: false

  - name: erfinv-near-zero
    api: paddle.erfinv
    args: [{values: [1e-9, 1e-5]}]
    grad: false

  - name: erfinv-outside-its-domain
    api: paddle.erfinv
    args: [{values: [2.0, -2.0]}]
    grad: false

  - name: sinc-drops-nan
    api: paddle.sinc
    args: [{values: [nan, inf]}]
    grad: false

  - name: digamma-gradient-of-negatives
    api: paddle.digamma
    args: [{values: [-20.5, -100.5]}]

  - name: gammaln-gradient-loses-digits
    api: paddle.gammaln
    args: [{values: [1.5, 2.5, 3.9], dtype: float64}]

  - name: polygamma-far-out
    api: paddle.polygamma
    args: [{values: [1e170], dtype: float64}, 1]
    grad: false

  - name: gammainc-of-small-results
    api: paddle.gammainc
    args: [{values: [6.0]}, {values: [0.1]}]
    grad: false

  - name: incomplete-gamma-at-infinity
    api: paddle.gammainc
    args: [{values: [2.0]}, {values: [inf]}]
    grad: false

  - name: incomplete-gamma-gradient-overflows
    api: paddle.gammaincc
    args: [{values: [150.0]}, {values: [150.0]}]

  - name: settings-rounded-to-float32
    api: paddle.stanh
    args: [{values: [1.0], dtype: float64}]

  - name: settings-rounded-to-float32
    api: paddle.increment
    args: [{values: [1.0], dtype: float64}, 0.1]

  - name: settings-rounded-to-float32
    api: [paddle.trapezoid, paddle.cumulative_trapezoid]
    args: [{values: [1.0, 2.0], dtype: float64}]
    kwargs: {dx: 0.3}

  - name: atan2-of-integers-in-single-precision
    api: paddle.atan2
    args: [{values: [1], dtype: int64}, {values: [3], dtype: int64}]

  - name: fmax-of-large-integers
    api: paddle.fmax
    args: [{values: [2147483646], dtype: int32}, {values: [0], dtype: int32}]

  - name: trunc-of-large-integers
    api: [paddle.trunc, paddle.frac]
    args: [{values: [9007199254740993], dtype: int64}]

  - name: round-ignores-decimals-for-integers
    api: paddle.round
    args: [{values: [17, -44], dtype: int32}]
    kwargs: {decimals: -1}

  - name: sign-of-complex-has-zero-gradient
    api: paddle.sign
    args: [{values: [3+4j], dtype: complex64}]

  - name: complex-gradient-not-conjugated
    api: paddle.pow
    args: [{values: [1+2j], dtype: complex64}, {values: [2+1j], dtype: complex64}]

  - name: complex-gradient-not-conjugated
    api: paddle.prod
    args: [{values: [1+2j, 3-1j], dtype: complex64}]

  - name: odd-power-of-minus-infinity
    api: paddle.Tensor.__pow__
    args: [{values: [-inf, -inf, -inf, -inf, -inf, -inf, -inf, -inf]}, 3]
    grad: false

  - name: pow-of-int64-rounds
    api: paddle.pow
    args: [{values: [9], dtype: int64}, {values: [19], dtype: int64}]

  - name: pow-truncates-a-float-exponent
    api: paddle.pow
    args: [{values: [4, 9], dtype: int32}, 2.5]

  - name: floor-divide-by-a-number-widens
    api: paddle.floor_divide
    args: [{values: [7], dtype: int32}, 3]

  - name: divide-of-booleans
    api: paddle.divide
    args: [{values: [true], dtype: bool}, {values: [true], dtype: bool}]

  - name: alpha-applied-before-promotion
    api: paddle.add
    args: [{values: [1+0j], dtype: complex128}, {values: [1], dtype: uint8}]
    kwargs: {alpha: -3}
    grad: false

  - name: hypot-overflows
    api: paddle.hypot
    args: [{values: [3e30]}, {values: [4e30]}]
    grad: false

  - name: logaddexp-of-equal-infinities
    api: paddle.logaddexp
    args: [{values: [-inf, inf]}, {values: [-inf, inf]}]
    grad: false

  - name: ldexp-power-overflows
    api: paddle.ldexp
    args: [{values: [1e-30, 0]}, {values: [150, 150], dtype: int32}]
    grad: false

  - name: copysign-number-loses-its-sign
    api: paddle.copysign
    args: [{values: [5], dtype: int32}, -0.0]

  - name: lerp-weight-has-no-gradient
    api: paddle.lerp
    args: [{values: [1.0]}, {values: [3.0]}, {values: [0.25]}]

  - name: clip-limits-the-open-side
    api: paddle.clip
    args: [{values: [inf]}]
    kwargs: {min: 0}
    grad: false

  - name: clip-limits-the-open-side
    api: paddle.clip
    args: [{values: [2147483647], dtype: int32}]
    kwargs: {min: 0}

  - name: scale-in-place-ignores-act
    api: paddle.Tensor.scale_
    args: [{values: [1.5]}, 2.0]
    kwargs: {act: tanh}
    grad: false

  - name: rounded-divide-in-place-gradient
    api: paddle.Tensor.divide_
    args: [{values: [7.0]}, {values: [2.0]}]
    kwargs: {rounding_mode: floor}

  - name: in-place-form-refuses-an-operand
    api: paddle.Tensor.pow_
    args: [{values: [2.0]}, {values: [3.0]}]

  - name: in-place-form-refuses-an-operand
    api: paddle.Tensor.floor_divide_
    args: [{values: [7], dtype: int64}, 2]

  - name: equal-has-a-hidden-tolerance
    api: [paddle.equal, paddle.not_equal, paddle.equal_all]
    args: [{values: [1e-20]}, {values: [3e-20]}]

  - name: everything-is-close-to-infinity
    api: [paddle.isclose, paddle.allclose]
    args: [{values: [1, inf]}, {values: [inf, -inf]}]

  - name: bitwise-not-ignores-out
    api: paddle.bitwise_not
    args: [{values: [1, 2], dtype: int64}]
    kwargs: {out: {values: [0, 0], dtype: int64}}

  - name: empty-operand-skips-the-shape-check
    api: paddle.allclose
    args: [{shape: [3]}, {shape: [0]}]

  - name: empty-operand-skips-the-shape-check
    api: paddle.add_n
    args: [[{shape: [0, 2]}, {shape: [4]}]]
    grad: false

  - name: add-n-gradient-of-0-d
    api: paddle.add_n
    args: [[{shape: []}, {shape: [1]}]]

  - name: lcm-overflows
    api: paddle.lcm
    args: [{values: [2147483646], dtype: int32}, {values: [9], dtype: int32}]
