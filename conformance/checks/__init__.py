"""Two outcomes in, findings and a verdict out."""
