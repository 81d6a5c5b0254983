import numpy as np
import pytest

from hnbapp.report.rounding import percent
from hnbapp.ui.state.traces import choose_rows, log_odds
from hnbapp.ui.wording import letter


def test_in_a_crowd_the_leader_has_a_row_and_nobody_changes_rows():
    rng, rows = np.random.default_rng(0), []
    for _ in range(200):
        standing = rng.dirichlet(np.full(30, 0.1))
        before, rows = rows, choose_rows(rows, standing, 6)
        assert len(set(rows)) == 6
        assert standing.argmax() in rows
        assert all(rows.index(index) == before.index(index) for index in set(rows) & set(before))


def test_log_odds_stay_exact_where_the_probability_rounds_to_one():
    scores = np.array([np.log([0.5, 0.3, 0.2]), [0, -900, -900]])
    assert log_odds(scores, [0])[:, 0] == pytest.approx([0, 900 - np.log(2)])


def test_a_percentage_never_rounds_up_to_certainty():
    assert [percent(share) for share in (0.004, 0.994, 0.9999, 1.0)] == ["0", "99", ">99", "100"]


def test_letters_go_on_past_z():
    assert [letter(index) for index in (0, 25, 26, 299)] == ["A", "Z", "AA", "KN"]
