"""The aspect of a sweep that declarations and the runner both need to recognise."""

INVALID = "invalid"  # calls that are wrong on purpose
