"""The code that runs beside a framework. It uses the standard library and NumPy only, on Python 3.9 and later."""
