"""The controls for the model and the protocol."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QDoubleSpinBox, QLayout, QSlider, QWidget

from hnbapp.bayes.recipe import BINNINGS, MODELS
from hnbapp.limits import MAX_BINS, MAX_REPEATS, MAX_SMOOTHING
from hnbapp.ui.datasets.state.source import MOST_WRONG_SHARE, WRONG_SHARE_STEP
from hnbapp.ui.datasets.state.tab import DatasetsState
from hnbapp.ui.widgets.basics import Choice, button, column, label, row
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.wording import tooltip


def _number(
    name: str, least: int, most: int, on_change: Callable[[float], object], tip: str
) -> QDoubleSpinBox:
    box = QDoubleSpinBox(decimals=0, minimum=least, maximum=most)
    box.setKeyboardTracking(False)
    box.setAccessibleName(name)
    box.setToolTip(tooltip(tip))
    box.setFixedWidth(84)
    box.valueChanged.connect(on_change)
    return box


def _titled(control: QWidget) -> QLayout:
    return row(label(control.accessibleName()), None, control, gap=0)


class OptionsPanel(Observer):
    def __init__(self, state: DatasetsState) -> None:
        super().__init__(state.changed)
        self._state = state
        self.kind = Choice("Model", MODELS, lambda key: state.source.set_recipe(model=key))
        self.binning = Choice(
            "Continuous features", BINNINGS, lambda key: state.source.set_recipe(binning=key)
        )
        self.bins = _number(
            "Bins",
            2,
            MAX_BINS,
            lambda n: state.source.set_recipe(bins=int(n)),
            "How many bins the range of each continuous feature is cut into",
        )
        self.smoothing = _number(
            "Smoothing", 0, MAX_SMOOTHING, lambda a: state.source.set_recipe(smoothing=a),
            "Added to every bin's count. With none, one empty bin rules a class out for the whole set.",
        )  # fmt: skip
        self.smoothing.setDecimals(2)
        self.smoothing.setSingleStep(0.25)
        self.smoothing.setSpecialValueText("none")
        self.wrong = QSlider(Qt.Orientation.Horizontal)
        self.wrong.setMaximum(round(MOST_WRONG_SHARE / WRONG_SHARE_STEP))
        self.wrong.setPageStep(2)
        self.wrong.setAccessibleName("Wrong-class rows")
        self.wrong.setToolTip(
            tooltip(
                "HNB assumes that all the rows of a set share a class. Swap some for other classes' rows."
            )
        )
        self.wrong.valueChanged.connect(
            lambda n: state.source.set_options(wrong_share=round(n * WRONG_SHARE_STEP, 2))
        )
        self._wrong_value = label(role="muted")
        self.repeats = _number(
            "Repeats",
            1,
            MAX_REPEATS,
            lambda n: state.source.set_options(repeats=int(n)),
            "How many times the rows are shuffled and cut into five folds",
        )
        self.seed = _number(
            "Seed",
            0,
            999_999,
            lambda n: state.source.set_options(seed=int(n)),
            "It fixes the shuffling. The same seed always gives the same result.",
        )
        self._reset = button("Reset the options", state.source.reset_options)
        self.setLayout(
            column(
                column(label("Model", "heading"), self.kind, gap=6),
                column(
                    label("Continuous features"),
                    self.binning,
                    _titled(self.bins),
                    _titled(self.smoothing),
                    gap=6,
                ),
                column(
                    label("Sets", "heading"),
                    row(label("Wrong-class rows"), None, self._wrong_value, gap=0),
                    self.wrong,
                    gap=6,
                ),
                column(
                    label("Cross-validation", "heading"), _titled(self.repeats), _titled(self.seed), gap=6
                ),
                None,
                self._reset,
                gap=14,
            )
        )

    def refresh(self) -> None:
        options = self._state.source.options
        recipe = options.recipe
        self.kind.select(recipe.model)
        offered = {
            key: title for key, title in BINNINGS.items() if (recipe.model, key) != ("aode", "gaussian")
        }
        if len(offered) != self.binning.count():
            self.binning.set_options(offered)
        self.binning.select(recipe.binning)
        self.bins.setEnabled(recipe.counts_bins)
        shown = {
            self.bins: recipe.bins,
            self.smoothing: recipe.smoothing,
            self.repeats: self._state.source.repeats,
        }
        for box, value in (shown | {self.seed: options.seed}).items():
            # Setting an unchanged value would wipe out what is being typed.
            if box.value() != value:
                with QSignalBlocker(box):
                    box.setValue(value)
        with QSignalBlocker(self.wrong):
            self.wrong.setValue(round(options.wrong_share / WRONG_SHARE_STEP))
        self._wrong_value.setText(f"{100 * options.wrong_share:.0f} %")
