"""Testing a user's own function against a reference, in the user's own process."""
