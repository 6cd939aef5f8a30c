# Faults of Paddle 3.3.1, shrunk from a sweep of every API. docs/findings.md describes each. Model-labelled.
cases:
  - name: atleast-2d-copies
    api: paddle.Tensor.atleast_2d
    steps:
      - 'base = Tensor([2],"float32",values=[1.0,2.0])'
      - 'view = paddle.Tensor.__getitem__(base, 1)'
      - 'y = paddle.Tensor.atleast_2d(view)'
      - 'y.fill_(1)'
    grad: false
  - name: atleast-2d-copies
    steps:
      - 'x = Tensor([],"float32",values=[-1.9])'
      - 'y = paddle.atleast_1d(x)'
      - 'y.fill_(1)'
    grad: false
  - name: atleast-2d-copies
    steps:
      - 'x = Tensor([],"float32",values=[0.46])'
      - 'y = paddle.atleast_3d(x, Tensor([],"float32",values=[1.0]))'
      - 'x.fill_(1)'
    grad: false
  - name: overlapping-operand
    api: paddle.Tensor.gammainc_
    steps:
      - 'base = Tensor([3, 1, 1, 1],"float32",values=[1.0,2.0,3.0])'
      - 'view = paddle.Tensor.__getitem__(base, slice(1,None,None))'
      - 'other = paddle.Tensor.__getitem__(base, slice(None,-1,None))'
      - 'paddle.Tensor.gammainc_(view, other)'
    grad: false
  - name: overlapping-operand
    api: paddle.Tensor.gammaincc_
    steps:
      - 'base = Tensor([3],"float32",values=[1.0,2.0,3.0])'
      - 'view = paddle.Tensor.__getitem__(base, slice(1,None,None))'
      - 'other = paddle.Tensor.__getitem__(base, slice(None,-1,None))'
      - 'paddle.Tensor.gammaincc_(view, other)'
    grad: false
  - name: overlapping-operand
    api: paddle.Tensor.lcm_
    steps:
      - 'base = Tensor([3, 1, 1, 1],"int32",values=[5,5,4])'
      - 'view = paddle.Tensor.__getitem__(base, slice(1,None,None))'
      - 'other = paddle.Tensor.__getitem__(base, slice(None,-1,None))'
      - 'paddle.Tensor.lcm_(view, other)'
    grad: false
  - name: overlapping-operand
    api: paddle.Tensor.multiply_
    steps:
      - 'base = Tensor([3],"float32",values=[5.0,6.0,7.0])'
      - 'view = paddle.Tensor.__getitem__(base, slice(1,None,None))'
      - 'other = paddle.Tensor.__getitem__(base, slice(None,-1,None))'
      - 'paddle.Tensor.multiply_(view, other)'
    grad: false
  - name: overlapping-operand
    steps:
      - 'base = Tensor([2, 1, 1],"float32",values=[1.0,2.0])'
      - 'paddle.Tensor.scatter_(base, Tensor([2],"int64",values=[1,0]), base)'
    grad: false
  - name: overlapping-operand
    steps:
      - 'base = Tensor([4],"float32",values=[1.0,2.0,3.0,4.0])'
      - 'paddle.Tensor.scatter_add_(base, 0, Tensor([2],"int32",values=[1,3]), base)'
    grad: false
  - name: overlapping-operand
    steps:
      - 'base = Tensor([1, 1],"float32",values=[1.0])'
      - 'paddle.addmm_(base, base, Tensor([1, 1],"float32",values=[1.0]), beta=-2.0)'
    grad: false
  - name: overlapping-operand
    api: paddle.baddbmm_
    steps:
      - 'base = Tensor([4, 4, 4],"float32")'
      - 'view = paddle.Tensor.__getitem__(base, slice(1,None,None))'
      - 'other = paddle.Tensor.__getitem__(base, slice(None,-1,None))'
      - 'paddle.baddbmm_(view, other, Tensor([3, 4, 4],"float32"))'
    grad: false
  - name: overlapping-operand
    api: paddle.bitwise_and_
    steps:
      - 'base = Tensor([3, 1, 1, 1],"int32",values=[1,2,3])'
      - 'view = paddle.Tensor.__getitem__(base, slice(1,None,None))'
      - 'other = paddle.Tensor.__getitem__(base, slice(None,-1,None))'
      - 'paddle.bitwise_and_(view, other)'
    grad: false
  - name: overlapping-operand
    api: paddle.bitwise_or_
    steps:
      - 'base = Tensor([3, 1, 1],"int32",values=[2,5,8])'
      - 'view = paddle.Tensor.__getitem__(base, slice(1,None,None))'
      - 'other = paddle.Tensor.__getitem__(base, slice(None,-1,None))'
      - 'paddle.bitwise_or_(view, other)'
    grad: false
  - name: overlapping-operand
    api: paddle.bitwise_xor_
    steps:
      - 'base = Tensor([3, 1, 1, 1],"bool",values=[True,True,True])'
      - 'view = paddle.Tensor.__getitem__(base, slice(1,None,None))'
      - 'other = paddle.Tensor.__getitem__(base, slice(None,-1,None))'
      - 'paddle.bitwise_xor_(view, other)'
    grad: false
  - name: overlapping-operand
    api: paddle.copysign_
    steps:
      - 'base = Tensor([3, 1],"float32",values=[-0.14,2.2,1.0])'
      - 'view = paddle.Tensor.__getitem__(base, slice(1,None,None))'
      - 'other = paddle.Tensor.__getitem__(base, slice(None,-1,None))'
      - 'paddle.copysign_(view, other)'
    grad: false
  - name: overlapping-operand
    api: paddle.subtract_
    steps:
      - 'base = Tensor([3],"float32",values=[1.0,2.0,3.0])'
      - 'view = paddle.Tensor.__getitem__(base, slice(1,None,None))'
      - 'other = paddle.Tensor.__getitem__(base, slice(None,-1,None))'
      - 'paddle.subtract_(view, other)'
    grad: false
  - name: view-misses-the-gradient-of-a-write
    api: paddle.Tensor.multiply_
    steps:
      - 'base = Tensor([1],"float32",values=[1.0])'
      - 'view = paddle.Tensor.__getitem__(base, None)'
      - 'paddle.Tensor.multiply_(base, Tensor([1],"float32",values=[-2.9]))'
      - 'paddle.clone(view)'
