"""Products, norms, factorisations and solvers."""
