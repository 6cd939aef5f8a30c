"""PyTorch."""

from conformance.frameworks.framework import Framework
from conformance.frameworks.torch.attached import AttachedTorch
from conformance.frameworks.torch.dialect import TorchDialect
from conformance.frameworks.torch.target import TorchTarget
from conformance.ops import declare_torch

TORCH = Framework(
    name="torch",
    target=TorchTarget,
    dialect=TorchDialect,
    attached=AttachedTorch,
    declare=declare_torch,
    flag_prefixes=("TORCHINDUCTOR_",),
)
