"""APIs that make a tensor from numbers."""
