"""Recording the calls of a Paddle program as cases."""
