"""What the tab shows before any table is open."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from hnbapp.tables.preparing.samples import SAMPLES, Sample
from hnbapp.ui import theme
from hnbapp.ui.widgets.basics import button, column, label, row


def _sample_button(sample: Sample, on_click: Callable[[], None]) -> QPushButton:
    result = button("", on_click, tip=sample.credit)
    result.setAccessibleName(f"{sample.title}: {sample.summary}")
    texts = label(sample.title, "heading"), label(sample.summary, "muted", wrap=True)
    for text in texts:
        text.setAlignment(Qt.AlignmentFlag.AlignCenter)
    result.setLayout(column(None, *texts, None, gap=4, margin=theme.GAP))
    result.setStyleSheet("QPushButton { min-height: 84px; min-width: 96px; max-width: 140px }")
    return result


class Welcome(QWidget):
    def __init__(self, on_sample: Callable[[str], None], on_open: Callable[[], None]) -> None:
        super().__init__()
        self.samples = {
            key: _sample_button(sample, partial(on_sample, key)) for key, sample in SAMPLES.items()
        }
        texts = (
            label("Several rows of one class are easier to classify than one", "title", wrap=True),
            label("Pick a sample table to see how much easier.", "muted"),
            label("Or drop a table of your own here: a CSV, text, ARFF or Excel file.", "muted"),
        )
        for text in texts:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(
            column(
                None,
                column(*texts[:2]),
                row(None, *((each, 100) for each in self.samples.values()), None),
                column(
                    texts[2], row(None, button("Open a table…", on_open, "primary"), None), gap=theme.MARGIN
                ),
                None,
                gap=28,
            )
        )
