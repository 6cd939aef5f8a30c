"""Paddle's functions and layers that leave their work to another op, or to the same templated kernel.

A fault of that op shows in each of them, so their failures of one kind are one cause.
"""

# An op, and globs of the others. Names are under `paddle.`, and "F." stands for "nn.functional.".
_BUILT_ON = {
    # Operators and other spellings
    "add": "Tensor.__add__ Tensor.__radd__",
    "subtract": "Tensor.__sub__ Tensor.__rsub__",
    "multiply": "Tensor.__mul__ Tensor.__rmul__",
    "divide": "true_divide Tensor.__truediv__ Tensor.__rtruediv__",
    "floor_divide": "Tensor.__floordiv__ Tensor.__rfloordiv__",
    "remainder": "Tensor.__mod__ Tensor.__rmod__",
    "pow": "Tensor.__pow__ Tensor.__rpow__",
    "sigmoid": "F.sigmoid",
    "tanh": "F.tanh sparse.tanh",
    "transpose": "permute",
    "unique": "compat.unique",
    # A sparse unary op applies the dense kernel to the stored values.
    "asin": "sparse.asin",
    "atan": "sparse.atan",
    "atanh": "sparse.atanh",
    "expm1": "sparse.expm1",
    "log1p": "sparse.log1p",
    "sin": "sparse.sin",
    "sinh": "sparse.sinh",
    "sqrt": "sparse.sqrt",
    "square": "sparse.square",
    "tan": "sparse.tan",
    # Elementwise ops and reductions
    "gammaincc": "gammainc",
    "trunc": "frac",
    "signbit": "isneginf isposinf",
    "equal": "not_equal equal_all isreal",
    "isclose": "allclose",
    "fmax": "fmin",
    "amax": "amin",
    "argmax": "argmin",
    "cummax": "cummin",
    "compat.max": "compat.min",
    "sum": "nansum",
    "var": "std",
    "quantile": "nanquantile",
    "searchsorted": "bucketize",
    # Data movement
    "concat": "block_diag column_stack dstack hstack vstack",
    "tensor_split": "dsplit hsplit vsplit",
    "reshape": "unflatten",
    "diag": "diagflat",
    "put_along_axis": "scatter_add scatter_reduce",
    "scatter_nd_add": "scatter_nd",
    "Tensor.fill_diagonal_tensor": "diagonal_scatter",
    # Linear algebra and transforms
    "matmul": "Tensor.__matmul__ Tensor.__rmatmul__ mm inner F.linear compat.F.linear",
    "linalg.vector_norm": "linalg.norm linalg.matrix_norm F.normalize F.pairwise_distance cdist dist pdist",
    "linalg.cov": "linalg.corrcoef",
    "linalg.eigh": "linalg.eigvalsh",
    "linalg.householder_product": "linalg.ormqr",
    "linalg.svd_lowrank": "linalg.pca_lowrank",
    "fft.fftn": "fft.fft fft.fft2 fft.ifft fft.ifft[2n]",
    "fft.rfftn": "fft.rfft fft.rfft2 fft.ihfft*",
    "fft.irfftn": "fft.irfft fft.irfft2 fft.hfft*",
    "fft.fftshift": "fft.ifftshift",
    # Layers
    "F.softmax": "softmax F.log_softmax incubate.softmax_mask_fuse",
    "F.softmax_with_cross_entropy": "F.cross_entropy",
    "F.scaled_dot_product_attention": "compat.F.scaled_dot_product_attention",
    "F.adaptive_log_softmax_with_loss": "nn.AdaptiveLogSoftmaxWithLoss",
    "F.interpolate": "F.upsample",
    "F.pad": "compat.F.pad F.zeropad2d",
    "conv2d": "conv[13]d",
    "F.conv2d_transpose": "F.conv[13]d_transpose",
    "F.avg_pool2d": "F.avg_pool[13]d F.adaptive_avg_pool?d adaptive_avg_pool1d compat.nn.AvgPool*",
    "F.max_pool2d": "F.max_pool[13]d F.adaptive_max_pool?d",
    "F.lp_pool2d": "F.lp_pool1d",
    "F.fractional_max_pool2d": "F.fractional_max_pool3d",
    "F.max_unpool2d": "F.max_unpool[13]d",
    "sparse.F.conv3d": "sparse.F.conv2d sparse.F.subm_conv?d",
    "nn.LSTM": "nn.GRU nn.SimpleRNN",
    "nn.Transformer": "nn.Transformer??coder*",
    "nn.utils.weight_norm": "nn.utils.remove_weight_norm",
    # Other domains
    "optimizer.Adam": "optimizer.AdamW",
    "distribution.Normal": "distribution.LogNormal",
    "distribution.Gamma": "distribution.Chi2",
    "audio.features.Spectrogram": "audio.features.*MelSpectrogram audio.features.MFCC",
    "geometric.segment_max": "geometric.segment_min geometric.segment_mean geometric.segment_sum",
    "geometric.send_u_recv": "incubate.graph_send_recv",
    "geometric.reindex_graph": "geometric.reindex_heter_graph incubate.graph_reindex",
    "geometric.sample_neighbors": "incubate.graph_sample_neighbors",
}


def _full_name(name: str) -> str:
    return "paddle." + name.replace("F.", "nn.functional.")


INNER_OPS = {_full_name(glob): _full_name(op) for op, globs in _BUILT_ON.items() for glob in globs.split()}
