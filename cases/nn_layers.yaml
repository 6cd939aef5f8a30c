# Layers and initializers. Both sides get the same generated parameters.
cases:
  - call: 'paddle.nn.LeakyReLU(0.2)(Tensor([2, 3],"float32"))'
  - call: 'paddle.nn.Dropout(0.25).eval()(Tensor([2, 3],"float32"))'
  - call: 'paddle.nn.Embedding(5, 3, padding_idx=0)(Tensor([2, 4],"int64"))'
  - call: 'paddle.nn.Conv1D(2, 4, 3, padding=1, padding_mode="reflect")(Tensor([2, 2, 5],"float32"))'
  - call: 'paddle.nn.Conv2DTranspose(2, 3, 3, stride=2)(Tensor([1, 2, 3, 3],"float32"), output_size=list[8,7,])'
  - call: 'paddle.nn.MaxPool2D(2)(Tensor([1, 2, 4, 4],"float32"))'
  - call: 'paddle.nn.ReflectionPad2D(1)(Tensor([1, 2, 3, 3],"float32"))'
  - call: 'paddle.nn.UpsamplingBilinear2D(size=list[5,4,])(Tensor([1, 2, 3, 3],"float32"))'
  - call: 'paddle.nn.LayerNorm(4)(Tensor([2, 4],"float32"))'
  - call: 'paddle.nn.BatchNorm1D(3)(Tensor([4, 3, 2],"float32"))'
  - call: 'paddle.nn.InstanceNorm2D(2)(Tensor([2, 2, 3, 3],"float32"))'
  - call: 'paddle.nn.CrossEntropyLoss(reduction="sum")(Tensor([4, 3],"float32"), Tensor([4],"int64"))'
  - call: 'paddle.nn.GRUCell(3, 4)(Tensor([2, 3],"float32"), Tensor([2, 4],"float32"))'
  - call: 'paddle.nn.LSTM(2, 3, num_layers=2, direction="bidirect")(Tensor([2, 3, 2],"float32"))'
  - call: 'paddle.nn.GRU(2, 3)(Tensor([3, 4, 2],"float32"), sequence_length=Tensor([3],"int64"))'
  - call: 'paddle.nn.MultiHeadAttention(4, 2)(Tensor([2, 3, 4],"float32"), attn_mask=Tensor([3, 3],"bool"))'
  - call: 'paddle.nn.TransformerEncoderLayer(6, 2, 4).eval()(Tensor([2, 3, 6],"float32"))'
  - name: a-cell-run-backwards
    steps:
      - cell = paddle.nn.SimpleRNNCell(2, 3)
      - paddle.nn.RNN(cell, is_reverse=True)(Tensor([2, 3, 2],"float32"))
  - call: 'paddle.nn.initializer.Dirac(groups=2)(Tensor([4, 2, 3],"float32"))'
  - call: 'paddle.nn.initializer.KaimingNormal()(Tensor([100, 40],"float32"))'
  - call: 'paddle.nn.initializer.Orthogonal()(Tensor([3, 5],"float32"))'
