"""One declaration for each API."""

FRAMEWORKS = ("paddle", "jax", "torch")
COMPILES_EACH_SHAPE = ("jax",)  # even when eager, so that a new shape costs a thousand times what new values do
