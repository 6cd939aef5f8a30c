"""An oracle's answers in a file, for a machine that has no oracle."""
