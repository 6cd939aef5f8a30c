"""Paddle's layers."""
