"""Input values, layouts and sweeps."""
