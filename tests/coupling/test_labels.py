import numpy as np
import pandas as pd
import pytest

from hnbapp import HnbError, couple

R = [[0.5, 0.4, 0.2], [0.6, 0.5, 0.9], [0.8, 0.1, 0.5]]
NAMES = ["Ash", "Birch", "Cedar"]
FRAME = pd.DataFrame(R, NAMES, NAMES)
RIGHT = couple(R, priors=[0.1, 0.2, 0.7]).before


def shares(labels):
    return pd.Series(np.repeat(labels, [1, 2, 7])).value_counts(normalize=True)


@pytest.mark.parametrize(
    ("matrix", "priors"),
    [
        (FRAME, shares(NAMES)),
        (FRAME, shares(NAMES).to_dict()),
        (FRAME, pd.DataFrame([shares(NAMES)])),
        (FRAME[["Cedar", "Ash", "Birch"]], shares(NAMES)),
        (pd.DataFrame(R, columns=NAMES), shares(NAMES)),
        (pd.DataFrame(R, [1, 2, 3], ["1", "2", "3"]), shares([1, 2, 3])),
        (R, shares([0, 1, 2])),
        (R, shares(NAMES).sort_index()),
        (FRAME, pd.Series([0.1, 0.2, 0.7])),
    ],
)
def test_labelled_priors_go_by_label(matrix, priors):
    np.testing.assert_allclose(couple(matrix, priors=priors).before.ravel(), RIGHT)
    assert couple(matrix, priors=[1, 2, 7], trained_priors=priors).before.ravel() == pytest.approx(
        couple(R).plain
    )


def test_labels_that_cannot_be_matched_do_not_pass_in_silence():
    with pytest.raises(HnbError, match="labelled Elm, Birch, Ash, but the classes are Ash, Birch, Cedar"):
        couple(FRAME, priors=shares(["Ash", "Birch", "Elm"]))
    with pytest.warns(UserWarning, match="in the order given: Cedar, Birch, Ash"):
        couple(R, priors=shares(NAMES))
