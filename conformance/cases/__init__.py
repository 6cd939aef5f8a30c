"""What a case is, and how cases are read and written."""
