"""One declaration for each API."""
