"""The line that stands in for the sliders while presenting."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QSizePolicy

from hnbapp.report.coupling_words import short
from hnbapp.ui import theme
from hnbapp.ui.pairwise.state.tab import PairwiseState
from hnbapp.ui.widgets.basics import column
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.wording import percent

_MOST_SHOWN = 4


class PresenterStrip(Observer):
    def __init__(self, state: PairwiseState) -> None:
        super().__init__(state.changed)
        self.state = state
        self.priors = QLabel(textFormat=Qt.TextFormat.RichText)
        self.priors.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setLayout(column(self.priors))

    def refresh(self) -> None:
        matrix = self.state.shown_matrix
        problem, focus = matrix.problem, matrix.focus
        first = max(0, min(focus - 1, len(problem) - _MOST_SHOWN))
        pieces = []
        for index in range(first, min(first + _MOST_SHOWN, len(problem))):
            text = f"{escape(short(problem.names[index]))} {percent(float(problem.priors[index]))} %"
            if index == focus:
                text = f'<b style="background:{theme.current().selected}">&nbsp;◂ {text} ▸&nbsp;</b>'
            colour = matrix.colours[index]
            pieces.append(
                f'<span style="color:{theme.colour(colour).name()}">{theme.glyph(colour)}</span> {text}'
            )
        self.priors.setText("New priors: &nbsp;" + " &nbsp;&nbsp; ".join(pieces))
