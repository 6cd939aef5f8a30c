# paddle.cumsum: mismatch, only for int32
# int32, expected int64
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([6], 'int32'))
out = paddle.cumsum(x)
assert out.dtype == paddle.int64, out.dtype
