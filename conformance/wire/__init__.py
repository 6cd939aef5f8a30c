"""Typed messages and arrays between processes. Only the standard library and NumPy, on Python 3.9."""
