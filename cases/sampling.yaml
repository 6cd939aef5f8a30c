# Random generators, with enough draws to show a wrong distribution.
cases:
  - name: by-shape
    api: [paddle.rand, paddle.randn, paddle.standard_normal, paddle.uniform]
    matrix:
      dtype: [float32, float64]
    args: [[40, 100], $dtype]

  - name: by-parameters
    api: [paddle.normal, paddle.log_normal]
    matrix:
      std: [0.5, {shape: [40, 100]}]
    args: [{shape: [40, 100]}, $std]

  - name: one-parameter-each
    api: [paddle.bernoulli, paddle.poisson, paddle.standard_gamma]
    matrix:
      shape: [[4000], [0, 3]]
    args: [{shape: $shape}]

  - name: in-place
    api: [paddle.Tensor.uniform_, paddle.Tensor.normal_, paddle.Tensor.log_normal_, paddle.Tensor.cauchy_]
    args: [{shape: [4000]}, -1.0, 0.5]

  - name: in-place-with-one-parameter
    api: [paddle.Tensor.bernoulli_, paddle.Tensor.exponential_]
    args: [{shape: [4000]}, 0.3]

  - call: 'paddle.randint(-4, 9, [4000])'
  - call: 'paddle.randperm(700)'
  - call: 'paddle.binomial(Tensor([4000],"int32"), Tensor([4000],"float32"))'
  - call: 'paddle.multinomial(Tensor([2, 6],"float32"), 2000, True)'
  - call: 'paddle.multinomial(Tensor([1000, 6],"float32"), 4)'
