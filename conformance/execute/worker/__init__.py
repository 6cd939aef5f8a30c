"""Code that runs in a target's interpreter: only the standard library and NumPy, on Python 3.9."""
