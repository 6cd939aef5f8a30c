"""Random generators, judged by their support and their distribution."""
