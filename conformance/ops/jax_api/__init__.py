"""Declarations of jax's APIs, built on the families'."""
