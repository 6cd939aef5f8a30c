"""Framework adapters, and the processes that they run in."""
