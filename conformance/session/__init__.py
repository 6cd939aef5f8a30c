"""One run from start to end, for every front end."""
