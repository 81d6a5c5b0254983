"""The words, tables and pictures of pairwise methods."""
