"""The question that Forget everyone asks: every file that holds voices, each with a tick."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from hnbapp.resources import real_place
from hnbapp.speech.classes.erasing import Holder, Survey
from hnbapp.ui import theme
from hnbapp.ui.speakers.state.forgetting import Forgetting
from hnbapp.ui.widgets.basics import ElidedLabel, button, card, check_box, column, label, panel, row, scrolled
from hnbapp.ui.wording import menu_text, tooltip

_INDENT = 22
_ROW_HEIGHT = 70


class ForgetDialog(QDialog):
    def __init__(self, forgetting: Forgetting, parent: QWidget) -> None:
        super().__init__(parent)
        self._forgetting = forgetting
        self._shown: Survey | None = None
        self.boxes: dict[Holder, QCheckBox] = {}
        self.setWindowTitle("Forget everyone")
        self._list = scrolled(QWidget())
        self._elsewhere = label(role="caution", wrap=True)
        self._tick_all = button("Tick all", lambda: forgetting.tick(self.boxes))
        self._cancel = button("Cancel", self.reject)
        self.erase = button("Forget everyone", forgetting.erase_ticked, "primary")
        # Enter must not erase anything.
        self._cancel.setDefault(True)
        self.setLayout(
            column(
                label("Erase the voices in these files?", "heading"),
                label(
                    "Ticked classes are emptied, and other ticked files are deleted. This cannot be undone."
                ),
                (card((self._list, 1)), 1),
                self._elsewhere,
                row(self._tick_all, None, self._cancel, self.erase),
                margin=theme.MARGIN,
            )
        )
        self.rejected.connect(forgetting.dismiss)
        forgetting.changed.connect(self._refresh)

    def _refresh(self) -> None:
        question = self._forgetting.question
        if question is None:
            self._shown = None
            self.boxes = {}
            self.hide()
            return
        if question is not self._shown:
            self._show(question)
        ticked = self._forgetting.ticked
        for holder, box in self.boxes.items():
            box.setChecked(holder in ticked)
        is_everything = len(ticked) == len(self.boxes)
        self._tick_all.setVisible(not is_everything)
        self.erase.setText(
            "Forget everyone" if is_everything else f"Erase {len(ticked)} of {len(self.boxes)}"
        )
        self.erase.setEnabled(bool(ticked))

    def _show(self, question: Survey) -> None:
        self._shown = question
        self.boxes = {}
        rows = panel(column(*map(self._row, question.holders), None))
        rows.setObjectName("scrolled")
        self._list.setWidget(rows)
        beyond = [path.name for path in (*question.missing, *question.unreachable)]
        named = ", ".join(beyond[:5]) + (f" and {len(beyond) - 5} more" if len(beyond) > 5 else "")
        self._elsewhere.setText(f"The app cannot find, and so cannot erase: {named}.")
        self._elsewhere.setVisible(bool(beyond))
        self.resize(theme.pixels(620), theme.pixels(170 + _ROW_HEIGHT * min(len(self.boxes), 5)))
        self.open()
        self._cancel.setFocus()

    def _row(self, holder: Holder) -> QWidget:
        box = check_box(menu_text(holder.path.name), partial(self._forgetting.tick, [holder]))
        self.boxes[holder] = box
        folder = ElidedLabel(f"In {real_place(holder.path.parent)}", "muted")
        folder.setToolTip(tooltip(real_place(holder.path)))
        details = column(label(holder.description, "muted", wrap=True), folder, gap=0)
        details.setContentsMargins(theme.pixels(_INDENT), 0, 0, 0)
        return panel(column(box, details, gap=2))
