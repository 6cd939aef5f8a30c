# Faults of Paddle 3.3.1 in layers, optimizers, schedulers and distributions. Model-labelled.
cases:
  - name: stacked-rnn-without-bias-raises
    call: 'paddle.nn.GRU(4, 4, num_layers=2, bias_ih_attr=False, bias_hh_attr=False)(Tensor([2, 3, 4],"float32"))'
  - name: rnn-no-backward-in-eval
    call: 'paddle.nn.LSTM(2, 3).eval()(Tensor([1, 2, 2],"float32"))'
  - name: lstm-cell-projection-default-state
    call: 'paddle.nn.LSTMCell(5, 5, proj_size=4)(Tensor([5, 5],"float32"))'
  - name: spectral-norm-gradient
    call: 'paddle.nn.SpectralNorm(list[4,5,])(Tensor([4, 5],"float32"))'
  - name: layer-norm-frozen-weight
    call: 'paddle.nn.LayerNorm(4).with_state(weight=Tensor([4],"float32",grad=False))(Tensor([2, 4],"float32"))'
  - name: batch-norm-one-affine-tensor
    call: 'paddle.nn.BatchNorm1D(3, bias_attr=False)(Tensor([3, 3, 2],"float32"))'
  - name: batch-norm-batch-statistics-in-eval
    call: 'paddle.nn.BatchNorm1D(2, use_global_stats=False).eval()(Tensor([2, 2, 4],"float32"))'
  - name: bilinear-initializer-kernel
    call: 'paddle.nn.initializer.Bilinear()(Tensor([1, 1, 4, 4],"float32"))'
  - name: momentum-rescale-grad
    call: 'p = Tensor([3, 2],"float32"); optimizer = paddle.optimizer.Momentum(0.5, rescale_grad=0.25, parameters=list[p,]); p.backward(Tensor([3, 2],"float32")); optimizer.step()'
  - name: adam-epsilon-place
    call: 'p = Tensor([3, 2],"float32"); optimizer = paddle.optimizer.Adam(0.5, epsilon=0.125, parameters=list[p,]); p.backward(Tensor([3, 2],"float32")); optimizer.step()'
  - name: cosine-last-epoch
    call: 's = paddle.optimizer.lr.CosineAnnealingDecay(0.5, 1, last_epoch=3); s()'
  - name: linear-lr-last-epoch
    call: 's = paddle.optimizer.lr.LinearLR(0.5, 9, last_epoch=0); s()'
  - name: distribution-broadcast-crashes
    call: 'paddle.distribution.Laplace(Tensor([1],"float32"), Tensor([1],"float32")).variance'
  - name: categorical-no-softmax
    call: 'paddle.distribution.Categorical(Tensor([2],"float64")).probs(Tensor([3],"int64"))'
  - name: distribution-arrays-are-rounded
    call: 'paddle.distribution.Normal(Array([3],"float64"), Array([3],"float64")).variance'
  - name: geometric-variance-gradient
    call: 'paddle.distribution.Geometric(Tensor([2],"float32")).variance'
  - name: bernoulli-entropy-gradient
    call: 'paddle.distribution.Bernoulli(Tensor([],"float64")).entropy()'
  - name: precision-matrix-gradient
    call: 'paddle.distribution.MultivariateNormal(Tensor([3],"float32"), precision_matrix=Tensor([3, 3],"float32")).log_prob(Tensor([3],"float32"))'
  - name: multinomial-entropy-nan
    call: 'paddle.distribution.Multinomial(1, Tensor([1],"float64")).entropy()'
