# Faults of Paddle 3.3.1 in objects, views and the smaller modules. Model-labelled.
cases:
  - name: avg-pool-far-padding-is-not-counted
    call: 'paddle.nn.AvgPool2D(2, stride=2, padding=list[0,1,0,1,], exclusive=False)(Tensor([1, 1, 3, 3],"float32"))'
  - name: rnn-frozen-weight-raises
    call: 'paddle.nn.GRU(2, 3).with_state(part_0_cell_weight_hh=Tensor([9, 3],"float32",grad=False))(Tensor([1, 2, 2],"float32"))'
  - name: birnn-backward-state-from-forward-cell
    call: 'forward = paddle.nn.SimpleRNNCell(2, 2); backward = paddle.nn.GRUCell(2, 3); paddle.nn.BiRNN(forward, backward)(Tensor([1, 2, 2],"float32"))'
  - name: instance-norm-one-attr-false
    call: 'paddle.nn.InstanceNorm1D(3, bias_attr=False)(Tensor([2, 3, 4],"float32"))'
  - name: bilinear-initializer-dtype
    call: 'paddle.nn.initializer.Bilinear()(Tensor([1, 1, 1, 1],"float64"))'
  - name: attention-empty-batch
    call: 'paddle.nn.MultiHeadAttention(4, 2)(Tensor([0, 2, 4],"float32"))'
  - name: sparse-batch-norm-keeps-its-first-mode
    call: 'layer = paddle.sparse.nn.BatchNorm(2); layer(Tensor([1, 2, 2, 2, 2],"float32")); layer.eval(); layer(Tensor([1, 2, 2, 2, 2],"float32"))'
  - name: sparse-batch-norm-needs-both-affine-tensors
    call: 'paddle.sparse.nn.BatchNorm(2, weight_attr=False)(Tensor([1, 2, 2, 2, 2],"float32"))'
  - name: weight-norm-adds-epsilon
    call: 'layer = paddle.nn.Linear(2, 2); paddle.nn.utils.weight_norm(layer)(Tensor([1, 2],"float64")); testing paddle.nn.utils.weight_norm'
  - name: compat-avg-pool-divisor
    call: 'paddle.compat.nn.AvgPool2D(2, ceil_mode=True, divisor_override=5)(Tensor([1, 1, 3, 3],"float32"))'
  - name: compat-avg-pool-ceil-shape
    call: 'paddle.compat.nn.AvgPool1D(2, stride=2, padding=1, ceil_mode=True)(Tensor([1, 1, 3],"float32"))'
  - name: adam-sparse-bias-correction
    call: 'p = Tensor([3, 2],"float32"); optimizer = paddle.optimizer.Adam(0.5, parameters=list[p,]); paddle.nn.functional.embedding(Tensor([3],"int64",values=[0,2,0]), p, sparse=True).backward(Tensor([3, 2],"float32")); optimizer.step()'
  - name: adam-sparse-decay
    call: 'p = Tensor([3, 2],"float32"); optimizer = paddle.optimizer.Adam(weight_decay=0.125, parameters=list[p,]); paddle.nn.functional.embedding(Tensor([3],"int64",values=[0,2,0]), p, sparse=True).backward(Tensor([3, 2],"float32")); optimizer.step()'
  - name: multi-tensor-missing-gradient
    call: 'p = Tensor([3, 2],"float32"); q = Tensor([2],"float32"); optimizer = paddle.optimizer.Adam(parameters=list[p,q,], use_multi_tensor=True); q.backward(Tensor([2],"float32")); p.backward(Tensor([3, 2],"float32")); optimizer.step(); optimizer.clear_grad(set_to_zero=False); p.backward(Tensor([3, 2],"float32")); optimizer.step()'
  - name: optimizer-settings-in-float32
    call: 'p = Tensor([3, 2],"float64"); optimizer = paddle.optimizer.Adadelta(parameters=list[p,]); p.backward(Tensor([3, 2],"float64")); optimizer.step()'
  - name: asgd-decay-averaged
    call: 'p = Tensor([3, 2],"float32"); optimizer = paddle.optimizer.ASGD(0.5, batch_num=3, weight_decay=0.25, parameters=list[p,]); p.backward(Tensor([3, 2],"float32")); optimizer.step(); optimizer.step()'
  - name: rprop-master-weights
    call: 'p = Tensor([3, 2],"bfloat16"); optimizer = paddle.optimizer.Rprop(0.125, parameters=list[p,], multi_precision=True); p.backward(Tensor([3, 2],"bfloat16")); optimizer.step()'
  - name: rprop-scheduler
    call: 'p = Tensor([3, 2],"float32"); scheduler = paddle.optimizer.lr.StepDecay(0.5, 1); optimizer = paddle.optimizer.Rprop(scheduler, parameters=list[p,]); p.backward(Tensor([3, 2],"float32")); optimizer.step()'
  - name: clipped-0-d-gradient-has-an-axis
    call: 'p = Tensor([],"float32"); decay = paddle.regularizer.L2Decay(0.25); clip = paddle.nn.ClipGradByGlobalNorm(1.0); optimizer = paddle.optimizer.Adadelta(parameters=list[p,], weight_decay=decay, grad_clip=clip); p.backward(Tensor([],"float32")); optimizer.step()'
  - name: rprop-group-rate
    call: 'p = Tensor([3, 2],"float32"); optimizer = paddle.optimizer.Rprop(0.125, parameters=list[dict(params=list[p,],learning_rate=0.5,),]); p.backward(Tensor([3, 2],"float32")); optimizer.step()'
  - name: global-norm-by-group
    call: 'p = Tensor([3, 2],"float32"); q = Tensor([2],"float32"); clip = paddle.nn.ClipGradByGlobalNorm(0.5); optimizer = paddle.optimizer.SGD(0.5, parameters=list[dict(params=list[p,],),dict(params=list[q,],),], grad_clip=clip); q.backward(Tensor([2],"float32")); p.backward(Tensor([3, 2],"float32")); optimizer.step(); testing paddle.nn.ClipGradByGlobalNorm'
  - name: lookahead-starts-after-a-step
    call: 'p = Tensor([3, 2],"float32"); inner = paddle.optimizer.SGD(0.5, parameters=list[p,]); optimizer = paddle.incubate.LookAhead(inner, k=1); p.backward(Tensor([3, 2],"float32")); optimizer.step()'
  - name: lookahead-reshapes-0-d
    call: 'p = Tensor([],"float32"); inner = paddle.optimizer.SGD(0.5, parameters=list[p,]); optimizer = paddle.incubate.LookAhead(inner); p.backward(Tensor([],"float32")); optimizer.step()'
  - name: warm-restarts-last-epoch
    call: 's = paddle.optimizer.lr.CosineAnnealingWarmRestarts(0.5, 2, last_epoch=3); s()'
  - name: warm-restarts-saved-state
    call: 's = paddle.optimizer.lr.CosineAnnealingWarmRestarts(0.5, 3); s.step(); saved = s.state_dict(); t = paddle.optimizer.lr.CosineAnnealingWarmRestarts(0.5, 3); t.set_state_dict(saved); t.step(); t()'
  - name: categorical-has-no-shapes
    call: 'paddle.distribution.Categorical(Tensor([2, 3],"float32")).batch_shape'
  - name: parameters-not-broadcast
    call: 'paddle.distribution.Gamma(Tensor([3, 1],"float32"), Tensor([4],"float32")).batch_shape'
  - name: geometric-divergence
    call: 'other = paddle.distribution.Geometric(Tensor([],"float32",grad=False)); paddle.distribution.Geometric(Tensor([],"float32",grad=False)).kl_divergence(other)'
  - name: uniform-divergence-raises
    call: 'p = paddle.distribution.Uniform(0.0, 1.0); q = paddle.distribution.Uniform(-1.0, 1.0); paddle.distribution.kl_divergence(p, q); testing paddle.distribution.kl_divergence'
  - name: log-of-underflowed-density
    call: 'paddle.distribution.Gumbel(0.0, 1.0).log_prob(Tensor([1],"float32",values=[200.0],grad=False))'
  - name: gamma-rsample-gradient
    call: 'paddle.distribution.Chi2(Tensor([],"float32")).rsample()'
  - name: beta-sample-squeezed
    call: 'paddle.distribution.Beta(Tensor([1],"float32",grad=False), Tensor([1],"float32",grad=False)).sample(list[2,])'
  - name: distribution-empty-batch
    call: 'paddle.distribution.Dirichlet(Tensor([0, 3],"float32")).variance'
  - name: affine-determinant-not-summed
    call: 'base = paddle.distribution.AffineTransform(Tensor([1, 1],"float32"), Tensor([1, 1],"float32")); paddle.distribution.IndependentTransform(base, 2).forward_log_det_jacobian(Tensor([1, 3],"float32"))'
  - name: stick-breaking-float32
    call: 'paddle.distribution.StickBreakingTransform().forward(Tensor([5],"float64"))'
  - name: reshape-transform-empty-event
    call: 'paddle.distribution.ReshapeTransform(list[1,], list[]).inverse_shape(list[2,3,])'
  - name: number-is-not-1-d
    call: 'paddle.distribution.StudentT(4.5, 0.75, 2.0).mean'
  - name: write-to-a-view-has-no-gradient
    call: 'base = Tensor([2, 2],"float32"); view = paddle.Tensor.__getitem__(base, 1); paddle.Tensor.__setitem__(view, slice(None,None,None), Tensor([2],"float32")); paddle.clone(base); testing paddle.Tensor.__setitem__'
  - name: view-misses-the-gradient-of-a-write
    call: 'base = Tensor([2],"float32"); view = paddle.Tensor.__getitem__(base, None); paddle.Tensor.add_(base, Tensor([2],"float32")); paddle.clone(view); testing paddle.Tensor.add_'
  - name: setitem-by-mask-on-a-transposed-view
    call: 'base = Tensor([2, 3],"float32",grad=False); view = paddle.transpose(base, list[1,0,]); paddle.Tensor.__setitem__(view, Tensor([3],"bool",values=[False,True,True]), Tensor([2, 2],"float32",grad=False)); testing paddle.Tensor.__setitem__'
  - name: atleast-2d-copies
    call: 'x = Tensor([],"float32",grad=False); y = paddle.atleast_2d(x); x.fill_(7); testing paddle.atleast_2d'
  - name: weighted-sample-of-all-aborts
    call: 'paddle.geometric.weighted_sample_neighbors(Tensor([6],"int64"), Tensor([4],"int64"), Tensor([6],"float32"), Tensor([3],"int64"))'
  - name: compat-slogdet-overflows
    call: 'paddle.compat.slogdet(Tensor([2, 2],"float32",values=[1e30,0,0,1e30],grad=False))'
  - name: compat-unique-inverse-is-flat
    call: 'paddle.compat.unique(Tensor([2, 2],"int32"), return_inverse=True)'
  - name: compat-split-of-nothing
    call: 'paddle.compat.split(Tensor([0],"float32"), 1, dim=0)'
  - name: compat-max-of-an-empty-axis
    call: 'paddle.compat.max(Tensor([0],"int64"), dim=-1)'
  - name: compat-pad-tensor-amounts
    call: 'paddle.compat.nn.functional.pad(Tensor([2, 5],"float32"), Tensor([2],"int64",values=[0,1]), mode="replicate")'
  - name: fft-frequencies-of-an-odd-size
    call: 'paddle.audio.functional.fft_frequencies(8000, 9)'
  - name: spectrogram-default-hop
    call: 'paddle.audio.features.Spectrogram(n_fft=16, hop_length=None, win_length=8)(Tensor([1, 32],"float32"))'
  - name: hz-to-mel-adds-epsilon
    call: 'paddle.audio.functional.hz_to_mel(Tensor([5],"float64"))'
  - name: log-normal-rsample-is-float32
    call: 'paddle.distribution.LogNormal(Tensor([],"float64",grad=False), Tensor([],"float64",grad=False)).rsample(list[2,])'
  - name: lkj-sample-has-another-law
    call: 'paddle.distribution.LKJCholesky(dim=5).sample(list[6000,])'
