"""Input values, layouts and sweeps."""

# Recorded in run.json. Raise it with any change that gives an existing case other inputs.
GENERATOR_VERSION = 1
