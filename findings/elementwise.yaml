# Faults of Paddle 3.3.1, shrunk from a sweep of every API. docs/findings.md describes each. Model-labelled.
cases:
  - name: accuracy-of-nothing-accepts-any-k
    api: paddle.metric.accuracy
    args: [{shape: [0, 1], dtype: float32}, {shape: [0, 1], dtype: int64}]
    kwargs: {k: 2}
    grad: false
  - name: acosh-gradient-has-the-wrong-sign
    api: paddle.acosh
    args: [{shape: [1], dtype: complex64, values: [{complex: [-0.0, 0.0]}]}]
  - name: alpha-applied-before-promotion
    api: paddle.Tensor.sub
    args: [{shape: [1], dtype: complex128, values: [{complex: [1.0, 0.0]}]}, {shape: [1], dtype: bfloat16, values: [2.8]}]
    kwargs: {alpha: -3}
    grad: false
  - name: alpha-applied-before-promotion
    api: paddle.Tensor.sub
    args: [{shape: [1], dtype: float64, values: [1.0]}, {shape: [1], dtype: float32, values: [-0.6600000262260437]}]
    kwargs: {alpha: -3}
    grad: false
  - name: alpha-applied-before-promotion
    api: paddle.add
    args: [{shape: [], dtype: bool, values: [false]}, {shape: [1], dtype: bool, values: [true]}]
    kwargs: {alpha: 2}
    grad: false
  - name: alpha-applied-before-promotion
    api: paddle.subtract
    args: [{shape: [1], dtype: float32, values: [1.0]}, {shape: [1], dtype: bfloat16, values: [0.96]}]
    kwargs: {alpha: -3}
    grad: false
  - name: angle-gradient-of-extreme-values
    api: paddle.angle
    args: [{shape: [1], dtype: complex64, values: [{complex: [1.2e+21, 1.3e+21]}]}]
  - name: angle-gradient-of-extreme-values
    api: paddle.angle
    args: [{shape: [1], dtype: complex64, values: [{complex: [2.8e-23, 2.3e-23]}]}]
  - name: asinh-gradient-far-out
    api: paddle.Tensor.acosh_
    args: [{shape: [1], dtype: float32, values: [8.761023e+20]}]
  - name: asinh-gradient-far-out
    api: paddle.asinh_
    args: [{shape: [1], dtype: float32, values: [8.099999775303013e+20]}]
  - name: atan2-gradient-far-out
    api: paddle.Tensor.atan2
    args: [{shape: [1], dtype: float64, values: [1.0]}, {shape: [1], dtype: float64, values: [-1.2e+169]}]
  - name: bincount-of-empty-ignores-weights
    api: paddle.bincount
    args: [{shape: [0], dtype: int64}]
    kwargs: {weights: {shape: [0], dtype: float32}}
  - name: bincount-weights-have-no-gradient
    api: paddle.Tensor.histogram
    args: [{shape: [0], dtype: float32}]
    kwargs: {min: 10.0, max: 20.0, weight: {shape: [0], dtype: float32}}
  - name: bincount-weights-have-no-gradient
    api: paddle.Tensor.histogramdd
    args: [{shape: [0, 1, 3], dtype: float64}]
    kwargs: {ranges: [-2.0, 2.0, -1.0, 3.0, -2.7, 1.9], weights: {shape: [0, 1], dtype: float64}}
  - name: bincount-weights-have-no-gradient
    api: paddle.histogram
    args: [{shape: [1], dtype: float64, values: [-0.8581485290829303]}]
    kwargs: {bins: 7, min: -1, max: 3, weight: {shape: [1], dtype: float64, values: [2.618588920753094]}, density: true}
    grad: {order: 2}
  - name: bincount-weights-have-no-gradient
    api: paddle.histogramdd
    args: [{shape: [1, 1], dtype: float64, values: [-1.192871962165998]}]
    kwargs: {bins: {tuple: [{shape: [2], dtype: float64, values: [-2.5, -1.0]}]}, weights: {shape: [1], dtype: float64, values: [2.2865644655480732]}}
    grad: {order: 2}
  - name: bincount-weights-have-no-gradient
    api: paddle.histogramdd
    args: [{shape: [1, 1], dtype: float32, values: [1.0]}]
    kwargs: {weights: {shape: [1], dtype: float32, values: [1.0]}}
    grad: {order: 2}
  - name: clip-in-place-of-integers
    api: paddle.Tensor.clip_
    steps:
      - 'base = Tensor([1, 1, 1],"int64",values=[1])'
      - 'view = paddle.transpose(base, list[2,1,0,])'
      - 'paddle.Tensor.clip_(view)'
    grad: false
  - name: compat-slogdet-complex-gradient
    api: paddle.compat.slogdet
    args: [{shape: [1, 1], dtype: complex128}]
  - name: compat-slogdet-partial-grad
    api: paddle.compat.slogdet
    args: [{shape: [1, 1], dtype: float32}]
    grad: {outputs: [0]}
  - name: complex-gradient-not-conjugated
    api: paddle.Tensor.__pow__
    args: [{shape: [1], dtype: complex64}, {shape: [1], dtype: complex64}]
  - name: complex-gradient-not-conjugated
    api: paddle.Tensor.__rpow__
    args: [{shape: [1], dtype: complex128}, {shape: [1], dtype: complex128}]
  - name: complex-inverse-gradient-far-out
    api: paddle.Tensor.asin_
    args: [{shape: [1], dtype: complex64, values: [{complex: [-7.201272692664026e+20, -1.4742329310839203e+21]}]}]
  - name: complex-inverse-gradient-far-out
    api: paddle.Tensor.atan_
    args: [{shape: [1], dtype: complex64, values: [{complex: [-1.2e+21, -4.9e+20]}]}]
  - name: complex-inverse-gradient-far-out
    api: paddle.Tensor.atanh
    args: [{shape: [1], dtype: complex64, values: [{complex: [-1.4086868384197284e+21, -7.375975766459029e+20]}]}]
  - name: complex-inverse-gradient-far-out
    api: paddle.acos
    args: [{shape: [1], dtype: complex64, values: [{complex: [-7.38150534237651e+20, -1.365208806142117e+21]}]}]
  - name: complex-inverse-gradient-far-out
    api: paddle.sparse.asin
    args: [{shape: [1, 1], dtype: complex64, fill: huge}]
  - name: complex-inverse-gradient-far-out
    api: paddle.sparse.atan
    args: [{shape: [8], dtype: complex64, fill: huge}]
  - name: complex-log1p-and-expm1-near-zero
    api: paddle.Tensor.log1p
    args: [{shape: [1], dtype: complex64, values: [{complex: [-.inf, -0.0]}]}]
    grad: false
  - name: complex-log1p-and-expm1-near-zero
    api: paddle.expm1
    args: [{shape: [1], dtype: complex128, values: [{complex: [0.025, 0.0042]}]}]
    grad: false
  - name: complex-log1p-and-expm1-near-zero
    api: paddle.sparse.expm1
    args: [{shape: [35], dtype: complex64, fill: special_parts}]
  - name: complex-log1p-and-expm1-near-zero
    api: paddle.sparse.expm1
    args: [{shape: [2, 18, 33], dtype: complex64}]
  - name: complex-log1p-and-expm1-near-zero
    api: paddle.sparse.expm1
    args: [{shape: [1], dtype: complex64, fill: tiny}]
    grad: false
  - name: complex-sigmoid-overflows
    api: paddle.Tensor.sigmoid
    args: [{shape: [1], dtype: complex64, values: [{complex: [-.inf, -0.0]}]}]
    grad: false
  - name: complex-sigmoid-overflows
    api: paddle.Tensor.sigmoid_
    args: [{shape: [1], dtype: complex64, values: [{complex: [-160.0, -180.0]}]}]
  - name: complex-sigmoid-overflows
    api: paddle.nn.functional.sigmoid
    args: [{shape: [1], dtype: complex64, values: [{complex: [-120.0, -98.0]}]}]
  - name: complex-sigmoid-overflows
    api: paddle.nn.functional.sigmoid
    args: [{shape: [1], dtype: complex64, values: [{complex: [-.inf, -0.0]}]}]
    grad: false
  - name: complex-tan-gradient-far-out
    api: paddle.sparse.tan
    args: [{shape: [1], dtype: complex64, fill: huge}]
  - name: complex-tan-gradient-far-out
    api: paddle.tan
    args: [{shape: [1], dtype: complex64, values: [{complex: [94.0, 55.0]}]}]
  - name: copysign-of-large-integers
    api: paddle.Tensor.copysign
    args: [{shape: [1], dtype: int64, values: [9223372036854775807]}, 2.0]
    grad: false
  - name: copysign-promotes
    api: paddle.copysign_
    args: [{shape: [1], dtype: float16, values: [1.0]}, {shape: [1], dtype: float32, values: [1.0]}]
    grad: false
  - name: diff-accepts-a-missing-axis
    api: paddle.Tensor.diff
    args: [{shape: [1], dtype: float32, values: [1.0]}]
    kwargs: {axis: -2, prepend: {shape: [0], dtype: float32}}
    grad: false
  - name: digamma-gradient-of-negatives
    api: paddle.Tensor.digamma
    args: [{shape: [1], dtype: float32, values: [-8.938423]}]
  - name: digamma-gradient-of-negatives
    api: paddle.Tensor.digamma_
    args: [{shape: [1], dtype: float32, values: [-11.952835]}]
  - name: divide-of-booleans
    api: paddle.true_divide
    args: [{shape: [1], dtype: bool, values: [false]}, {shape: [1], dtype: bool}]
    grad: false
  - name: empty-operand-skips-the-shape-check
    api: paddle.Tensor.trapezoid
    args: [{shape: [0], dtype: float32}]
    kwargs: {x: {shape: [1], dtype: float32, values: [1.0]}}
    grad: false
  - name: equal-has-a-hidden-tolerance
    api: paddle.isreal
    args: [{shape: [1], dtype: complex64, values: [{complex: [-1.8e-23, -3.1e-23]}]}]
    grad: false
  - name: erfinv-outside-its-domain
    api: paddle.Tensor.erfinv
    args: [{shape: [1], dtype: float32, values: [-.inf]}]
    grad: false
  - name: expm1-gradient-far-out
    api: paddle.expm1_
    args: [{shape: [1, 8], dtype: float16, values: [4.7890625, 5.609375, -7.60546875, 5.1640625, -7.60546875, 9.375, -9.3671875, 8.671875]}]
  - name: expm1-gradient-far-out
    api: paddle.sparse.expm1
    args: [{shape: [6], dtype: float32, fill: tails}]
  - name: expm1-gradient-far-out
    api: paddle.special.expm1
    args: [{shape: [1], dtype: float16, values: [-8.5]}]
    grad: {cotangent: ones}
  - name: floor-divide-in-place-gradient
    api: paddle.floor_divide_
    args: [{shape: [1], dtype: float32, values: [1.0]}, {shape: [1], dtype: float32}]
  - name: floor-divide-widens-to-a-0-d-operand
    api: paddle.Tensor.__floordiv__
    args: [{shape: [1], dtype: float32, values: [1.0]}, {shape: [], dtype: float64}]
    grad: false
  - name: floor-divide-widens-to-a-0-d-operand
    api: paddle.Tensor.__rfloordiv__
    args: [{shape: [], dtype: float64}, {shape: [1], dtype: float32, values: [1.0]}]
    grad: false
  - name: floor-divide-widens-to-a-0-d-operand
    api: paddle.Tensor.floor_divide
    args: [{shape: [1], dtype: float16, values: [1.0]}, {shape: [], dtype: float32}]
    grad: false
  - name: floor-division-of-0-d-adds-an-axis
    api: paddle.Tensor.__floordiv__
    args: [{shape: [], dtype: float32, values: [1.0]}, 1]
    grad: false
  - name: floor-division-of-0-d-adds-an-axis
    api: paddle.Tensor.__rfloordiv__
    args: [{shape: [], dtype: float32}, 1]
    grad: false
  - name: fmax-of-large-integers
    api: paddle.fmin
    args: [{shape: [1], dtype: int32, values: [16777217]}, {shape: [1], dtype: int32, values: [2147483647]}]
    grad: false
  - name: gammainc-of-small-results
    api: paddle.Tensor.gammainc_
    args: [{shape: [1], dtype: float64, values: [5.7]}, {shape: [1], dtype: float64, values: [0.1]}]
    grad: false
  - name: gammaincc-of-shape-zero
    api: paddle.Tensor.gammaincc_
    args: [{shape: [1], dtype: float32, values: [-0.0]}, {shape: [1], dtype: float32, values: [1.0]}]
    grad: false
  - name: gammaln-gradient-loses-digits
    api: paddle.gammaln
    args: [{shape: [1], dtype: float64, values: [1.0]}]
    grad: {order: 2}
  - name: group-norm-of-a-frozen-empty-input
    api: paddle.nn.functional.group_norm
    args: [{shape: [0, 1], dtype: float32, grad: false}, 1]
    kwargs: {bias: {shape: [1], dtype: float32, values: [1.0]}}
  - name: group-norm-variance-cancels
    call: 'paddle.nn.GroupNorm(1, 2)(Tensor([1, 2, 1, 1],"float32",values=[1000.5029907226562,999.082275390625]))'
  - name: group-norm-variance-cancels
    api: paddle.nn.functional.group_norm
    args: [{shape: [4099, 9, 1, 2], dtype: float32}, 3]
  - name: group-norm-variance-cancels
    api: paddle.nn.functional.group_norm
    args: [{shape: [3, 3, 1], dtype: float64, values: [999999.0487381812, 1000000.4108321605, 999999.4544712788, 1000000.1370924076, 1000000.5755527845, 999999.8310445363, 999999.5970202662, 999999.2231465896, 999999.0316839466]}, 1]
    kwargs: {bias: {shape: [1], dtype: float64, values: [1000000.2378783989]}, data_format: NLC}
  - name: half-pair-promotes-with-a-0-d-operand
    api: paddle.Tensor.maximum
    args: [{shape: [1], dtype: float16, values: [1.0]}, {shape: [], dtype: bfloat16, values: [1.0]}]
    grad: false
  - name: half-pair-promotes-with-a-0-d-operand
    api: paddle.fmax
    args: [{shape: [1], dtype: bfloat16, values: [1.0]}, {shape: [], dtype: float16, values: [1.0]}]
    grad: false
  - name: hypot-in-place-of-itself
    steps:
      - 'base = Tensor([1, 1, 1],"float32",values=[-1.6])'
      - 'paddle.hypot_(base, base)'
    grad: false
  - name: in-place-form-widens-to-a-0-d-operand
    api: paddle.Tensor.divide_
    args: [{shape: [1], dtype: bfloat16, values: [1.0]}, {shape: [], dtype: float32}]
    kwargs: {rounding_mode: trunc}
  - name: in-place-form-widens-to-a-0-d-operand
    api: paddle.Tensor.hypot_
    args: [{shape: [1], dtype: float32, values: [1.0]}, {shape: [], dtype: float64, values: [1.0]}]
    grad: false
  - name: in-place-form-widens-to-a-0-d-operand
    api: paddle.Tensor.mul_
    args: [{shape: [1], dtype: bfloat16, values: [1.0]}, {shape: [], dtype: float32, values: [1.0]}]
    grad: false
  - name: in-place-form-widens-to-a-0-d-operand
    api: paddle.Tensor.subtract_
    args: [{shape: [1], dtype: bfloat16, values: [1.0]}, {shape: [], dtype: float32, values: [1.0]}]
    grad: false
  - name: in-place-form-widens-to-a-0-d-operand
    api: paddle.mod_
    args: [{shape: [1], dtype: bfloat16, values: [1.0]}, {shape: [], dtype: float32}]
    grad: false
  - name: in-place-form-widens-to-a-0-d-operand
    api: paddle.div_
    args: [{shape: [1], dtype: float16, values: [1.0]}, {shape: [], dtype: float32}]
    grad: false
  - name: in-place-form-widens-to-a-0-d-operand
    api: paddle.subtract_
    args: [{shape: [1], dtype: float16, values: [1.0]}, {shape: [], dtype: float32, values: [1.0]}]
    grad: false
  - name: incomplete-gamma-at-infinity
    api: paddle.gammaincc_
    args: [{shape: [1], dtype: float32, values: [1.0]}, {shape: [1], dtype: float32, values: [.inf]}]
    grad: false
  - name: incomplete-gamma-does-not-broadcast
    api: paddle.Tensor.gammainc_
    args: [{shape: [2], dtype: float32, values: [1.0, 2.0]}, {shape: [1], dtype: float32, values: [1.0]}]
  - name: incomplete-gamma-does-not-broadcast
    api: paddle.gammainc
    args: [{shape: [0], dtype: float32}, {shape: [1], dtype: float32, values: [1.0]}]
  - name: incomplete-gamma-does-not-broadcast
    api: paddle.gammaincc
    args: [{shape: [2, 2, 2064], dtype: float32}, {shape: [2, 2, 1], dtype: float32}]
  - name: incomplete-gamma-does-not-broadcast
    api: paddle.gammaincc_
    args: [{shape: [0], dtype: float32}, {shape: [1], dtype: float32, values: [1.0]}]
  - name: incomplete-gamma-gradient-overflows
    api: paddle.gammainc
    args: [{shape: [1], dtype: float32, values: [1224.744873046875]}, {shape: [1], dtype: float32, values: [5.0]}]
  - name: incomplete-gamma-of-large-arguments
    api: paddle.gammainc_
    args: [{shape: [1], dtype: float32, values: [999999.94]}, {shape: [1], dtype: float32, values: [999999.75]}]
  - name: integer-power-does-not-wrap
    api: paddle.Tensor.__pow__
    args: [{shape: [1], dtype: int32}, {shape: [1, 1], dtype: int32, fill: huge}]
    grad: false
  - name: integer-power-does-not-wrap
    api: paddle.Tensor.__rpow__
    args: [{shape: [1], dtype: int64, fill: near_max}, 2]
    grad: false
  - name: integer-power-does-not-wrap
    api: paddle.Tensor.pow
    args: [{shape: [1], dtype: int64, fill: huge}, {shape: [1], dtype: int64}]
    grad: false
  - name: layer-norm-of-a-frozen-empty-input
    api: paddle.layer_norm
    args: [{shape: [1, 0], dtype: float32, grad: false}, 0]
    kwargs: {weight: {shape: [0], dtype: float32}}
  - name: log2-of-complex-infinity
    api: paddle.log2
    args: [{shape: [1], dtype: complex64, values: [{complex: [-0.18678097426891327, -.inf]}]}]
    grad: false
  - name: median-gradient-beside-an-infinity
    api: paddle.median
    kwargs: {x: {shape: [2], dtype: float32, values: [-.inf, 1.0]}}
  - name: nanmedian-of-integers-truncates
    api: paddle.nanmedian
    args: [{shape: [2], dtype: int64, fill: near_max}]
    grad: false
  - name: nanmedian-of-no-integers
    api: paddle.nanmedian
    args: [{shape: [0], dtype: int64}]
  - name: neg-of-complex-infinity
    api: paddle.Tensor.neg_
    args: [{shape: [1], dtype: complex64, values: [{complex: [0.0, -.inf]}]}]
    grad: false
  - name: odd-power-of-minus-infinity
    api: paddle.pow
    args: [{shape: [3, 3], dtype: float32, values: [-2.399784564971924, .inf, .nan, 0.0, -0.0, -.inf, -0.8034986257553101, -1.569710373878479, 0.646668016910553]}, 3]
    grad: false
  - name: overflow-just-below-the-largest
    api: paddle.Tensor.cosh
    args: [{shape: [8], dtype: complex64, values: [{complex: [-81.37037658691406, -142.39569091796875]}, {complex: [-84.0, -150.0]}, {complex: [-90.0, -160.0]}, {complex: [-150.0, -160.0]}, {complex: [-160.71311950683594, -66.67340850830078]}, {complex: [-147.05067443847656, -120.81063842773438]}, {complex: [172.73846435546875, 70.1484146118164]}, {complex: [-111.6913833618164, -164.2748260498047]}]}]
  - name: overflow-just-below-the-largest
    api: paddle.i1
    args: [{shape: [1], dtype: float32, values: [-91.75232]}]
  - name: overflow-just-below-the-largest
    api: paddle.sinh
    args: [{shape: [1], dtype: float32, values: [89.4792709350586]}]
  - name: polygamma-far-out
    api: paddle.polygamma
    args: [{shape: [1], dtype: float32, values: [.inf]}, 1]
    grad: false
  - name: polygamma-far-out
    api: paddle.Tensor.polygamma_
    args: [{shape: [1], dtype: float64, values: [1.6144152757010808e+169]}, 0]
  - name: pow-of-int64-rounds
    api: paddle.Tensor.__pow__
    args: [{shape: [31], dtype: int64}, {shape: [31], dtype: int64}]
    grad: false
  - name: pow-of-int64-rounds
    api: paddle.Tensor.__rpow__
    args: [{shape: [3, 4], dtype: int64}, {shape: [3, 4], dtype: int64}]
    grad: false
  - name: product-overflows-on-the-way
    api: paddle.cumprod_
    args: [{shape: [1056], dtype: float32}]
  - name: quantile-midpoint-overflows
    api: paddle.Tensor.nanquantile
    args: [{shape: [1], dtype: int64, fill: near_max}, {shape: [1], dtype: int64, values: [1]}]
    kwargs: {interpolation: midpoint}
    grad: false
  - name: quantile-midpoint-overflows
    api: paddle.Tensor.quantile
    args: [{shape: [1], dtype: int64, values: [9223372036854775806]}, 0]
    kwargs: {interpolation: midpoint}
    grad: false
  - name: settings-rounded-to-float32
    call: 'paddle.nn.RReLU(lower=0.25).eval()(Tensor([1, 1, 1, 1, 1],"float64",values=[-1.2]))'
  - name: settings-rounded-to-float32
    call: 'paddle.nn.SmoothL1Loss(delta=0.3, is_huber=False)(Tensor([1],"float64",values=[1.0]), Tensor([1],"float64",values=[2.3]))'
  - name: settings-rounded-to-float32
    call: 'paddle.nn.SmoothL1Loss(delta=0.3, is_huber=False)(Tensor([2, 1],"float64",values=[1.0,2.0]), Tensor([2, 1],"float64",values=[-0.11,-math.inf]))'
  - name: settings-rounded-to-float32
    call: 'paddle.nn.ThresholdedReLU(value=-0.1)(Tensor([2],"float64",values=[1.0,-math.inf]))'
    grad: false
  - name: settings-rounded-to-float32
    api: paddle.sparse.deg2rad
    args: [{shape: [1], dtype: float64}]
  - name: sgn-of-complex-infinity
    api: paddle.sgn
    args: [{shape: [1], dtype: complex64, values: [{complex: [-.inf, -0.69]}]}]
    grad: false
  - name: sqrt-of-infinity
    api: paddle.hypot_
    args: [{shape: [3, 3], dtype: float32, values: [1.399999976158142, 0.0, -.inf, -0.3400000035762787, -1.0, -0.0, 2.5999999046325684, -.inf, .nan]}, {shape: [1], dtype: float32, values: [1.0]}]
    grad: false
  - name: std-gradient-of-constant-data
    api: paddle.Tensor.std
    args: [{shape: [2], dtype: float32, layout: broadcast}]
  - name: std-gradient-of-constant-data
    api: paddle.std
    args: [{shape: [2], dtype: float32, values: [1224744.9, 1224744.9]}]
  - name: sum-of-bfloat16-casts-last
    api: paddle.sum
    args: [{shape: [2], dtype: float16, values: [0.53, -2.3]}]
    kwargs: {dtype: int32}
    grad: false
  - name: sum-of-bfloat16-casts-last
    api: paddle.sum
    args: [{shape: [2, 1], dtype: float16, fill: large}]
    kwargs: {axis: [0], dtype: int32}
  - name: tanh-gradient-far-out
    api: paddle.Tensor.sigmoid_
    args: [{shape: [1], dtype: float32, values: [15.0]}]
  - name: tanh-gradient-far-out
    api: paddle.Tensor.stanh
    args: [{shape: [1], dtype: float32, values: [25.0]}]
  - name: tanh-gradient-far-out
    call: 'paddle.nn.Sigmoid()(Tensor([2],"float32",values=[-500.0,17.0]))'
  - name: tanh-gradient-far-out
    api: paddle.nn.functional.tanh
    args: [{shape: [3], dtype: float32, values: [48.0, 1.0, -6.7]}]
  - name: tanh-gradient-far-out
    api: paddle.sparse.tanh
    args: [{shape: [5], dtype: float32, fill: tails}]
  - name: tanh-gradient-far-out
    api: paddle.sparse.tanh
    args: [{shape: [2, 5], dtype: float32, fill: tails}]
  - name: tanh-gradient-far-out
    call: 'paddle.distribution.TanhTransform().forward(Tensor([1, 2, 1],"float32",values=[15.0,34.0]))'
