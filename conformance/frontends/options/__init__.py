"""The options that the front ends share. `table.py` lists each once, and every front end derives its own from that."""
