"""Paddle's optimizers."""
