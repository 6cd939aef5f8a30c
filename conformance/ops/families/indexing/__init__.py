"""APIs that read or write elements at given positions."""
