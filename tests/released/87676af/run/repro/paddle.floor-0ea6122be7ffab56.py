# paddle.floor: target_error, only when x is empty
# ValueError: the kernel cannot take an empty tensor
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.zeros([0], 'float32'))
out = paddle.floor(x)
assert list(out.shape) == [0], out.shape
