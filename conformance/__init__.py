"""A differential API conformance tester for tensor frameworks."""

__version__ = "0.1.0"
