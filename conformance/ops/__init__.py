"""One declaration for each API."""

FRAMEWORKS = ("paddle", "jax", "torch")
