# Faults of Paddle 3.3.1, shrunk from a sweep of every API. docs/findings.md describes each. Model-labelled.
cases:
  - name: adam-epsilon-place
    steps:
      - 'p = Tensor([1, 1],"float64",values=[1.0])'
      - 'optimizer = paddle.optimizer.Adam(parameters=list[p,])'
      - 'p.backward(Tensor([1, 1],"float64",values=[1.0]))'
      - 'optimizer.step()'
    grad: false
  - name: adam-epsilon-place
    steps:
      - 'p = Tensor([1, 1],"float64",values=[1.0])'
      - 'optimizer = paddle.optimizer.AdamW(parameters=list[p,])'
      - 'p.backward(Tensor([1, 1],"float64",values=[1.0]))'
      - 'optimizer.step()'
    grad: false
  - name: adam-epsilon-place
    steps:
      - 'p = Tensor([1, 1],"float32",values=[-0.01])'
      - 'optimizer = paddle.optimizer.AdamW(parameters=list[p,])'
      - 'p.backward(Tensor([1, 1],"float32",values=[0.00072]))'
      - 'optimizer.step()'
    grad: false
  - name: adaptive-log-softmax-accepts-no-labels
    call: 'paddle.nn.AdaptiveLogSoftmaxWithLoss(0, 2, list[1,])(Tensor([1, 0],"float32"), Tensor([0],"int64"))'
    grad: false
  - name: affine-determinant-not-summed
    steps:
      - 'transforms = paddle.distribution.AffineTransform(Tensor([],"float32",values=[1.0]), Tensor([],"float32"))'
      - 'transforms2 = paddle.distribution.StickBreakingTransform()'
      - 'paddle.distribution.ChainTransform(list[transforms,transforms2,]).forward_log_det_jacobian(Tensor([2],"float32",values=[1.0,1.0]))'
  - name: affine-determinant-not-summed
    steps:
      - 'transforms = paddle.distribution.AffineTransform(Tensor([],"float32"), Tensor([],"float32"))'
      - 'transforms2 = paddle.distribution.StickBreakingTransform()'
      - 'paddle.distribution.ChainTransform(list[transforms,transforms2,]).forward_log_det_jacobian(Tensor([2, 2, 1056],"float32",fill="constant"))'
  - name: affine-determinant-not-summed
    steps:
      - 'transforms = paddle.distribution.AffineTransform(Tensor([],"float32",values=[1.0]), Tensor([],"float32"))'
      - 'transforms2 = paddle.distribution.StickBreakingTransform()'
      - 'paddle.distribution.ChainTransform(list[transforms,transforms2,]).inverse_log_det_jacobian(Tensor([1],"float32"))'
  - name: affine-determinant-not-summed
    steps:
      - 'base = paddle.distribution.AffineTransform(Tensor([1, 1],"float32",values=[1.0]), Tensor([1, 1],"float32"))'
      - 'paddle.distribution.IndependentTransform(base, 1).forward_log_det_jacobian(Tensor([1, 1, 1],"float32",values=[1.0]))'
    grad: false
  - name: affine-determinant-not-summed
    steps:
      - 'base = paddle.distribution.AffineTransform(Tensor([1, 1],"float32",values=[1.0]), Tensor([1, 1],"float32"))'
      - 'paddle.distribution.IndependentTransform(base, 2).inverse_log_det_jacobian(Tensor([2, 1],"float32",values=[0.24,0.64]))'
  - name: affine-determinant-not-summed
    steps:
      - 'base = paddle.distribution.AffineTransform(Tensor([1, 1],"float32",values=[1.0]), Tensor([1, 1],"float32"))'
      - 'paddle.distribution.IndependentTransform(base, 1).inverse_log_det_jacobian(Tensor([1, 1, 1],"float32",values=[0.49]))'
    grad: false
  - name: attention-empty-batch
    call: 'paddle.nn.MultiHeadAttention(2, 2)(Tensor([0, 2, 2],"float32"), attn_mask=Tensor([1, 1, 2, 1],"int64"))'
    grad: false
  - name: attention-empty-batch
    call: 'paddle.nn.Transformer(d_model=3, nhead=1, num_decoder_layers=2, dim_feedforward=3, bias_attr=list[True,False,True,]).eval()(Tensor([0, 5, 3],"float32"), Tensor([0, 3, 3],"float32"))'
    grad: false
  - name: attention-empty-batch
    steps:
      - 'decoder_layer = paddle.nn.TransformerDecoderLayer(1, 1, 2)'
      - 'paddle.nn.TransformerDecoder(decoder_layer, 1).eval()(Tensor([0, 2, 1],"float32"), Tensor([0, 1, 1],"float32"))'
    grad: false
  - name: attention-empty-batch
    call: 'paddle.nn.TransformerDecoderLayer(2, 1, 2).eval()(Tensor([0, 2, 2],"float32"), Tensor([0, 1, 2],"float32"))'
    grad: false
  - name: attention-empty-batch
    steps:
      - 'encoder_layer = paddle.nn.TransformerEncoderLayer(2, 2, 1)'
      - 'paddle.nn.TransformerEncoder(encoder_layer, 1).eval()(Tensor([0, 2, 2],"float32"))'
    grad: false
  - name: attention-empty-batch
    call: 'paddle.nn.TransformerEncoderLayer(1, 1, 2).eval()(Tensor([0, 2, 1],"float32"))'
    grad: false
  - name: batch-norm-batch-statistics-in-eval
    call: 'paddle.nn.BatchNorm1D(2, epsilon=0.5, use_global_stats=False).with_state(mean=Tensor([2],"float64",values=[-0.2730972643230434,1.5558903163312285])).eval()(Tensor([2, 2],"float64",values=[2.699698520085362,2.116763407905645,-2.837181108858776,-0.06732600254218823]))'
  - name: batch-norm-batch-statistics-in-eval
    call: 'paddle.nn.BatchNorm2D(4097, epsilon=0.0009765625, bias_attr=False, data_format="NHWC", use_global_stats=False).with_state(weight=Tensor([4097],"float32",fill="constant")).eval()(Tensor([2, 2, 2, 4097],"float32",fill="constant"))'
  - name: batch-norm-batch-statistics-in-eval
    call: 'paddle.nn.BatchNorm2D(1, use_global_stats=False).eval()(Tensor([1, 1, 1, 1],"float32",values=[1.0]))'
  - name: batch-norm-batch-statistics-in-eval
    call: 'paddle.nn.BatchNorm(1, epsilon=0.5, bias_attr=False, dtype="float64", data_layout="NHWC", trainable_statistics=True).eval()(Tensor([1, 2, 1, 1],"float64",values=[1.0,2.0]))'
  - name: batch-norm-one-affine-tensor
    call: 'paddle.nn.BatchNorm(1, param_attr=False, dtype="float64").with_state(bias=Tensor([1],"float64",values=[-950.0])).eval()(Tensor([1, 1, 1, 1],"float64",values=[1.0]))'
  - name: batch-norm-one-affine-tensor
    call: 'paddle.nn.BatchNorm(1, epsilon=0.5, bias_attr=False, dtype="float64").eval()(Tensor([1, 1, 1, 1],"float64",values=[1.0]))'
  - name: bilinear-initializer-dtype
    call: 'paddle.nn.initializer.Bilinear()(Tensor([1, 1, 4, 4],"float16",values=[1.0,2.0,3.0,4.0,5.0,6.0,7.0,8.0,9.0,1.0,2.0,3.0,4.0,5.0,6.0,7.0]))'
    grad: false
  - name: binomial-sample-of-seven-axes
    call: 'paddle.distribution.Binomial(Tensor([1, 1, 1, 1, 1],"float32"), Tensor([1, 1, 1, 1, 1],"float32",values=[0.058])).sample(shape=tuple(1,1,))'
    grad: false
  - name: birnn-backward-state-from-forward-cell
    steps:
      - 'cell_fw = paddle.nn.GRUCell(0, 2)'
      - 'cell_bw = paddle.nn.SimpleRNNCell(0, 1)'
      - 'paddle.nn.BiRNN(cell_fw, cell_bw)(Tensor([1, 1, 0],"float32"))'
    grad: false
  - name: birnn-backward-state-from-forward-cell
    steps:
      - 'cell_fw = paddle.nn.SimpleRNNCell(1, 1)'
      - 'cell_bw = paddle.nn.LSTMCell(1, 1)'
      - 'paddle.nn.BiRNN(cell_fw, cell_bw)(Tensor([1, 1, 1],"float32",values=[1.0]))'
    grad: false
  - name: birnn-backward-state-from-forward-cell
    steps:
      - 'cell_fw = paddle.nn.LSTMCell(1, 1)'
      - 'cell_bw = paddle.nn.SimpleRNNCell(1, 1)'
      - 'paddle.nn.BiRNN(cell_fw, cell_bw)(Tensor([1, 1, 1],"float32",values=[1.0]))'
    grad: false
  - name: categorical-has-no-shapes
    call: 'paddle.distribution.Categorical(Tensor([1, 1, 1],"float32",values=[1.0])).event_shape'
    grad: false
  - name: categorical-no-softmax
    call: 'paddle.distribution.Categorical(Tensor([1, 1, 2],"float32",values=[0.92,0.92])).probs(Tensor([1, 1, 1],"int32"))'
  - name: categorical-no-softmax
    call: 'paddle.distribution.Categorical(list[list[2.125,2.0,-2.75,],list[1.5,0.625,1.375,],]).log_prob(Tensor([1],"int64"))'
    grad: false
  - name: categorical-no-softmax
    call: 'paddle.distribution.Categorical(Tensor([1, 2],"float32",values=[2.2,2.2])).log_prob(Tensor([1, 1],"int32"))'
  - name: compat-attention-mask-of-empty-batch
    call: 'paddle.compat.nn.MultiheadAttention(15, 3, kdim=1, batch_first=True, dtype="float64")(Tensor([0, 1, 15],"float64"), Tensor([0, 1, 1],"float64"), Tensor([0, 1, 15],"float64"), key_padding_mask=Tensor([0, 1],"float64"))'
    grad: false
  - name: compat-avg-pool-ceil-shape
    call: 'paddle.compat.nn.AvgPool1d(2, padding=1, ceil_mode=True)(Tensor([1, 1, 1],"float32",values=[1.0]))'
    grad: false
  - name: compat-avg-pool-ceil-shape
    call: 'paddle.compat.nn.AvgPool2D(2, padding=1, ceil_mode=True)(Tensor([1, 1, 1, 1],"float32",values=[1.0]))'
    grad: false
  - name: compat-avg-pool-ceil-shape
    call: 'paddle.compat.nn.AvgPool2d(2, padding=list[1,0,], ceil_mode=True)(Tensor([1, 1, 1, 1],"float32",values=[1.0]))'
    grad: false
  - name: compat-avg-pool-ceil-shape
    call: 'paddle.compat.nn.AvgPool3D(2, padding=1, ceil_mode=True)(Tensor([1, 1, 2, 2, 3],"float32",values=[1.0,2.0,3.0,4.0,5.0,6.0,7.0,8.0,9.0,1.0,2.0,3.0]))'
    grad: false
  - name: compat-avg-pool-ceil-shape
    call: 'paddle.compat.nn.AvgPool3d(2, padding=list[1,0,1,], ceil_mode=True)(Tensor([1, 1, 3, 2, 2],"float32",values=[1.0,2.0,3.0,4.0,5.0,6.0,7.0,8.0,9.0,1.0,2.0,3.0]))'
    grad: false
  - name: compat-avg-pool-divisor
    call: 'paddle.compat.nn.AvgPool2d(2, padding=list[1,0,], count_include_pad=False, divisor_override=1)(Tensor([1, 1, 1, 2],"float32",values=[1.0,2.0]))'
  - name: compat-avg-pool-divisor
    call: 'paddle.compat.nn.AvgPool3D(2, padding=1, count_include_pad=False, divisor_override=1)(Tensor([1, 1, 2, 2, 2],"float32",values=[1.0,2.0,3.0,4.0,5.0,6.0,7.0,8.0]))'
  - name: compat-avg-pool-divisor
    call: 'paddle.compat.nn.AvgPool3d(list[2,2,2,], padding=list[1,0,1,], count_include_pad=False, divisor_override=2)(Tensor([1, 1, 2, 2, 2],"float32",values=[1.0,2.0,3.0,4.0,5.0,6.0,7.0,8.0]))'
  - name: compat-avg-pool-divisor
    call: 'paddle.compat.nn.AvgPool3d(3, ceil_mode=True, divisor_override=1)(Tensor([1, 1, 3, 3, 4],"float32",values=[-math.inf,-math.inf,-1.0,1.0,-0.041442349553108215,math.inf,0.0,nan,-math.inf,1.0,1.0,math.inf,0.0,0.636496901512146,-1.0,0.0,nan,0.0,0.7439727783203125,1.0,2.2060015201568604,-1.0,0.0,math.inf,-0.0,1.0,-math.inf,-0.0,-1.0,-0.0,0.0,-1.0,2.629384756088257,-1.0,nan,nan]))'
  - name: compat-linear-of-no-features
    call: 'paddle.compat.nn.Linear(0, 0)(Tensor([0],"float32"))'
    grad: false
  - name: cosine-last-epoch
    call: 'scheduler = paddle.optimizer.lr.CosineAnnealingDecay(0.5, 1, last_epoch=1)'
    grad: false
  - name: count-entropy-of-empty-batch
    call: 'paddle.distribution.Binomial(Tensor([1, 0],"float32"), Tensor([1, 1],"float32",values=[0.73])).entropy()'
    grad: false
  - name: count-entropy-of-empty-batch
    steps:
      - 'other = paddle.distribution.Binomial(total_count=1, probs=Tensor([0],"float32"))'
      - 'paddle.distribution.Binomial(1, Tensor([0],"float32")).kl_divergence(other)'
    grad: false
  - name: count-entropy-of-empty-batch
    call: 'paddle.distribution.Poisson(Tensor([0],"float32")).entropy()'
    grad: false
  - name: count-entropy-of-empty-batch
    steps:
      - 'other = paddle.distribution.Poisson(rate=Tensor([1, 0],"float32"))'
      - 'paddle.distribution.Poisson(Tensor([1, 0],"float32")).kl_divergence(other)'
    grad: false
  - name: dirichlet-density-gradient-overflows
    call: 'paddle.distribution.Dirichlet(Tensor([35],"float32",values=[2.5,1.0,3.0,2.0,1.0,2.5,2.0,3.0,2.5,2.5,2.0,2.0,2.0,2.5,1.0,1.0,2.5,3.0,2.5,1.0,2.0,0.5,2.5,2.5,3.0,0.5,2.0,0.5,2.0,2.0,2.5,1.0,2.5,0.5,2.5])).prob(Tensor([35],"float32"))'
  - name: distribution-arrays-are-rounded
    call: 'paddle.distribution.Categorical(Array([1, 2],"float64",values=[2.6,1.0])).entropy()'
    grad: false
  - name: distribution-arrays-are-rounded
    steps:
      - 'other = paddle.distribution.Categorical(logits=Tensor([1, 2],"float64",values=[1.0,2.0]))'
      - 'paddle.distribution.Categorical(Array([1, 2],"float64",values=[1.0,-0.23])).kl_divergence(other)'
  - name: distribution-arrays-are-rounded
    call: 'paddle.distribution.LogNormal(Array([1],"float64",values=[1.0]), Array([1],"float64",values=[1.4])).variance'
    grad: false
  - name: distribution-arrays-are-rounded
    call: 'paddle.distribution.LogNormal(Array([1, 1, 1],"float64",values=[1.0]), Array([1, 1, 1],"float64",values=[1.6])).entropy()'
    grad: false
  - name: distribution-arrays-are-rounded
    call: 'paddle.distribution.LogNormal(Array([1, 1],"float64",values=[1.0]), Array([1, 1],"float64",values=[0.85])).prob(Tensor([1, 1, 1],"float64",values=[1.0]))'
  - name: distribution-arrays-are-rounded
    call: 'paddle.distribution.LogNormal(Array([1, 1, 1],"float64",values=[1.0]), Array([1, 1, 1],"float64",values=[0.55])).log_prob(Tensor([1, 1, 1],"float64",values=[1.0]))'
  - name: distribution-arrays-are-rounded
    call: 'paddle.distribution.LogNormal(Array([1, 1],"float64",values=[1.0]), Array([1, 1],"float64",values=[0.31])).mean'
    grad: false
  - name: distribution-arrays-are-rounded
    call: 'paddle.distribution.LogNormal(Array([1, 1, 1],"float64",values=[1.0]), Array([1, 1, 1],"float64",values=[0.76])).probs(Tensor([1, 1, 1],"float64",values=[1.0]))'
  - name: distribution-arrays-are-rounded
    steps:
      - 'other = paddle.distribution.LogNormal(loc=Tensor([1],"float64",values=[1.0]), scale=Tensor([1],"float64",values=[1.0]))'
      - 'paddle.distribution.LogNormal(Array([1],"float64",values=[1.0]), Array([1],"float64",values=[1.5480919827231285])).kl_divergence(other)'
  - name: distribution-arrays-are-rounded
    call: 'paddle.distribution.Normal(Array([1, 1, 1],"float64",values=[2.6]), Array([1, 1, 1],"float64",values=[1.0])).mean'
    grad: false
  - name: distribution-arrays-are-rounded
    call: 'paddle.distribution.Normal(Array([1],"float64",values=[1.0]), Array([1],"float64",values=[1.6])).prob(Tensor([1, 1],"float64",values=[0.91]))'
  - name: distribution-arrays-are-rounded
    steps:
      - 'other = paddle.distribution.Normal(loc=Tensor([1, 1],"float64",values=[1.0]), scale=Tensor([1, 1],"float64",values=[1.0]))'
      - 'paddle.distribution.Normal(Array([1, 1],"float64",values=[1.0]), Array([1, 1],"float64",values=[2.2])).kl_divergence(other)'
  - name: distribution-arrays-are-rounded
    call: 'paddle.distribution.Normal(Array([1, 1, 1],"float64",values=[1.0]), Array([1, 1, 1],"float64",values=[1.1])).entropy()'
    grad: false
  - name: distribution-arrays-are-rounded
    call: 'paddle.distribution.Normal(Array([1, 1],"float64",values=[1.0]), Array([1, 1],"float64",values=[0.67])).probs(Tensor([1, 1],"float64",values=[1.4]))'
  - name: distribution-arrays-are-rounded
    call: 'paddle.distribution.Uniform(Array([1],"float64",values=[-1.7]), Array([1],"float64",values=[1.0])).probs(Tensor([1, 1],"float64",values=[0.68]))'
    grad: false
  - name: distribution-arrays-are-rounded
    call: 'paddle.distribution.Uniform(Array([1],"float64",values=[-0.81]), Array([1],"float64",values=[1.0])).entropy()'
    grad: false
  - name: distribution-arrays-are-rounded
    call: 'paddle.distribution.Uniform(Array([1],"float64",values=[-0.24]), Array([1],"float64",values=[1.0])).prob(Tensor([1],"float64",values=[-0.13]))'
    grad: false
  - name: distribution-broadcast-crashes
    call: 'paddle.distribution.Bernoulli(Tensor([1],"float32",values=[0.75])).prob(Tensor([1],"float32"))'
  - name: distribution-broadcast-crashes
    call: 'paddle.distribution.Bernoulli(Tensor([1],"float32",values=[0.32])).cdf(Tensor([1, 1],"float32",values=[1.0]))'
  - name: distribution-broadcast-crashes
    call: 'paddle.distribution.Bernoulli(Tensor([1, 1, 1],"float32",values=[0.73])).log_prob(Tensor([1, 1, 1, 1],"float32"))'
  - name: distribution-broadcast-crashes
    call: 'paddle.distribution.Cauchy(0.625, 1.375).log_prob(Tensor([1],"float32",values=[1.0]))'
  - name: distribution-broadcast-crashes
    call: 'paddle.distribution.Cauchy(Tensor([1, 2],"float32",values=[1.0,2.0]), Tensor([1, 1],"float32",values=[1.0])).entropy()'
  - name: distribution-broadcast-crashes
    call: 'paddle.distribution.Gumbel(Tensor([1, 1],"float32",values=[1.0]), Tensor([],"float32",values=[1.0])).entropy()'
  - name: distribution-broadcast-crashes
    call: 'paddle.distribution.Gumbel(Tensor([],"float32",values=[1.0]), Tensor([1],"float32",values=[1.0])).stddev'
  - name: distribution-broadcast-crashes
    call: 'paddle.distribution.Gumbel(Tensor([1],"float32",values=[1.0]), Tensor([],"float32",values=[1.0])).variance'
  - name: distribution-broadcast-crashes
    call: 'paddle.distribution.Laplace(Tensor([1, 1],"float32",values=[1.0]), Tensor([1, 1],"float32",values=[1.0])).entropy()'
  - name: distribution-broadcast-crashes
    call: 'paddle.distribution.Laplace(Tensor([1, 1],"float32",values=[1.0]), Tensor([1, 1],"float32",values=[1.0])).mean'
  - name: distribution-broadcast-crashes
    call: 'paddle.distribution.Laplace(Tensor([1],"float32",values=[1.0]), Tensor([1],"float32",values=[1.0])).stddev'
  - name: distribution-broadcast-crashes
    call: 'paddle.distribution.StudentT(Tensor([1, 1, 1],"float32",values=[1.0]), Tensor([1, 1],"float32",values=[-0.81915873]), Tensor([1, 1, 1],"float32",values=[0.30221066])).variance'
  - name: distribution-broadcast-crashes
    call: 'paddle.distribution.StudentT(Tensor([1, 1, 1],"float32",values=[1.0]), Tensor([1, 1, 1],"float32",values=[1.0]), Tensor([1, 1],"float32",values=[1.0])).mean'
  - name: distribution-broadcast-crashes
    call: 'paddle.distribution.StudentT(Tensor([1],"float32",values=[1.0]), Tensor([1],"float32",values=[1.0]), Tensor([1, 1],"float32",values=[1.0])).entropy()'
  - name: exp-never-reaches-zero
    call: 'paddle.distribution.Gumbel(Tensor([1, 1],"float32",values=[1.7536323]), Tensor([1, 1],"float32",values=[0.6270191])).cdf(Tensor([3, 3],"float32",values=[-0.40839547,-0.8376689,0.12312104,-1.5460305,-1.6944076,-2.2143161,-1.3762925,0.09763285,-2.1167426]))'
  - name: exp-never-reaches-zero
    call: 'paddle.distribution.Gumbel(Tensor([2, 5, 5, 2, 3],"float64"), Tensor([2, 5, 5, 2, 3],"float64")).cdf(Tensor([3, 2, 5, 5, 2, 3],"float64"))'
  - name: exp-never-reaches-zero
    call: 'paddle.distribution.Gumbel(Tensor([3, 25],"float32"), Tensor([3, 25],"float32")).prob(Tensor([3, 1],"float32"))'
  - name: float-of-one-element-vector
    steps:
      - 'scheduler = paddle.optimizer.lr.ReduceOnPlateau(0.01)'
      - 'scheduler.step(Tensor([1],"float32",values=[4.0625]))'
      - 'saved = scheduler.state_dict()'
    grad: false
  - name: gamma-rsample-gradient
    call: 'paddle.distribution.Gamma(Tensor([],"float32",values=[1.0]), Tensor([],"float32",values=[1.0])).rsample()'
  - name: geometric-divergence
    api: paddle.distribution.kl_divergence
    steps:
      - 'p = paddle.distribution.Geometric(Tensor([],"float32",values=[0.19]))'
      - 'q = paddle.distribution.Geometric(Tensor([],"float32",values=[0.73]))'
      - 'paddle.distribution.kl_divergence(p, q)'
  - name: geometric-variance-gradient
    call: 'paddle.distribution.Geometric(Tensor([],"float32",values=[0.92])).stddev'
  - name: layer-norm-frozen-weight
    call: 'paddle.nn.Transformer(d_model=4, nhead=1, num_encoder_layers=2, num_decoder_layers=2, dim_feedforward=3, dropout=0.5, activation="gelu", bias_attr=list[False,True,]).with_state(encoder_layers_0_self_attn_q_proj_weight=Tensor([4, 4],"float32",grad=False), encoder_layers_0_self_attn_k_proj_weight=Tensor([4, 4],"float32",grad=False), encoder_layers_0_linear1_bias=Tensor([3],"float32",grad=False), encoder_layers_0_linear2_bias=Tensor([4],"float32",grad=False), encoder_layers_0_norm1_weight=Tensor([4],"float32",grad=False), encoder_layers_1_self_attn_k_proj_weight=Tensor([4, 4],"float32",grad=False), encoder_layers_1_self_attn_v_proj_weight=Tensor([4, 4],"float32",grad=False), encoder_layers_1_self_attn_out_proj_weight=Tensor([4, 4],"float32",grad=False), encoder_layers_1_linear1_weight=Tensor([4, 3],"float32",grad=False), encoder_layers_1_linear2_bias=Tensor([4],"float32",grad=False), encoder_layers_1_norm1_bias=Tensor([4],"float32",grad=False), encoder_layers_1_norm2_weight=Tensor([4],"float32",grad=False), decoder_layers_0_cross_attn_q_proj_weight=Tensor([4, 4],"float32",grad=False), decoder_layers_0_cross_attn_v_proj_weight=Tensor([4, 4],"float32",grad=False), decoder_layers_0_linear1_bias=Tensor([3],"float32",grad=False), decoder_layers_0_norm1_weight=Tensor([4],"float32",grad=False), decoder_layers_0_norm1_bias=Tensor([4],"float32",grad=False), decoder_layers_0_norm2_weight=Tensor([4],"float32",grad=False), decoder_layers_0_norm3_weight=Tensor([4],"float32",grad=False), decoder_layers_0_norm3_bias=Tensor([4],"float32",grad=False), decoder_layers_1_self_attn_k_proj_weight=Tensor([4, 4],"float32",grad=False), decoder_layers_1_self_attn_v_proj_weight=Tensor([4, 4],"float32",grad=False), decoder_layers_1_cross_attn_k_proj_weight=Tensor([4, 4],"float32",grad=False), decoder_layers_1_cross_attn_v_proj_weight=Tensor([4, 4],"float32",grad=False), decoder_layers_1_cross_attn_out_proj_weight=Tensor([4, 4],"float32",grad=False), decoder_layers_1_norm3_bias=Tensor([4],"float32",grad=False), decoder_norm_weight=Tensor([4],"float32",grad=False), decoder_norm_bias=Tensor([4],"float32",grad=False)).eval()(Tensor([3, 4, 4],"float32"), Tensor([3, 4, 4],"float32"), src_mask=Tensor([3, 1, 4, 4],"float32"), tgt_mask=Tensor([3, 1, 4, 4],"int64"))'
  - name: layer-norm-frozen-weight
    steps:
      - 'decoder_layer = paddle.nn.TransformerDecoderLayer(4, 1, 3, normalize_before=True, dropout=0.0, layer_norm_eps=7.62939453125e-06)'
      - 'paddle.nn.TransformerDecoder(decoder_layer, 3).with_state(layers_1_self_attn_q_proj_weight=Tensor([4, 4],"float32",grad=False), layers_1_self_attn_q_proj_bias=Tensor([4],"float32",grad=False), layers_1_self_attn_k_proj_weight=Tensor([4, 4],"float32",grad=False), layers_1_self_attn_v_proj_weight=Tensor([4, 4],"float32",grad=False), layers_1_self_attn_v_proj_bias=Tensor([4],"float32",grad=False), layers_1_self_attn_out_proj_weight=Tensor([4, 4],"float32",grad=False), layers_1_cross_attn_q_proj_weight=Tensor([4, 4],"float32",grad=False), layers_1_cross_attn_q_proj_bias=Tensor([4],"float32",grad=False), layers_1_cross_attn_k_proj_weight=Tensor([4, 4],"float32",grad=False), layers_1_cross_attn_k_proj_bias=Tensor([4],"float32",grad=False), layers_1_cross_attn_out_proj_weight=Tensor([4, 4],"float32",grad=False), layers_1_cross_attn_out_proj_bias=Tensor([4],"float32",grad=False), layers_1_linear1_weight=Tensor([4, 3],"float32",grad=False), layers_1_linear2_bias=Tensor([4],"float32",grad=False), layers_1_norm1_weight=Tensor([4],"float32",grad=False), layers_1_norm1_bias=Tensor([4],"float32",grad=False), layers_1_norm3_weight=Tensor([4],"float32",grad=False), layers_1_norm3_bias=Tensor([4],"float32",grad=False), layers_2_self_attn_q_proj_bias=Tensor([4],"float32",grad=False), layers_2_self_attn_k_proj_bias=Tensor([4],"float32",grad=False), layers_2_self_attn_out_proj_weight=Tensor([4, 4],"float32",grad=False), layers_2_self_attn_out_proj_bias=Tensor([4],"float32",grad=False), layers_2_cross_attn_q_proj_bias=Tensor([4],"float32",grad=False), layers_2_cross_attn_k_proj_bias=Tensor([4],"float32",grad=False), layers_2_cross_attn_v_proj_weight=Tensor([4, 4],"float32",grad=False), layers_2_cross_attn_out_proj_weight=Tensor([4, 4],"float32",grad=False), layers_2_cross_attn_out_proj_bias=Tensor([4],"float32",grad=False), layers_2_linear2_weight=Tensor([3, 4],"float32",grad=False), layers_2_norm1_bias=Tensor([4],"float32",grad=False), layers_2_norm3_weight=Tensor([4],"float32",grad=False)).eval()(Tensor([2, 5, 4],"float32"), Tensor([2, 5, 4],"float32",grad=False), tgt_mask=Tensor([2, 1, 5, 5],"int64"))'
  - name: layer-norm-frozen-weight
    call: 'paddle.nn.TransformerDecoderLayer(4, 1, 5, dropout=0.0, activation="gelu", normalize_before=True, bias_attr=list[True,False,True,], layer_norm_eps=7.62939453125e-06).with_state(self_attn_out_proj_bias=Tensor([4],"float32",grad=False), cross_attn_q_proj_weight=Tensor([4, 4],"float32",grad=False), cross_attn_v_proj_weight=Tensor([4, 4],"float32",grad=False), linear1_weight=Tensor([4, 5],"float32",grad=False), linear2_bias=Tensor([4],"float32",grad=False), norm1_weight=Tensor([4],"float32",grad=False), norm3_weight=Tensor([4],"float32",grad=False))(Tensor([4, 3, 4],"float32"), Tensor([4, 4, 4],"float32"), tgt_mask=Tensor([4, 1, 3, 3],"int64"))'
  - name: layer-norm-frozen-weight
    steps:
      - 'encoder_layer = paddle.nn.TransformerEncoderLayer(4, 1, 2, dropout=0.0, layer_norm_eps=7.62939453125e-06)'
      - 'norm = paddle.nn.LayerNorm(4, 7.62939453125e-06)'
      - 'paddle.nn.TransformerEncoder(encoder_layer, 2, norm=norm).with_state(layers_1_self_attn_q_proj_weight=Tensor([4, 4],"float64",grad=False), layers_1_self_attn_q_proj_bias=Tensor([4],"float64",grad=False), layers_1_self_attn_k_proj_weight=Tensor([4, 4],"float64",grad=False), layers_1_self_attn_v_proj_bias=Tensor([4],"float64",grad=False), layers_1_self_attn_out_proj_bias=Tensor([4],"float64",grad=False), layers_1_linear1_bias=Tensor([2],"float64",grad=False), layers_1_linear2_weight=Tensor([2, 4],"float64",grad=False), layers_1_linear2_bias=Tensor([4],"float64",grad=False), layers_1_norm1_weight=Tensor([4],"float64",grad=False), layers_1_norm1_bias=Tensor([4],"float64",grad=False))(Tensor([4, 2, 4],"float64"), src_mask=Tensor([4, 1, 2, 2],"bool"))'
    grad: {cotangent: ones}
  - name: layer-norm-frozen-weight
    call: 'paddle.nn.TransformerEncoderLayer(8, 2, 4, dropout=0.5, activation="gelu", bias_attr=list[False,True,], layer_norm_eps=0.0009765625).with_state(self_attn_k_proj_weight=Tensor([8, 8],"float64",grad=False), linear1_weight=Tensor([8, 4],"float64",grad=False), norm2_weight=Tensor([8],"float64",grad=False)).eval()(Tensor([3, 3, 8],"float64"), src_mask=Tensor([3, 3],"int64"))'
  - name: linear-lr-last-epoch
    call: 'scheduler = paddle.optimizer.lr.LinearLR(0.5, 1, last_epoch=0)'
    grad: false
  - name: log-of-underflowed-density
    call: 'paddle.distribution.Geometric(Tensor([1, 1, 1],"float32",values=[0.87])).log_pmf(Tensor([2, 1, 1, 1],"float32"))'
  - name: log-of-underflowed-density
    call: 'paddle.distribution.Gumbel(Tensor([1, 1],"float32",values=[1.0]), Tensor([1, 1, 1],"float32",values=[0.4])).log_prob(Tensor([1, 1, 1],"float32",values=[-1.4]))'
  - name: lookahead-reshapes-0-d
    steps:
      - 'q = Tensor([],"float32",values=[1.0])'
      - 'inner_optimizer = paddle.optimizer.SGD(0.5, parameters=list[q,])'
      - 'optimizer = paddle.incubate.LookAhead(inner_optimizer)'
      - 'q.backward(Tensor([],"float32",values=[1.0]))'
      - 'optimizer.step()'
      - 'q.backward(Tensor([],"float32",values=[1.0]))'
    grad: false
  - name: lstm-without-bias-crashes
    call: 'paddle.nn.SimpleRNN(4, 4, num_layers=2, dropout=1.0, bias_hh_attr=False)(Tensor([4, 5, 4],"float64"), initial_states=Tensor([2, 4, 4],"float64"))'
  - name: multi-tensor-missing-gradient
    steps:
      - 'p = Tensor([1, 1],"float32",values=[1.0])'
      - 'q = Tensor([1, 1],"float32",values=[1.0])'
      - 'optimizer = paddle.optimizer.Momentum(parameters=list[p,q,], use_multi_tensor=True)'
      - 'p.backward(Tensor([1, 1],"float32",values=[1.0]))'
      - 'q.backward(Tensor([1, 1],"float32",values=[1.0]))'
      - 'optimizer.step()'
      - 'optimizer.clear_grad(set_to_zero=False)'
      - 'p.backward(Tensor([1, 1],"float32",values=[1.0]))'
      - 'optimizer.step()'
    grad: false
  - name: number-is-not-1-d
    call: 'paddle.distribution.Binomial(1, 0.375).variance'
    grad: false
  - name: number-is-not-1-d
    call: 'paddle.distribution.Binomial(1, 0.5).mean'
    grad: false
  - name: number-is-not-1-d
    call: 'paddle.distribution.Binomial(1, 0.125).batch_shape'
    grad: false
  - name: number-is-not-1-d
    call: 'paddle.distribution.Binomial(1, 0.625).entropy()'
    grad: false
  - name: number-is-not-1-d
    call: 'paddle.distribution.Binomial(1, 0.75).sample()'
    grad: false
  - name: number-is-not-1-d
    call: 'paddle.distribution.StudentT(5.0, -2.25, 1.0).sample()'
    grad: false
  - name: number-is-not-1-d
    call: 'paddle.distribution.StudentT(1.25, -2.0, 1.625).batch_shape'
    grad: false
  - name: number-is-not-1-d
    call: 'paddle.distribution.StudentT(5.125, -0.125, 1.0).entropy()'
    grad: false
  - name: optimizer-settings-in-float32
    steps:
      - 'q = Tensor([],"float64",values=[1.0])'
      - 'optimizer = paddle.optimizer.Adamax(parameters=list[q,])'
      - 'q.backward(Tensor([],"float64",values=[1.0]))'
      - 'optimizer.step()'
    grad: false
  - name: optimizer-settings-in-float32
    steps:
      - 'p = Tensor([1, 2],"float64",values=[1.0,2.0])'
      - 'optimizer = paddle.optimizer.Lamb(parameters=list[p,])'
      - 'p.backward(Tensor([1, 2],"float64",values=[1.0,2.0]))'
      - 'optimizer.step()'
    grad: false
  - name: optimizer-settings-in-float32
    steps:
      - 'p = Tensor([1, 1],"float64",values=[1.0])'
      - 'optimizer = paddle.optimizer.Momentum(parameters=list[p,])'
      - 'paddle.nn.functional.embedding(Tensor([1],"int64",values=[0]), p, sparse=True).backward(Tensor([1, 1],"float64",values=[1.0]))'
      - 'optimizer.step()'
      - 'optimizer.step()'
    grad: false
  - name: optimizer-settings-in-float32
    steps:
      - 'p = Tensor([1, 1],"float64",values=[1.0])'
      - 'optimizer = paddle.optimizer.NAdam(parameters=list[p,])'
      - 'p.backward(Tensor([1, 1],"float64",values=[1.0]))'
      - 'optimizer.step()'
    grad: false
  - name: optimizer-settings-in-float32
    steps:
      - 'p = Tensor([4, 2],"float64",values=[1.8692122978021608,-1.3059319169202694,-2.1387761063398565,-1.2950070871477966,0.778851309304633,-2.7698932308909994,-1.9283156275250661,-1.7072241212420063])'
      - 'optimizer = paddle.optimizer.RAdam(parameters=list[p,])'
      - 'p.backward(Tensor([4, 2],"float64",values=[0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0]))'
      - 'optimizer.step()'
      - 'optimizer.clear_grad(set_to_zero=False)'
      - 'p.backward(Tensor([4, 2],"float64",values=[1.7869621974902516,2.3990774915401163,1.107468431076609,-1.1521241783245935,-1.393831720551785,2.07225153423619,2.63220123617256,-2.8967905398859206]))'
      - 'optimizer.step()'
  - name: parameters-not-broadcast
    call: 'paddle.distribution.Gamma(Tensor([],"float32",values=[1.0]), Tensor([1, 1, 1],"float32",values=[1.0])).batch_shape'
    grad: false
  - name: parameters-not-broadcast
    call: 'paddle.distribution.Gamma(Tensor([],"float32"), Tensor([2, 2, 5],"float32")).sample()'
  - name: parameters-not-broadcast
    call: 'paddle.distribution.Gamma(Tensor([3],"float32",values=[1.0,2.0,3.0]), Tensor([2],"float32",values=[1.0,2.0])).batch_shape'
    grad: false
  - name: parameters-not-broadcast
    call: 'paddle.distribution.Gamma(Tensor([],"float32",values=[1.0]), Tensor([1],"float32",values=[1.0])).sample(shape=list[1,])'
    grad: false
  - name: parameters-not-broadcast
    call: 'paddle.distribution.Gamma(Tensor([],"float32",values=[1.5157189]), Tensor([3],"float32",values=[1.8355013,1.8303187,0.49251613])).rsample(shape=list[2,])'
    grad: false
  - name: parameters-not-broadcast
    call: 'paddle.distribution.LogNormal(Tensor([1, 1, 1],"float32",values=[1.0]), Tensor([2, 1, 1],"float32",values=[1.0,2.0])).batch_shape'
    grad: false
  - name: parameters-not-broadcast
    call: 'paddle.distribution.LogNormal(Tensor([],"float32",values=[1.0]), Tensor([3, 2, 3],"float32",values=[1.9677477,1.5850253,1.488642,0.76602125,1.2294909,0.8006733,0.9177215,0.26706645,1.8660696,1.9105886,1.8303221,0.93884146,1.0106908,1.906598,0.2753614,1.03689,1.8532026,0.6383454])).rsample()'
    grad: false
  - name: parameters-not-broadcast
    call: 'paddle.distribution.Normal(Tensor([1],"float32",values=[1.0]), Tensor([2],"float32",values=[1.0,2.0])).batch_shape'
    grad: false
  - name: parameters-not-broadcast
    call: 'paddle.distribution.Normal(Tensor([1, 1, 0],"float32"), Tensor([1, 1, 2],"float32",values=[1.0,2.0])).variance'
    grad: false
  - name: parameters-not-broadcast
    call: 'paddle.distribution.Normal(Tensor([2, 1, 1],"float32",values=[1.0,2.0]), Tensor([1, 1, 1],"float32",values=[1.0])).variance'
    grad: false
  - name: parameters-not-broadcast
    call: 'paddle.distribution.Normal(Tensor([],"float32",values=[1.0]), Tensor([1, 1],"float32",values=[1.0])).mean'
    grad: false
  - name: parameters-not-broadcast
    call: 'paddle.distribution.Normal(Tensor([1, 3, 1],"float32",values=[1.0,2.0,3.0]), Tensor([1, 2, 1],"float32",values=[1.0,2.0])).event_shape'
    grad: false
  - name: parameters-not-broadcast
    steps:
      - 'base = paddle.distribution.Normal(Tensor([1, 2],"float32",values=[1.0,2.0]), Tensor([1, 1, 3],"float32",values=[1.0,2.0,3.0]))'
      - 'transforms = paddle.distribution.ExpTransform()'
      - 'paddle.distribution.TransformedDistribution(base, list[transforms,]).batch_shape'
    grad: false
  - name: parameters-not-broadcast
    steps:
      - 'base = paddle.distribution.Normal(Tensor([1, 2],"float32",values=[1.0,2.0]), Tensor([1, 1, 3],"float32",values=[1.0,2.0,3.0]))'
      - 'transforms = paddle.distribution.StickBreakingTransform()'
      - 'paddle.distribution.TransformedDistribution(base, list[transforms,]).event_shape'
    grad: false
  - name: parameters-not-broadcast
    call: 'paddle.distribution.Uniform(Tensor([],"float32",values=[-0.48]), Tensor([1],"float32",values=[1.0])).batch_shape'
    grad: false
  - name: parameters-not-broadcast
    call: 'paddle.distribution.Uniform(Tensor([2],"float32",values=[-1.1,-0.54]), Tensor([3],"float32",values=[1.0,2.0,3.0])).batch_shape'
    grad: false
  - name: parameters-not-broadcast
    call: 'paddle.distribution.Gamma(Tensor([2],"float32",values=[1.0,2.0]), Tensor([0],"float32")).batch_shape'
    grad: false
  - name: parameters-not-broadcast
    call: 'paddle.distribution.Gamma(Tensor([],"float32",values=[1.0]), Tensor([1, 1, 1],"float32",values=[1.0])).rsample(shape=list[1,])'
    grad: false
  - name: parameters-not-broadcast
    call: 'paddle.distribution.LogNormal(Tensor([1],"float32",values=[1.0]), Tensor([3, 1],"float32",values=[1.1,1.1,1.0])).rsample(shape=list[2,])'
    grad: false
  - name: parameters-not-broadcast
    call: 'paddle.distribution.Normal(Tensor([],"float32",values=[1.0]), Tensor([1, 1],"float32",values=[1.0])).batch_shape'
    grad: false
  - name: precision-matrix-gradient
    steps:
      - 'other = paddle.distribution.MultivariateNormal(loc=Tensor([1, 1, 1],"float32",values=[1.0]), precision_matrix=Tensor([1, 1],"float32"))'
      - 'paddle.distribution.MultivariateNormal(Tensor([1, 1, 1],"float32",values=[1.0]), precision_matrix=Tensor([1, 1],"float32")).kl_divergence(other)'
  - name: precision-matrix-gradient
    call: 'paddle.distribution.MultivariateNormal(Tensor([1],"float32",values=[1.0]), precision_matrix=Tensor([1, 1],"float32")).prob(Tensor([1],"float32",values=[1.0]))'
  - name: precision-matrix-gradient
    call: 'paddle.distribution.MultivariateNormal(Tensor([1],"float32",values=[1.0]), precision_matrix=Tensor([1, 1],"float32")).entropy()'
  - name: precision-matrix-gradient
    call: 'paddle.distribution.MultivariateNormal(Tensor([1],"float32",values=[1.0]), precision_matrix=Tensor([1, 1],"float32")).variance'
  - name: rnn-frozen-weight-raises
    call: 'paddle.nn.LSTM(4, 3, num_layers=3, direction="bidirect", time_major=True, dropout=0.0).with_state(part_0_cell_fw_weight_hh=Tensor([12, 3],"float32",grad=False), part_0_cell_fw_bias_ih=Tensor([12],"float32",grad=False), part_0_cell_fw_bias_hh=Tensor([12],"float32",grad=False), part_0_cell_bw_bias_ih=Tensor([12],"float32",grad=False), part_0_cell_bw_bias_hh=Tensor([12],"float32",grad=False), part_1_cell_fw_bias_hh=Tensor([12],"float32",grad=False), part_1_cell_bw_weight_hh=Tensor([12, 3],"float32",grad=False), part_1_cell_bw_bias_ih=Tensor([12],"float32",grad=False), part_1_cell_bw_bias_hh=Tensor([12],"float32",grad=False), part_2_cell_fw_weight_ih=Tensor([12, 6],"float32",grad=False), part_2_cell_fw_weight_hh=Tensor([12, 3],"float32",grad=False), part_2_cell_fw_bias_ih=Tensor([12],"float32",grad=False), part_2_cell_fw_bias_hh=Tensor([12],"float32",grad=False), part_2_cell_bw_bias_ih=Tensor([12],"float32",grad=False)).eval()(Tensor([4, 5, 4],"float32"), sequence_length=Tensor([5],"int32"))'
    grad: {outputs: [1], cotangent: ones}
  - name: rnn-frozen-weight-raises
    call: 'paddle.nn.SimpleRNN(1, 2, num_layers=2, direction="bidirect").with_state(part_1_cell_bw_bias_ih=Tensor([2],"float32",values=[-0.79119647,-0.24966434],grad=False))(Tensor([1, 1, 1],"float32",values=[1.4788412]))'
  - name: rnn-no-backward-in-eval
    call: 'paddle.nn.GRU(1, 1).eval()(Tensor([1, 1, 1],"float32",values=[1.0]))'
  - name: rnn-no-backward-in-eval
    steps:
      - 'layer = paddle.nn.GRU(1, 1)'
      - 'saved = layer.state_dict()'
      - 'loaded = paddle.nn.GRU(1, 1)'
      - 'loaded.set_state_dict(saved)'
      - 'loaded.eval()'
      - 'loaded(Tensor([1, 1, 1],"float32",values=[0.12292095273733139]))'
  - name: rnn-no-backward-in-eval
    steps:
      - 'layer = paddle.nn.LSTM(1, 1)'
      - 'saved = layer.state_dict()'
      - 'loaded = paddle.nn.LSTM(1, 1)'
      - 'loaded.set_state_dict(saved)'
      - 'loaded.eval()'
      - 'loaded(Tensor([1, 1, 1],"float32",values=[-0.80377823]))'
  - name: rnn-no-backward-in-eval
    call: 'paddle.nn.SimpleRNN(1, 1).eval()(Tensor([1, 1, 1],"float32",values=[1.0]))'
  - name: rnn-no-backward-in-eval
    steps:
      - 'layer = paddle.nn.SimpleRNN(5, 2, num_layers=3, dropout=0.0)'
      - 'layer(Tensor([3, 2, 5],"float32"))'
      - 'saved = layer.state_dict()'
      - 'loaded = paddle.nn.SimpleRNN(5, 2, num_layers=3, dropout=0.0)'
      - 'loaded.set_state_dict(saved)'
      - 'loaded.eval()'
      - 'loaded(Tensor([3, 2, 5],"float32"))'
  - name: rnn-of-empty-batch
    call: 'paddle.nn.GRU(1, 1)(Tensor([0, 1, 1],"float32"))'
    grad: false
  - name: rnn-of-empty-batch
    call: 'paddle.nn.SimpleRNN(1, 1, direction="bidirectional")(Tensor([0, 1, 1],"float32"))'
    grad: false
  - name: rnn-of-empty-batch
    call: 'paddle.nn.SimpleRNN(1, 1)(Tensor([0, 1, 1],"float32"))'
  - name: rnn-of-no-steps-crashes
    call: 'paddle.nn.GRU(1, 1)(Tensor([1, 0, 1],"float32"))'
    grad: false
  - name: rnn-reverse-gradient-of-short-sequences
    call: 'paddle.nn.GRU(5, 1, direction="bidirectional", time_major=True, dropout=0.0)(Tensor([4, 1, 5],"float32"), initial_states=Tensor([2, 1, 1],"float32",grad=False), sequence_length=Tensor([1],"int64"))'
  - name: rnn-reverse-gradient-of-short-sequences
    call: 'paddle.nn.LSTM(2, 65, num_layers=2, direction="bidirect", dropout=0.0)(Tensor([2, 3, 2],"float64"), initial_states=tuple(Tensor([4, 2, 65],"float64"),Tensor([4, 2, 65],"float64"),), sequence_length=Tensor([2],"int64"))'
  - name: rnn-reverse-gradient-of-short-sequences
    call: 'paddle.nn.SimpleRNN(4, 4, num_layers=2, direction="bidirect", time_major=True, dropout=0.0)(Tensor([4, 2, 4],"float64",layout="transposed"), initial_states=Tensor([4, 2, 4],"float64",layout="transposed"), sequence_length=Tensor([2],"int32"))'
  - name: rnn-without-features-raises
    call: 'paddle.nn.GRU(0, 1)(Tensor([1, 1, 0],"float32"))'
    grad: false
  - name: rprop-master-weights
    steps:
      - 'p = Tensor([1, 1],"bfloat16",values=[1.0])'
      - 'optimizer = paddle.optimizer.SGD(learning_rate=0.5, multi_precision=True, parameters=list[p,])'
      - 'p.backward(Tensor([1, 1],"bfloat16",values=[1.0]))'
      - 'optimizer.step()'
    grad: false
  - name: rprop-of-empty-parameter
    steps:
      - 'p = Tensor([1, 0],"float32")'
      - 'q = Tensor([],"float32",values=[1.0])'
      - 'optimizer = paddle.optimizer.Rprop(parameters=list[p,q,])'
      - 'p.backward(Tensor([1, 0],"float32"))'
      - 'q.backward(Tensor([],"float32",values=[1.0]))'
      - 'optimizer.step()'
    grad: false
  - name: sigmoid-determinant-loses-digits
    call: 'paddle.distribution.SigmoidTransform().forward_log_det_jacobian(Tensor([1],"float64",values=[21.0]))'
  - name: sparse-batch-norm-needs-both-affine-tensors
    call: 'paddle.sparse.nn.BatchNorm(1).with_state(weight=Tensor([1],"float32",values=[1.0],grad=False))(Tensor([1, 2, 1, 1, 1],"float32"))'
  - name: spectral-norm-gradient
    call: 'paddle.nn.SpectralNorm(list[2,2,], eps=0.0, dtype="float64")(Tensor([2, 2],"float64",values=[1.0,2.0,3.0,4.0]))'
  - name: stacked-rnn-without-bias-raises
    call: 'paddle.nn.LSTM(2, 3, num_layers=3, bias_ih_attr=False)(Tensor([1, 1, 2],"float32",values=[2.5083835124969482,0.7995802760124207]))'
    grad: false
  - name: stacked-rnn-without-bias-raises
    call: 'paddle.nn.SimpleRNN(3, 3, direction="bidirectional", time_major=True, dropout=0.0, bias_ih_attr=False, bias_hh_attr=False)(Tensor([2, 4, 3],"float64",layout="transposed"))'
  - name: stick-breaking-float32
    steps:
      - 'transforms2 = paddle.distribution.StickBreakingTransform()'
      - 'paddle.distribution.ChainTransform(list[transforms2,]).forward(Tensor([2],"float64",values=[1.0,1.0]))'
  - name: stick-breaking-float32
    steps:
      - 'transforms = paddle.distribution.AffineTransform(Tensor([],"float64",values=[1.0]), Tensor([],"float64"))'
      - 'transforms2 = paddle.distribution.StickBreakingTransform()'
      - 'paddle.distribution.ChainTransform(list[transforms,transforms2,]).inverse(Tensor([3],"float64"))'
  - name: stick-breaking-float32
    call: 'paddle.distribution.StickBreakingTransform().inverse(Tensor([1, 1, 3],"float64"))'
    grad: false
  - name: stick-breaking-float32
    call: 'paddle.distribution.StickBreakingTransform().forward_log_det_jacobian(Tensor([1, 1, 2],"float64",values=[1.0,2.0]))'
  - name: uniform-excludes-its-low-end
    call: 'paddle.distribution.Uniform(list[list[list[-1.625,-0.75,-1.75,-1.625,-1.875,-0.375,-0.75,-0.125,-0.5,-1.125,-0.875,-1.375,-1.375,-1.0,-0.625,-1.375,-1.5,-1.875,-1.25,-1.125,-0.125,-1.0,-0.75,-1.375,-1.25,-0.75,-0.625,-0.25,-0.125,-0.25,-0.75,-0.125,-0.125,-1.625,-1.625,-1.25,-0.75,-0.875,-1.125,-1.75,-1.625,-0.875,-1.75,-1.25,-1.375,-0.625,-1.875,-1.75,-1.75,-0.75,-1.75,-1.875,-0.125,-1.0,-1.875,-0.5,-1.25,-1.5,-0.875,-1.75,-0.5,-1.625,-1.125,-0.875,-0.375,-1.375,-1.125,-1.0,-0.875,-1.375,-0.5,-1.875,-1.25,-0.375,-0.375,-0.125,-0.875,-1.875,-0.875,-1.5,-1.75,-0.5,-0.875,-0.625,-1.75,-1.75,-1.5,-1.875,-0.25,-1.0,-1.25,-1.375,-0.125,-1.25,-1.0,-0.5,-1.875,-1.625,-0.25,-0.625,-1.75,-1.0,-1.75,-0.25,-1.625,-1.25,-0.625,-0.5,-0.25,-0.375,-1.875,-1.75,-0.75,-1.625,-1.375,-1.125,-1.0,-1.0,-0.75,-0.5,-0.5,-1.0,-0.375,-0.375,-1.75,-1.0,-0.25,-1.5,-1.25,-1.0,-1.25,-1.5,-1.0,-1.0,-0.125,-0.875,-1.0,-1.5,-1.875,-1.375,-1.0,-1.125,-1.375,-0.875,-1.5,-1.75,-0.125,-0.375,-0.375,-0.5,-0.75,-0.625,-1.0,-0.75,-0.875,-0.375,-1.625,-0.5,-1.875,-1.375,-0.875,-1.125,-0.875,-1.25,-1.625,-0.125,-0.5,-0.5,-1.5,-0.875,-0.75,-1.5,-1.25,-0.125,-0.625,-1.75,-1.375,-0.25,-0.5,-0.25,-1.25,-0.5,-0.875,-1.5,-1.375,-1.375,-0.875,-0.125,-1.5,-0.25,-1.5,-1.875,-1.625,-0.375,-0.125,-0.875,-1.125,-0.5,-0.125,-0.25,-0.25,-1.375,-1.0,-1.0,-0.375,-1.25,-0.75,-0.5,-1.5,-0.25,-1.875,-1.5,-0.375,-0.375,-0.875,-1.625,-1.125,-0.875,-0.75,-1.375,-1.625,-0.5,-1.625,-1.375,-1.75,-0.375,-0.25,-0.75,-1.625,-1.875,-1.5,-0.25,-1.5,-0.5,-0.375,-1.125,-0.5,-1.125,-1.875,-0.25,-1.75,-0.875,-0.75,-0.625,-0.875,-0.375,-1.375,-1.375,-1.0,-1.0,-1.875,-1.0,-1.625,-1.0,-0.75,-0.625,-0.75,-0.25,-0.5,-1.375,-1.125,-0.25,-0.125,-0.125,-0.875,-1.375,-1.0,-1.0,-0.75,-1.625,-0.75,-0.5,-1.875,-0.75,-1.25,-0.125,-1.125,-1.5,-0.375,-1.625,-1.625,-1.375,-0.75,-0.875,-1.75,-0.375,-1.5,-1.625,-1.375,-0.625,-1.5,-1.875,-1.375,-0.875,-1.25,-1.625,-1.375,-0.75,-0.875,-1.375,-1.875,-0.75,-1.125,-0.625,-0.875,-0.75,-1.75,-0.625,-0.5,-1.875,-0.75,-0.25,-0.875,-1.75,-1.125,-0.25,-0.25,-1.75,-1.25,-1.5,-1.0,-1.0,-1.875,-1.75,-0.5,-1.75,-1.875,-1.0,-1.375,-1.625,-1.5,-1.75,-0.625,-1.375,-0.5,-0.125,-1.625,-0.75,-1.625,-1.75,-0.875,-1.625,-0.25,-0.125,-1.125,-0.25,-0.25,-1.625,-0.75,-1.875,-1.125,-0.625,-0.75,-1.25,-1.875,-0.25,-1.75,-0.5,-0.5,-1.0,-0.75,-1.0,-0.375,-0.5,-1.5,-1.375,-1.375,-0.625,-1.625,-0.875,-0.625,-0.875,-0.75,-1.125,-0.625,-1.75,-0.375,-0.25,-0.5,-0.375,-1.875,-1.125,-0.625,-0.875,-1.125,-0.625,-1.25,-1.5,-1.5,-1.125,-0.875,-1.125,-1.875,-1.625,-1.5,-1.75,-0.25,-1.25,-1.75,-0.125,-1.75,-1.625,-1.125,-1.25,-1.125,-1.75,-1.5,-1.875,-1.25,-0.125,-1.375,-0.375,-0.75,-0.5,-1.75,-0.375,-1.75,-1.5,-1.0,-0.125,-1.0,-0.5,-0.375,-1.75,-1.5,-0.875,-1.125,-0.75,-1.375,-1.625,-0.5,-1.625,-0.25,-1.75,-0.375,-1.375,-0.625,-0.625,-0.875,-1.25,-1.875,-1.75,-1.125,-1.0,-1.25,-1.75,-0.375,-1.375,-1.0,-1.375,-0.375,-0.5,-1.375,-1.0,-1.125,-1.5,-0.75,-1.25,-0.25,-1.125,-0.5,-0.25,-1.5,-0.25,-0.375,-1.375,-1.0,-0.625,-1.25,-0.125,-1.75,-0.75,-1.5,-0.875,-0.75,-1.25,-0.125,-1.125,-1.125,-1.75,-1.75,-0.5,-0.125,-1.625,-1.125,-0.875,-1.125,-1.75,-0.125,-0.5,-1.875,-0.75,-1.375,-1.75,-1.25,-0.375,-0.875,-1.125,-1.25,-0.25,-1.5,-1.0,-1.25,-0.125,-0.125,-0.875,-1.25,-0.625,-0.875,-1.25,-0.375,-1.5,-1.375,-1.375,-0.125,-1.125,-1.875,-0.5,-1.25,-0.875,-0.25,-0.25,-0.5,-0.75,-0.75,-1.0,-0.5,-1.375,-0.125,-1.125,-0.375,-0.125,-1.625,-1.625,-0.375,-1.625,-1.375,-0.625,-1.5,-0.125,-0.875,-0.625,-0.125,-0.875,-1.875,-1.875,-1.5,-0.75,-0.875,-0.5,-0.375,-0.625,-1.5,-0.125,-0.75,-0.875,-0.5,-0.75,-1.5,-1.125,-1.5,-0.5,-0.125,-1.25,-1.375,-0.25,-0.875,-0.125,-0.125,-1.625,-0.375,-1.75,-1.375,-0.375,-1.625,-0.875,-1.875,-1.625,-0.125,-0.125,-0.5,-0.125,-1.875,-0.25,-0.625,-0.25,-0.5,-1.75,-1.75,-0.125,-1.125,-1.25,-1.25,-1.375,-1.375,-0.5,-1.875,-1.0,-0.625,-1.125,-1.625,-1.625,-0.625,-0.125,-0.25,-0.375,-0.75,-0.125,-1.5,-1.0,-1.75,-1.875,-1.875,-1.25,-1.625,-0.875,-1.125,-0.5,-0.875,-0.375,-1.5,-1.875,-1.75,-1.25,-0.625,-1.25,-0.125,-1.875,-1.375,-0.125,-1.125,-1.75,-1.625,-0.125,-0.375,-1.25,-1.5,-1.0,-0.625,-1.25,-0.375,-1.625,-1.375,-0.5,-1.375,-1.625,-0.75,-1.375,-1.5,-1.5,-1.125,-1.375,-1.375,-1.75,-1.0,-1.625,-1.125,-1.75,-0.875,-0.25,-1.125,-1.625,-1.0,-0.25,-1.375,-0.5,-0.625,-0.75,-1.0,-1.875,-0.875,-1.625,-0.375,-0.625,-1.5,-0.5,-0.75,-1.375,-1.5,-1.625,-0.75,-0.125,-0.125,-0.75,-1.375,-0.5,-1.0,-1.75,-0.125,-1.375,-1.25,-0.25,-0.625,-1.375,-0.375,-0.25,-0.5,-1.75,-1.625,-1.125,-0.125,-1.0,-1.125,-1.125,-0.875,-1.5,-0.5,-1.0,-1.625,-0.375,-1.5,-0.875,-1.375,-1.75,-0.75,-0.625,-1.375,-1.125,-0.125,-0.25,-1.75,-0.375,-1.0,-0.375,-1.625,-1.875,-0.625,-1.75,-1.375,-0.5,-1.5,-0.875,-0.875,-1.0,-1.625,-0.125,-0.875,-1.0,-0.5,-1.875,-1.25,-0.625,-0.875,-0.375,-1.25,-0.625,-1.0,-1.125,-1.625,-1.75,-0.75,-0.5,-1.125,-1.75,-1.625,-0.125,-1.375,-0.625,-1.5,-0.375,-1.125,-0.125,-1.125,-1.0,-0.75,-1.125,-1.25,-0.5,-0.75,-0.375,-1.0,-1.125,-0.125,-0.875,-1.0,-0.625,-0.125,-0.875,-1.5,-1.125,-1.125,-1.875,-1.75,-1.625,-1.625,-1.125,-0.875,-0.875,-1.125,-0.625,-0.5,-0.25,-1.125,-1.125,-0.625,-1.375,-1.375,-1.75,-0.375,-0.375,-1.375,-0.125,-1.0,-0.625,-1.875,-0.375,-0.25,-1.75,-1.125,-0.25,-1.25,-1.25,-0.875,-1.75,-0.375,-0.875,-0.375,-1.25,-0.625,-0.375,-1.75,-0.375,-1.375,-0.75,-1.5,-1.125,-1.125,-1.125,-0.5,-0.25,-0.875,-0.375,-1.375,-1.375,-1.125,-1.5,-0.125,-1.75,-0.25,-1.625,-0.875,-0.375,-1.625,-1.5,-0.5,-1.75,-1.625,-0.875,-0.75,-0.375,-1.75,-0.5,-1.5,-0.25,-1.75,-1.25,-0.125,-0.375,-1.375,-1.375,-0.625,-1.75,-1.0,-1.875,-1.875,-0.25,-0.625,-0.875,-1.25,-1.75,-0.625,-1.75,-1.5,-0.375,-1.75,-0.625,-1.625,-0.25,-0.75,-1.5,-1.875,-0.25,-1.375,-0.25,-1.875,-1.875,-1.5,-1.0,-0.125,-0.375,-0.375,-1.75,-0.5,-1.375,-1.625,-1.625,-1.0,-1.625,-1.875,-0.5,-0.625,-1.0,-1.625,-1.5,-0.875,-0.375,-0.5,-0.5,-1.0,-1.875,-1.5,-0.625,-0.375,-0.125,-1.75,-1.125,-0.375,-1.625,-1.625,-0.875,-1.625,-1.125,-1.125,-0.125,-1.375,-0.375,-1.125,-1.25,-1.75,-0.25,-1.25,-0.75,-0.375,-0.75,-1.25,-0.25,-0.125,-0.25,-1.75,-0.375,-0.75,-1.0,-0.125,-0.375,-1.5,-0.625,-1.25,-1.875,-0.625,-1.625,-1.625,-1.125,-0.625,-1.75,-1.875,-0.5,-0.25,-1.625,-0.25,-0.75,-1.5,-1.25,-0.625,-0.75,-1.25,-1.625,-1.125,-1.125,-0.625,-0.25,-0.5,-0.375,-1.5,-0.125,-0.25,-0.125,-1.375,-0.5,-1.375,-1.125,-0.75,-1.125,-1.625,-1.375,-1.375,-1.875,-0.875,-1.75,-1.75,-0.75,-0.125,-0.5,-1.5,-0.25,-1.375,-1.0,-0.875,-1.25,-0.75,-0.25,-0.5,-0.5,-1.375,-1.25,-1.875,-0.125,-0.125,-1.5,-0.625,-0.875,-1.0,-0.25,-1.25,-0.5,-0.125,-0.125,-1.375,-0.875,-0.125,-0.25,-0.375,-1.625,-1.5,-1.5,-1.375,-1.0,-1.875,-1.75,-1.625,-0.625,-1.125,-1.375,-1.0,-1.875,-1.5,-0.125,-0.25,-0.25,-1.625,-1.0,-1.375,-0.125,-1.5,-1.125,-0.75,-1.125,-0.75,-0.5,-0.5,-0.5,-1.75,-1.375,-0.5,-0.625,-0.25,-1.875,],list[-0.25,-0.625,-0.75,-1.25,-0.125,-0.75,-1.5,-1.5,-1.375,-0.5,-0.625,-0.125,-0.625,-1.125,-1.625,-0.25,-0.375,-1.0,-1.5,-0.5,-1.125,-1.75,-0.125,-1.0,-1.5,-0.125,-1.875,-0.75,-0.5,-1.125,-1.0,-1.25,-0.5,-0.625,-1.625,-1.25,-0.625,-0.625,-0.5,-1.375,-0.5,-1.5,-0.125,-0.25,-1.875,-1.375,-1.875,-1.875,-0.125,-1.625,-0.375,-1.375,-1.125,-1.375,-0.875,-0.625,-1.75,-0.5,-0.625,-1.25,-1.25,-0.375,-1.625,-1.0,-0.25,-0.25,-1.625,-1.125,-1.375,-0.75,-1.5,-1.375,-1.0,-1.25,-0.375,-1.75,-0.375,-1.25,-1.875,-0.625,-1.125,-0.5,-1.875,-0.125,-1.75,-0.875,-1.0,-0.75,-0.375,-0.75,-1.75,-0.25,-0.125,-1.875,-0.375,-1.875,-0.75,-0.5,-0.5,-0.5,-0.25,-1.375,-0.75,-0.125,-1.25,-0.875,-0.875,-0.5,-0.625,-1.625,-0.25,-0.125,-1.625,-0.5,-0.75,-0.125,-1.125,-0.375,-1.875,-1.75,-0.5,-1.125,-0.75,-0.625,-1.25,-1.125,-1.25,-1.5,-1.875,-1.0,-0.125,-1.5,-0.5,-1.875,-0.75,-1.5,-1.5,-1.875,-1.125,-1.75,-1.5,-1.0,-1.875,-1.75,-0.875,-0.25,-0.75,-0.5,-0.75,-0.375,-0.875,-0.25,-0.75,-1.5,-0.875,-1.875,-0.5,-0.75,-1.5,-1.125,-1.25,-0.25,-1.0,-0.125,-1.0,-1.25,-0.75,-1.5,-0.5,-0.5,-1.25,-1.375,-0.375,-0.75,-1.125,-0.625,-1.5,-1.5,-1.25,-0.875,-0.25,-1.375,-0.375,-0.25,-0.875,-1.25,-1.75,-0.375,-1.25,-0.75,-1.75,-0.25,-1.625,-0.875,-1.125,-1.75,-0.875,-0.5,-1.25,-1.25,-1.75,-1.875,-0.75,-0.5,-1.375,-1.375,-0.75,-0.625,-0.75,-0.375,-1.125,-0.625,-1.25,-1.625,-0.625,-0.25,-1.5,-0.875,-0.5,-0.875,-0.125,-1.625,-1.25,-1.75,-0.75,-0.875,-1.875,-0.5,-1.375,-0.5,-1.0,-1.625,-1.0,-1.75,-0.5,-0.125,-1.875,-0.375,-0.75,-1.125,-1.5,-1.125,-1.375,-1.375,-0.125,-1.0,-1.875,-1.25,-0.625,-0.5,-1.625,-1.375,-1.75,-1.125,-1.625,-0.875,-1.625,-1.75,-0.5,-1.375,-1.25,-0.125,-0.875,-0.25,-1.375,-1.75,-1.25,-1.25,-0.625,-0.375,-1.75,-0.375,-0.5,-1.875,-0.75,-1.125,-0.375,-1.375,-1.0,-0.25,-1.25,-1.25,-1.375,-0.375,-1.375,-1.125,-1.0,-0.25,-0.5,-1.0,-0.625,-1.875,-1.75,-0.125,-1.5,-0.625,-1.375,-1.375,-0.625,-1.25,-1.875,-1.0,-0.75,-1.5,-0.75,-0.375,-0.125,-0.75,-1.375,-1.75,-1.5,-0.875,-0.25,-1.5,-0.25,-0.75,-0.125,-0.125,-0.25,-1.75,-1.75,-1.25,-0.75,-1.875,-1.875,-1.875,-1.125,-0.875,-0.625,-0.25,-0.625,-1.625,-0.125,-1.5,-0.5,-0.5,-0.625,-1.375,-1.625,-0.875,-1.75,-1.25,-1.625,-0.125,-1.5,-1.25,-1.125,-1.25,-1.25,-1.375,-0.25,-0.375,-1.125,-1.875,-0.625,-0.875,-1.375,-1.875,-0.375,-1.625,-1.375,-0.5,-1.625,-1.625,-0.5,-1.25,-1.875,-1.0,-0.625,-1.25,-1.625,-1.75,-0.5,-1.125,-0.625,-1.75,-1.75,-1.75,-0.5,-0.5,-1.75,-0.875,-0.75,-1.0,-0.75,-0.75,-0.75,-0.875,-1.5,-1.25,-0.875,-1.25,-1.375,-0.5,-1.125,-1.25,-0.375,-1.0,-1.0,-1.875,-1.0,-1.75,-0.375,-0.875,-1.5,-1.25,-0.25,-0.75,-0.375,-1.625,-1.375,-1.75,-1.125,-1.75,-1.375,-0.25,-0.375,-1.75,-0.5,-0.125,-1.25,-0.75,-1.625,-1.5,-1.0,-0.75,-0.875,-1.5,-1.5,-1.125,-1.875,-1.25,-0.375,-1.75,-0.625,-0.375,-1.125,-1.5,-0.25,-1.875,-1.75,-0.375,-0.125,-0.625,-1.0,-1.5,-1.75,-0.625,-0.25,-1.5,-1.625,-1.625,-1.5,-0.125,-0.125,-0.75,-0.5,-0.875,-0.375,-1.875,-1.625,-0.75,-1.25,-0.875,-1.375,-0.625,-1.875,-0.625,-1.875,-1.875,-0.5,-1.75,-1.25,-1.625,-0.625,-0.375,-1.75,-1.375,-1.0,-1.5,-0.75,-0.875,-1.5,-0.875,-1.75,-1.375,-1.125,-0.25,-1.375,-1.375,-0.125,-1.25,-0.625,-1.875,-1.375,-1.25,-0.125,-1.125,-1.875,-0.125,-0.75,-0.125,-0.25,-0.5,-1.875,-1.125,-1.75,-1.0,-0.875,-1.0,-0.625,-1.875,-1.25,-1.625,-1.75,-0.625,-1.875,-1.75,-1.25,-0.375,-1.25,-0.5,-1.125,-1.875,-1.5,-1.125,-1.0,-0.875,-1.0,-1.25,-0.5,-1.5,-1.375,-0.25,-1.0,-0.875,-0.875,-1.0,-1.125,-0.625,-1.125,-1.625,-1.625,-0.125,-1.625,-1.75,-0.25,-0.5,-1.375,-0.75,-1.75,-1.375,-1.0,-0.875,-0.25,-1.0,-1.0,-0.75,-1.875,-1.0,-1.375,-0.75,-1.5,-0.25,-0.875,-0.25,-1.125,-0.25,-1.875,-0.625,-1.125,-1.5,-1.625,-0.375,-0.875,-1.625,-1.75,-1.875,-1.25,-0.125,-1.625,-1.5,-1.5,-0.5,-1.875,-0.375,-0.75,-0.375,-0.375,-1.625,-1.375,-0.5,-1.625,-1.625,-0.75,-1.375,-1.5,-0.75,-0.25,-1.75,-1.5,-1.875,-1.75,-1.5,-0.75,-0.375,-0.5,-1.25,-1.625,-0.625,-1.375,-0.375,-1.125,-1.125,-1.375,-1.625,-1.5,-1.75,-1.75,-1.625,-0.75,-0.5,-1.25,-0.5,-0.625,-1.625,-0.5,-1.625,-0.875,-1.625,-1.25,-0.5,-0.375,-1.75,-1.625,-1.875,-1.25,-1.75,-1.875,-1.0,-1.875,-0.375,-0.875,-1.25,-1.125,-1.625,-0.625,-0.25,-1.75,-0.625,-0.75,-1.75,-1.0,-1.25,-0.875,-1.5,-0.625,-0.5,-1.125,-1.625,-1.375,-0.125,-1.75,-1.25,-0.75,-0.25,-1.375,-0.125,-1.875,-1.5,-1.5,-1.125,-0.625,-1.0,-1.0,-1.375,-1.75,-0.25,-1.375,-1.375,-0.125,-1.375,-0.25,-0.5,-0.375,-1.625,-1.75,-0.25,-1.25,-1.0,-1.375,-0.25,-0.25,-0.375,-1.375,-0.875,-0.75,-1.75,-0.625,-1.375,-0.75,-1.125,-0.375,-1.625,-1.875,-0.375,-1.125,-1.0,-1.375,-0.125,-0.875,-1.875,-1.625,-1.375,-1.75,-1.0,-1.375,-0.875,-0.875,-1.25,-0.25,-1.25,-0.125,-1.125,-0.375,-0.875,-0.125,-1.25,-0.375,-1.375,-0.875,-1.375,-1.75,-0.375,-0.125,-1.25,-1.75,-0.5,-0.125,-1.75,-1.625,-0.25,-1.75,-1.5,-1.625,-1.0,-1.0,-0.875,-0.75,-1.125,-0.5,-1.125,-0.875,-1.25,-0.125,-1.75,-1.25,-0.375,-1.0,-1.125,-1.75,-0.375,-0.5,-0.5,-0.125,-0.875,-0.875,-1.25,-1.5,-1.375,-1.5,-1.625,-0.125,-1.125,-1.75,-0.5,-1.625,-0.25,-1.5,-0.5,-1.875,-1.0,-1.375,-1.625,-1.25,-0.875,-0.625,-0.125,-1.125,-1.5,-1.25,-1.875,-0.375,-1.0,-1.5,-0.375,-1.625,-0.625,-1.375,-1.625,-1.875,-0.125,-1.0,-1.0,-1.0,-0.75,-0.125,-1.875,-1.125,-1.625,-0.5,-1.75,-1.5,-1.75,-0.125,-0.375,-0.625,-1.75,-0.5,-0.125,-1.625,-0.125,-1.25,-1.5,-0.125,-0.375,-1.125,-0.875,-1.75,-0.25,-1.0,-0.625,-0.125,-0.75,-1.5,-1.875,-1.625,-0.125,-0.25,-0.5,-0.25,-1.75,-1.0,-1.875,-1.125,-0.25,-0.125,-1.0,-1.125,-0.125,-0.125,-1.625,-1.125,-1.25,-1.125,-0.375,-0.5,-0.75,-1.125,-1.375,-1.0,-1.375,-0.5,-1.125,-0.625,-1.625,-1.625,-0.125,-1.25,-1.0,-0.375,-0.25,-0.5,-0.5,-1.25,-0.25,-0.375,-0.75,-0.75,-1.25,-0.5,-0.375,-0.25,-1.375,-1.875,-0.25,-0.875,-0.625,-0.25,-1.625,-0.75,-0.125,-1.5,-0.5,-0.25,-1.5,-1.875,-0.5,-1.25,-0.5,-1.875,-0.75,-1.5,-0.5,-0.125,-0.875,-1.625,-0.375,-1.375,-0.375,-1.875,-1.375,-0.625,-1.625,-1.5,-1.625,-0.125,-1.375,-0.125,-1.875,-1.375,-1.25,-0.875,-1.5,-1.5,-1.5,-1.125,-1.125,-1.0,-0.375,-1.375,-0.875,-1.5,-1.625,-1.75,-1.625,-1.5,-0.5,-0.25,-1.375,-1.0,-0.75,-1.875,-0.75,-1.0,-0.625,-0.375,-1.25,-0.5,-1.25,-1.0,-1.125,-1.125,-0.375,-0.25,-0.5,-1.5,-0.875,-1.125,-0.25,-1.375,-1.0,-1.75,-0.625,-1.125,-1.375,-1.25,-0.125,-0.125,-1.5,-0.125,-1.25,-0.875,-1.125,-1.5,-0.875,-1.75,-1.5,-0.625,-1.5,-1.875,-1.5,-0.375,-0.25,-0.25,-0.125,-0.125,-0.25,-0.375,-0.375,-1.0,-1.625,-1.75,-1.125,-0.875,-0.75,-1.125,-1.0,-0.625,-1.125,-1.375,-0.125,-0.625,-1.5,-0.875,-1.5,-0.25,-1.875,-1.0,-0.5,-1.0,-0.125,-1.625,-0.125,-1.25,-1.125,-1.0,-1.125,-1.375,-0.75,-0.25,-0.25,-1.625,-1.5,-0.125,-1.5,-0.875,-1.625,-0.625,-0.375,-1.25,-0.75,-0.875,-1.5,-1.0,-0.75,-1.5,-1.125,-1.25,-1.625,-1.5,-0.125,-0.625,-0.625,-1.375,-0.875,-1.0,-1.625,-1.25,-1.75,-1.75,-0.375,-1.375,-1.25,-0.125,-1.0,],],list[list[-0.375,-1.5,-1.5,-1.75,-0.375,-0.875,-1.5,-0.125,-1.625,-1.75,-0.375,-0.75,-1.125,-0.625,-1.25,-0.125,-1.75,-0.625,-1.875,-0.125,-1.25,-1.875,-1.0,-0.625,-1.75,-1.875,-1.0,-1.875,-1.5,-1.875,-1.875,-0.75,-0.875,-0.875,-1.25,-1.375,-0.875,-1.0,-1.375,-0.125,-1.375,-1.0,-1.0,-0.75,-1.25,-1.125,-1.75,-0.25,-0.625,-0.625,-0.375,-1.25,-1.25,-1.375,-1.625,-0.375,-1.25,-1.75,-1.25,-0.5,-1.25,-0.25,-1.5,-1.5,-0.75,-0.375,-1.375,-1.0,-1.125,-0.5,-1.75,-1.25,-0.125,-0.375,-1.875,-0.625,-1.375,-0.5,-1.0,-1.625,-1.5,-0.375,-1.625,-0.25,-1.375,-0.375,-0.5,-0.75,-1.0,-0.5,-1.875,-1.75,-1.625,-1.125,-1.0,-0.5,-0.125,-1.625,-0.5,-0.875,-0.125,-1.375,-0.375,-1.625,-0.5,-1.5,-0.375,-0.375,-0.5,-1.25,-1.375,-1.0,-0.5,-1.0,-1.25,-0.75,-0.75,-0.5,-0.125,-1.25,-0.75,-0.5,-0.625,-1.5,-1.625,-1.75,-0.625,-1.75,-1.0,-1.375,-0.875,-0.625,-1.125,-1.375,-0.125,-1.875,-1.625,-0.875,-0.25,-1.625,-1.25,-1.875,-1.25,-0.875,-0.125,-0.625,-1.625,-1.625,-0.5,-0.625,-1.75,-1.875,-1.0,-1.625,-0.875,-1.875,-0.125,-0.25,-0.5,-1.75,-1.625,-0.375,-1.125,-1.75,-0.125,-1.0,-1.5,-1.625,-1.875,-1.125,-0.375,-0.25,-0.5,-1.125,-0.875,-0.5,-1.75,-1.75,-1.75,-0.5,-1.125,-1.75,-0.25,-1.25,-0.625,-0.125,-1.375,-1.75,-0.875,-0.25,-0.375,-0.625,-1.375,-0.25,-1.875,-0.25,-0.125,-1.75,-1.0,-0.75,-1.625,-0.875,-1.75,-1.625,-1.0,-0.375,-1.5,-0.125,-1.0,-0.75,-1.125,-1.0,-0.5,-1.625,-1.75,-1.375,-0.875,-0.625,-1.375,-0.25,-1.625,-1.0,-1.5,-0.625,-1.0,-1.0,-1.5,-1.0,-0.5,-1.0,-1.75,-0.5,-1.125,-1.5,-1.25,-0.5,-1.0,-1.75,-0.5,-0.125,-1.5,-0.375,-0.75,-0.625,-1.375,-1.25,-0.375,-1.25,-0.25,-0.125,-0.375,-0.375,-1.5,-0.5,-1.25,-1.125,-1.25,-0.5,-1.75,-1.875,-1.875,-1.875,-0.75,-0.375,-1.5,-1.375,-1.375,-1.25,-0.125,-1.5,-1.5,-0.625,-1.5,-0.75,-1.75,-0.75,-1.625,-0.375,-0.875,-1.5,-0.875,-0.5,-1.75,-1.75,-0.375,-1.25,-0.75,-0.125,-1.0,-1.75,-0.375,-0.125,-1.75,-1.875,-0.75,-1.25,-0.5,-1.625,-1.0,-0.125,-1.625,-0.375,-1.625,-0.75,-1.0,-0.25,-1.75,-1.5,-1.875,-1.0,-1.25,-0.375,-0.25,-0.875,-1.75,-1.25,-0.5,-1.875,-1.0,-1.125,-1.5,-0.875,-1.625,-0.625,-1.0,-1.875,-1.375,-1.375,-1.375,-0.875,-1.625,-1.75,-0.75,-0.375,-1.5,-0.625,-1.5,-1.125,-0.25,-1.125,-0.5,-1.375,-1.5,-0.75,-1.625,-1.125,-1.875,-1.125,-1.375,-1.125,-0.375,-1.375,-1.125,-1.625,-1.875,-0.625,-0.5,-1.5,-1.0,-0.625,-1.875,-0.875,-1.0,-0.125,-1.25,-1.875,-0.875,-1.875,-1.375,-1.375,-1.5,-0.375,-1.75,-1.625,-1.625,-0.75,-0.875,-0.25,-0.625,-1.625,-0.125,-0.875,-1.375,-0.875,-1.875,-0.375,-0.75,-1.25,-1.625,-1.5,-1.125,-1.0,-0.75,-1.5,-0.5,-0.75,-0.125,-0.5,-1.75,-0.875,-0.125,-0.75,-0.5,-0.75,-0.375,-0.5,-1.125,-1.75,-0.125,-1.75,-0.25,-0.75,-1.0,-1.25,-0.125,-0.75,-0.25,-1.75,-0.25,-1.75,-1.25,-1.75,-0.5,-0.75,-1.125,-1.875,-0.25,-1.25,-1.375,-0.5,-1.75,-0.5,-1.75,-1.5,-0.25,-1.625,-0.25,-1.0,-1.625,-0.125,-0.625,-0.25,-1.0,-1.375,-1.375,-1.125,-0.75,-1.5,-1.125,-0.75,-1.625,-1.125,-1.375,-1.25,-0.625,-0.375,-0.375,-0.875,-0.375,-1.625,-0.125,-0.375,-1.0,-0.25,-0.75,-0.25,-1.375,-0.875,-1.25,-1.0,-1.75,-0.75,-1.125,-1.25,-1.375,-0.75,-1.0,-1.75,-0.125,-1.375,-0.25,-1.625,-1.5,-1.625,-0.5,-1.25,-0.875,-0.25,-1.25,-1.125,-0.875,-0.25,-0.5,-0.25,-0.75,-1.0,-0.75,-0.75,-1.75,-1.375,-1.5,-0.75,-0.375,-0.5,-0.625,-1.125,-1.125,-0.625,-1.75,-1.75,-0.875,-1.25,-1.0,-0.25,-0.75,-0.125,-1.125,-0.375,-1.625,-0.25,-0.5,-1.25,-1.0,-0.75,-1.625,-0.75,-1.625,-0.25,-0.625,-1.75,-0.75,-0.25,-0.125,-0.5,-0.125,-0.75,-0.125,-0.75,-0.875,-1.5,-0.875,-1.5,-1.25,-0.125,-0.375,-0.125,-1.375,-1.75,-1.375,-0.625,-1.125,-1.5,-0.125,-0.625,-1.25,-0.125,-1.125,-0.75,-1.25,-1.0,-0.875,-1.75,-1.125,-0.125,-0.125,-0.625,-1.625,-0.125,-1.5,-1.25,-0.125,-1.25,-0.75,-1.875,-0.75,-1.25,-0.375,-1.25,-0.25,-0.625,-1.75,-0.25,-1.5,-0.125,-1.375,-1.5,-1.625,-0.875,-1.5,-1.375,-1.125,-1.125,-1.125,-0.25,-1.75,-0.375,-0.125,-0.375,-1.875,-0.625,-0.625,-1.5,-0.375,-0.25,-1.875,-0.375,-1.125,-0.25,-1.875,-1.625,-1.625,-0.375,-0.75,-0.375,-1.75,-0.375,-0.25,-0.125,-1.0,-0.125,-0.5,-0.25,-1.375,-1.75,-0.25,-1.0,-0.5,-0.25,-1.875,-0.875,-1.75,-1.375,-1.5,-0.375,-1.875,-0.25,-1.5,-1.875,-0.75,-1.875,-0.25,-1.875,-0.625,-1.0,-0.25,-0.125,-0.875,-1.5,-0.25,-1.375,-0.125,-0.125,-0.75,-0.625,-1.125,-0.375,-1.625,-0.875,-0.875,-0.75,-0.375,-0.125,-1.625,-0.5,-1.75,-1.375,-0.125,-1.875,-0.625,-1.25,-1.875,-1.625,-1.375,-0.375,-0.25,-0.125,-0.875,-0.625,-1.375,-0.875,-1.75,-1.5,-0.125,-0.125,-1.375,-1.625,-1.25,-0.25,-0.875,-0.75,-1.75,-1.75,-0.75,-1.375,-1.375,-1.5,-0.625,-1.25,-0.625,-1.25,-1.125,-1.25,-1.5,-1.25,-0.75,-0.125,-0.5,-1.875,-1.375,-1.375,-0.375,-0.625,-0.875,-1.25,-1.0,-1.5,-0.25,-1.5,-1.875,-0.75,-1.25,-1.625,-1.0,-1.625,-0.75,-0.375,-1.375,-1.0,-0.875,-1.75,-0.75,-0.25,-0.25,-1.875,-1.875,-1.375,-1.75,-1.0,-0.375,-1.0,-1.25,-1.25,-0.875,-0.25,-1.375,-1.375,-0.375,-1.25,-0.125,-1.0,-0.25,-1.125,-0.125,-1.875,-0.375,-0.5,-0.875,-0.875,-1.625,-0.375,-0.25,-1.0,-0.875,-0.125,-0.625,-0.75,-0.875,-1.5,-0.25,-1.0,-1.75,-0.125,-1.75,-0.875,-1.25,-0.5,-1.375,-0.25,-1.375,-0.125,-1.625,-0.25,-0.75,-1.375,-0.5,-0.875,-0.375,-1.125,-1.125,-0.375,-1.375,-0.875,-0.5,-1.25,-0.75,-1.875,-0.375,-1.625,-0.5,-1.375,-0.5,-1.875,-1.375,-1.0,-0.875,-0.875,-1.75,-0.5,-1.0,-0.75,-1.375,-0.125,-1.375,-1.875,-0.125,-0.25,-0.625,-1.375,-1.125,-0.375,-0.375,-1.0,-1.125,-0.375,-1.125,-0.375,-1.125,-1.375,-0.75,-1.875,-1.0,-1.5,-1.375,-1.875,-1.25,-0.25,-0.75,-1.875,-1.5,-1.125,-0.75,-1.25,-1.875,-0.75,-1.125,-1.5,-0.125,-1.5,-0.625,-1.5,-0.125,-0.125,-1.25,-0.125,-1.125,-0.375,-1.625,-0.625,-0.875,-0.75,-1.625,-1.75,-1.25,-1.625,-1.375,-1.375,-0.375,-1.75,-0.5,-0.25,-1.5,-0.375,-0.125,-0.375,-0.125,-0.375,-1.875,-0.375,-1.625,-0.5,-0.25,-0.75,-0.25,-1.875,-1.25,-0.125,-0.875,-0.75,-1.375,-0.625,-1.5,-0.75,-0.125,-1.875,-1.25,-0.625,-0.125,-0.125,-1.25,-0.25,-1.625,-1.5,-1.5,-1.25,-1.0,-0.375,-1.625,-1.25,-1.625,-0.125,-1.75,-1.75,-1.75,-0.5,-1.375,-1.875,-1.125,-1.0,-0.375,-1.875,-0.25,-0.5,-0.375,-1.125,-1.25,-1.75,-0.875,-1.875,-1.625,-0.25,-1.0,-0.125,-1.0,-1.75,-0.375,-1.125,-0.875,-0.25,-1.625,-0.875,-1.375,-0.625,-0.75,-0.375,-0.125,-0.625,-0.5,-1.125,-1.625,-1.0,-0.125,-1.625,-1.875,-0.75,-1.875,-1.625,-0.25,-1.0,-0.25,-1.75,-0.75,-1.75,-1.625,-0.5,-0.875,-0.375,-1.125,-0.75,-1.875,-0.875,-0.875,-0.125,-1.625,-0.75,-1.625,-1.375,-0.375,-0.25,-1.625,-1.5,-1.125,-0.625,-0.75,-0.125,-0.875,-1.625,-1.375,-1.375,-1.875,-0.5,-1.625,-1.625,-0.625,-1.25,-1.25,-0.875,-0.875,-1.375,-1.5,-0.25,-1.375,-0.875,-1.0,-0.5,-0.375,-0.625,-1.125,-1.875,-1.25,-1.625,-1.875,-0.875,-1.0,-0.125,-0.625,-0.875,-1.375,-0.75,-0.5,-1.625,-0.25,-1.25,-0.375,-1.625,-0.375,-1.5,-0.25,-1.625,-1.0,-0.875,-1.75,-1.625,-1.75,-1.875,-0.25,-1.375,-1.625,-0.75,-1.375,-0.25,-0.625,-1.25,-1.25,-0.875,-1.5,-1.875,-1.0,-1.125,-1.0,-1.25,-1.375,-1.875,-0.5,-0.25,-1.625,-0.625,],list[-0.375,-0.75,-0.875,-0.375,-1.25,-0.625,-1.625,-1.625,-1.375,-0.75,-1.125,-1.25,-0.25,-0.5,-0.75,-1.125,-0.625,-0.625,-0.375,-1.25,-1.375,-0.875,-1.5,-0.75,-1.75,-0.25,-1.125,-1.125,-1.125,-1.375,-0.5,-0.625,-0.125,-0.5,-1.5,-0.125,-1.0,-1.375,-1.375,-1.25,-1.875,-1.75,-1.25,-1.875,-0.25,-0.625,-0.5,-0.5,-0.5,-1.5,-1.375,-0.25,-0.375,-1.625,-0.5,-0.125,-1.5,-0.625,-0.125,-0.625,-1.75,-1.5,-0.25,-0.375,-1.75,-0.875,-1.375,-0.875,-0.25,-1.375,-1.375,-0.625,-0.375,-1.75,-1.125,-0.375,-0.5,-1.0,-0.75,-1.625,-0.75,-1.5,-0.625,-1.375,-1.75,-1.375,-1.25,-1.875,-0.25,-1.25,-1.0,-1.875,-1.75,-0.375,-0.25,-0.75,-0.875,-1.25,-0.375,-1.125,-1.125,-1.5,-0.75,-0.375,-1.125,-1.625,-1.875,-1.75,-0.25,-1.25,-1.0,-0.875,-0.5,-0.25,-1.0,-1.25,-0.75,-1.25,-0.25,-1.375,-0.375,-0.75,-1.5,-1.375,-0.875,-0.125,-0.375,-0.125,-0.5,-1.5,-1.0,-0.875,-1.25,-1.75,-0.5,-1.875,-0.875,-1.75,-0.625,-0.875,-1.0,-1.375,-1.375,-0.375,-1.25,-1.0,-0.25,-0.625,-1.625,-1.25,-0.25,-0.5,-0.75,-1.875,-1.5,-1.5,-0.125,-1.125,-0.5,-1.375,-0.125,-0.75,-1.25,-1.5,-0.125,-0.25,-1.375,-0.625,-0.875,-1.5,-1.375,-1.75,-1.125,-1.125,-1.5,-1.0,-1.875,-0.625,-0.625,-0.25,-0.875,-1.875,-1.375,-0.875,-0.125,-1.125,-0.875,-0.75,-1.375,-0.75,-0.25,-0.875,-0.5,-0.125,-0.75,-0.25,-1.75,-0.875,-0.75,-1.125,-0.625,-1.875,-0.5,-0.875,-1.75,-1.0,-1.75,-0.5,-0.625,-1.5,-0.875,-0.375,-0.25,-1.625,-1.75,-1.75,-0.125,-1.875,-0.75,-0.875,-1.125,-0.5,-0.625,-1.75,-1.0,-0.25,-1.125,-0.375,-0.125,-1.25,-1.25,-0.75,-1.75,-1.75,-0.75,-1.125,-0.625,-1.125,-0.5,-0.125,-1.5,-0.625,-0.125,-0.75,-0.75,-1.75,-1.125,-1.125,-1.625,-1.875,-0.75,-0.375,-0.875,-0.875,-1.125,-0.25,-0.125,-0.125,-0.25,-1.75,-1.625,-0.25,-0.625,-1.375,-1.875,-1.5,-1.25,-0.375,-0.75,-1.375,-1.375,-0.875,-0.375,-1.0,-1.5,-0.875,-1.5,-0.625,-1.125,-1.875,-1.875,-1.75,-1.125,-1.125,-0.875,-1.5,-0.875,-1.0,-0.75,-1.625,-1.375,-0.625,-0.25,-1.125,-0.75,-1.25,-0.75,-1.25,-0.25,-0.25,-0.625,-0.125,-1.125,-1.5,-1.375,-0.5,-1.5,-1.625,-1.125,-1.5,-1.75,-1.875,-1.375,-1.5,-1.0,-0.125,-0.25,-0.25,-0.75,-0.375,-1.125,-1.0,-1.75,-1.25,-0.5,-1.125,-0.5,-1.375,-0.125,-1.25,-1.125,-1.25,-0.5,-1.875,-1.75,-1.25,-0.375,-0.25,-1.75,-0.5,-1.125,-1.0,-1.75,-0.75,-0.875,-1.875,-1.125,-0.75,-1.25,-0.625,-1.75,-1.625,-1.0,-1.125,-1.875,-1.25,-0.5,-1.625,-0.375,-1.125,-0.375,-0.75,-0.375,-0.75,-1.0,-1.375,-1.75,-1.5,-0.375,-1.5,-0.125,-1.5,-0.5,-1.625,-1.0,-1.375,-1.875,-0.5,-0.5,-0.25,-1.25,-1.125,-1.375,-0.75,-1.75,-1.125,-0.375,-0.125,-0.625,-0.25,-0.125,-1.125,-1.625,-0.625,-0.5,-1.75,-1.625,-0.25,-1.125,-1.875,-1.75,-0.375,-0.5,-1.875,-0.375,-0.125,-0.75,-1.625,-1.0,-1.0,-1.875,-0.125,-1.125,-1.75,-0.375,-0.625,-1.875,-1.5,-1.0,-0.125,-0.125,-0.25,-0.25,-1.125,-0.125,-0.375,-0.375,-1.5,-0.875,-1.5,-1.0,-0.625,-0.875,-0.625,-0.875,-1.375,-0.25,-1.25,-0.25,-0.5,-0.875,-0.25,-1.25,-1.875,-0.875,-1.0,-0.625,-0.875,-1.5,-1.75,-1.5,-1.25,-0.625,-1.625,-1.5,-1.75,-0.625,-1.625,-0.375,-0.375,-1.125,-1.25,-0.625,-1.0,-1.625,-0.125,-1.875,-0.25,-0.375,-1.5,-1.625,-0.5,-1.875,-0.875,-0.375,-1.5,-0.375,-1.75,-0.875,-1.125,-0.75,-1.75,-1.0,-0.875,-0.5,-0.625,-0.125,-0.875,-0.5,-1.75,-0.875,-1.0,-0.75,-1.375,-0.75,-1.375,-1.375,-1.375,-1.0,-0.125,-1.875,-1.875,-1.5,-0.5,-1.75,-1.25,-1.5,-1.625,-1.625,-1.0,-0.5,-0.25,-0.25,-1.0,-1.25,-0.5,-1.625,-1.125,-0.5,-1.375,-0.375,-0.5,-1.625,-1.0,-0.875,-1.375,-1.875,-1.125,-1.125,-1.75,-0.125,-0.375,-0.125,-0.375,-1.125,-0.875,-0.125,-1.0,-0.5,-0.875,-1.0,-1.0,-0.5,-0.75,-0.125,-1.0,-1.875,-0.25,-1.0,-0.625,-0.375,-0.375,-0.75,-0.5,-1.5,-1.5,-0.5,-1.875,-1.5,-0.75,-0.125,-1.5,-0.125,-0.125,-0.75,-0.375,-1.125,-1.0,-1.25,-1.75,-0.5,-1.75,-0.375,-0.25,-1.0,-0.125,-1.5,-0.125,-0.625,-1.5,-1.375,-1.25,-0.75,-1.75,-1.0,-1.25,-0.75,-1.25,-1.25,-1.0,-1.125,-1.875,-1.0,-0.875,-0.75,-0.375,-1.25,-0.5,-1.0,-1.0,-1.125,-1.875,-0.625,-1.25,-0.25,-1.625,-0.25,-0.125,-0.125,-1.0,-0.125,-1.0,-0.25,-1.25,-0.625,-0.375,-0.5,-1.875,-1.75,-1.375,-1.25,-0.5,-0.75,-1.875,-0.75,-0.75,-0.875,-1.5,-0.125,-0.125,-1.5,-0.625,-0.5,-0.125,-0.125,-1.0,-0.625,-0.875,-1.875,-1.375,-1.875,-1.0,-1.375,-1.75,-0.25,-0.375,-1.625,-1.0,-0.625,-1.75,-0.375,-1.875,-0.125,-0.375,-1.625,-1.0,-1.25,-1.5,-0.5,-1.875,-0.25,-0.75,-0.875,-0.625,-0.875,-0.375,-1.25,-0.875,-0.125,-1.625,-1.125,-1.375,-0.125,-1.125,-0.375,-0.5,-1.25,-1.25,-1.625,-1.0,-1.0,-1.625,-0.125,-0.375,-1.375,-1.125,-1.25,-1.625,-1.5,-1.625,-0.125,-0.375,-0.75,-1.125,-1.0,-0.375,-0.125,-1.75,-1.625,-1.375,-1.0,-1.375,-0.375,-0.125,-1.375,-0.25,-0.5,-0.5,-0.5,-0.125,-1.0,-0.5,-0.625,-1.875,-0.75,-1.125,-1.5,-0.5,-0.75,-0.875,-0.75,-1.125,-0.75,-1.0,-1.375,-0.375,-0.125,-1.25,-0.125,-1.875,-1.75,-0.125,-1.375,-1.0,-0.875,-0.875,-1.875,-1.375,-1.375,-1.625,-1.625,-0.375,-0.25,-1.875,-1.0,-0.5,-0.375,-1.125,-1.875,-0.5,-1.25,-1.75,-1.625,-0.875,-1.625,-0.25,-1.5,-1.5,-0.5,-0.25,-0.375,-1.125,-1.25,-0.625,-1.25,-1.375,-0.875,-1.875,-0.5,-0.625,-0.375,-0.125,-0.5,-1.25,-1.125,-1.5,-1.25,-1.125,-1.25,-1.125,-1.125,-0.5,-0.125,-0.75,-0.625,-1.875,-1.0,-0.5,-1.75,-1.25,-0.375,-0.375,-0.375,-1.5,-0.75,-1.5,-0.625,-0.375,-1.625,-1.5,-1.5,-1.5,-0.75,-1.625,-0.75,-1.375,-1.0,-0.5,-0.375,-1.875,-0.625,-0.875,-0.125,-1.75,-0.25,-1.625,-1.5,-0.625,-0.375,-1.125,-1.25,-1.0,-1.125,-1.25,-1.75,-1.125,-0.5,-0.75,-0.625,-0.25,-0.625,-0.875,-0.5,-1.25,-1.75,-0.5,-0.5,-1.75,-0.375,-0.25,-0.75,-1.375,-1.125,-1.0,-1.25,-0.25,-1.125,-0.375,-1.25,-0.75,-1.625,-0.5,-1.375,-1.25,-0.25,-1.75,-0.375,-0.5,-0.625,-1.25,-0.125,-1.375,-0.625,-1.375,-1.625,-1.125,-0.25,-1.75,-1.625,-1.75,-1.25,-0.125,-1.5,-0.25,-1.0,-0.25,-0.875,-1.375,-1.75,-0.375,-1.375,-0.25,-1.0,-1.875,-0.375,-0.25,-0.5,-1.75,-0.125,-1.0,-0.75,-0.25,-1.25,-0.5,-0.375,-1.5,-1.0,-0.875,-0.25,-1.875,-1.25,-1.125,-1.625,-0.25,-1.875,-0.5,-1.125,-0.125,-1.5,-0.875,-1.5,-0.125,-0.5,-0.875,-1.25,-1.25,-0.25,-1.25,-0.875,-1.25,-1.125,-0.5,-1.375,-1.125,-1.875,-1.75,-1.75,-0.75,-0.25,-1.75,-1.25,-1.75,-0.5,-0.875,-1.375,-0.125,-0.25,-0.125,-0.875,-0.375,-1.125,-1.0,-1.75,-1.5,-0.5,-1.75,-1.5,-1.75,-0.875,-1.125,-0.75,-0.75,-0.25,-1.75,-1.375,-1.625,-0.875,-0.25,-1.375,-1.125,-1.375,-1.75,-0.75,-0.375,-0.25,-0.5,-1.75,-1.0,-1.0,-0.875,-1.625,-0.5,-0.125,-1.875,-0.25,-0.625,-0.625,-1.625,-1.75,-0.125,-0.875,-1.75,-0.375,-0.875,-1.25,-1.0,-1.125,-0.875,-1.625,-0.25,-1.375,-1.875,-1.0,-1.875,-1.75,-1.125,-1.0,-1.375,-0.625,-1.75,-1.125,-1.125,-1.25,-1.875,-1.125,-1.5,-1.0,-0.75,-0.375,-1.0,-0.375,-1.5,-0.25,-0.5,-1.875,-1.875,-0.875,-1.125,-1.75,-1.375,-0.5,-0.625,-1.25,-0.125,-0.25,-1.125,-1.125,-0.125,-0.25,-0.625,-1.5,-1.5,-0.875,-0.375,-0.625,-1.375,-0.5,-1.5,-1.875,-0.125,-1.75,-1.75,-0.75,-1.25,-0.875,-0.375,-0.875,-0.25,-0.5,-1.0,-0.125,-1.5,-0.5,-1.625,-1.25,-1.625,],],], list[list[list[2.875,2.25,2.5,1.625,1.375,0.625,1.375,1.5,1.125,2.5,2.625,2.0,2.625,1.5,2.0,0.625,0.875,1.5,2.125,1.5,0.75,2.375,1.75,0.75,1.625,2.625,1.875,1.125,2.0,2.125,1.75,2.75,2.0,1.25,1.625,1.125,0.75,0.75,0.75,2.625,2.5,2.25,1.375,1.875,1.375,2.875,2.75,2.0,0.875,1.375,2.5,1.375,1.75,1.0,2.625,1.375,1.25,2.5,1.625,2.625,2.875,2.75,0.875,1.25,2.125,2.75,2.875,1.625,1.375,1.125,2.625,2.25,0.75,1.5,2.75,1.5,2.5,2.25,2.0,1.25,0.625,1.5,1.875,2.875,1.25,1.75,1.625,2.875,1.25,1.0,1.375,1.625,1.125,0.625,1.5,1.5,2.375,0.875,1.0,0.75,1.0,0.75,0.75,1.375,2.5,1.5,2.125,2.0,2.375,2.625,0.625,2.75,2.5,2.875,2.625,0.75,1.375,1.75,1.625,1.25,2.0,1.75,2.5,1.5,1.75,2.25,2.375,2.125,1.25,0.875,2.75,1.5,1.0,2.125,1.0,2.5,2.25,2.625,1.0,1.25,2.25,2.0,1.25,1.625,0.625,2.625,1.75,1.0,1.625,2.375,0.625,2.0,2.25,1.125,2.875,1.125,0.75,2.25,0.875,2.875,0.75,2.125,1.625,2.0,2.375,2.125,1.75,2.0,2.0,2.375,1.5,2.375,1.875,1.125,2.125,1.0,1.625,2.25,1.0,2.125,2.125,2.625,1.375,1.5,2.875,2.25,1.5,1.625,1.875,1.375,1.875,2.5,1.625,0.625,1.375,0.625,1.125,0.75,1.5,2.0,1.875,1.0,1.25,0.625,0.75,2.625,1.75,0.625,1.5,1.0,2.25,2.75,1.375,1.375,0.625,1.75,1.125,1.5,2.125,1.25,2.125,0.625,2.25,2.625,0.75,1.25,1.375,1.875,2.625,1.25,0.625,1.0,0.875,2.875,2.0,0.75,1.875,2.25,2.125,2.125,1.5,2.0,0.75,0.75,1.5,0.75,2.125,2.75,2.625,2.75,1.0,1.5,2.625,1.25,1.75,2.0,2.0,2.625,1.125,1.125,1.25,2.875,2.0,0.875,2.125,2.0,1.875,2.125,1.75,2.5,1.625,2.125,2.25,2.875,1.625,2.625,1.25,1.25,0.75,1.125,0.75,1.625,0.875,2.25,2.5,1.75,1.625,1.25,1.25,1.875,1.875,1.75,2.5,2.375,2.0,2.125,1.375,2.0,2.0,1.125,0.75,2.75,2.625,1.625,1.875,2.75,2.25,2.125,1.5,2.25,2.75,2.0,1.625,0.75,1.625,1.25,2.75,2.375,2.0,2.875,2.625,2.875,1.125,2.5,1.0,2.375,2.375,0.875,1.375,1.5,1.5,2.75,2.75,1.25,0.875,1.125,2.125,2.375,2.0,2.625,2.75,1.375,2.625,0.875,2.375,1.0,1.625,0.75,2.375,1.75,2.5,1.25,1.625,1.125,0.625,2.875,1.25,2.125,1.125,0.625,0.75,1.5,2.125,2.5,1.625,1.625,2.5,2.875,2.0,1.0,1.75,1.5,1.25,2.25,2.25,2.625,2.0,1.75,2.875,2.0,0.625,2.875,1.125,2.0,0.625,2.625,1.375,2.0,2.625,2.0,1.625,2.625,2.625,0.75,0.625,0.875,2.125,2.125,2.5,1.75,1.25,1.5,2.0,2.25,1.5,0.625,1.625,0.875,0.75,1.5,2.875,1.875,1.75,1.375,0.875,2.125,2.375,1.25,2.375,1.25,2.25,2.125,1.375,2.125,2.0,0.625,1.5,1.125,1.125,1.75,1.625,0.75,2.5,2.25,0.875,1.875,1.125,1.0,2.75,1.25,0.875,2.5,2.375,2.375,1.125,2.0,2.5,2.75,2.875,2.75,0.875,2.875,1.25,1.0,1.625,1.5,2.125,1.0,2.0,2.25,1.0,0.625,1.125,2.5,2.25,2.875,0.875,0.625,2.0,0.625,1.375,0.625,0.625,1.0,1.0,1.0,1.625,0.875,0.75,2.25,1.875,1.125,1.375,2.875,1.875,2.25,1.125,2.375,1.5,2.75,1.0,0.75,2.875,2.625,1.125,1.25,2.125,0.75,0.625,2.25,1.125,1.625,0.875,2.25,2.0,0.875,1.5,1.75,2.0,1.875,0.875,0.625,0.875,2.125,2.875,0.875,1.375,2.375,2.25,1.625,1.75,1.875,1.625,0.625,1.0,2.75,1.125,1.5,2.875,1.75,1.5,1.25,0.875,1.5,0.625,2.375,1.0,2.375,2.25,0.625,1.5,2.0,2.5,1.5,2.125,0.625,0.625,1.25,2.125,2.25,1.625,0.75,1.25,2.5,0.875,1.625,2.0,1.375,2.375,2.125,2.625,1.625,1.25,0.875,1.375,2.75,2.75,1.0,0.75,1.125,1.375,0.875,2.0,2.0,2.5,2.25,0.625,1.0,0.75,0.75,1.0,0.75,2.75,2.875,2.625,1.5,1.875,1.0,2.0,2.5,2.5,1.375,1.125,0.75,2.125,2.625,1.5,1.25,0.875,2.875,1.625,2.125,1.25,1.875,1.125,2.375,2.5,2.25,1.25,1.375,2.75,1.625,1.625,1.875,0.875,1.125,1.25,1.25,2.375,1.125,1.625,2.75,2.0,1.75,1.5,2.5,2.125,1.5,2.125,2.875,0.625,2.125,2.25,2.0,2.875,2.25,2.0,2.75,1.375,2.5,2.5,2.75,2.75,2.125,2.25,2.375,2.375,2.125,1.75,2.5,1.5,0.75,2.375,2.375,1.625,0.75,2.75,0.875,2.0,2.125,1.875,1.875,1.125,1.625,1.25,1.75,2.125,2.75,0.625,1.625,2.5,0.875,1.5,1.0,2.25,1.5,2.625,1.0,2.125,0.625,1.25,2.75,2.125,1.75,2.625,2.5,1.625,1.625,0.625,1.0,1.375,1.25,2.0,1.75,1.75,1.25,1.75,2.0,1.875,2.5,1.625,2.0,2.375,2.625,0.625,0.625,1.25,1.125,1.125,2.625,1.5,2.5,1.0,1.0,0.75,2.25,2.625,2.25,1.125,0.625,1.75,2.625,2.75,2.875,1.5,2.875,1.0,1.125,2.125,1.0,1.5,2.0,1.75,1.0,0.875,1.625,2.5,2.5,1.75,2.375,1.0,2.25,1.625,2.375,2.125,0.875,2.75,1.25,2.5,2.625,2.125,2.25,1.25,1.375,2.0,0.875,2.5,2.0,0.625,2.25,2.5,0.75,1.625,0.75,0.75,2.875,2.25,2.125,2.375,1.875,1.75,1.625,2.0,0.75,1.5,2.25,2.375,2.375,1.75,2.75,1.25,0.875,1.625,1.875,2.375,2.125,2.625,1.125,2.0,0.625,2.5,2.375,2.0,1.25,1.75,0.625,1.5,1.375,1.125,2.125,1.875,2.75,1.875,1.5,1.75,1.375,1.25,2.375,1.625,1.0,2.0,0.75,1.25,1.5,2.875,2.875,1.625,1.25,2.875,2.625,2.125,1.125,1.875,1.75,1.875,1.875,1.875,1.125,2.0,2.25,2.125,1.125,2.625,0.625,1.875,1.375,2.875,1.5,2.375,1.0,1.25,2.25,0.75,1.875,2.0,2.875,0.75,0.75,1.875,2.125,1.625,2.125,1.125,2.875,0.625,1.75,2.375,2.5,1.75,1.875,2.75,2.5,2.5,2.125,1.125,2.375,2.125,2.0,2.875,1.125,2.5,2.375,2.75,0.75,0.75,2.75,0.875,2.375,0.875,2.5,1.125,2.0,0.75,0.875,2.0,1.625,0.75,1.5,2.5,2.875,2.375,2.875,0.75,2.5,1.875,1.5,1.625,1.75,0.875,1.875,1.75,2.875,1.5,1.25,1.25,2.75,2.125,1.75,2.25,1.75,2.125,0.625,1.5,1.25,2.375,2.0,1.875,2.75,0.625,0.625,0.75,1.875,2.125,1.25,1.375,2.5,2.25,1.625,1.625,0.75,0.75,1.0,1.375,2.0,1.75,1.75,1.125,1.25,1.5,2.375,1.125,0.75,2.875,1.0,2.375,1.25,0.875,1.625,1.625,2.25,0.625,1.0,2.375,2.0,2.875,2.625,0.625,1.875,1.125,2.25,1.25,2.875,0.625,2.75,1.625,2.75,2.625,1.125,2.0,1.25,1.25,2.75,0.75,2.25,1.0,2.5,2.25,1.0,2.5,2.875,1.375,2.625,1.5,2.0,2.25,1.125,1.25,2.375,0.875,2.5,0.875,1.5,1.125,0.625,1.0,1.625,1.0,0.875,1.0,1.75,1.5,1.75,1.375,2.625,2.625,1.25,2.875,1.625,2.75,2.25,2.75,0.625,1.125,1.125,0.625,2.875,2.75,0.625,2.25,1.375,1.125,2.125,1.125,2.625,2.125,2.125,1.0,1.0,2.5,1.25,2.875,2.125,1.75,2.125,2.5,1.5,2.125,0.875,2.25,1.875,1.25,0.75,0.625,2.625,1.875,1.875,1.75,1.75,1.125,1.375,0.75,0.75,2.625,0.875,0.875,2.875,],list[2.75,2.625,1.375,1.875,1.625,0.75,2.375,2.375,2.125,1.625,1.75,2.75,0.875,1.875,2.375,1.0,1.25,2.5,1.375,1.125,0.625,1.625,1.75,2.75,1.625,0.625,2.375,0.625,1.75,1.25,2.25,1.5,1.0,2.5,2.25,2.375,2.625,2.5,2.875,2.875,0.875,2.875,1.625,2.75,2.375,2.125,0.875,2.375,0.875,2.75,1.75,2.125,2.125,1.0,2.0,2.0,1.625,1.0,2.875,2.75,2.125,0.625,2.875,2.125,2.0,1.625,0.875,0.875,2.375,1.5,1.5,2.5,2.0,1.75,2.875,1.5,0.75,1.25,1.5,0.875,2.25,1.0,2.625,1.75,1.5,1.375,1.25,1.75,2.5,2.625,0.75,0.75,1.625,0.625,2.0,1.625,1.0,1.5,0.625,1.5,1.5,2.0,1.25,1.25,2.125,2.5,2.25,1.375,1.625,1.25,2.0,1.875,2.125,1.125,1.375,1.75,2.5,0.625,1.75,0.75,1.0,2.125,0.875,1.5,1.5,2.375,1.0,2.75,2.0,1.625,2.25,2.125,1.25,2.0,1.125,2.25,1.75,2.625,1.625,2.5,2.125,1.75,1.75,2.0,1.375,1.625,1.125,1.375,0.75,2.5,1.25,2.5,0.75,2.25,1.25,1.75,1.375,1.375,2.5,2.25,2.625,2.0,0.625,0.625,2.25,1.5,2.875,1.0,2.125,0.75,1.75,2.25,1.125,1.75,2.625,1.5,1.375,1.0,1.25,1.5,1.375,2.0,1.5,0.75,0.875,1.375,2.375,0.75,1.875,2.5,1.125,1.0,1.25,1.5,1.625,1.125,1.125,2.875,1.125,2.5,2.875,2.625,2.75,2.5,2.125,1.875,0.875,2.5,1.875,2.875,1.75,2.75,1.125,0.625,0.625,1.625,0.875,1.875,1.0,1.25,1.0,2.5,2.375,0.75,1.125,1.375,2.25,2.375,2.625,1.75,2.75,2.75,1.625,1.875,1.5,0.625,1.25,1.5,2.875,0.875,2.75,1.375,2.375,0.75,1.5,1.875,2.625,2.0,2.75,2.625,0.875,1.25,1.0,0.75,1.75,0.75,1.625,1.25,1.5,0.875,1.75,0.625,2.75,2.75,2.125,1.375,2.25,2.0,2.875,2.875,2.125,1.875,1.625,0.75,0.875,1.25,2.0,2.0,1.0,2.375,0.625,0.875,2.0,0.625,1.25,2.875,2.0,0.625,0.625,1.5,2.75,1.25,1.25,0.875,2.0,0.625,0.625,1.875,2.875,2.375,1.625,2.125,2.25,1.125,2.75,2.25,1.25,2.125,2.5,2.0,1.375,1.375,2.5,0.875,1.875,1.875,2.75,1.75,0.625,2.0,1.875,2.125,1.125,1.5,0.875,2.375,0.625,2.25,2.5,1.375,2.375,2.75,1.375,0.875,1.5,1.0,2.0,2.625,2.875,1.5,1.0,2.625,0.75,2.375,2.0,0.625,1.375,1.375,2.625,1.0,1.0,2.25,2.625,2.25,0.875,2.375,0.75,1.125,2.125,1.0,1.125,2.875,2.75,1.375,2.5,2.125,2.5,0.875,1.5,1.125,2.5,0.875,2.625,1.5,1.75,2.625,1.625,2.875,1.375,1.125,2.0,2.5,1.875,1.75,2.25,1.5,2.75,2.125,1.5,1.875,2.625,2.375,1.5,2.875,2.75,2.25,1.25,2.875,1.875,0.875,1.5,0.875,0.625,1.75,2.0,2.625,2.25,1.125,0.75,2.875,1.75,1.75,2.625,2.25,2.0,1.75,1.0,2.875,1.875,1.0,0.75,1.125,0.875,1.875,2.375,2.25,0.875,2.0,0.875,1.875,1.625,1.75,2.125,2.75,1.25,0.75,2.125,0.625,2.125,0.625,1.625,0.875,2.625,1.875,1.625,1.375,2.125,2.125,2.125,1.5,2.0,2.5,0.875,2.0,1.0,1.25,0.875,2.125,2.375,2.0,1.0,1.625,1.25,2.875,2.375,1.125,2.125,2.5,1.5,1.75,2.625,2.75,0.875,2.625,1.125,0.75,2.25,0.875,0.75,1.125,2.625,2.125,2.375,1.0,2.875,1.25,0.875,2.75,1.25,1.625,0.75,2.25,2.375,2.0,2.25,2.375,1.375,1.5,2.125,0.875,2.5,2.625,1.625,2.25,2.375,1.75,2.5,0.875,1.75,1.0,1.25,0.875,1.875,1.75,1.625,0.625,0.75,2.75,2.875,2.5,2.5,1.0,0.625,1.875,0.75,1.375,2.875,2.5,2.875,1.25,1.5,2.375,0.875,2.875,2.875,1.25,1.125,1.25,1.5,1.125,1.625,2.0,0.75,0.875,2.75,1.625,1.125,2.25,0.75,2.75,1.75,1.125,1.5,1.5,0.625,1.75,1.375,1.25,2.375,1.125,2.375,1.75,0.875,2.25,1.125,1.375,0.75,2.75,2.5,0.625,2.75,1.25,1.625,2.875,2.625,2.375,1.25,1.5,2.125,1.625,0.625,2.5,2.875,0.625,2.5,1.625,1.25,1.125,1.125,1.75,1.375,2.75,2.5,1.125,2.25,0.75,2.875,0.75,1.875,1.625,1.375,1.375,2.375,1.375,2.875,0.625,1.125,2.0,2.5,2.5,2.25,2.25,1.5,1.0,0.625,2.625,2.875,0.75,0.875,1.0,2.25,1.5,2.25,2.0,1.25,1.875,1.25,1.875,2.5,0.625,2.875,2.5,0.75,1.0,0.75,0.875,1.0,1.5,2.0,1.0,2.375,2.375,0.75,1.0,2.25,1.0,1.125,1.0,1.5,0.625,1.75,1.125,1.75,2.75,1.5,1.375,2.75,2.5,2.0,1.0,1.375,1.375,2.5,1.5,2.125,2.0,1.875,2.5,2.0,2.25,2.0,2.375,1.875,0.875,2.375,2.625,1.875,2.125,2.125,1.5,2.125,2.375,1.125,2.625,1.875,2.75,1.75,2.25,0.875,1.25,1.0,0.625,1.25,2.0,2.125,1.25,1.625,2.875,2.75,2.25,1.5,2.0,1.875,2.125,1.5,1.25,1.25,1.125,2.125,1.25,0.75,2.375,2.125,2.0,1.875,2.75,2.875,2.5,1.625,1.125,1.625,1.0,0.75,1.75,1.0,1.625,1.75,2.25,2.875,0.75,2.5,2.75,2.625,0.875,1.75,1.375,2.875,1.75,1.625,2.5,1.25,2.875,2.125,2.125,0.75,1.375,1.375,2.5,2.0,2.125,1.25,1.5,2.75,2.375,2.5,1.25,1.125,1.375,1.875,1.125,2.0,2.125,2.625,1.5,2.125,1.75,2.375,1.625,1.25,0.75,1.25,2.75,1.5,2.75,1.625,2.25,2.25,2.875,2.5,2.625,1.875,2.625,1.0,0.75,2.5,1.625,2.0,0.875,1.75,2.5,1.875,0.625,2.375,1.625,2.0,1.125,2.5,2.75,1.5,1.0,1.125,2.5,1.625,2.25,2.875,2.25,2.625,2.75,2.0,1.125,2.75,1.375,1.625,1.0,0.75,1.625,2.625,1.75,0.875,2.625,1.25,2.375,2.5,0.625,1.875,1.875,1.875,2.75,0.625,2.0,1.25,1.25,2.125,0.875,2.375,2.25,2.375,1.25,2.5,2.5,1.375,0.625,2.125,0.625,2.5,2.375,1.75,2.625,2.875,2.625,1.5,0.75,2.625,1.25,2.5,1.0,1.0,1.75,2.625,0.625,0.625,2.875,2.625,1.875,2.875,2.625,0.75,1.625,2.375,2.25,0.625,0.625,1.0,1.875,1.875,1.875,1.375,2.625,1.875,1.375,1.875,2.75,2.25,1.75,2.0,1.625,0.625,2.75,1.75,2.0,1.5,0.75,0.75,1.125,2.0,2.25,1.375,1.125,0.625,2.25,2.125,2.125,1.125,2.5,0.625,1.375,2.0,2.875,0.75,2.125,0.875,1.375,2.0,1.625,0.75,1.5,1.875,1.625,1.625,2.375,1.75,2.25,1.5,2.625,2.5,2.5,0.625,1.25,0.875,1.125,2.875,1.875,2.25,2.875,0.875,1.5,1.75,0.75,0.625,2.25,0.875,0.625,1.125,2.625,1.875,2.125,0.625,2.375,1.875,2.25,1.0,2.75,2.875,2.125,2.125,0.625,0.875,2.75,2.25,2.25,0.75,1.25,2.25,2.875,1.0,2.875,2.375,2.375,0.75,2.875,1.0,0.625,1.875,0.875,0.625,2.375,2.75,2.25,1.5,0.75,2.375,0.625,1.5,2.625,2.0,2.125,1.625,0.625,2.625,2.625,1.625,2.375,2.375,1.125,1.875,1.125,2.875,1.0,1.625,0.625,0.625,2.5,0.625,2.125,1.75,2.875,1.75,1.125,1.0,0.75,0.875,2.375,2.125,2.75,1.0,1.875,1.25,2.625,2.875,2.875,2.125,1.0,1.0,1.75,1.125,2.5,1.875,1.25,0.625,2.25,1.0,2.625,1.875,2.875,0.75,0.75,0.625,2.625,1.5,1.25,1.5,2.0,1.625,2.375,2.375,1.125,2.5,1.875,1.125,1.375,0.625,2.5,2.875,2.875,1.625,0.75,],],list[list[2.25,2.5,2.125,2.375,2.25,0.625,2.125,1.125,2.125,2.625,1.875,1.25,1.375,0.75,2.5,2.5,2.25,0.75,2.75,2.125,0.875,1.875,2.5,1.875,0.875,2.0,1.25,1.75,1.125,1.5,1.5,2.5,2.125,2.625,1.75,2.5,2.5,2.75,2.25,2.875,2.25,2.375,2.25,1.625,1.5,2.0,2.125,1.0,2.375,1.0,2.375,2.0,1.25,2.0,1.625,2.125,2.0,2.5,2.0,1.5,2.375,1.75,0.75,1.0,0.625,1.25,1.25,1.75,0.625,1.0,2.75,1.125,1.125,1.625,2.0,0.875,0.625,2.75,2.75,2.75,0.875,1.625,2.75,1.875,2.5,2.75,1.375,2.75,2.375,2.375,1.125,0.75,1.0,1.75,1.0,2.5,2.125,1.25,0.625,0.625,0.75,1.875,1.875,2.5,1.75,1.75,2.25,1.375,2.875,2.875,1.875,2.0,2.875,1.75,2.875,1.75,0.75,2.625,2.0,0.75,1.875,0.75,2.25,2.875,2.875,1.875,1.75,0.625,1.125,1.25,2.5,1.375,2.25,0.75,1.625,2.25,1.5,2.125,2.0,1.5,1.0,1.25,1.625,0.75,1.875,1.125,2.5,0.875,0.625,1.875,0.625,1.25,0.625,2.375,2.125,0.75,2.625,1.5,1.25,2.75,2.5,1.125,2.875,2.125,2.875,1.125,1.375,1.5,2.875,2.75,1.75,2.5,2.375,0.75,1.875,2.75,2.0,1.25,1.125,1.875,1.5,2.625,1.75,2.25,0.625,2.5,2.5,0.875,2.875,2.0,1.375,1.875,1.375,0.625,1.625,2.125,1.375,2.75,1.25,1.5,2.0,1.75,2.0,2.75,1.25,1.875,2.25,0.75,2.375,2.625,2.875,0.75,1.125,1.25,1.125,2.375,0.625,2.25,1.5,2.875,0.875,0.875,2.875,2.625,2.25,2.25,1.0,2.5,2.25,1.375,1.625,1.75,0.625,1.875,1.625,1.375,1.125,0.875,2.5,2.375,2.5,2.625,2.375,1.75,0.75,2.5,1.75,2.0,1.75,1.125,2.25,0.625,0.625,2.5,2.0,1.375,2.75,2.0,2.25,2.625,1.25,0.875,2.75,2.75,0.625,1.375,2.625,2.5,1.0,2.75,1.5,2.25,1.875,1.5,0.75,2.25,1.25,0.875,0.875,0.75,2.0,2.0,2.125,1.75,1.375,1.375,1.875,2.375,1.875,0.75,1.0,2.5,2.0,2.0,1.5,1.25,2.875,1.5,2.875,1.5,2.5,1.25,0.625,1.75,0.625,2.75,1.75,2.75,0.625,2.5,1.125,2.125,0.875,1.5,1.5,2.5,2.25,2.5,1.75,2.875,1.75,1.625,2.125,1.375,2.375,1.0,0.75,0.625,1.625,1.375,0.875,1.5,1.0,0.75,2.25,0.75,1.0,2.75,2.25,0.625,0.875,2.5,1.875,2.75,0.625,2.0,2.125,2.625,1.75,0.75,2.875,1.375,2.75,1.25,2.375,2.0,1.125,0.625,1.25,1.375,1.375,2.75,1.0,1.75,2.25,0.75,1.375,1.0,2.625,2.25,2.625,1.25,2.125,2.125,2.375,1.625,2.0,2.125,2.0,0.75,2.75,2.125,1.25,0.875,1.875,2.75,2.25,1.5,1.0,2.0,2.625,1.25,1.375,1.125,2.125,0.625,1.875,2.0,2.625,2.75,2.5,0.75,0.625,1.125,0.625,1.375,2.0,1.25,2.25,2.125,2.375,1.0,2.5,2.625,2.5,2.875,1.625,2.75,0.875,0.625,2.875,1.0,1.625,1.5,2.0,1.25,2.75,1.125,1.5,0.625,0.875,1.875,1.125,2.875,1.5,2.625,0.625,1.5,1.875,2.625,1.0,1.875,0.75,2.375,2.5,2.5,2.75,2.0,1.875,2.875,2.625,2.25,1.125,2.0,1.875,2.875,2.5,2.625,1.25,2.0,1.0,2.125,2.0,1.0,1.75,2.25,2.25,2.375,2.875,2.0,2.375,2.625,0.75,2.875,1.875,0.625,2.75,2.125,2.125,2.5,0.625,1.5,2.0,2.25,2.375,1.125,1.625,1.0,1.375,1.0,1.125,0.75,2.375,2.875,1.75,2.0,1.625,2.5,2.75,1.75,0.875,0.75,1.625,1.5,2.25,1.75,1.75,2.125,2.625,1.75,1.0,2.875,1.5,1.5,1.375,2.625,2.75,2.375,1.25,1.875,2.75,2.375,0.75,2.75,0.875,1.25,0.75,2.125,1.875,2.0,2.125,2.75,2.625,0.875,2.5,2.75,2.875,0.625,2.5,0.625,2.375,2.5,0.875,1.125,2.875,2.0,1.75,1.125,2.625,1.375,2.25,0.625,2.5,1.625,1.5,0.75,2.625,1.75,2.25,2.25,1.625,2.0,1.25,2.5,2.875,2.875,1.625,2.25,0.75,2.75,0.625,1.875,0.875,1.5,2.25,1.625,2.5,2.75,1.0,1.125,1.0,1.25,1.625,2.25,1.375,1.5,2.25,2.625,1.375,0.875,1.375,1.875,1.25,0.75,2.875,2.625,1.25,1.625,2.0,2.75,0.625,2.875,2.125,2.25,2.625,2.375,2.875,2.125,1.75,2.25,1.375,1.75,0.75,2.5,2.75,2.5,0.75,1.375,2.0,1.5,2.25,2.25,0.625,1.5,2.25,1.875,1.0,2.875,2.5,1.25,2.25,2.875,1.25,2.375,1.875,1.0,2.625,1.25,2.0,2.0,0.875,1.875,2.625,1.0,1.625,2.25,2.25,0.875,1.0,1.5,2.0,0.875,0.625,1.5,1.375,0.625,2.0,2.875,2.0,1.625,2.625,2.5,1.75,0.625,0.75,2.625,1.75,1.125,2.375,1.25,2.0,1.25,1.125,2.375,2.25,1.25,1.125,2.625,1.125,1.125,2.0,2.5,0.625,2.75,1.0,0.875,2.375,2.875,0.875,0.625,2.75,1.125,1.375,2.875,2.625,1.0,2.5,2.25,1.0,0.875,1.625,2.25,2.875,1.875,0.75,2.625,2.125,1.25,2.625,1.125,2.875,1.75,1.125,1.125,2.375,2.375,2.5,1.875,2.125,1.625,1.0,1.625,2.625,1.75,1.125,2.875,1.625,1.75,2.625,2.0,1.625,1.125,1.875,2.125,1.125,1.25,1.0,2.375,2.75,2.875,0.75,2.5,2.125,1.625,1.625,1.75,2.5,0.75,2.125,2.125,0.625,2.0,2.625,2.125,2.75,0.625,2.25,1.0,2.875,1.0,2.5,2.875,2.25,1.5,0.875,2.625,0.75,1.25,2.625,1.0,2.25,2.625,2.625,2.625,2.25,1.375,1.25,1.625,0.875,0.875,0.875,2.25,2.625,1.5,2.375,1.875,2.5,2.25,2.125,1.375,0.625,2.25,1.75,0.75,1.0,0.875,1.25,2.5,0.625,2.75,1.0,2.25,1.0,1.0,0.625,1.25,2.5,2.75,0.625,1.625,1.375,2.625,2.625,1.0,2.5,1.375,2.0,2.375,0.625,0.875,1.375,0.625,0.75,2.625,2.5,1.375,1.0,2.0,1.625,2.375,0.75,2.5,2.625,2.375,0.875,1.75,2.25,1.125,2.125,2.625,2.625,0.875,2.625,2.625,2.625,2.0,0.75,2.625,1.875,1.0,0.875,0.875,1.875,0.75,0.875,2.625,1.75,1.625,1.875,1.0,1.0,0.75,1.875,2.875,1.75,2.875,1.375,2.875,1.375,2.625,1.625,2.75,2.375,1.5,1.75,0.625,2.375,2.375,2.125,0.875,1.5,1.625,0.875,2.5,1.875,2.875,2.375,1.25,1.25,1.25,1.125,2.125,1.875,2.375,1.0,1.375,0.875,1.625,0.75,2.375,1.375,0.875,2.625,1.5,1.25,2.5,2.125,2.25,1.75,2.75,1.375,0.75,1.125,0.75,1.5,1.0,2.625,1.125,2.0,0.875,0.75,0.75,2.375,1.125,2.0,0.625,2.75,2.125,2.5,2.875,2.75,1.625,0.625,2.125,1.625,0.75,2.125,2.375,2.5,2.0,2.125,2.125,2.75,2.875,2.0,2.875,2.375,1.375,2.5,2.375,2.25,1.0,1.125,2.875,0.625,0.625,2.5,2.25,0.875,1.0,2.0,0.75,1.5,1.125,2.375,2.125,2.625,2.125,0.875,1.25,2.375,1.75,0.875,1.125,2.75,0.875,1.625,1.375,1.25,2.375,2.375,2.375,2.375,1.25,2.375,0.625,2.5,2.625,2.0,2.0,1.875,2.25,0.625,2.0,1.0,2.5,2.875,0.625,2.5,1.375,1.375,2.625,1.875,2.5,1.375,2.0,1.25,0.75,1.75,1.625,1.625,1.875,1.625,1.375,1.125,1.625,0.625,1.5,2.75,1.375,1.875,2.75,0.875,2.625,1.0,1.375,2.25,0.75,2.125,0.75,1.0,2.375,2.25,1.625,2.0,2.75,0.875,1.875,2.75,1.5,1.625,1.625,0.875,1.25,0.75,1.375,2.0,0.875,1.5,1.375,1.5,2.875,1.0,1.5,1.125,1.875,],list[1.25,1.125,1.25,1.375,2.125,1.75,0.875,2.375,2.875,0.625,1.5,2.75,2.0,1.75,1.25,0.625,1.5,1.625,2.375,1.0,2.875,2.5,2.875,0.625,1.375,1.875,1.5,0.875,2.5,1.75,1.75,2.875,2.875,2.875,1.0,1.875,2.75,1.25,2.625,1.625,1.875,2.0,2.375,0.625,2.125,2.5,2.5,1.125,2.625,2.25,2.0,1.625,2.125,2.75,0.875,2.75,2.0,1.375,1.75,0.75,1.0,2.625,1.25,0.75,2.0,0.875,0.75,1.625,1.75,2.75,2.0,1.125,1.375,1.75,0.75,2.0,0.75,1.375,2.625,1.875,1.625,2.0,0.75,2.75,2.125,1.375,2.75,1.5,2.75,0.625,1.125,1.75,1.25,1.375,2.375,0.875,1.625,2.375,2.25,1.25,2.875,1.375,2.375,2.625,2.75,0.875,0.75,2.75,2.25,1.375,1.5,0.625,1.5,2.75,2.625,1.375,0.75,1.375,1.625,0.75,1.625,2.5,1.625,0.625,0.625,2.5,0.625,0.875,2.625,1.0,1.5,2.625,1.375,1.625,0.625,2.0,1.75,2.5,1.0,1.25,0.875,2.25,1.25,2.125,1.875,0.875,0.875,2.125,2.0,2.375,1.25,1.375,0.625,1.375,1.75,2.75,1.0,1.875,0.625,1.25,2.25,2.875,2.875,2.0,1.625,1.25,2.75,0.75,2.5,2.625,2.625,1.125,0.625,1.75,2.125,1.625,1.25,2.375,1.625,1.875,2.5,2.625,1.0,1.0,2.125,2.5,2.5,2.25,2.625,1.875,1.125,1.875,2.5,1.0,2.5,2.875,2.375,1.625,1.5,0.875,2.125,1.25,1.25,1.375,0.875,2.875,2.375,2.375,2.875,2.625,2.625,1.125,1.75,2.0,2.375,2.125,2.75,1.25,2.875,1.5,1.25,0.875,1.375,1.375,2.875,2.375,1.5,1.0,1.5,0.875,1.5,1.5,2.5,1.25,0.875,2.125,2.125,2.25,1.625,2.625,2.375,1.75,1.125,0.625,1.875,0.625,1.5,1.25,0.75,2.875,2.625,2.125,0.875,1.75,0.75,2.375,2.875,2.0,1.875,2.875,1.5,0.625,1.625,2.125,1.125,1.75,2.0,2.75,2.0,1.125,2.25,2.875,2.75,2.25,0.625,2.0,2.5,2.875,2.0,0.875,1.125,1.875,1.25,2.125,1.625,2.5,2.0,1.5,0.875,2.625,1.25,2.625,1.375,2.25,2.125,1.75,2.75,2.875,2.75,2.875,2.75,1.5,1.25,2.375,1.75,0.75,1.875,2.5,2.375,2.25,0.875,0.75,2.25,0.75,2.875,0.75,2.5,1.75,1.125,2.125,1.375,2.25,1.75,1.625,1.875,1.75,1.375,2.5,0.75,1.125,1.0,2.375,2.875,0.75,1.125,2.125,2.125,1.875,2.875,0.75,1.75,2.5,1.25,2.5,0.75,2.0,1.875,1.125,2.875,2.25,2.25,2.25,1.125,2.125,1.375,1.0,1.75,2.75,2.5,2.375,0.625,1.75,2.625,2.0,1.5,0.875,2.125,0.625,0.625,2.25,2.125,1.625,2.625,0.75,2.5,0.75,0.875,0.625,0.75,1.75,1.25,2.125,1.875,1.625,2.875,0.625,2.0,1.375,0.75,1.75,0.75,1.25,1.0,1.375,0.75,2.125,1.625,1.875,2.75,2.125,1.0,2.625,1.875,2.125,0.875,2.625,1.375,2.5,2.5,0.75,2.0,2.625,1.25,1.5,1.625,2.625,0.75,2.5,1.375,2.625,2.875,0.75,1.375,1.25,2.25,2.25,0.75,2.0,1.125,1.625,1.875,2.625,1.625,2.25,1.375,1.875,1.5,1.75,1.5,2.0,0.875,2.625,2.125,1.25,0.875,1.375,2.5,1.625,1.25,1.375,2.875,1.0,2.0,2.875,0.75,2.75,2.375,2.875,1.625,2.375,2.75,2.75,1.0,2.25,1.375,2.0,1.125,0.875,1.75,0.875,2.125,0.875,1.25,1.375,0.875,2.875,0.625,2.625,0.875,2.0,0.625,0.625,1.75,1.875,2.0,0.875,2.375,2.625,2.5,2.25,2.75,2.625,1.25,2.375,1.5,0.875,1.0,2.5,2.5,2.0,2.5,0.75,2.5,2.25,2.875,2.125,1.25,1.75,1.625,2.5,0.625,1.5,2.625,2.125,1.125,2.0,2.375,2.75,1.25,2.125,2.25,2.875,2.75,1.125,1.5,1.0,2.0,2.375,1.25,2.875,1.375,1.625,2.125,2.125,1.25,0.875,2.875,1.375,1.75,0.75,2.25,0.75,0.875,1.625,2.0,0.875,2.625,2.0,0.875,1.75,1.875,2.25,2.25,1.125,1.5,0.625,0.625,2.75,1.0,2.875,0.75,1.25,1.125,2.0,2.375,1.25,2.25,0.625,2.375,1.625,2.375,1.0,1.5,2.375,0.875,2.875,1.25,1.375,2.875,2.375,1.375,1.625,2.375,2.125,2.0,0.625,1.375,1.625,2.875,1.125,1.625,1.75,1.5,2.75,2.875,1.625,1.875,2.375,2.125,1.25,1.5,0.75,1.875,1.375,2.25,2.25,1.25,0.75,1.875,2.0,1.375,1.5,1.25,2.5,1.25,2.5,2.25,1.125,2.875,1.75,1.625,0.625,1.75,2.75,1.875,1.375,0.875,2.375,2.0,2.0,1.625,1.875,2.125,1.75,1.625,1.5,1.125,1.375,0.875,0.875,2.875,2.5,0.875,2.375,1.375,2.875,1.375,2.125,1.25,1.875,1.75,2.75,1.625,1.0,1.875,1.875,2.875,2.125,2.375,2.75,2.5,0.75,2.25,2.875,1.125,1.375,1.0,2.375,0.625,1.5,2.625,2.375,1.5,0.875,1.625,1.875,0.75,1.25,1.125,2.5,0.875,1.875,1.5,2.125,2.25,0.625,2.25,0.625,0.75,2.75,1.25,2.375,1.5,2.875,1.375,2.75,2.0,0.875,2.625,0.875,2.375,2.0,0.75,2.5,1.5,1.875,1.875,2.5,2.625,1.25,2.625,2.375,2.0,1.125,2.125,2.375,2.0,2.375,2.5,0.75,2.125,2.75,2.5,0.625,0.875,1.875,1.75,2.25,1.0,1.5,0.75,0.875,2.25,1.5,2.375,2.75,2.5,0.75,1.625,2.25,0.875,1.875,2.875,2.875,2.125,2.75,1.25,0.75,2.375,2.375,2.0,2.625,1.0,1.0,2.0,1.25,1.75,0.75,1.25,2.0,1.25,2.125,1.25,2.875,2.25,1.5,0.625,2.5,0.875,0.625,2.0,2.125,1.125,1.375,1.75,2.5,1.375,1.0,1.25,1.5,1.875,0.875,0.875,1.75,0.875,1.0,0.75,0.75,1.75,0.875,1.625,2.125,2.625,2.25,1.5,2.125,2.875,2.0,1.375,1.0,0.875,2.375,1.875,1.125,0.875,1.75,2.875,1.5,2.375,1.375,2.625,1.25,0.75,0.875,2.75,2.125,2.375,1.375,1.0,0.875,1.5,0.75,2.125,0.875,1.5,2.625,1.75,0.875,2.25,0.625,2.375,2.375,1.125,1.375,1.25,0.625,2.125,1.0,2.375,1.375,0.75,2.125,1.375,1.75,1.625,1.75,1.25,0.625,2.5,2.875,2.875,2.5,1.5,2.25,2.5,1.5,1.5,1.625,2.375,1.625,2.25,2.0,2.0,2.0,1.875,1.375,1.875,0.875,2.375,2.25,2.75,2.125,2.25,0.875,2.875,0.625,2.25,2.625,1.5,2.75,2.625,0.625,1.875,2.5,2.375,0.875,2.625,1.75,1.125,2.125,1.75,2.0,1.75,2.375,1.75,0.625,1.875,1.0,2.375,2.25,2.25,1.25,2.875,2.75,1.125,2.75,1.5,1.125,2.0,1.5,1.75,2.25,2.125,0.75,1.25,1.0,2.5,0.625,0.625,1.125,2.375,2.125,2.125,1.75,1.375,1.25,2.25,2.375,2.375,2.375,1.0,2.0,2.125,0.75,1.125,0.75,2.25,1.5,0.625,1.5,1.0,0.875,2.625,1.75,2.0,1.875,1.25,1.125,2.875,1.25,1.0,2.125,2.75,0.75,2.375,0.75,1.5,1.0,0.875,2.75,0.875,0.875,0.625,2.125,0.75,1.125,1.875,2.375,2.25,2.625,1.375,2.75,0.875,2.0,2.0,2.125,2.625,2.125,1.375,1.5,2.25,2.875,1.75,0.625,2.625,2.5,1.0,2.625,1.125,1.125,1.125,2.875,0.75,0.625,1.875,2.625,0.875,1.0,1.0,1.0,1.125,1.875,2.25,1.5,2.0,1.125,0.75,0.625,1.625,2.25,1.375,2.0,2.0,2.875,2.0,1.0,1.625,2.125,1.625,1.5,1.0,1.375,1.0,2.0,1.5,1.875,2.75,1.125,1.125,2.125,2.875,1.25,0.875,2.375,0.875,2.75,0.75,2.125,1.875,1.25,2.0,1.25,2.0,1.875,1.375,2.5,1.875,2.125,0.875,2.375,2.125,1.0,2.0,1.625,1.625,2.875,],],]).log_prob(Tensor([1, 2, 1],"float32",fill="ties"))'
    grad: false
  - name: uniform-excludes-its-low-end
    call: 'paddle.distribution.Uniform(Tensor([1, 1, 1],"float32",values=[0.0]), Tensor([1, 1, 1],"float32",values=[3.0])).prob(Tensor([1, 1, 1],"float32",values=[0.0]))'
  - name: uniform-excludes-its-low-end
    call: 'paddle.distribution.Uniform(list[list[list[-1.625,-1.875,-1.25,-0.625,],list[-0.25,-1.25,-0.125,-1.875,],list[-1.625,-1.875,-0.5,-0.375,],list[-1.5,-0.625,-1.75,-0.625,],],list[list[-1.75,-0.125,-0.75,-0.625,],list[-1.875,-1.375,-1.25,-0.625,],list[-1.5,-1.25,-1.75,-1.375,],list[-0.25,-0.625,-1.75,-1.875,],],], list[list[list[1.875,1.625,2.125,1.375,],list[2.125,2.5,2.0,1.75,],list[1.375,2.25,1.5,1.125,],list[2.625,2.375,2.875,2.5,],],list[list[1.75,1.25,1.125,2.0,],list[1.625,2.0,2.875,2.5,],list[1.625,0.625,2.375,0.75,],list[1.75,2.375,1.875,2.875,],],]).probs(Tensor([35, 2, 4, 4],"float32",fill="ties"))'
  - name: warm-restarts-last-epoch
    call: 'scheduler = paddle.optimizer.lr.CosineAnnealingWarmRestarts(0.5, 1, last_epoch=1)'
    grad: false
  - name: weight-norm-adds-epsilon
    api: paddle.nn.utils.remove_weight_norm
    steps:
      - 'inner = paddle.nn.Linear(33, 2)'
      - 'layer = paddle.nn.utils.weight_norm(inner, dim=None)'
      - 'paddle.nn.utils.remove_weight_norm(layer)(Tensor([2, 37, 33],"float64",fill="constant"))'
  - name: weight-norm-adds-epsilon
    api: paddle.nn.utils.remove_weight_norm
    steps:
      - 'inner = paddle.nn.Linear(1, 1)'
      - 'layer = paddle.nn.utils.weight_norm(inner, dim=None)'
      - 'paddle.nn.utils.remove_weight_norm(layer)(Tensor([1, 1, 1],"float64",values=[1.0]))'
  - name: weight-norm-adds-epsilon
    api: paddle.nn.utils.remove_weight_norm
    steps:
      - 'inner = paddle.nn.Conv1D(1, 1, 1)'
      - 'layer = paddle.nn.utils.weight_norm(inner, dim=None)'
      - 'paddle.nn.utils.remove_weight_norm(layer)(Tensor([1, 1, 1],"float64",values=[3.6e-185]))'
  - name: weight-norm-adds-epsilon
    api: paddle.nn.utils.weight_norm
    steps:
      - 'layer = paddle.nn.Linear(1, 1)'
      - 'paddle.nn.utils.weight_norm(layer, dim=None)(Tensor([1, 1, 1],"float64",values=[1.0]))'
  - name: weight-norm-adds-epsilon
    api: paddle.nn.utils.weight_norm
    steps:
      - 'layer = paddle.nn.Linear(1, 1)'
      - 'paddle.nn.utils.weight_norm(layer, dim=None)(Tensor([1, 1, 1],"float64",values=[4.8e-185]))'
