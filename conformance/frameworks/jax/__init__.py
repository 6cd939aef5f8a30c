"""JAX."""

from conformance.frameworks.framework import Framework
from conformance.frameworks.jax.attached import AttachedJax
from conformance.frameworks.jax.dialect import JaxDialect
from conformance.frameworks.jax.target import JaxTarget
from conformance.ops import declare_jax

JAX = Framework(
    name="jax",
    target=JaxTarget,
    dialect=JaxDialect,
    attached=AttachedJax,
    declare=declare_jax,
    flag_prefixes=("XLA_FLAGS", "JAX_"),
    compiles_each_shape=True,
)
