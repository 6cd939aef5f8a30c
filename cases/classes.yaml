# Layers, optimizers, schedulers, distributions, initializers and views.
cases:
  - name: layers
    matrix:
      line:
        - paddle.nn.Linear(3, 2)(Tensor([4, 3],"float32"))
        - paddle.nn.Linear(3, 2, bias_attr=False)(Tensor([2, 4, 3],"float64"))
        - paddle.nn.GroupNorm(2, 4)(Tensor([3, 4, 5, 5],"float32"))
        - paddle.nn.GroupNorm(2, 4).with_state(weight=Tensor([4],"float32",grad=False))(Tensor([3, 4, 2, 2],"float32"))
        - paddle.nn.AvgPool2D(3, 2, 1)(Tensor([2, 2, 6, 6],"float32"))
        - paddle.nn.Dropout(0.25).eval()(Tensor([3, 4],"float32"))
        - paddle.nn.LSTM(2, 3, num_layers=2, direction="bidirect")(Tensor([2, 4, 2],"float32"))
    call: $line

  - name: running-statistics-survive-a-round-trip
    steps:
      - layer = paddle.nn.BatchNorm2D(3)
      - layer(Tensor([2, 3, 4, 4],"float32"))
      - layer(Tensor([2, 3, 4, 4],"float32"))
      - saved = layer.state_dict()
      - loaded = paddle.nn.BatchNorm2D(3)
      - loaded.set_state_dict(saved)
      - loaded.eval()(Tensor([2, 3, 4, 4],"float32"))

  - name: a-training-step
    steps:
      - layer = paddle.nn.Linear(3, 2)
      - parameters = layer.parameters()
      - clip = paddle.nn.ClipGradByGlobalNorm(1.0)
      - optimizer = paddle.optimizer.SGD(0.125, parameters=parameters, grad_clip=clip)
      - layer(Tensor([4, 3],"float32")).sum().backward()
      - optimizer.step()

  - name: an-optimizer-goes-on-from-a-saved-state
    steps:
      - p = Tensor([2, 3],"float32")
      - old = paddle.optimizer.Adam(0.5, beta1=0.5, beta2=0.75, parameters=list[p,])
      - p.backward(Tensor([2, 3],"float32",range=[1,2]))
      - old.step()
      - saved = old.state_dict()
      - new = paddle.optimizer.Adam(0.5, beta1=0.5, beta2=0.75, parameters=list[p,])
      - new.set_state_dict(saved)
      - new.step()

  - name: a-rate-passes-its-boundary
    steps:
      - scheduler = paddle.optimizer.lr.StepDecay(0.5, 2)
      - scheduler.step()
      - scheduler.step()
      - scheduler.step()

  - name: distributions-and-initializers
    matrix:
      line:
        - paddle.distribution.Normal(Tensor([3],"float32"), Tensor([3],"float32")).log_prob(Tensor([2, 3],"float32"))
        - paddle.distribution.Normal(0.5, 2.0).sample(list[5000,])
        - paddle.distribution.Categorical(Tensor([4],"float32")).entropy()
        - paddle.nn.initializer.Constant(1.5)(Tensor([2, 3],"float32"))
        - paddle.nn.initializer.XavierUniform()(Tensor([40, 10, 3, 3],"float32"))
    call: $line

  - name: a-write-reaches-the-base
    steps:
      - base = Tensor([2, 3],"float32",grad=False)
      - view = paddle.transpose(base, list[1,0,])
      - view.add_(Tensor([3, 2],"float32",grad=False))

  - name: a-write-leaves-a-copy-alone
    steps:
      - base = Tensor([2, 3],"float32",grad=False)
      - copy = paddle.clone(base)
      - base.fill_(7)
