"""The detection operators of `vision.ops`."""
