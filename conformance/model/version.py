"""The release's number. It is apart from the package's `__init__`, which leads to the front ends."""

__version__ = "0.1.0"
