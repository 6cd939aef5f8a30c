"""PaddleAPITest's flags and result files."""
