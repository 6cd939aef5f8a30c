"""One declaration for each class, and what the documentation says about views."""
