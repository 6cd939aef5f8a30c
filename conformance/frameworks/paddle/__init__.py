"""PaddlePaddle."""

from conformance.frameworks.framework import Framework
from conformance.frameworks.paddle.attached import AttachedPaddle
from conformance.frameworks.paddle.dialect import PaddleDialect
from conformance.frameworks.paddle.inner_ops import INNER_OPS
from conformance.frameworks.paddle.target import PaddleTarget
from conformance.ops import declare_paddle

PADDLE = Framework(
    name="paddle",
    target=PaddleTarget,
    dialect=PaddleDialect,
    attached=AttachedPaddle,
    declare=declare_paddle,
    flag_prefixes=("FLAGS_", "NVIDIA_TF32_OVERRIDE"),
    native_frame=r"^\d+\s+(?:void )?((?:phi::|paddle::)?[\w:]*(?:Kernel|Functor|GradNode)\w*)",
    inner_ops=INNER_OPS,
)
