# The fused operators that have a CPU kernel, and weight quantisation.
cases:
  - name: swiglu
    api: paddle.incubate.nn.functional.swiglu
    matrix: {y: [null, {shape: [3, 6]}]}
    args: [{shape: [3, 6]}, $y]

  - name: dropout-then-add
    api: paddle.incubate.nn.functional.fused_dropout_add
    matrix: {training: [true, false], mode: [upscale_in_train, downscale_in_infer]}
    args: [{shape: [16, 16]}, {shape: [16, 16]}, 0.25, $training, $mode]

  - name: masked-softmax
    api: paddle.incubate.softmax_mask_fuse
    args: [{shape: [2, 2, 3, 32]}, {shape: [2, 1, 3, 32]}]

  - name: product-without-bias
    api: paddle.incubate.nn.functional.fused_linear
    matrix: {transposed: [false, true]}
    args: [{shape: [2, 3, 4]}, {shape: [4, 4]}, null, $transposed]

  - name: weight-scales
    api: paddle.nn.quant.weight_quantize
    matrix: {algo: [weight_only_int8, weight_only_int4, llm.int8]}
    args: [{shape: [64, 32], dtype: float16}, $algo, 80]
