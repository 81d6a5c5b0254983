"""Combining pairwise classifiers (Šuch and Barreda 2016).

A matrix is kept as logits, ``L[i, j] = log(r_ij / r_ji)``: antisymmetric, with a zero diagonal. Functions
take one matrix or any batch of them, ``[..., class, class]``.
"""
