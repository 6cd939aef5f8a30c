# Faults of Paddle 3.3.1, shrunk from a sweep of every API. docs/findings.md describes each. Model-labelled.
cases:
  - name: activations-lose-their-tails
    api: paddle.nn.functional.elu
    args: [{shape: [1], dtype: float64, values: [-2.4e-185]}]
    kwargs: {alpha: 0.2}
  - name: activations-lose-their-tails
    api: paddle.nn.functional.mish
    args: [{shape: [1], dtype: float32, values: [-22.0]}]
  - name: activations-lose-their-tails
    api: paddle.nn.functional.selu
    args: [{shape: [1], dtype: float64, values: [-4.5e-185]}]
  - name: activations-lose-their-tails
    api: paddle.nn.functional.tanhshrink
    args: [{shape: [5], dtype: float32, values: [.inf, 1.0, 1.0, 1.0, 0.005900000222027302]}]
    grad: false
  - name: avg-pool-divisor-override
    call: 'paddle.nn.AvgPool3D(2, stride=1, padding=list[1,0,0,1,1,1,], ceil_mode=True, divisor_override=4)(Tensor([3, 1, 5, 2, 4],"float16"))'
  - name: avg-pool-divisor-override
    call: 'paddle.nn.AvgPool3D(2, padding="SAME", divisor_override=1)(Tensor([1, 1, 2, 3, 2],"float32",values=[1.0,2.0,3.0,4.0,5.0,6.0,7.0,8.0,9.0,1.0,2.0,3.0]))'
  - name: avg-pool-gradient-in-float32
    call: 'paddle.compat.nn.AvgPool1D(3)(Tensor([1, 1, 3],"float64",values=[1.0,2.0,3.0]))'
  - name: avg-pool-gradient-in-float32
    call: 'paddle.compat.nn.AvgPool1d(list[3,])(Tensor([1, 1, 3],"float64",values=[1.0,2.0,3.0]))'
  - name: avg-pool-gradient-in-float32
    call: 'paddle.compat.nn.AvgPool2D(3)(Tensor([1, 1, 3, 3],"float64",values=[1.0,2.0,3.0,4.0,5.0,6.0,7.0,8.0,9.0]))'
  - name: avg-pool-gradient-in-float32
    call: 'paddle.compat.nn.AvgPool2d(list[3,1,])(Tensor([1, 1, 3, 1],"float64",values=[1.0,2.0,3.0]))'
  - name: avg-pool-gradient-in-float32
    call: 'paddle.compat.nn.AvgPool3D(3)(Tensor([1, 1, 3, 3, 3],"float64",values=[1.0,2.0,3.0,4.0,5.0,6.0,7.0,8.0,9.0,1.0,2.0,3.0,4.0,5.0,6.0,7.0,8.0,9.0,1.0,2.0,3.0,4.0,5.0,6.0,7.0,8.0,9.0]))'
  - name: avg-pool-gradient-in-float32
    call: 'paddle.compat.nn.AvgPool3d(list[3,1,1,])(Tensor([1, 1, 3, 1, 1],"float64",values=[1.0,2.0,3.0]))'
  - name: avg-pool-gradient-in-float32
    call: 'paddle.nn.AdaptiveAvgPool2D(1)(Tensor([1, 1, 3, 1],"float64",values=[1.0,2.0,3.0]))'
  - name: avg-pool-gradient-in-float32
    call: 'paddle.nn.AdaptiveAvgPool3d(1)(Tensor([1, 1, 1, 3, 1],"float64",values=[1.0,2.0,3.0]))'
  - name: avg-pool-gradient-in-float32
    api: paddle.nn.functional.avg_pool2d
    args: [{shape: [1, 1, 3, 2], dtype: float64, values: [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]}, {tuple: [3, 2]}]
  - name: avg-pool-gradient-in-float32
    api: paddle.nn.functional.avg_pool3d
    args: [{shape: [1, 1, 2, 1, 3], dtype: float64, values: [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]}, [2, 1, 3]]
  - name: avg-pool-ignores-trailing-padding
    call: 'paddle.nn.AvgPool2D(2, padding=list[list[0,0,],list[0,0,],list[1,0,],list[0,1,],], ceil_mode=True, exclusive=False)(Tensor([1, 1, 2, 2],"float32",values=[1.1201172,0.05178833,-1.4980469,2.1367188]))'
  - name: avg-pool-ignores-trailing-padding
    api: paddle.nn.functional.avg_pool1d
    args: [{shape: [1, 1, 6], dtype: float32, values: [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]}, 2]
    kwargs: {padding: [[0, 0], [0, 0], [1, 0]], exclusive: false, ceil_mode: true}
  - name: avg-pool-of-padding-is-nan
    api: paddle.nn.functional.avg_pool1d
    args: [{shape: [1, 1, 0], dtype: float32}, [2]]
    kwargs: {padding: [1]}
    grad: false
  - name: avg-pool-of-padding-is-nan
    api: paddle.nn.functional.avg_pool3d
    args: [{shape: [1, 1, 1, 1, 1], dtype: float32, values: [1.0]}, 1]
    kwargs: {padding: [1, 0, 1]}
    grad: false
  - name: batch-norm-of-empty-needs-every-gradient
    call: 'paddle.nn.BatchNorm3D(1)(Tensor([1, 1, 1, 0, 1],"float32",grad=False))'
  - name: batch-norm-of-one-value
    call: 'paddle.nn.BatchNorm(1, param_attr=False, dtype="float64", trainable_statistics=True).eval()(Tensor([1, 1, 1, 1],"float64",values=[1.0],grad=False))'
  - name: batch-norm-skips-strided-statistics
    api: paddle.nn.functional.batch_norm
    args: [{shape: [2, 3, 5, 4, 5], dtype: float64, layout: strided}, {shape: [3], dtype: float64, layout: strided}, {shape: [3], dtype: float64, layout: strided}]
    kwargs: {bias: {shape: [3], dtype: float64, layout: strided}, training: true, momentum: 0.0, epsilon: 0.0009765625, data_format: NCDHW, use_global_stats: false}
  - name: compat-circular-pad-wraps-before-it-cuts
    api: paddle.compat.nn.functional.pad
    args: [{shape: [4, 5, 4], dtype: float32}, [-1, 1]]
    kwargs: {mode: circular}
  - name: compat-circular-pad-wraps-before-it-cuts
    api: paddle.compat.nn.functional.pad
    args: [{shape: [1, 2, 2], dtype: float32, values: [1.0, 2.0, 3.0, 4.0]}, [-1, 1, 1, -1]]
    kwargs: {mode: circular}
  - name: complex-log-sigmoid-overflows
    api: paddle.nn.functional.logsigmoid
    args: [{shape: [1], dtype: complex64, values: [{complex: [-120.0, -130.0]}]}]
  - name: complex-softplus-gradient-overflows
    api: paddle.nn.functional.softplus
    args: [{shape: [1], dtype: complex64, values: [{complex: [-1.2e+21, -1.3e+21]}]}]
  - name: complex-softplus-of-minus-inf
    call: 'paddle.nn.Softplus()(Tensor([1],"complex64",values=[complex(-math.inf,0.0)]))'
    grad: false
  - name: conv-same-ignores-dilation
    api: paddle.conv3d
    args: [{shape: [2, 9, 5, 9, 9], dtype: float32, fill: special}, {shape: [105, 3, 3, 3, 3], dtype: float32}]
    kwargs: {stride: {tuple: [3, 2, 2]}, padding: SAME, dilation: [2, 1, 3], groups: 3, data_format: NDHWC}
  - name: conv-same-ignores-dilation
    call: 'paddle.nn.Conv1DTranspose(1, 1, 2, padding="same", dilation=list[2,]).with_state(bias=Tensor([1],"float64",values=[3e+169]))(Tensor([1, 1, 1],"float64",values=[-2.8189640432085756]))'
  - name: conv-same-ignores-dilation
    call: 'paddle.nn.Conv1d(2, 2, 2, stride=list[2,], padding="SAME", dilation=2, padding_mode="zeros", data_format="NLC").with_state(weight=Tensor([2, 2, 2],"float32",grad=False), bias=Tensor([2],"float32",grad=False))(Tensor([2, 7, 2],"float32"))'
  - name: conv-same-ignores-dilation
    api: paddle.nn.functional.conv1d_transpose
    args: [{shape: [1, 1, 1], dtype: float32, values: [1.0]}, {shape: [1, 1, 2], dtype: float32, values: [1.0, 2.0]}]
    kwargs: {padding: same, dilation: {tuple: [3]}}
  - name: conv-same-ignores-dilation
    api: paddle.nn.functional.conv3d
    args: [{shape: [2, 6, 7, 2, 3], dtype: float64}, {shape: [3, 3, 2, 3, 1], dtype: float64}]
    kwargs: {bias: {shape: [3], dtype: float64}, padding: SAME, dilation: {tuple: [3, 2, 2]}, data_format: NDHWC}
  - name: conv-same-ignores-dilation
    api: paddle.nn.functional.conv3d_transpose
    args: [{shape: [2, 4, 4, 3, 4], dtype: float32}, {shape: [4, 3, 2, 3, 1], dtype: float32}]
    kwargs: {bias: {shape: [6], dtype: float32}, padding: same, groups: 2, dilation: {tuple: [3, 2, 2]}, output_size: [4, 4, 3], data_format: NDHWC}
  - name: conv-transpose-refuses-largest-size
    call: 'paddle.nn.Conv1DTranspose(2, 1, 2, padding=1)(Tensor([1, 2, 1],"float32",values=[1.0,2.0]), output_size=list[1,])'
    grad: false
  - name: conv-transpose-refuses-largest-size
    api: paddle.nn.functional.conv3d_transpose
    args: [{shape: [2, 2, 4, 4, 3], dtype: float32}, {shape: [2, 1, 2, 3, 1], dtype: float32}]
    kwargs: {padding: [[0, 0], [0, 0], [1, 0], [0, 1], [1, 1]], output_size: [5, 6, 2]}
  - name: conv-without-input-channels
    api: paddle.nn.functional.conv1d
    args: [{shape: [1, 0, 1], dtype: float32}, {shape: [1, 0, 1], dtype: float32}]
    grad: false
  - name: conv-without-input-channels
    api: paddle.nn.functional.conv3d
    args: [{shape: [1, 0, 1, 1, 1], dtype: float32}, {shape: [1, 0, 1, 1, 1], dtype: float32}]
    grad: false
  - name: dropout-downscale-of-vector
    call: 'paddle.incubate.nn.FusedDropoutAdd(mode="downscale_in_infer").eval()(Tensor([1],"float32",values=[1.0]), Tensor([1],"float32",values=[1.0]))'
    grad: false
  - name: dropout-unchecked-axis
    call: 'paddle.nn.Dropout(p=0, mode="unknown")(Tensor([0],"float32"))'
    grad: false
  - name: dropout1d-shares-its-mask
    api: paddle.nn.functional.dropout1d
    args: [{shape: [30, 1, 1], dtype: float32, values: [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 1.0, 2.0, 3.0]}]
    grad: false
  - name: elu-gradient-far-out
    api: paddle.nn.functional.elu_
    args: [{shape: [1], dtype: float32, values: [-79.0]}]
  - name: elu-gradient-far-out
    api: paddle.nn.functional.selu
    args: [{shape: [1], dtype: float32, values: [-56.0]}]
  - name: embedding-max-norm-of-empty
    call: 'paddle.nn.Embedding(1, 1, max_norm=2.5)(Tensor([1, 0],"int32"))'
    grad: false
  - name: embedding-sparse-updates-padding
    call: 'paddle.nn.Embedding(1, 1, padding_idx=0, sparse=True)(Tensor([1],"int64"))'
  - name: empty-layers-skip-their-checks
    call: 'paddle.nn.Conv1DTranspose(1, 0, 1, groups=-1)(Tensor([1, 1, 1],"float32",values=[1.0]))'
    grad: false
  - name: empty-layers-skip-their-checks
    call: 'paddle.nn.FractionalMaxPool2D(2)(Tensor([0, 1, 1, 1],"float32"))'
    grad: false
  - name: empty-layers-skip-their-checks
    call: 'paddle.nn.FractionalMaxPool3D(tuple(None,2,1,))(Tensor([0, 1, 1, 1, 1],"float32"))'
    grad: false
  - name: empty-layers-skip-their-checks
    call: 'paddle.nn.MultiLabelMarginLoss()(Tensor([1, 0],"float32"), Tensor([1, 3],"int64"))'
    grad: false
  - name: empty-layers-skip-their-checks
    api: paddle.nn.functional.adaptive_log_softmax_with_loss
    args: [{shape: [1, 1], dtype: float32, values: [1.0]}, {shape: [0], dtype: int64}, {shape: [1, 1], dtype: float32, values: [1.0]}, [[{shape: [1], dtype: float32, values: [1.0]}, {shape: [1], dtype: float32, values: [1.0]}]], [5]]
    grad: false
  - name: empty-layers-skip-their-checks
    api: paddle.nn.functional.conv1d_transpose
    args: [{shape: [1, 0, 1], dtype: float32}, {shape: [1, 1, 1], dtype: float32, values: [-2.562697649002075]}]
    kwargs: {stride: {tuple: [3]}, groups: -1, data_format: NLC}
    grad: false
  - name: empty-layers-skip-their-checks
    api: paddle.nn.functional.conv2d_transpose
    args: [{shape: [1, 0, 1, 1], dtype: float32}, {shape: [0, 1, 1, 1], dtype: float32}]
    kwargs: {padding: 1, output_size: [1, 1]}
    grad: false
  - name: empty-layers-skip-their-checks
    api: paddle.nn.functional.conv3d_transpose
    args: [{shape: [1, 1, 0, 1, 1], dtype: float32}, {shape: [1, 1, 1, 1, 1], dtype: float32, values: [1.0]}]
    kwargs: {dilation: 0}
    grad: false
  - name: empty-layers-skip-their-checks
    api: paddle.nn.functional.embedding
    args: [{shape: [1], dtype: int64}, {shape: [0, 1], dtype: float32}]
    kwargs: {padding_idx: 0}
    grad: false
  - name: empty-layers-skip-their-checks
    api: paddle.nn.functional.instance_norm
    args: [{shape: [1, 0], dtype: float32}]
    kwargs: {weight: {shape: [1], dtype: float32, values: [1.0]}}
    grad: false
  - name: empty-layers-skip-their-checks
    api: paddle.nn.functional.label_smooth
    args: [{shape: [0], dtype: float32}]
    kwargs: {prior_dist: {shape: [1], dtype: float32, values: [1.0]}}
    grad: false
  - name: empty-layers-skip-their-checks
    api: paddle.nn.functional.max_pool1d
    args: [{shape: [1, 1, 0], dtype: float32}, [2]]
    kwargs: {stride: -1}
    grad: false
  - name: empty-layers-skip-their-checks
    api: paddle.nn.functional.max_pool2d
    args: [{shape: [1, 1, 1, 0], dtype: float32}, -1]
    kwargs: {stride: {tuple: [1, 1]}}
    grad: false
  - name: empty-layers-skip-their-checks
    api: paddle.nn.functional.scaled_dot_product_attention
    args: [{shape: [1, 1, 0], dtype: float32}, {shape: [1, 1, 0], dtype: float32}, {shape: [1, 1, 1], dtype: float32, values: [1.0]}]
    kwargs: {attn_mask: {shape: [2, 1], dtype: bool}}
    grad: false
  - name: fold-uneven-padding
    api: paddle.nn.functional.fold
    args: [{shape: [1, 0, 36], dtype: float32}, [5, 7], 2]
    kwargs: {paddings: [1, 0, 2, 1], dilations: 2}
    grad: false
  - name: fractional-pool-windows
    call: 'paddle.nn.FractionalMaxPool2D(2, random_u=0.15)(Tensor([2, 2, 7, 6],"float64",fill="large_constant"))'
  - name: fractional-pool-windows
    call: 'paddle.nn.FractionalMaxPool3D(2, random_u=0.15)(Tensor([3, 1, 7, 7, 5],"float32",fill="constant"))'
  - name: fractional-pool-windows
    api: paddle.nn.functional.fractional_max_pool3d
    args: [{shape: [2, 2, 8, 4, 8], dtype: float64}, 3]
    kwargs: {kernel_size: null, random_u: 0.15, return_mask: true}
  - name: gelu-tanh-loses-its-tail
    call: 'paddle.nn.GELU(approximate="tanh")(Tensor([16],"float32",values=[6.642840385437012,-34.60629653930664,31.59165382385254,-5.4001007080078125,-75.70587158203125,-14.347806930541992,-24.616493225097656,-8.466038703918457,-45.449790954589844,61.95735549926758,-18.933975219726562,-8.911152839660645,39.00088882446289,-7.625462055206299,-8.202188491821289,-4.903813362121582]))'
  - name: gelu-tanh-loses-its-tail
    api: paddle.nn.functional.gelu
    args: [{shape: [1], dtype: float32, values: [-5.0]}]
    kwargs: {approximate: tanh}
  - name: group-norm-gradient-divides-by-weight
    call: 'paddle.nn.GroupNorm(1, 1, data_format="NLC").with_state(bias=Tensor([1],"float32",values=[1.2e+21]))(Tensor([1, 2, 1],"float32",values=[1.0,2.0]))'
  - name: group-norm-gradient-without-weight
    call: 'paddle.nn.GroupNorm(2, 6, weight_attr=False, bias_attr=False)(Tensor([4097, 6, 1, 2],"float64"))'
  - name: hardshrink-keeps-the-threshold
    call: 'paddle.nn.Hardshrink()(Tensor([4],"float32",values=[0.5,1.0,3.0,0.5]))'
    grad: false
  - name: interpolate-area-ignores-format
    api: paddle.nn.functional.upsample
    args: [{shape: [1, 1, 1, 1, 1], dtype: float32, values: [1.0]}]
    kwargs: {size: {shape: [3], dtype: int64, values: [4, 4, 1]}, mode: area, data_format: NDHWC}
    grad: false
  - name: interpolate-places-in-float32
    call: 'paddle.nn.Upsample(size=list[3,], mode="linear")(Tensor([1, 1, 4],"float64",values=[2.2,2.2,2.2,2.2]))'
  - name: interpolate-places-in-float32
    api: paddle.nn.functional.upsample
    args: [{shape: [1, 1, 2], dtype: float64, values: [1.0, 2.0]}]
    kwargs: {scale_factor: [2.5], mode: linear}
  - name: interpolate-to-one-element
    call: 'paddle.nn.Upsample(scale_factor=0.5, mode="linear")(Tensor([1, 1, 2],"float32",values=[1.0,2.0]))'
  - name: interpolate-to-one-element
    api: paddle.nn.functional.upsample
    args: [{shape: [1, 1, 2, 1], dtype: float32, values: [1.0, 2.0]}]
    kwargs: {size: {shape: [2], dtype: int64, values: [1, 9]}, mode: bicubic}
  - name: local-response-norm-averages
    api: paddle.nn.functional.local_response_norm
    args: [{shape: [3, 1, 1, 1], dtype: float32, values: [0.10530811548233032, 0.10530811548233032, 0.10530811548233032]}, 3]
  - name: lp-pool-in-float32
    call: 'paddle.nn.LPPool2D(3.0, list[2,1,])(Tensor([1, 1, 2, 1],"float64"))'
  - name: masking-activations-turn-inf-to-nan
    api: paddle.nn.functional.softshrink
    args: [{shape: [1, 1, 1], dtype: float64, values: [-.inf]}]
    kwargs: {threshold: 0.3}
    grad: false
  - name: max-pool-drops-nan
    call: 'paddle.nn.AdaptiveMaxPool1D(3)(Tensor([2, 1, 1],"float32",values=[-2.8855772018432617,nan]))'
  - name: max-pool-drops-nan
    call: 'paddle.nn.AdaptiveMaxPool2d(list[2,6,])(Tensor([1, 1, 1, 1],"float32",values=[nan]))'
  - name: max-pool-drops-nan
    call: 'paddle.nn.LPPool1d(math.inf, 3, stride=2, padding=list[1,0,], ceil_mode=True, data_format="NLC")(Tensor([3, 7, 3],"float32",fill="special"))'
  - name: max-pool-drops-nan
    call: 'paddle.nn.LPPool2D(math.inf, list[2,1,], stride=1)(Tensor([2, 1, 3, 1],"float32",values=[2.5245838165283203,0.09598112851381302,0.8695780038833618,0.0,nan,0.0]))'
    grad: false
  - name: max-pool-drops-nan
    call: 'paddle.nn.MaxPool2D(2, data_format="NHWC")(Tensor([1, 2, 2, 1],"float32",values=[nan,1.0,1.0,1.0]))'
    grad: false
  - name: max-pool-drops-nan
    api: paddle.nn.functional.adaptive_max_pool3d
    args: [{shape: [1, 1, 1, 1, 1], dtype: float32, values: [.nan]}, [1, 1, 1]]
    grad: false
  - name: max-pool-mask-ignores-same
    api: paddle.nn.functional.max_pool2d
    args: [{shape: [1, 1, 1, 3], dtype: float32, values: [1.0, 2.0, 3.0]}, 2]
    kwargs: {padding: SAME, return_mask: true}
    grad: false
  - name: max-pool-mask-ignores-same
    api: paddle.nn.functional.max_pool3d
    args: [{shape: [1, 1, 1, 1, 4], dtype: float32, values: [1.0, 2.0, 3.0, 4.0]}, 3]
    kwargs: {padding: SAME, return_mask: true}
    grad: false
  - name: max-pool-mask-refuses-uneven-padding
    call: 'paddle.nn.MaxPool1D(1, padding=list[1,0,], return_mask=True)(Tensor([1, 1, 1],"float32",values=[1.0]))'
    grad: false
  - name: max-pool-mask-refuses-uneven-padding
    api: paddle.nn.functional.max_pool3d
    args: [{shape: [1, 1, 1, 1, 1], dtype: float32, values: [1.0]}, 1]
    kwargs: {padding: [[0, 0], [0, 0], [1, 0], [0, 1], [1, 1]], return_mask: true}
    grad: false
  - name: max-pool-starts-from-float32-lowest
    call: 'paddle.nn.AdaptiveMaxPool2d(3)(Tensor([2, 35, 4, 5],"float64",fill="huge"))'
  - name: max-pool-starts-from-float32-lowest
    call: 'paddle.nn.AdaptiveMaxPool3d(list[2,7,3,], return_mask=True)(Tensor([2, 34, 4, 6, 3],"float64",fill="huge",layout="transposed"))'
  - name: max-pool-starts-from-float32-lowest
    call: 'paddle.nn.FractionalMaxPool2D(tuple(1026,2,), kernel_size=list[2,1,], random_u=0.3, return_mask=True)(Tensor([2, 3, 1028, 5],"float64",fill="huge"))'
  - name: max-pool-starts-from-float32-lowest
    call: 'paddle.nn.FractionalMaxPool2D(tuple(None,2,), random_u=0.3)(Tensor([2, 2, 2, 2],"float32",values=[0.25189653038978577,2.745151996612549,-2.5305845737457275,0.0,-1.351405143737793,1.7948031425476074,0.0,-math.inf,0.0,-0.0,nan,0.5316957235336304,-1.6215925216674805,0.3283179700374603,-2.6857783794403076,1.6526440382003784]))'
  - name: max-pool-starts-from-float32-lowest
    call: 'paddle.nn.FractionalMaxPool3D(tuple(6,2,3,), kernel_size=list[2,1,2,], random_u=0.7, return_mask=True)(Tensor([2, 35, 8, 5, 8],"float64",fill="huge",layout="transposed"))'
  - name: max-pool-starts-from-float32-lowest
    call: 'paddle.nn.MaxPool1D(2, stride=list[2,], padding=list[1,], return_mask=True, ceil_mode=True)(Tensor([2, 2, 5],"float32"))'
    grad: {cotangent: ones}
  - name: max-pool-starts-from-float32-lowest
    call: 'paddle.nn.MaxPool2D(list[2,1,], stride=2, return_mask=True, ceil_mode=True, data_format="NCHW")(Tensor([2, 2, 5, 4],"float64"))'
  - name: max-pool-starts-from-float32-lowest
    call: 'paddle.nn.Maxout(3, axis=-1)(Tensor([1, 1, 1, 9],"float64",values=[-1.2e+169,3.1e+169,3.3e+169,-2.2e+169,-3.2e+169,-3e+169,-2.5e+169,3e+169,-1.8e+169]))'
  - name: max-pool-starts-from-float32-lowest
    call: 'paddle.nn.Maxout(2)(Tensor([1, 2, 1, 1],"float32",values=[-math.inf,-math.inf]))'
  - name: max-pool-starts-from-float32-lowest
    api: paddle.nn.functional.adaptive_max_pool2d
    args: [{shape: [2, 1, 1, 1], dtype: float64, values: [-1223.9154176433483, -2.1203784409292233e+169]}, [2, 7]]
  - name: max-pool-starts-from-float32-lowest
    api: paddle.nn.functional.adaptive_max_pool3d
    args: [{shape: [2, 35, 3, 3, 6], dtype: float64, fill: special, layout: broadcast}, {tuple: [null, 2, null]}]
  - name: max-pool-starts-from-float32-lowest
    api: paddle.nn.functional.fractional_max_pool2d
    args: [{shape: [2, 35, 7, 7], dtype: float64, fill: huge, layout: strided}, {tuple: [5, 2]}]
    kwargs: {kernel_size: [2, 1], random_u: 0.7, return_mask: true}
  - name: max-pool-starts-from-float32-lowest
    api: paddle.nn.functional.fractional_max_pool3d
    args: [{shape: [1, 1, 1, 1, 1], dtype: float32, values: [-.inf]}, [1, 1, 1]]
    grad: false
  - name: max-pool-starts-from-float32-lowest
    api: paddle.nn.functional.max_pool2d
    args: [{shape: [1, 1, 1, 1], dtype: float64, values: [-3.2e+169]}, 1]
  - name: max-pool-starts-from-float32-lowest
    api: paddle.nn.functional.max_pool3d
    args: [{shape: [1, 1, 1, 1, 1], dtype: float32, values: [-.inf]}, [1, 1, 1]]
    grad: false
  - name: max-pool-starts-from-float32-lowest
    api: paddle.nn.functional.max_pool3d
    args: [{shape: [2, 2, 5, 4, 5], dtype: float32}, 2]
    kwargs: {padding: [1, 0, 1], return_mask: true, ceil_mode: true, data_format: NCDHW}
  - name: max-unpool-zero-kernel
    call: 'paddle.nn.MaxUnPool3D(list[1,1,1,], stride=0)(Tensor([1, 1, 1, 0, 1],"int64"), Tensor([1, 1, 1, 0, 1],"int64"))'
    grad: false
  - name: max-unpool-zero-kernel
    api: paddle.nn.functional.max_unpool1d
    args: [{shape: [1, 1, 1], dtype: float32, values: [1.0]}, {shape: [1, 1, 1], dtype: int64}, 1]
    kwargs: {stride: 0}
    grad: false
  - name: max-unpool-zero-kernel
    api: paddle.nn.functional.max_unpool2d
    args: [{shape: [1, 1, 1, 0], dtype: float32}, {shape: [1, 1, 1, 0], dtype: int64}, [1, 1]]
    kwargs: {stride: 0}
    grad: false
  - name: negative-pool-output-size-crashes
    call: 'paddle.nn.AdaptiveAvgPool2D(-1)(Tensor([1, 1, 1, 1],"float32",values=[1.0]))'
    grad: false
  - name: pad-odd-length
    api: paddle.nn.functional.zeropad2d
    args: [{shape: [0], dtype: float32}, [0]]
    grad: false
  - name: pad-odd-length
    api: paddle.nn.functional.zeropad2d
    args: [{shape: [1, 1, 1, 1], dtype: float32, values: [1.0]}, [1]]
    grad: false
  - name: pad-replicates-nothing
    api: paddle.compat.nn.functional.pad
    args: [{shape: [1, 0], dtype: float32}, [0, 1]]
    kwargs: {mode: replicate}
    grad: false
  - name: pad-replicates-nothing
    call: 'paddle.nn.Conv2d(1, 1, list[1,1,], padding=1, padding_mode="reflect")(Tensor([1, 1, 0, 1],"float32"))'
    grad: false
  - name: pad-replicates-nothing
    call: 'paddle.nn.Conv3D(1, 1, 1, padding=1, padding_mode="replicate")(Tensor([1, 1, 1, 0, 1],"float32"))'
    grad: false
  - name: relu-drops-nan
    call: 'paddle.nn.BatchNorm(2, act="relu", epsilon=0.5, dtype="float64")(Tensor([2, 2, 1, 2],"float64",values=[-0.0708873383766444,0.0,-0.0,math.inf,-math.inf,0.0,-0.0,-2.442102431468694]))'
    grad: false
  - name: relu-drops-nan
    api: paddle.nn.functional.hinge_embedding_loss
    args: [{shape: [1], dtype: float32, values: [.nan]}, {shape: [1], dtype: float32}]
    kwargs: {reduction: none}
    grad: false
  - name: silu-loses-its-tail
    call: 'paddle.nn.Silu()(Tensor([1, 1],"float32",values=[-90.0]))'
  - name: silu-loses-its-tail
    call: 'paddle.nn.Swish()(Tensor([1, 1, 2],"float32",values=[6.2e+20,-91.0]))'
  - name: softmax-clamps-logits
    api: paddle.Tensor.softmax
    args: [{shape: [2], dtype: float32, values: [1.0, 650.0]}]
    kwargs: {dim: 0}
  - name: softmax-clamps-logits
    api: paddle.compat.nn.functional.scaled_dot_product_attention
    args: [{shape: [1, 1, 2, 1], dtype: float32, values: [-0.22223405539989471, 0.07903720438480377]}, {shape: [1, 1, 2, 1], dtype: float32}, {shape: [1, 1, 2, 1], dtype: float32}]
    kwargs: {attn_mask: {shape: [2, 2], dtype: bool}, enable_gqa: true}
  - name: softmax-clamps-logits
    api: paddle.compat.nn.functional.scaled_dot_product_attention
    args: [{shape: [1, 1, 1], dtype: float32, values: [1.0]}, {shape: [1, 2, 1], dtype: float32, values: [1.0, 1.0]}, {shape: [1, 2, 1], dtype: float32, values: [1.0, 2.0]}]
    kwargs: {is_causal: true}
  - name: softmax-clamps-logits
    api: paddle.compat.nn.functional.softmax
    args: [{shape: [2], dtype: float32, values: [-.inf, 1.0]}]
    kwargs: {dim: 0}
    grad: false
  - name: softmax-clamps-logits
    api: paddle.incubate.softmax_mask_fuse
    args: [{shape: [2, 3, 2, 35], dtype: float32, fill: huge}, {shape: [2, 1, 2, 35], dtype: float32, fill: huge}]
  - name: softmax-clamps-logits
    api: paddle.incubate.softmax_mask_fuse
    args: [{shape: [5, 2, 2, 67], dtype: float32, fill: tails}, {shape: [5, 1, 2, 67], dtype: float32, fill: tails}]
  - name: softmax-clamps-logits
    call: 'paddle.nn.Softmax()(Tensor([8],"float32",values=[1.0,nan,math.inf,0.9,1.0,1.0,1.0,1.0]))'
    grad: false
  - name: softmax-clamps-logits
    api: paddle.nn.functional.adaptive_log_softmax_with_loss
    args: [{shape: [37, 33], dtype: float64, fill: tails}, {shape: [37], dtype: int64}, {shape: [33, 3], dtype: float64}, [[{shape: [33, 3], dtype: float64}, {shape: [3, 3], dtype: float64}]], [2, 5]]
  - name: softmax-clamps-logits
    api: paddle.nn.functional.adaptive_log_softmax_with_loss
    args: [{shape: [5, 4], dtype: float32, fill: large_constant, grad: false}, {shape: [5], dtype: int64}, {shape: [4, 4], dtype: float32}, [[{shape: [4, 2], dtype: float32}, {shape: [2, 2], dtype: float32}], [{shape: [4, 2], dtype: float32}, {shape: [2, 2], dtype: float32}], [{shape: [4, 2], dtype: float32}, {shape: [2, 2], dtype: float32}]], [1, 3, 5, 7]]
    kwargs: {head_bias: {shape: [4], dtype: float32}}
  - name: softmax-clamps-logits
    api: paddle.nn.functional.log_softmax
    args: [{shape: [2], dtype: float32, values: [-.inf, 1.0]}]
    grad: false
  - name: softmax-clamps-logits
    api: paddle.nn.functional.scaled_dot_product_attention
    args: [{shape: [1, 1, 1], dtype: float32, values: [0.9017996]}, {shape: [2, 1, 1], dtype: float32, values: [1.10583876e+21, 1.12153704e+21]}, {shape: [2, 1, 1], dtype: float32, values: [-2.6783104, -0.43528527]}]
  - name: softmax-clamps-logits
    api: paddle.nn.functional.scaled_dot_product_attention
    args: [{shape: [2, 1, 2], dtype: float32, values: [-0.008384504355490208, 0.9573898315429688, -0.835192859172821, -0.2100202590227127]}, {shape: [2, 1, 2], dtype: float32, values: [-0.8632528781890869, -0.6863930225372314, -0.6458827257156372, -0.18808095157146454]}, {shape: [2, 1, 2], dtype: float32, values: [2.0, 0.0, -1.5, -1.0]}]
    kwargs: {is_causal: true}
  - name: softmax-clamps-logits
    api: paddle.nn.functional.scaled_dot_product_attention
    args: [{shape: [1, 1, 2], dtype: float32}, {shape: [2, 1, 2], dtype: float32}, {shape: [2, 1, 1], dtype: float32}]
    kwargs: {attn_mask: {shape: [1, 1, 2], dtype: bool}, dropout_p: 0.5, training: false}
  - name: softmax-clamps-logits
    api: paddle.nn.functional.scaled_dot_product_attention
    args: [{shape: [1, 1, 1], dtype: float32, values: [1.0]}, {shape: [2, 1, 1], dtype: float32, values: [1.0, 1.0]}, {shape: [2, 1, 1], dtype: float32, values: [1.0, 2.0]}]
    kwargs: {is_causal: true}
  - name: softmax-clamps-logits
    api: paddle.nn.functional.softmax_with_cross_entropy
    args: [{shape: [2, 2], dtype: float32, values: [1.0, 1.0, 1.0, -.inf]}, {shape: [1, 2], dtype: int64}]
    kwargs: {return_softmax: true, axis: 0}
  - name: softmax-clamps-logits
    api: paddle.nn.functional.softmax_with_cross_entropy
    args: [{shape: [2, 2], dtype: float32, values: [48.0, -26.0, 14.0, 25.0]}, {shape: [2, 1], dtype: int64}]
    kwargs: {return_softmax: true}
  - name: softplus-loses-its-tail
    call: 'paddle.nn.Softplus()(Tensor([2, 1],"complex64",values=[complex(-170.0,-120.0),complex(-84.0,-160.0)]))'
  - name: softsign-complex-gradient
    call: 'paddle.nn.Softsign()(Tensor([1],"complex64",values=[complex(0.0,0.0)]))'
    grad: {cotangent: ones}
  - name: sparse-batch-norm-frozen-input-crashes
    call: 'paddle.sparse.nn.BatchNorm(3).with_state().eval()(Tensor([3, 5, 4, 2, 3],"float32",grad=False))'
  - name: sparse-batch-norm-frozen-input-crashes
    call: 'paddle.sparse.nn.BatchNorm(0)(Tensor([2, 4, 1, 2, 0],"float32",grad=False))'
  - name: unfold-accepts-negative-padding
    api: paddle.compat.nn.functional.unfold
    args: [{shape: [1, 1, 3, 3], dtype: float32, values: [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0]}, {tuple: [1, 1]}]
    kwargs: {padding: -1}
    grad: false
  - name: window-count-rounds-toward-zero
    call: 'paddle.nn.AvgPool1D(2, ceil_mode=True)(Tensor([1, 1, 0],"float32"))'
    grad: false
  - name: window-count-rounds-toward-zero
    call: 'paddle.nn.AvgPool2D(tuple(3,1,), padding=1)(Tensor([1, 1, 0, 1],"float32"))'
    grad: false
  - name: window-count-rounds-toward-zero
    call: 'paddle.nn.AvgPool3D(tuple(1,2,2,))(Tensor([1, 1, 1, 1, 1],"float32",values=[1.0]))'
    grad: false
  - name: window-count-rounds-toward-zero
    call: 'paddle.nn.Conv1D(1, 2, 2)(Tensor([1, 1, 1],"float32",values=[1.0]))'
    grad: false
  - name: window-count-rounds-toward-zero
    call: 'paddle.nn.LPPool2D(1.5, list[2,1,], stride=2)(Tensor([1, 1, 0, 0],"float32"))'
    grad: false
  - name: window-count-rounds-toward-zero
    call: 'paddle.nn.MaxPool2D(2, ceil_mode=True)(Tensor([1, 1, 1, 0],"float32"))'
    grad: false
  - name: window-count-rounds-toward-zero
    call: 'paddle.nn.MaxPool3D(list[2,1,1,])(Tensor([1, 1, 1, 1, 1],"float32",values=[1.0]))'
    grad: false
  - name: window-count-rounds-toward-zero
    call: 'paddle.nn.MaxPool3D(tuple(2,2,2,), ceil_mode=True, data_format="NDHWC")(Tensor([1, 0, 1, 1, 1],"float32"))'
    grad: false
  - name: window-count-rounds-toward-zero
    call: 'paddle.nn.Unfold(list[2,1,], strides=2)(Tensor([1, 1, 2, 0],"float32"))'
    grad: false
  - name: window-count-rounds-toward-zero
    api: paddle.nn.functional.avg_pool3d
    args: [{shape: [1, 1, 1, 1, 0], dtype: float32}, 3]
    kwargs: {padding: 1}
    grad: false
  - name: window-count-rounds-toward-zero
    api: paddle.nn.functional.lp_pool1d
    args: [{shape: [1, 1, 0], dtype: float32}, 1.5, 2]
    kwargs: {padding: [1, 0]}
    grad: false
  - name: window-count-rounds-toward-zero
    api: paddle.nn.functional.lp_pool1d
    args: [{shape: [1, 1, 1], dtype: float32}, 3.0, [2]]
    grad: false
  - name: window-count-rounds-toward-zero
    api: paddle.nn.functional.lp_pool2d
    args: [{shape: [1, 1, 1, 1], dtype: float32}, 3.0, [2, 1]]
    grad: false
  - name: window-count-rounds-toward-zero
    api: paddle.nn.functional.max_pool1d
    args: [{shape: [1, 1, 0], dtype: float32}, 3]
    kwargs: {padding: 1}
    grad: false
  - name: window-larger-than-input
    api: paddle.nn.utils.remove_weight_norm
    steps:
      - 'inner = paddle.nn.Conv1D(1, 1, 2)'
      - 'layer = paddle.nn.utils.weight_norm(inner)'
      - 'paddle.nn.utils.remove_weight_norm(layer)(Tensor([1, 1, 1],"float32",values=[1.0]))'
    grad: false
  - name: window-larger-than-input
    api: paddle.nn.utils.spectral_norm
    steps:
      - 'layer = paddle.nn.Conv1D(1, 1, 2)'
      - 'paddle.nn.utils.spectral_norm(layer, dim=0)(Tensor([1, 1, 1],"float32",values=[1.0]))'
    grad: false
  - name: window-larger-than-input
    api: paddle.nn.utils.weight_norm
    steps:
      - 'layer = paddle.nn.Conv1D(1, 2, 2)'
      - 'paddle.nn.utils.weight_norm(layer)(Tensor([1, 1, 1],"float32",values=[1.0]))'
    grad: false
