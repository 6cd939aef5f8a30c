# Segment reductions and message passing.
cases:
  - name: segments
    api:
      - paddle.geometric.segment_sum
      - paddle.geometric.segment_mean
      - paddle.geometric.segment_max
      - paddle.geometric.segment_min
    matrix: {dtype: [float32, int64]}
    args: [{shape: [5, 3], dtype: $dtype}, {values: [0, 0, 2, 2, 3], dtype: int32}]

  - name: node-messages
    api: paddle.geometric.send_u_recv
    matrix: {how: [sum, mean, max, min], size: [null, 6]}
    args: [{shape: [4, 3]}, {values: [0, 1, 2, 3], dtype: int64}, {values: [1, 1, 0, 1], dtype: int64}, $how, $size]

  - name: edge-messages
    api: paddle.geometric.send_ue_recv
    matrix: {message: [add, sub, mul, div], how: [mean, max]}
    args: [{shape: [4, 3]}, {shape: [6, 1]}, {shape: [6], dtype: int32}, {shape: [6], dtype: int32}, $message, $how]

  - name: edge-features
    api: paddle.geometric.send_uv
    matrix: {message: [add, sub, mul, div]}
    args: [{shape: [4, 3]}, {shape: [4, 3]}, {shape: [6], dtype: int64}, {shape: [6], dtype: int64}, $message]

  - name: neighbors
    api: paddle.geometric.sample_neighbors
    args: [{shape: [14], dtype: int64}, {shape: [5], dtype: int64}, {shape: [3], dtype: int64}, 2]
    kwargs: {eids: {shape: [14], dtype: int64}, return_eids: true}
