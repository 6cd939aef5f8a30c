"""The public names for adding a target or a framework. docs/plugins.md explains them.

This module needs only the standard library and NumPy, so it can be imported in the target's own interpreter.
"""

from conformance.frameworks.dialect import Dialect
from conformance.frameworks.framework import Framework
from conformance.frameworks.paddle.target import PaddleTarget
from conformance.frameworks.target import Target, Unsupported

__all__ = ["Dialect", "Framework", "PaddleTarget", "Target", "Unsupported"]
