"""Two outcomes in, one verdict out."""
