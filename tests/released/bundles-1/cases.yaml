cases:
  - {name: floats, api: paddle.sin, args: [{shape: [2, 2], layout: transposed}]}
  - {name: half, api: paddle.floor, args: [{shape: [2], dtype: bfloat16}], grad: false}
  - {name: integers, api: paddle.cumsum, args: [{shape: [3], dtype: int64}]}
  - {name: complex, api: paddle.conj, args: [{shape: [2], dtype: complex64}], grad: false}
  - {name: empty, api: paddle.abs, args: [{shape: [0, 2]}]}
  - {name: later-phases, api: paddle.tanh, args: [{shape: [2], dtype: float64}], grad: {order: 2}, infer: true}
  - {name: invalid-call, api: paddle.matmul, args: [{shape: [1, 2]}, {shape: [3, 1]}]}
  - name: steps
    steps:
      - base = Tensor([2],"float32",grad=False)
      - view = paddle.reshape(base, list[2,1,])
