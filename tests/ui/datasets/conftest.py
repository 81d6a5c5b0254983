import pytest

from hnbapp.ui.datasets.page import DatasetsPage

NAMES = ["<b>Zoë</b>", "=1+1", "话者" * 60]


@pytest.fixture
def page(show_page):
    return show_page(DatasetsPage)


@pytest.fixture
def settle(qtbot, page):
    return lambda: qtbot.waitUntil(lambda: not page.context.loop.busy, timeout=20_000)


@pytest.fixture
def table(tmp_path):
    rows = [
        f"{n},{n // 3},{n * 7 % 11 / 4 + n // 3 % 3},{'uvw'[n % 5 % 3]},{NAMES[n // 3 % 3]}"
        for n in range(90)
    ]
    path = tmp_path / "plants.csv"
    path.write_text("\n".join([f"id,plant_id,<i>x</i>{' long' * 40},colour,class", *rows]), encoding="utf-8")
    return path


@pytest.fixture
def opened(page, table, settle):
    page.open_path(table)
    settle()
    return page


@pytest.fixture
def choose():
    def choose(box, key):
        assert box.findData(key) >= 0
        box.select(key)
        box.activated.emit(box.currentIndex())

    return choose
