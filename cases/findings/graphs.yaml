# Faults of Paddle 3.3.1 in segment reductions and message passing. Each case fails there.
cases:
  - name: segments-of-nothing-crash
    api: paddle.geometric.segment_sum
    args: [{shape: [0, 2]}, {shape: [0], dtype: int64}]

  - name: tied-messages-each-get-the-gradient
    api: paddle.geometric.send_u_recv
    args: [{values: [[1.0], [2.0]]}, {values: [1, 1], dtype: int64}, {values: [0, 0], dtype: int64}, max]

  - name: segment-extremes-lose-nan
    api: paddle.geometric.segment_min
    args: [{values: [.nan, 1.0]}, {values: [0, 0], dtype: int64}]

  - name: message-division-adds-epsilon
    api: paddle.geometric.send_uv
    args: [{values: [[1.0]]}, {values: [[1.0e-12]]}, {values: [0], dtype: int64}, {values: [0], dtype: int64}, div]

  - name: messages-need-every-gradient
    api: paddle.geometric.send_uv
    args: [{shape: [3, 2], grad: false}, {shape: [3, 2]}, {shape: [2], dtype: int64}, {shape: [2], dtype: int64}, mul]

  - name: empty-messages-lose-an-axis
    api: paddle.geometric.send_u_recv
    args: [{shape: [0, 3]}, {shape: [0], dtype: int64}, {shape: [0], dtype: int64}]
    kwargs: {out_size: 2}

  - name: empty-graph-accepts-edges
    api: paddle.geometric.send_uv
    args: [{shape: [0, 3]}, {shape: [0, 3]}, {values: [0, 0], dtype: int64}, {values: [0, 0], dtype: int64}]

  - name: sampling-all-neighbors-aborts
    api: paddle.geometric.sample_neighbors
    args: [{values: [1, 2, 0], dtype: int64}, {values: [0, 2, 3, 3], dtype: int64}, {values: [0, 1], dtype: int64}]
