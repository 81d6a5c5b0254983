import threading

import pytest

from hnbapp.errors import Cancelled
from hnbapp.progress import silent
from hnbapp.workers import in_turn, side_by_side

both_ways = pytest.mark.parametrize("for_each", [in_turn, side_by_side])


@both_ways
def test_results_keep_the_order_of_the_items_and_progress_only_rises(for_each):
    shares = []
    assert for_each(lambda item, _: item**2, range(40), shares.append) == [n**2 for n in range(40)]
    assert shares == sorted(shares) and shares[-1] > 0.9


@both_ways
def test_no_items_give_no_results(for_each):
    assert for_each(lambda item, _: item, [], silent) == []


@both_ways
def test_an_error_in_one_item_reaches_the_caller(for_each):
    with pytest.raises(ZeroDivisionError):
        for_each(lambda item, _: 1 / item, [2, 1, 0, 3], silent)


@both_ways
def test_a_cancel_skips_the_remaining_items_and_leaves_no_thread(for_each):
    before, begun = threading.active_count(), []

    def work(item, _):
        begun.append(item)
        threading.Event().wait(0.05)

    def cancel(_):
        raise Cancelled

    with pytest.raises(Cancelled):
        for_each(work, range(200), cancel)
    assert len(begun) < 200 and threading.active_count() <= before
