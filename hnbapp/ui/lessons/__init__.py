"""Five guided lessons that drive the real tabs."""
