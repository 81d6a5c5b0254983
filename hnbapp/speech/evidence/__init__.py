"""Log-likelihoods to beliefs: the running sums, the verdict, a run and its explanation."""
