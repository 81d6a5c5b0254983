"""The tab's keys. In presenter mode they are its only controls."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from hnbapp.tables.preparing.samples import PREFIX, SAMPLES
from hnbapp.ui.datasets.draw_view import DrawView
from hnbapp.ui.datasets.model import DatasetsModel
from hnbapp.ui.datasets.options_panel import MOST_WRONG_SHARE, WRONG_SHARE_STEP

SHORTCUTS = (
    ("R", "Run, and show accuracy against set size"),
    ("A", "Chart all the rules, or only HNB and voting"),
    ("D", "Draw a new set"),
    ("Space", "Play or pause the drawn set"),
    ("Left, Right", "Step through the set's rows or, when presenting accuracy, the set sizes"),
    ("Up, Down", "When presenting: more or fewer wrong-class rows"),
    ("M", "Switch between naive Bayes and AODE"),
    ("S", "When presenting: the next sample"),
)
HINT = "     ".join(
    [
        "R accuracy",
        "A all rules",
        "D draw a set",
        "← → step",
        "Space play",
        "↑ ↓ wrong-class rows",
        "M model",
        "S sample",
        "Esc leave",
    ]
)


class Keys(QObject):
    def __init__(self, page: QWidget, model: DatasetsModel, draw_view: DrawView) -> None:
        super().__init__(page)
        self._model, self._draw_view, self._presenting = model, draw_view, False

        def bind(actions: dict[str, Callable[[], None]]) -> list[QShortcut]:
            return [QShortcut(QKeySequence(key), page, action) for key, action in actions.items()]

        self._on_data = bind(
            {
                "R": model.run,
                "D": draw_view.draw,
                "M": self._switch_model,
                "A": lambda: model.show_all_rules(not model.all_rules),
            }
        )
        self._on_steps = bind(
            {"Left": partial(self._step, -1), "Right": partial(self._step, 1), "Space": self._play}
        )
        self._on_stage = bind(
            {"Up": partial(self._mix, 1), "Down": partial(self._mix, -1), "S": self._next_sample}
        )
        model.changed.connect(self._refresh)
        self._refresh()

    def set_presenting(self, presenting: bool) -> None:
        self._presenting = presenting
        self._refresh()

    def _refresh(self) -> None:
        """Arrows and Space are left to the lists and buttons wherever there is nothing to step through."""
        for shortcuts, wanted in (
            (self._on_data, self._model.data is not None),
            (self._on_steps, self._presenting or self._model.view == "draw"),
            (self._on_stage, self._presenting),
        ):
            for shortcut in shortcuts:
                shortcut.setEnabled(wanted)

    def _step(self, by: int) -> None:
        model = self._model
        if model.view == "draw":
            self._draw_view.step_to(model.cursor + by)
        elif model.result:
            sizes = model.result.sizes
            model.select(size=sizes[max(0, min(len(sizes) - 1, sizes.index(model.size) + by))])

    def _play(self) -> None:
        if self._model.view == "draw":
            self._draw_view.toggle_play()
        elif self._model.data:
            self._draw_view.draw()

    def _mix(self, by: int) -> None:
        share = round(self._model.options.wrong_share + by * WRONG_SHARE_STEP, 2)
        self._model.set_options(wrong_share=max(0.0, min(MOST_WRONG_SHARE, share)))

    def _switch_model(self) -> None:
        self._model.set_recipe(model="aode" if self._model.options.recipe.model == "naive" else "naive")

    def _next_sample(self) -> None:
        keys, preview = list(SAMPLES), self._model.preview
        current = preview.table.source.removeprefix(PREFIX) if preview else ""
        self._model.run_sample(keys[(keys.index(current) + 1) % len(keys)] if current in keys else keys[0])
