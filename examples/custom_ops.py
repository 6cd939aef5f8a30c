"""A project's own Paddle function, for custom_declarations.py to declare."""

from typing import Any

import paddle


def squared_relu(x: Any, scale: float = 1.0) -> Any:
    return scale * paddle.square(paddle.nn.functional.relu(x))
