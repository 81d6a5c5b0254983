"""One line of priors, which stands in for the left side while presenting or where there is no room for it."""

from html import escape

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLabel, QSizePolicy

from hnbapp.report.names import fitted_names
from hnbapp.report.rounding import percent
from hnbapp.ui import theme
from hnbapp.ui.pairwise.state.tab import PairwiseState
from hnbapp.ui.widgets.basics import row, slider
from hnbapp.ui.widgets.observer import Observer

_ENTRY_WIDTH, _SLIDER_WIDTH = 130, 120
_NAME_WIDTH = 80
_MORE_WIDTH = 70


class PriorStrip(Observer):
    def __init__(self, state: PairwiseState) -> None:
        super().__init__(state.changed)
        self.state = state
        self.priors = QLabel(textFormat=Qt.TextFormat.RichText)
        self.priors.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.priors.linkActivated.connect(lambda index: state.shown_matrix.set_focus(int(index)))
        self.slider = slider("The prior of the chosen class", 1, 99, self._slide)
        self.slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(row((self.priors, 1), self.slider))

    def refresh(self) -> None:
        matrix, colours = self.state.shown_matrix, theme.current()
        problem, focus = matrix.problem, matrix.focus
        self.slider.setFixedWidth(theme.pixels(_SLIDER_WIDTH))
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(100 * problem.priors[focus]))
        most = self._entries_that_fit(len(problem))
        first = max(0, min(focus - 1, len(problem) - most))
        names = fitted_names(problem.names, _NAME_WIDTH)
        pieces = []
        for index in range(first, min(first + most, len(problem))):
            text = f"{escape(names[index])} {percent(float(problem.priors[index]))} %"
            if index == focus:
                text = f'<b style="background:{colours.selected}">&nbsp;{text}&nbsp;</b>'
            colour = matrix.colours[index]
            pieces.append(
                f'<span style="color:{theme.colour(colour).name()}">{theme.glyph(colour)}</span> '
                f'<a href="{index}" style="color:{colours.text}; text-decoration:none">{text}</a>'
            )
        if most < len(problem):
            pieces.append(f"and {len(problem) - most} more")
        self.priors.setText("Priors: &nbsp;" + " &nbsp;&nbsp; ".join(pieces))

    def _entries_that_fit(self, count: int) -> int:
        room, entry = self.width() - self.slider.width(), theme.pixels(_ENTRY_WIDTH)
        if count * entry > room:
            room -= theme.pixels(_MORE_WIDTH)
        return max(3, room // entry)

    def _slide(self, position: int) -> None:
        matrix = self.state.shown_matrix
        matrix.set_prior(matrix.focus, position / 100, gesture=("keys", matrix.focus))
