"""Paddle's schedulers."""
