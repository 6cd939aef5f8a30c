# paddle.sign: mismatch
# output: 1 of 1 elements wrong; at [0] 2.0, expected 1.0 within 4.8e-07
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0], 'float32'))
out = paddle.sign(x)
assert list(out.shape) == [1], out.shape
np.testing.assert_allclose(out.numpy()[0], 1.0, rtol=0, atol=4.77e-07)
