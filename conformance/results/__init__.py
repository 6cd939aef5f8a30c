"""What a run stores, and the gate's decision about it."""
