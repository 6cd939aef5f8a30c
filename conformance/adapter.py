"""The public names for writing a target. docs/plugins.md explains them.

This module needs only the standard library and NumPy, so it can be imported in the target's own interpreter.
"""

from conformance.targets.worker.paddle_target import PaddleTarget
from conformance.targets.worker.target import Target, Unsupported

__all__ = ["PaddleTarget", "Target", "Unsupported"]
