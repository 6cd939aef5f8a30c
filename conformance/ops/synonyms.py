"""Names in other namespaces, or from PyTorch, that Paddle binds to the very function of a declared API."""

from conformance.spec.registry import synonym

_RENAMED = {
    "eq": "equal",
    "ne": "not_equal",
    "lt": "less_than",
    "le": "less_equal",
    "gt": "greater_than",
    "ge": "greater_equal",
    "ger": "outer",
    "swapaxes": "transpose",
    "swapdims": "transpose",
    "take_along_dim": "take_along_axis",
    "nn.functional.diag_embed": "diag_embed",
    "special.expm1": "expm1",
    "special.logsumexp": "logsumexp",
    "linalg.diagonal": "diagonal",
    "functional.norm": "linalg.norm",
    "functional.split": "compat.split",
}
_AT_THE_TOP_TOO = {
    "linalg": "cholesky eigvalsh",
    "nn.functional": "adaptive_avg_pool1d conv1d conv2d conv3d group_norm layer_norm",
}
_IN_FUNCTIONAL_TOO = "atleast_1d atleast_2d atleast_3d broadcast_shapes einsum meshgrid unique_consecutive"

for _name, _declared in _RENAMED.items():
    synonym(_name, _declared)
for _namespace, _names in _AT_THE_TOP_TOO.items():
    for _name in _names.split():
        synonym(_name, f"{_namespace}.{_name}")
for _name in _IN_FUNCTIONAL_TOO.split():
    synonym(f"functional.{_name}", _name)
