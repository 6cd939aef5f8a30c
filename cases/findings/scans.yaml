# Faults of Paddle 3.3.1 in scans. docs/findings.md describes each.
cases:
  - name: logcumsumexp-starts-from-a-finite-number
    api: paddle.logcumsumexp
    args: [{values: [-inf, nan, 1]}]
    grad: false

  - name: logcumsumexp-of-two-infinities
    api: paddle.logcumsumexp
    args: [{values: [inf, inf]}]
    grad: false

  - name: diff-accepts-a-missing-axis
    api: paddle.diff
    args: [{shape: [3]}]
    kwargs: {axis: -2}
    grad: false
