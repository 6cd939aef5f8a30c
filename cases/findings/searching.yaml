# Faults of Paddle 3.3.1 in sorting, searching and histograms, one case a cause. Model-labelled.
cases:
  - name: argmax-skips-nan
    api: [paddle.argmax, paddle.argmin]
    args: [{values: [1.0, .nan, 3.0]}]

  - name: choice-from-empty-axis
    api: [paddle.argmax, paddle.argmin]
    args: [{shape: [0, 3]}]
    kwargs: {axis: 0}

  - name: argmax-0d-keepdim
    api: paddle.argmax
    args: [{shape: []}]
    kwargs: {axis: -1, keepdim: true}

  - name: selection-0d-grad
    api: paddle.kthvalue
    args: [{shape: []}, 1]

  - name: searchsorted-minus-infinity
    api: paddle.searchsorted
    args: [{values: [1.0, 2.0, 3.0]}, {values: [-.inf]}]

  - name: isin-0d-test
    api: paddle.isin
    args: [{shape: [5]}, {shape: []}]

  - name: isin-tiny
    api: paddle.isin
    args: [{values: [1.0e-20, 1.0], dtype: float64}, {values: [3.0e-20, 2.0], dtype: float64}]

  - name: unique-nan-extras
    api: paddle.unique
    args: [{values: [3.0, .nan, 2.0, .nan]}]
    kwargs: {return_index: true, return_inverse: true, return_counts: true}

  - name: unique-of-empty-keeps-shape
    api: paddle.unique
    args: [{shape: [0, 4]}]

  - name: empty-search-skips-checks
    api: paddle.unique_consecutive
    args: [{shape: [3, 0]}]
    kwargs: {axis: 2}

  - name: searchsorted-unknown-side
    api: paddle.searchsorted
    args: [{shape: [3]}, {shape: [2]}]
    kwargs: {side: middle}

  - name: histogram-of-empty-dtype
    api: paddle.histogram
    args: [{shape: [0], dtype: float64}]
    kwargs: {bins: 4, min: -1, max: 1}

  - name: histogram-integer-range
    api: paddle.histogram
    args: [{values: [0, 1, 1, 2], dtype: int64}]
    kwargs: {bins: 2, min: 0.3, max: 1.9}

  - name: histogramdd-list-of-edges
    api: paddle.histogramdd
    args: [{shape: [5, 1]}]
    kwargs: {bins: [{values: [-3.0, 0.0, 3.0]}]}

  - name: histogramdd-of-no-points
    api: paddle.histogramdd
    args: [{shape: [0, 1]}]
    kwargs: {bins: [{values: [-3.0, 0.0, 3.0]}]}

  - name: histogram-without-bins
    api: paddle.histogram_bin_edges
    args: [{shape: [5]}]
    kwargs: {bins: -1}
