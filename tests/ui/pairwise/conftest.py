import numpy as np
import pytest

from hnbapp.ui.page import Context
from hnbapp.ui.pairwise.page import PairwisePage
from hnbapp.ui.settings import Settings
from hnbapp.ui.state.shared import Heard


@pytest.fixture
def page(show_page, qtbot):
    """The tab, with three made-up voices enrolled and the second just heard."""
    random = np.random.default_rng(0)
    centres = random.normal(size=(3, 5))
    enrolment = [centre + random.normal(size=(400, 5)) for centre in centres]
    heard = Heard(
        ["Ada", "<b>Zoë</b>", "=1+1"], enrolment, centres[1] + random.normal(size=(50, 5)), (4, 2, 7)
    )
    shown = show_page(PairwisePage, Context(Settings(), lambda: heard))
    qtbot.waitUntil(shown.isActiveWindow)
    return shown


@pytest.fixture
def settle(qtbot, page):
    """Wait for the tab's background work."""

    def wait():
        qtbot.wait(10)
        qtbot.waitUntil(lambda: not page.context.loop.busy, timeout=30_000)

    return wait
