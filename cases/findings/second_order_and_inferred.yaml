# Faults of Paddle 3.3.1 in second-order gradients and inferred shapes. Model-labelled.
cases:
  - name: matmul-second-order-crash
    call: 'paddle.matmul(Tensor([2, 3],"float64"), Tensor([2, 3, 4],"float64"))'
    grad: {order: 2}
  - name: divide-second-order-crash
    call: 'paddle.divide(Tensor([3],"float32",grad=False), Tensor([3],"float32"))'
    grad: {order: 2}
  - name: hypot-second-order-raises
    call: 'paddle.hypot(Tensor([],"float32"), Tensor([2, 3, 2],"float32"))'
    grad: {order: 2}
  - name: slogdet-infers-its-inputs-shape
    call: 'paddle.linalg.slogdet(Tensor([3, 4, 4],"float32"))'
    infer: true
  - name: unique-infers-float32
    call: 'paddle.unique(Tensor([5],"int64"))'
    infer: true
  - name: tests-infer-their-inputs-dtype
    call: 'paddle.any(Tensor([4],"float64"), axis=-1)'
    infer: true
  - name: tests-infer-their-inputs-dtype
    call: 'paddle.all(Tensor([3],"int64"))'
    infer: true
  - name: tests-infer-their-inputs-dtype
    call: 'paddle.equal_all(Tensor([3],"float32"), Tensor([3],"float32"))'
    infer: true
  - name: float-functions-infer-integers
    call: 'paddle.log(Tensor([3],"int32"))'
    infer: true
  - name: float-functions-infer-integers
    call: 'paddle.expm1(Tensor([3],"int64"))'
    infer: true
  - name: linalg-infers-its-inputs-dtype
    call: 'paddle.linalg.matrix_rank(Tensor([3, 3],"float32"))'
    infer: true
  - name: linalg-infers-its-inputs-dtype
    call: 'paddle.linalg.svd(Tensor([2, 5],"complex64",grad=False))'
    infer: true
  - name: unknown-size-is-taken-as-a-number
    call: 'paddle.fft.rfft(Tensor([5],"float32"))'
    infer: true
  - name: unknown-size-is-taken-as-a-number
    call: 'paddle.diagflat(Tensor([4],"float32"), offset=-7)'
    infer: true
  - name: gather-nd-infers-garbage
    call: 'paddle.gather_nd(Tensor([3],"float32"), Tensor([4, 1],"int32"))'
    infer: true
  - name: gather-infers-along-axis-0
    call: 'paddle.gather(Tensor([2, 2, 4],"float32"), Tensor([5],"int64"), axis=Tensor([],"int64",values=[1]))'
    infer: true
  - name: static-inner-of-0-d-raises
    call: 'paddle.inner(Tensor([],"float32"), Tensor([],"float32"))'
    infer: true
