"""Paddle's distributions."""
