# Optimizers, gradient clipping, schedulers, distributions and their transforms.
cases:
  - name: momentum-with-clipping-and-decay
    steps:
      - p = Tensor([2, 3],"float32")
      - clip = paddle.nn.ClipGradByNorm(1.0)
      - decay = paddle.regularizer.L1Decay(0.25)
      - optimizer = paddle.optimizer.Momentum(0.5, parameters=list[p,], weight_decay=decay, grad_clip=clip)
      - p.backward(Tensor([2, 3],"float32"))
      - optimizer.step()
      - optimizer.step()

  - name: adagrad-on-a-sparse-gradient
    steps:
      - table = Tensor([4, 2],"float32")
      - optimizer = paddle.optimizer.Adagrad(0.5, parameters=list[table,])
      - paddle.nn.functional.embedding(Tensor([3],"int64",values=[0,3,0]), table, sparse=True).backward(Tensor([3, 2],"float32"))
      - optimizer.step()

  - name: a-decay-follows-the-warm-up
    steps:
      - decay = paddle.optimizer.lr.ExponentialDecay(0.5, 0.9)
      - scheduler = paddle.optimizer.lr.LinearWarmup(decay, 2, 0.0, 0.5)
      - scheduler.step()
      - scheduler.step()
      - scheduler.step()

  - name: a-plateau-lowers-the-rate
    steps:
      - scheduler = paddle.optimizer.lr.ReduceOnPlateau(0.5, patience=0)
      - scheduler.step(2.0)
      - scheduler.step(2.0)

  - name: distributions-and-transforms
    matrix:
      line:
        - paddle.distribution.Gamma(Tensor([3],"float64"), Tensor([3],"float64")).log_prob(Tensor([2, 3],"float64"))
        - paddle.distribution.Dirichlet(Tensor([2, 3],"float32")).entropy()
        - paddle.distribution.Poisson(Tensor([2],"float32")).sample(list[2000,])
        - paddle.distribution.Exponential(Tensor([2],"float32")).rsample(list[50,])
        - paddle.distribution.TanhTransform().forward_log_det_jacobian(Tensor([2, 3],"float32"))
    call: $line
