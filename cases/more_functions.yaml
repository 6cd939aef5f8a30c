# torch's names, audio, subgraphs, predictions and sparse constructors.
cases:
  - name: compat-selections
    api: [paddle.compat.max, paddle.compat.min, paddle.compat.median, paddle.compat.nanmedian, paddle.compat.sort]
    args: [{shape: [3, 5]}, 1]

  - name: compat-split
    api: paddle.compat.split
    args: [{shape: [5, 2]}, 2]

  - name: compat-pad
    api: paddle.compat.nn.functional.pad
    args: [{shape: [2, 3, 4]}, [1, 2], reflect]

  - name: mel-scale
    api: [paddle.audio.functional.hz_to_mel, paddle.audio.functional.mel_to_hz, paddle.audio.functional.power_to_db]
    args: [{shape: [6]}]

  - name: filter-bank
    api: paddle.audio.functional.compute_fbank_matrix
    args: [16000, 64, 6]

  - name: reindexing
    api: paddle.geometric.reindex_graph
    args: [{shape: [3], dtype: int64}, {shape: [7], dtype: int64}, {shape: [3], dtype: int32}]

  - name: top-two-accuracy
    api: paddle.metric.accuracy
    args: [{shape: [8, 4]}, {shape: [8, 1], dtype: int64}, 2]

  - name: coordinates
    api: paddle.sparse.sparse_coo_tensor
    args: [{shape: [2, 4], dtype: int64}, {shape: [4]}, [3, 5]]
