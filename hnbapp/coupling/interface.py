"""The public function, ``from hnbapp import couple``."""

import numpy as np
from numpy.typing import ArrayLike

from hnbapp.coupling.checks import (
    check_class_count,
    checked_logits,
    checked_priors,
    checked_probabilities,
    letters,
)
from hnbapp.coupling.labels import Priors, in_class_order, labelled_matrix
from hnbapp.coupling.methods import Coupled, compare, method_named
from hnbapp.coupling.own_method import OwnMethod
from hnbapp.errors import InputError


def couple(
    matrix: ArrayLike,
    *,
    method: str | OwnMethod = "covariant",
    priors: Priors | None = None,
    trained_priors: Priors | None = None,
    logits: bool = False,
    clip: float | None = None,
) -> Coupled:
    """Combine pairwise probabilities into one posterior, with new priors applied before and after.

    Args:
        matrix: ``[class, class]`` or a batch ``[..., class, class]``, with ``matrix[i][j] = P(i | i or j)``.
            The diagonal is ignored, and a NaN is filled from its mirror cell.
        method: ``covariant``, ``covariant_robust``, ``bradley_terry``, ``wu_lin_weng_1``, ``wu_lin_weng_2``,
            ``price``, ``row_average`` or ``voting``. Or a function of your own, which is given one matrix of
            probabilities with 0.5 on its diagonal, and returns a weight of 0 or more for each class.
        priors: the new priors, ``[class]`` or ``[..., class]``. They are normalised, and equal by default.
            A dict or a pandas Series goes by label where the matrix is a labelled data frame.
        trained_priors: those under which the pairs were trained, in the same form.
        logits: the cells are ``log(r_ij / r_ji)``, which keeps pairs that would round to 0 or 1.
        clip: keep each probability between ``clip`` and ``1 - clip``, once, before the priors are applied.

    Returns:
        ``plain``, ``before`` and ``after``, each ``[..., class]``, and the ``gap`` between the last two.

    Raises:
        HnbError: for bad input, naming the cell. It is also a ``ValueError``.
    """
    method_named(method)
    cells, classes = labelled_matrix(matrix)
    if cells.ndim < 2 or cells.shape[-1] != cells.shape[-2]:
        raise InputError(f"The matrix is not square: its shape is {cells.shape}. Give K rows of K cells.")
    check_class_count(cells.shape[-1])
    names = letters(cells.shape[-1]) if classes is None else tuple(map(str, classes))
    if logits:
        checked = checked_logits(cells, names, clip=clip)
    else:
        checked = checked_probabilities(cells, names, clip=clip)
    new = checked_priors(in_class_order(priors, classes, "prior"), names, "prior")
    trained = checked_priors(in_class_order(trained_priors, classes, "trained prior"), names, "trained prior")
    try:
        np.broadcast_shapes(checked.shape[:-1], new.shape, trained.shape)
    except ValueError:
        raise InputError("The priors do not match the batch. Give one set, or one for each matrix.") from None
    return compare(method, checked, np.log(new) - np.log(trained))
