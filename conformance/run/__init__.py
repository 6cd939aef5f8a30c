"""Lanes, the journal, resuming, shards and clusters."""
