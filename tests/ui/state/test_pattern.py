import threading

import pytest

from hnbapp.errors import Cancelled, InputError
from hnbapp.ui.state.jobs import Job, Jobs
from hnbapp.ui.state.undo import UndoStack
from tests.hand_loop import HandLoop


class Squares:
    """State that wants the square of its number, and then the square's double."""

    def __init__(self):
        self.loop, self.gate = HandLoop(), threading.Event()
        self.number, self.square, self.double, self.worked = 3, None, None, []
        self.jobs = Jobs(self.loop, self.wanted)

    def wanted(self):
        number, square = self.number, self.square

        def work(progress):
            self.gate.wait()
            progress(0.5)
            self.worked.append(number)
            if number < 0:
                raise InputError("No negative numbers.")
            return number**2

        yield Job("Squaring", work, lambda value: setattr(self, "square", value), (number,), key="square")
        if square:
            yield Job(
                "Doubling",
                lambda _: 2 * square,
                lambda value: setattr(self, "double", value),
                (square,),
                key="double",
            )

    def choose(self, number):
        self.number = number
        self.jobs.update()

    def finish(self):
        self.gate.set()
        self.loop.settle()


def test_a_result_is_made_once_and_again_when_its_input_changes():
    state = Squares()
    for number in (3, 3, 4):
        state.choose(number)
        state.finish()
    assert (state.worked, state.square, state.double) == ([3, 4], 16, 32)


def test_a_job_whose_input_changes_under_it_is_dropped():
    state = Squares()
    state.choose(3)
    state.choose(5)
    state.finish()
    assert (state.worked, state.double) == ([5], 50)


def test_cancel_holds_until_retry_or_a_new_input():
    state = Squares()
    state.choose(3)
    state.jobs.cancel()
    state.choose(3)
    state.finish()
    assert (state.square, state.jobs.halted) == (None, {"square": ""})
    state.jobs.retry()
    state.finish()
    assert (state.double, state.jobs.halted) == (18, {})


def test_a_failure_is_told_once_and_goes_with_its_cause():
    state, told = Squares(), []
    state.jobs.failed.connect(told.append)
    for number in (-1, -1, 2):
        state.choose(number)
        state.finish()
    assert (told, state.square, state.jobs.halted) == (["No negative numbers."], 4, {})


def test_a_cancelled_write_is_awaited_and_reported_before_the_next_begins():
    loop, gate, log = HandLoop(), threading.Event(), []
    jobs = Jobs(loop)

    def write(progress):
        gate.wait()
        with pytest.raises(Cancelled):
            progress(0.5)
        return "half written"

    jobs.submit(Job("Writing", write, log.append, writes=True))
    jobs.submit(Job("Reading", lambda _: "read", log.append))
    jobs.cancel()
    assert jobs.status[0] == "Writing"
    gate.set()
    loop.settle()
    assert log == ["half written", "read"]


def test_closing_sees_waiting_writes_through_and_drops_the_rest():
    jobs, log = Jobs(HandLoop()), []
    for name, writes in (("first", True), ("read", False), ("last", True)):
        jobs.submit(Job(name, lambda _, name=name: log.append(name), print, writes=writes))
    jobs.shut_down()
    assert log == ["first", "last"]


def test_one_gesture_is_one_step_of_undo():
    stack, shown = UndoStack(), [0]
    for value, gesture in ((1, None), (2, "drag"), (3, "drag")):
        stack.swap("move", shown.append, shown[-1], value, gesture)
    for act in (stack.undo, stack.undo, stack.undo, stack.redo, stack.redo):
        act()
    assert shown == [0, 1, 2, 3, 1, 0, 1, 3]
