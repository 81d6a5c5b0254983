import pytest

from tests.ui.speakers.bare_tab import BareTab


@pytest.fixture
def tab():
    """The Speakers tab's state on the sample class, with no window."""
    with BareTab() as tab:
        yield tab
