"""Patches on real Paddle: planted faults, and correct rewrites. Within a set, each patches a different API."""
