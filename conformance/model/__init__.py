"""The plain types that every other layer speaks in."""
