"""The ways in: the command line, pytest, Python and PaddleAPITest's flags."""
