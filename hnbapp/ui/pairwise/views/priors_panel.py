"""The new and the trained priors, as sliders and numbers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtWidgets import QLineEdit, QMenu, QSlider, QTabBar, QWidget

from hnbapp.coupling.problem import PRIOR_TITLES, PriorKind
from hnbapp.limits import MAX_MATRIX_CLASSES
from hnbapp.report.names import fitted_names
from hnbapp.ui import theme
from hnbapp.ui.pairwise.state.matrix import MatrixState
from hnbapp.ui.widgets.basics import ElidedLabel, button, column, label, menu_button, panel, row, scrolled
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.wording import menu_text, tooltip

_SLIDER_STEPS = 1000
_NAME_WIDTH = 72


@dataclass(frozen=True)
class Presets:
    """Ready-made priors: their titles by key, and what to call with the chosen key."""

    titles: Callable[[], Mapping[str, str]]
    choose: Callable[[str], object]


class PriorRow(QWidget):
    def __init__(self, owner: "PriorsPanel", index: int) -> None:
        super().__init__()
        self._owner, self._index, self._gesture = owner, index, object()
        self.mark, self.name = label(), ElidedLabel()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(1, _SLIDER_STEPS - 1)
        self.slider.setSingleStep(_SLIDER_STEPS // 100)
        self.slider.setPageStep(_SLIDER_STEPS // 10)
        self.slider.installEventFilter(self)
        self.number = QLineEdit(alignment=Qt.AlignmentFlag.AlignRight)
        self.number.setStyleSheet("padding: 1px 4px")
        self.setLayout(row(self.mark, self.name, (self.slider, 1), self.number, gap=5))
        self.slider.sliderPressed.connect(self._begin_gesture)
        self.slider.valueChanged.connect(self._slide)
        self.number.editingFinished.connect(self._type)

    def show_prior(self, name: str, shown: str, colour: int, value: float) -> None:
        self.mark.setText(theme.glyph(colour))
        self._fit_text()
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(value * _SLIDER_STEPS))
        self.number.setText(f"{value:.3f}" if value >= 0.001 else f"{value:.0e}")
        title = f"{PRIOR_TITLES[self._owner.kind].capitalize()} of {name}"
        self.name.setText(shown)
        if title != self.slider.accessibleName():
            self.name.setToolTip(tooltip(name))
            self.slider.setAccessibleName(title)
            self.number.setAccessibleName(f"{title}, as a number")
        if (style := f"color: {theme.colour(colour).name()}") != self.mark.styleSheet():
            self.mark.setStyleSheet(style)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # The wheel scrolls a long list; it must not move each slider that passes under the pointer.
        if event.type() == QEvent.Type.Wheel and self._owner.area.verticalScrollBar().maximum():
            event.ignore()
            return True
        return False

    def _fit_text(self) -> None:
        for widget, width in ((self.mark, 14), (self.name, _NAME_WIDTH), (self.number, 54)):
            widget.setFixedWidth(theme.pixels(width))

    def _begin_gesture(self) -> None:
        self._gesture = object()

    def _slide(self, position: int) -> None:
        kind = self._owner.kind
        self._owner.state.set_prior(self._index, position / _SLIDER_STEPS, kind, (self._gesture, kind))

    def _type(self) -> None:
        if self.number.isModified() and self._index < len(self._owner.state.problem):
            self.number.setModified(False)
            self._owner.state.type_prior(self._index, self.number.text(), self._owner.kind)
            self._owner.refresh()


class PriorsPanel(Observer):
    def __init__(self, state: MatrixState, presets: Presets | None = None) -> None:
        super().__init__(state.changed)
        self.state = state
        self.kinds = QTabBar(expanding=False, usesScrollButtons=False)
        self.kinds.setAccessibleName("Which priors to edit")
        for title, tip in (
            ("New priors", "How common each class is now"),
            ("Trained priors", "How common each class was when the pairwise classifiers were trained"),
        ):
            self.kinds.setTabToolTip(self.kinds.addTab(title), tip)
        self.kinds.currentChanged.connect(lambda _: self.refresh())
        self.menu = QMenu(self)
        if presets:
            self.menu.aboutToShow.connect(partial(self._list, presets))
            self.shortcut = menu_button("Set", self.menu)
            self.shortcut.setToolTip(tooltip("Choose a ready-made set of new priors"))
        else:
            self.shortcut = button(
                "Equal", lambda: state.set_priors(None, self.kind), "quiet", tip="Make these priors equal"
            )
        self.rows = [PriorRow(self, index) for index in range(MAX_MATRIX_CLASSES)]
        for each in self.rows:
            each.hide()
        self.area = scrolled(panel(column(*self.rows, None, gap=4)))
        self.setLayout(column(row(self.kinds, None, self.shortcut, gap=0), (self.area, 1), gap=6))

    @property
    def kind(self) -> PriorKind:
        return list(PRIOR_TITLES)[self.kinds.currentIndex()]

    def refresh(self) -> None:
        problem = self.state.problem
        # Unequal trained priors move every answer, so they must not pass unseen.
        is_marked = np.ptp(problem.trained) > 1e-12 and not self.state.fixed
        title = "Trained priors ●" if is_marked else "Trained priors"
        # Even the same text would lay the whole page out again.
        if title != self.kinds.tabText(1):
            self.kinds.setTabText(1, title)
        for index, each in enumerate(self.rows):
            each.setVisible(index < len(problem))
        values = problem.priors_of(self.kind).tolist()
        fitted = fitted_names(problem.names, _NAME_WIDTH)
        for each, name, shown, colour, value in zip(
            self.rows, problem.names, fitted, self.state.colours, values, strict=False
        ):
            each.show_prior(name, shown, colour, value)
        self.area.setMinimumHeight(min(len(problem), 7 if self.state.fixed else 4) * 26)

    def _list(self, presets: Presets) -> None:
        self.kinds.setCurrentIndex(0)
        self.menu.clear()
        for key, title in presets.titles().items():
            self.menu.addAction(menu_text(title), partial(presets.choose, key))
