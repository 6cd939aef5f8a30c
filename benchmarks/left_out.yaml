# What coverage.py counts, and why a public name has no declaration. Names are under `paddle.`.

modules: >
  paddle linalg fft signal special functional autograd compat compat.nn compat.nn.functional
  nn nn.functional nn.initializer nn.utils nn.quant optimizer optimizer.lr regularizer distribution
  sparse sparse.nn sparse.nn.functional geometric vision.ops audio.functional audio.features metric text
  incubate incubate.nn incubate.nn.functional

other_modules:
  They compute, on images for data loading, and are not declared: vision.transforms
  They compute, as whole models that are built from the counted layers, and are not declared: vision.models
  They compute, in static graphs or across processes, and are not declared: static static.nn distributed
  They rewrite or rescale a user's model, and are not declared: amp quantization nn.quant.quant_layers incubate.asp
  They differentiate or minimise a user's function, and are not declared: incubate.autograd incubate.optimizer

# A name belongs here only if it gives no numbers that follow from its arguments by a formula or a law.
# Being hard to test is no reason: such a name goes under `undeclared`, and lowers the share.
compute_nothing:
  A dtype, a constant, or a description of one: >
    dtype uint8 uint16 uint32 uint64 int8 int16 int32 int64 float8_e4m3fn float8_e5m2 half float16 float float32
    float64 double bfloat16 bool cfloat cdouble complex64 complex128 pstring raw inf newaxis nan pi e iinfo finfo
  A type that holds data or settings: >
    Tensor FloatTensor DoubleTensor HalfTensor BFloat16Tensor ByteTensor CharTensor ShortTensor IntTensor LongTensor
    BoolTensor Size ParamAttr CPUPlace CUDAPlace CUDAPinnedPlace XPUPinnedPlace MmapStorage Generator nn.Parameter
    nn.LayerList nn.ModuleList nn.LayerDict nn.ModuleDict nn.ParameterList nn.ParameterDict
  It reads or sets the state of the process: >
    get_default_dtype set_default_dtype seed manual_seed compat.seed get_rng_state set_rng_state get_cuda_rng_state
    set_cuda_rng_state in_dynamic_mode enable_static disable_static no_grad enable_grad set_grad_enabled
    is_grad_enabled LazyGuard set_printoptions disable_signal_handler set_flags get_flags autocast is_autocast_enabled
    get_autocast_dtype get_autocast_cpu_dtype get_autocast_gpu_dtype enable_compat disable_compat
    nn.initializer.set_global_initializer distribution.register_kl autograd.saved_tensors_hooks
  It reads or writes files, or feeds data: >
    save load batch vision.ops.read_file text.Conll05st text.Imdb text.Imikolov text.Movielens text.UCIHousing
    text.WMT14 text.WMT16
  It hands memory to or from another library, unchanged: from_numpy from_dlpack to_dlpack
  It checks or describes its argument, or compiles it: check_shape summary flops incubate.inference incubate.cc
  A base class or a placeholder, whose computation the user writes: >
    autograd.PyLayer autograd.Function autograd.PyLayerContext metric.Metric nn.quant.Stub nn.Layer nn.Module
    nn.RNNCellBase optimizer.Optimizer optimizer.lr.LRScheduler distribution.Distribution
    distribution.ExponentialFamily distribution.Transform

undeclared:
  No declaration is written, and the CPU build has no kernel to check one against: >
    linalg.fp8_fp8_half_gemm_fused nn.functional.moe_permute nn.functional.moe_unpermute
    nn.functional.flash_attention_v3_varlen nn.quant.weight_only_linear nn.quant.llm_int8_linear
    nn.quant.weight_dequantize incubate.nn.FusedMultiTransformer
    incubate.nn.functional.embedding_grad_add_to_ incubate.nn.functional.fp8_gemm_blockwise
    incubate.nn.functional.cross_entropy_with_softmax_bwd_w_downcast incubate.nn.functional.fp8_quant_blockwise
    incubate.nn.functional.fast_ln incubate.nn.functional.fast_rms_norm incubate.nn.functional.fused_act_dequant
    incubate.nn.functional.fused_multi_transformer incubate.nn.functional.fused_stack_transpose_quant
    incubate.nn.functional.fused_transpose_split_quant incubate.nn.functional.fused_transpose_wlch_split_quant
    incubate.nn.functional.fused_swiglu_weighted_bwd incubate.nn.functional.fused_weighted_swiglu_act_quant
    incubate.nn.functional.masked_multihead_attention incubate.nn.functional.block_multihead_attention
    incubate.nn.functional.moe_combine incubate.nn.functional.expand_modality_expert_id
    incubate.nn.functional.cal_aux_loss incubate.nn.functional.build_src_rank_and_local_expert_id
    incubate.nn.functional.int_bincount incubate.nn.functional.fused_rms_norm_ext
    incubate.nn.functional.moe_gate_dispatch incubate.nn.functional.moe_gate_dispatch_permute
    incubate.nn.functional.moe_gate_dispatch_partial_nosoftmaxtopk incubate.nn.functional.moe_gate_dispatch_and_quant
  It differentiates a graph that earlier calls recorded, and only `backward` can do that in a case: >
    grad autograd.backward
  Its average shows only inside a `with` block, which a case cannot hold: incubate.ModelAverage
  Its input is a JPEG file's bytes, which no generator makes: vision.ops.decode_jpeg
  The shapes of its results depend on its own draw, and the judge compares shapes: incubate.graph_khop_sampler
  It takes a Python function, which a case cannot hold: >
    optimizer.LBFGS optimizer.lr.LambdaDecay optimizer.lr.MultiplicativeDecay
