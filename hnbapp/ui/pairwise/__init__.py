"""The Pairwise tab: a matrix and its priors, and what each combining method makes of them."""
