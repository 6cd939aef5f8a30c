"""The processes that run cases: lanes, limits and clusters."""
