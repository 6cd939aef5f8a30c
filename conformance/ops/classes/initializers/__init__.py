"""Paddle's initializers."""
