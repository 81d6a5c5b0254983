import pytest

from tests.ui.lectures.bare_stage import BareStage


@pytest.fixture
def stage():
    with BareStage() as stage:
        yield stage
