"""What the Pairwise tab knows and decides, with no Qt in it."""
