"""The widgets that show the Pairwise tab's state."""
