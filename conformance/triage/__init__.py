"""Grouping, shrinking, repro scripts and the baseline."""
