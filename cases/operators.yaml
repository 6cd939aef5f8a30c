# Python's operators on tensors.
cases:
  - name: operator-with-a-number
    api: [paddle.Tensor.__add__, paddle.Tensor.__radd__, paddle.Tensor.__sub__, paddle.Tensor.__rsub__,
          paddle.Tensor.__mul__, paddle.Tensor.__rmul__, paddle.Tensor.__truediv__, paddle.Tensor.__rtruediv__,
          paddle.Tensor.__floordiv__, paddle.Tensor.__mod__, paddle.Tensor.__pow__, paddle.Tensor.__rpow__,
          paddle.Tensor.__lt__, paddle.Tensor.__eq__]
    matrix:
      dtype: [float32, int64]
      number: [3, 1.5]
    args: [{shape: [2, 4], dtype: $dtype}, $number]

  - name: operator-with-a-tensor
    api: [paddle.Tensor.__add__, paddle.Tensor.__sub__, paddle.Tensor.__mul__, paddle.Tensor.__truediv__,
          paddle.Tensor.__pow__, paddle.Tensor.__eq__, paddle.Tensor.__ne__, paddle.Tensor.__lt__,
          paddle.Tensor.__le__, paddle.Tensor.__gt__, paddle.Tensor.__ge__]
    args: [{shape: [4], dtype: float64}, {shape: [3, 4], dtype: float64}]

  - name: operator-on-bits
    api: [paddle.Tensor.__and__, paddle.Tensor.__or__, paddle.Tensor.__xor__, paddle.Tensor.__lshift__,
          paddle.Tensor.__rshift__]
    args: [{shape: [2, 4], dtype: int32}, {shape: [4], dtype: int32}]

  - name: number-on-the-left-of-bits
    api: [paddle.Tensor.__ror__, paddle.Tensor.__rxor__, paddle.Tensor.__rlshift__, paddle.Tensor.__rrshift__]
    args: [{shape: [5], dtype: int64}, 37]

  - name: unary-operators
    api: [paddle.Tensor.__neg__, paddle.Tensor.__abs__, paddle.Tensor.__invert__]
    args: [{shape: [5], dtype: int32}]
