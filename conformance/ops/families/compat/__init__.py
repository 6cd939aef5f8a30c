"""`paddle.compat`, which promises what torch's function of the same name does. So that function is the answer."""
