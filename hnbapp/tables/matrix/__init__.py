"""Reading pairwise probabilities or counts of wins, as a square or as a list of pairs."""
