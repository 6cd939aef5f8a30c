# Sorting, searching and histograms.
cases:
  - name: sorting
    api: [paddle.sort, paddle.argsort]
    matrix:
      fill: [ties, special]
      descending: [false, true]
    args: [{shape: [3, 9], fill: $fill}]
    kwargs: {descending: $descending, stable: true}

  - name: topk
    api: paddle.topk
    matrix:
      fill: [typical, ties]
      largest: [true, false]
      sorted: [true, false]
    args: [{shape: [7, 3], fill: $fill}, 3, 0, $largest, $sorted]

  - name: one-of-each-row
    api: [paddle.mode, paddle.argmax, paddle.argmin]
    matrix:
      dtype: [float32, int64]
    args: [{shape: [3, 8], dtype: $dtype, fill: ties}]
    kwargs: {axis: 1, keepdim: true}

  - call: 'paddle.kthvalue(Tensor([4, 6],"float64"), 3)'
  - call: 'paddle.argmax(Tensor([2, 3, 4],"float32"), dtype="int32")'

  - name: nonzero
    api: paddle.nonzero
    matrix:
      shape: [[3, 4], [0, 3]]
      as_tuple: [false, true]
    args: [{shape: $shape}, $as_tuple]

  - name: insertion-points
    api: [paddle.searchsorted, paddle.bucketize]
    matrix:
      right: [false, true]
    args: [{shape: [9]}, {shape: [9]}]
    kwargs: {right: $right}

  - name: membership
    api: paddle.isin
    matrix:
      unique: [false, true]
    args: [{shape: [3, 5], dtype: int32}, {shape: [8], dtype: int32}, $unique]

  - name: distinct-values
    api: [paddle.unique, paddle.unique_consecutive]
    matrix:
      axis: [null, 0, 1]
    args: [{shape: [6, 5], dtype: int64}]
    kwargs: {return_inverse: true, return_counts: true, axis: $axis}

  - call: 'paddle.unique(Tensor([12],"float32"), True)'
  - call: 'paddle.bincount(Tensor([15],"int32"), minlength=12)'
  - call: 'paddle.bincount(Tensor([15],"int64"), Tensor([15],"float32"))'
  - call: 'paddle.histogram(Tensor([6, 7],"float32"), 4, -2, 2)'
  - call: 'paddle.histogram(Tensor([40],"float32"), 5, density=True)'
  - call: 'paddle.histogram_bin_edges(Tensor([9],"float32"), 6)'
  - call: 'paddle.histogramdd(Tensor([30, 2],"float64"), [2, 3])'
