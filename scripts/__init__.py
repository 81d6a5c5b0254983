"""Scripts that build the assets, the pictures and the fitted constants."""
