# Faults of Paddle 3.3.1, shrunk from a sweep of every API. docs/findings.md describes each. Model-labelled.
cases:
  - name: cast-in-place-of-a-view-spoils-its-base
    api: paddle.Tensor.cast_
    steps:
      - 'base = Tensor([2, 1, 1],"float32",values=[2.347259759902954,0.6003360152244568])'
      - 'view = paddle.Tensor.__getitem__(base, 1)'
      - 'paddle.Tensor.cast_(view, "int32")'
    grad: false
  - name: cast-in-place-of-a-view-spoils-its-base
    api: paddle.cast_
    steps:
      - 'base = Tensor([2, 1, 1, 1, 1, 2],"float32",values=[1.8,1.0,1.6,1.0])'
      - 'view = paddle.Tensor.__getitem__(base, 1)'
      - 'paddle.cast_(view, "bool")'
    grad: false
  - name: compat-median-of-an-empty-axis
    api: paddle.compat.median
    args: [{shape: [0], dtype: float32}]
    kwargs: {dim: -1}
    grad: false
  - name: compat-median-of-an-empty-axis
    api: paddle.compat.nanmedian
    args: [{shape: [0], dtype: float32}]
    kwargs: {dim: -1}
    grad: false
  - name: compat-unique-orders-slices-by-column
    api: paddle.compat.unique
    args: [{shape: [2, 2, 4], dtype: float32}]
    kwargs: {dim: 2}
    grad: false
  - name: compat-unique-orders-slices-by-column
    api: paddle.compat.unique
    args: [{shape: [2, 4, 1, 2], dtype: int32}]
    kwargs: {sorted: false, return_counts: true, dim: 3}
    grad: false
    infer: true
  - name: compat-unique-orders-slices-by-column
    api: paddle.Tensor.unique
    args: [{shape: [2, 2, 12], dtype: int32}]
    kwargs: {return_counts: true, axis: -1}
    grad: false
  - name: complex-of-float64-loses-digits
    api: paddle.Tensor.__complex__
    args: [{shape: [], dtype: int64, values: [2334343341]}]
    grad: false
  - name: embedded-diagonal-has-no-gradient
    api: paddle.Tensor.fill_diagonal_tensor_
    args: [{shape: [1, 1], dtype: float32, values: [1.0]}, {shape: [0], dtype: float32}]
    kwargs: {offset: 1}
  - name: embedded-diagonal-has-no-gradient
    api: paddle.diagonal_scatter
    args: [{shape: [1, 1], dtype: float32, values: [1.0]}, {shape: [0], dtype: float32}]
    kwargs: {offset: 1}
  - name: empty-indexing-skips-checks
    api: paddle.Tensor.index_add_
    args: [{shape: [1], dtype: int64, values: [2]}, {shape: [0], dtype: int64}, 1, {shape: [1], dtype: int64, values: [1]}]
    grad: false
  - name: empty-indexing-skips-checks
    api: paddle.Tensor.scatter_
    args: [{shape: [1, 1], dtype: int64, values: [1]}, {shape: [0], dtype: int64}, {shape: [1, 2], dtype: int64, values: [1, 2]}]
    grad: false
  - name: empty-indexing-skips-checks
    api: paddle.Tensor.take_along_axis
    args: [{shape: [0], dtype: float32}, {shape: [1], dtype: int64}, -1]
    grad: false
  - name: empty-indexing-skips-checks
    api: paddle.index_put_
    args: [{shape: [0], dtype: float32}, {tuple: [{shape: [1], dtype: float32, values: [0.0]}]}, {shape: [1], dtype: float32, values: [1.0]}]
    grad: false
  - name: empty-indexing-skips-checks
    api: paddle.index_put
    args: [{shape: [0], dtype: int64}, {tuple: [{shape: [1], dtype: int64, values: [-1]}]}, {shape: [1], dtype: int64, values: [0]}]
    grad: false
  - name: empty-manipulation-skips-checks
    api: paddle.Tensor.expand_as
    args: [{shape: [2], dtype: float32, values: [1.0, 2.0]}, {shape: [0], dtype: float32}]
    grad: false
  - name: empty-manipulation-skips-checks
    api: paddle.Tensor.slice
    args: [{shape: [0], dtype: float32}, [1], [0], [2]]
    grad: false
  - name: empty-manipulation-skips-checks
    api: paddle.Tensor.slice_scatter
    args: [{shape: [0], dtype: float32}, {shape: [1], dtype: float32, values: [1.0]}, [0], [-1], [-100], [0]]
    grad: false
  - name: empty-manipulation-skips-checks
    api: paddle.crop
    args: [{shape: [1, 0], dtype: float32}]
    kwargs: {shape: [1, 1]}
    grad: false
  - name: empty-manipulation-skips-checks
    api: paddle.slice
    args: [{shape: [1], dtype: float32, values: [1.0]}, [1], [100], [200]]
    grad: false
  - name: empty-manipulation-skips-checks
    api: paddle.unflatten
    args: [{shape: [0, 1], dtype: float32}, 1, [4]]
    grad: false
  - name: getitem-of-view-indexes-the-first-axis
    api: paddle.Tensor.__getitem__
    args: [{shape: [2, 2, 1], dtype: float64, layout: strided}, {tuple: [{slice: [1, null, null]}, {shape: [2], dtype: int32}]}]
    grad: false
  - name: getitem-of-view-mixed-index-dtypes
    api: paddle.nn.functional.multi_label_margin_loss
    args: [{shape: [2, 1], dtype: float32, values: [1.7000000476837158, 1.0], layout: transposed}, {shape: [2, 1], dtype: int32}]
    grad: false
  - name: getitem-reversed-slice-beside-a-mask
    api: paddle.Tensor.__getitem__
    args: [{shape: [2, 1, 1], dtype: float32, values: [2.974609375, -1.64453125]}, {tuple: [{slice: [null, null, -1]}, {shape: [1], dtype: bool}]}]
    grad: false
  - name: gradient-through-one-of-several-outputs
    api: paddle.broadcast_tensors
    args: [[{shape: [1], dtype: float32, values: [0.02658266]}, {shape: [1], dtype: float32, values: [-1.4964614]}]]
    grad: {outputs: [0]}
  - name: in-place-change-of-shape-or-dtype-needs-contiguity
    api: paddle.Tensor.set_
    args: [{shape: [2], dtype: float32, values: [1.0, 2.0], layout: strided}]
    grad: false
  - name: index-add-to-a-frozen-empty-input
    api: paddle.index_add
    args: [{shape: [1, 0], dtype: float32, grad: false}, {shape: [0], dtype: int64}, 1, {shape: [1, 0], dtype: float32}]
  - name: index-fill-counts-repeats
    api: paddle.index_fill
    args: [{shape: [2], dtype: float64, values: [-0.97, 1.0]}, {shape: [2], dtype: int64, fill: repeated}, -1, {shape: [], dtype: float64, values: [2.8]}]
  - name: index-put-to-a-frozen-empty-input
    api: paddle.Tensor.index_put
    args: [{shape: [0], dtype: float32, grad: false}, {tuple: [{shape: [0], dtype: int64}]}, {shape: [1], dtype: float32, values: [1.0]}]
  - name: index-select-negative-index-gradient
    api: paddle.index_select
    args: [{shape: [5, 5, 3], dtype: float64}, {shape: [3], dtype: int64, fill: negative}]
    kwargs: {axis: 0}
  - name: index-select-negative-index-gradient
    api: paddle.index_select
    args: [{shape: [5, 2], dtype: float32, values: [0.24663081765174866, 0.20644119381904602, 0.5883163809776306, -0.15600207448005676, 0.04337924346327782, -2.813455104827881, 0.4595088064670563, -0.07038169354200363, 2.209219455718994, 2.190720558166504]}, {shape: [4], dtype: int64, fill: negative}]
    kwargs: {axis: 0}
  - name: index-tensors-are-not-checked
    api: paddle.Tensor.index_put
    args: [{shape: [3], dtype: float32}, {tuple: [{shape: [2], dtype: int32, fill: negative}]}, {shape: [1], dtype: float32}]
    kwargs: {accumulate: true}
  - name: index-tensors-are-not-checked
    api: paddle.Tensor.index_put
    args: [{shape: [1, 3, 3], dtype: float32, values: [5.0, 4.0, -3.0, 6.0, 6.0, -5.0, 6.0, 5.0, 1.0]}, {tuple: [{shape: [1, 3], dtype: int64, fill: negative}, {shape: [3], dtype: int64, fill: negative}]}, {shape: [3, 3], dtype: float32, values: [9.0, -6.0, -7.0, -6.0, -1.0, -4.0, 8.0, 4.0, -2.0]}]
    grad: false
  - name: index-tensors-are-not-checked
    api: paddle.index_put
    args: [{shape: [5], dtype: float64, layout: broadcast}, {tuple: [{shape: [1, 5], dtype: int32, fill: negative}]}, {shape: [1, 5], dtype: float64}]
    kwargs: {accumulate: true}
  - name: masked-fill-value-gradient
    api: paddle.Tensor.masked_fill_
    args: [{shape: [2], dtype: float64}, {shape: [], dtype: bool}, {shape: [], dtype: float64}]
    grad: {order: 2}
  - name: masked-fill-value-gradient
    api: paddle.Tensor.masked_fill_
    args: [{shape: [2, 2], dtype: float64}, {shape: [2, 2], dtype: bool}, {shape: [], dtype: float64}]
    grad: {order: 2}
  - name: masked-fill-value-gradient
    api: paddle.masked_fill_
    args: [{shape: [2, 2], dtype: float32}, {shape: [2], dtype: bool}, {shape: [], dtype: float32}]
    grad: {order: 2}
  - name: masked-scatter-without-values
    api: paddle.masked_scatter_
    args: [{shape: [0], dtype: float32}, {shape: [1], dtype: bool}, {shape: [1], dtype: float32, values: [1.0]}]
    grad: false
  - name: max-gradient-over-two-of-five-axes
    api: paddle.Tensor.max
    args: [{shape: [2, 1, 1, 2, 2], dtype: float32, values: [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]}]
    kwargs: {axis: [0, -1]}
  - name: meshgrid-with-a-frozen-input
    api: paddle.cartesian_prod
    args: [[{shape: [1], dtype: float32, values: [1.0], grad: false}, {shape: [1], dtype: float32, values: [-1.4269856]}]]
  - name: meshgrid-with-a-frozen-input
    api: paddle.meshgrid
    args: [{shape: [1], dtype: float32, values: [-1.9535258], grad: false}, {shape: [1], dtype: float32, values: [-2.327898]}]
  - name: multiplex-refuses-int64
    api: paddle.multiplex
    args: [[{shape: [1, 0], dtype: float32}, {shape: [1, 0], dtype: float32}], {shape: [1, 1], dtype: int64}]
  - name: narrow-drops-the-offset-of-a-view
    api: paddle.Tensor.narrow
    steps:
      - 'base = Tensor([5, 2],"float32",values=[1.0,2.0,3.0,4.0,5.0,6.0,7.0,8.0,9.0,1.0])'
      - 'view = paddle.Tensor.__getitem__(base, tuple(Ellipsis,slice(1,None,2),))'
      - 'y = paddle.Tensor.narrow(view, -2, Tensor([],"int64",values=[-5]), 5)'
    grad: false
  - name: narrow-of-view-gradient
    api: paddle.Tensor.narrow
    args: [{shape: [5], dtype: float32, values: [1.6332945, -0.1478342, -0.13739409, 2.4702249, -2.0021048], layout: strided}, 0, -5, 5]
  - name: negative-number-is-false
    api: paddle.Tensor.__nonzero__
    args: [{shape: [1], dtype: float32, values: [-666.0]}]
    grad: false
  - name: negative-number-is-false
    api: paddle.Tensor.__bool__
    args: [{shape: [], dtype: float64, values: [.nan]}]
    grad: false
  - name: one-element-tensor-as-a-list
    api: paddle.Tensor.strided_slice
    args: [{shape: [1], dtype: float32, values: [1.0]}, [0], [-1], {shape: [1], dtype: int64, values: [-100]}, [-1]]
    grad: false
  - name: one-element-tensor-as-a-list
    api: paddle.crop
    args: [{shape: [1], dtype: int64, values: [1]}]
    kwargs: {offsets: {shape: [1], dtype: int64, values: [0]}}
    grad: false
  - name: one-element-tensor-as-a-list
    api: paddle.full
    args: [{shape: [1], dtype: int64, values: [3]}, {shape: [1], dtype: float32, values: [.inf]}]
    grad: false
  - name: overlapping-view-gradient
    api: paddle.as_strided
    args: [{shape: [1], dtype: float32, values: [1.0]}, [2, 1], [0, 1]]
  - name: put-along-axis-accepts-oversized-indices
    api: paddle.Tensor.put_along_axis
    args: [{shape: [2, 5, 2], dtype: float64}, {shape: [3, 5, 2], dtype: int64}, {shape: [3, 5, 2], dtype: float64}, -1]
    kwargs: {reduce: amin, include_self: false}
  - name: put-along-axis-negative-index-gradient
    api: paddle.Tensor.put_along_axis_
    args: [{shape: [4, 2], dtype: float32, values: [0.3787946105003357, 2.7442848682403564, -0.9011484384536743, -2.6049416065216064, -0.019046159461140633, 2.5563762187957764, -1.7726789712905884, 0.703532338142395]}, {shape: [4, 1], dtype: int64, fill: negative}, 3.0, -2]
  - name: put-along-axis-negative-index-gradient
    api: paddle.Tensor.scatter_add
    args: [{shape: [1, 1, 28], dtype: float32}, 2, {shape: [1, 1, 1], dtype: int32, fill: negative}, {shape: [1, 1, 1], dtype: float32, values: [1.8831475973129272]}]
  - name: put-along-axis-negative-index-gradient
    api: paddle.Tensor.scatter_add
    args: [{shape: [1], dtype: float32, values: [1.0]}, 0, {shape: [2], dtype: int32, fill: negative}, {shape: [2], dtype: float32, values: [1.0, 2.0]}]
  - name: put-along-axis-negative-index-gradient
    api: paddle.Tensor.scatter_reduce
    args: [{shape: [3, 2, 2, 3, 2], dtype: float32}, 1, {shape: [3, 5, 2, 3, 2], dtype: int64, fill: negative}, {shape: [3, 5, 2, 3, 2], dtype: float32}, amin]
    kwargs: {include_self: false}
  - name: put-along-axis-negative-index-gradient
    api: paddle.Tensor.scatter_reduce
    args: [{shape: [1, 1, 1], dtype: float32, values: [1.3448225259780884]}, -3, {shape: [1, 1, 1], dtype: int64, fill: negative}, {shape: [1, 1, 1], dtype: float32, values: [0.004758398048579693]}, mean]
  - name: put-along-axis-negative-index-gradient
    api: paddle.Tensor.scatter_reduce
    args: [{shape: [1025], dtype: float32}, 0, {shape: [3], dtype: int32, fill: negative}, {shape: [3], dtype: float32}, mean]
  - name: put-along-axis-negative-index-gradient
    api: paddle.scatter_add
    args: [{shape: [1], dtype: float32, values: [1.0]}, -1, {shape: [1], dtype: int32, fill: negative}, {shape: [1], dtype: float32, values: [1.0]}]
  - name: repeated-axis-is-accepted
    api: paddle.reverse
    args: [{shape: [1, 0, 1], dtype: float32}, [0, -3]]
    grad: false
  - name: reshape-of-empty-does-not-copy-sizes
    call: 'paddle.nn.Unflatten(1, list[-1,1,])(Tensor([0, 0, 1],"float32"))'
    grad: false
  - name: reshape-of-empty-does-not-copy-sizes
    api: paddle.reshape
    args: [{shape: [1, 0, 0], dtype: float32}, [0, -1]]
    grad: false
  - name: scatter-mean-of-integers-overflows
    api: paddle.put_along_axis
    args: [{shape: [1], dtype: int32, values: [16777217]}, {shape: [1], dtype: int32}, {shape: [1], dtype: int32, values: [2147483646]}, 0]
    kwargs: {reduce: mean}
    grad: false
  - name: scatter-mean-of-integers-overflows
    api: paddle.scatter_reduce
    args: [{shape: [1], dtype: int64, values: [16777217]}, -1, {shape: [1], dtype: int32}, {shape: [1], dtype: int64, values: [9223372036854775806]}, mean]
    grad: false
  - name: scatter-mean-of-integers-overflows
    api: paddle.Tensor.put_along_axis
    args: [{shape: [1], dtype: uint8, values: [2]}, {shape: [32], dtype: int64}, {shape: [1], dtype: uint8, values: [8]}, 0]
    kwargs: {reduce: mean}
    grad: false
  - name: scatter-nd-with-empty-index
    api: paddle.scatter_nd
    args: [{shape: [0, 2], dtype: int64}, {shape: [0], dtype: float32}, [5, 2]]
    grad: false
  - name: scatter-nd-with-empty-index
    api: paddle.scatter_nd
    args: [{shape: [1, 0], dtype: int64}, {shape: [1, 0], dtype: float32}, [0]]
    grad: false
  - name: select-scatter-unchecked-position
    api: paddle.Tensor.select_scatter
    args: [{shape: [1], dtype: float32, values: [-4.0]}, {shape: [], dtype: float32, values: [0.0]}, -2, 2]
    grad: false
  - name: select-scatter-unchecked-position
    api: paddle.select_scatter
    args: [{shape: [1, 0], dtype: float32}, {shape: [0], dtype: float32}, -2, 1]
    grad: false
  - name: setitem-misplaces-new-axes
    api: paddle.Tensor.__setitem__
    args: [{shape: [1, 2], dtype: float32, values: [1.0, 2.0]}, {tuple: [{shape: [1], dtype: bool}, null, [0, -1]]}, {shape: [2, 1], dtype: float32, values: [1.0, 2.0]}]
    grad: false
  - name: setitem-on-view-with-index-tensor
    api: paddle.Tensor.__setitem__
    args: [{shape: [3, 3], dtype: int64, layout: strided}, {tuple: [{shape: [], dtype: bool, values: [true]}, {shape: [3], dtype: int64}]}, {shape: [], dtype: int64, fill: special}]
  - name: setitem-value-gradient-uninitialised
    api: paddle.Tensor.__setitem__
    args: [{shape: [5, 1], dtype: float16, values: [-0.2222900390625, -1.1708984375, 0.7158203125, 0.213134765625, 2.771484375]}, {tuple: [4, {shape: [2], dtype: int64}]}, {shape: [1], dtype: float16, values: [0.0027141571044921875]}]
  - name: setitem-value-gradient-uninitialised
    api: paddle.Tensor.__setitem__
    args: [{shape: [1], dtype: complex64, values: [{complex: [1.0, 0.0]}]}, {tuple: [{shape: [2], dtype: int64}]}, {shape: [1], dtype: complex64, values: [{complex: [1.0, 0.0]}]}]
  - name: setitem-with-four-index-lists-backward
    api: paddle.Tensor.__setitem__
    args: [{shape: [2, 2, 2, 1025], dtype: complex128}, {tuple: [[true, true], [0, -1], [true, true], [false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, true, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, true, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false]]}, {shape: [2], dtype: complex128}]
  - name: slice-scatter-negative-axis
    api: paddle.slice_scatter
    args: [{shape: [4, 5, 5], dtype: bool}, {shape: [2, 1, 1], dtype: bool}, [2, -2, 0], [0, 0, 0], [2, 2, 2], [2, 2, 1]]
  - name: slice-scatter-negative-axis
    api: paddle.slice_scatter
    args: [{shape: [2, 1, 1, 2], dtype: float32, values: [-1.2311558723449707, -2.4808952808380127, -2.0244648456573486, -1.923117756843567]}, {shape: [1, 1, 1, 2], dtype: float32, values: [1.3355112075805664, 0.8892831802368164]}, [0, -1], [-2, -1], [-1, -3], [3, -1]]
  - name: split-index-before-the-start
    api: paddle.Tensor.vsplit
    args: [{shape: [5, 1], dtype: float32, values: [1.0, 2.0, 3.0, 4.0, 5.0]}, [-9]]
    grad: false
  - name: split-index-before-the-start
    api: paddle.dsplit
    args: [{shape: [1, 1, 5], dtype: float32, values: [1.0, 2.0, 3.0, 4.0, 5.0]}, [-9]]
    grad: false
  - name: unflatten-takes-0-for-a-copy
    call: 'paddle.nn.Unflatten(0, list[0,])(Tensor([1],"float32",values=[9.0]))'
    grad: false
  - name: unfold-accepts-axis-out-of-range
    api: paddle.Tensor.gather
    args: [{shape: [1, 1, 1], dtype: int64, values: [1]}, {shape: [1], dtype: int64}]
    kwargs: {axis: -4}
    grad: false
  - name: unsqueeze-inserts-axes-in-turn
    api: paddle.unsqueeze
    args: [{shape: [1, 1], dtype: float32, values: [1.0]}, [3, 0]]
    grad: false
  - name: unstack-accepts-num-zero
    api: paddle.unstack
    args: [{shape: [1], dtype: float32, values: [1.0]}]
    kwargs: {num: 0}
    grad: false
  - name: view-refuses-empty
    api: paddle.view
    args: [{shape: [0], dtype: float32}, int64]
    grad: false
  - name: where-makes-a-number-float32
    api: paddle.Tensor.where
    args: [{shape: [1], dtype: bool, values: [false]}]
    kwargs: {x: {shape: [1], dtype: float16, values: [1.0]}, y: -2.0}
    grad: false
