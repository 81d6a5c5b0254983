"""Reading a matrix of pairwise probabilities."""
