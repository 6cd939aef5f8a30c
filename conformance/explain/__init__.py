"""From a failure to a small case, a group and a script."""
