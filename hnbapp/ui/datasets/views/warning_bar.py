"""A table's first warning with its remedy, or the question of which column is the label."""

from PySide6.QtWidgets import QFrame

from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.reading.cells import quoted, shortened
from hnbapp.ui.datasets.state.tab import DatasetsState
from hnbapp.ui.widgets.basics import Choice, button, label, row

_MOST_RIVALS = 30


class WarningBar(QFrame):
    def __init__(self, state: DatasetsState) -> None:
        super().__init__()
        self._state = state
        self._doubtful: list[int] = []
        self.text = label(wrap=True)
        self.text.setMinimumWidth(1)
        self.remedy = button("", self._accept)
        self.rivals = Choice(
            "Another label", {}, lambda key: state.source.set_role(int(key), Role.LABEL) if key else None
        )
        self.rivals.limit_width(10)
        self.dismiss = button(
            "✕", state.dismiss_warning, "quiet", tip="Dismiss. It stays in the table's notes."
        )
        self.dismiss.setAccessibleName("Dismiss the warning")
        layout = row((self.text, 1), self.remedy, self.rivals, self.dismiss)
        layout.setContentsMargins(10, 4, 4, 4)
        self.setLayout(layout)
        state.changed.connect(self._refresh)
        self._refresh()

    def _accept(self) -> None:
        if self._doubtful:
            self._state.source.set_role(self._doubtful[0], Role.LABEL)
        else:
            self._state.take_remedy()

    def _refresh(self) -> None:
        state, preview, warnings = self._state, self._state.source.preview, self._state.warnings
        doubtful = state.doubtful_labels
        if doubtful and preview:
            names = {
                str(at): shortened(preview.table.columns[at].name) for at in doubtful[: 1 + _MOST_RIVALS]
            }
            if preview.data:
                guess = quoted(names.pop(str(doubtful[0])))
                self.text.setText(f"Is {guess} the label, the column that you want to predict?")
            else:
                self.text.setText(preview.problem)
            self.remedy.setText("Yes" if preview.data else "")
            self.rivals.set_options({"": "No, it is…" if preview.data else "The label is…"} | names)
        elif warnings:
            more = f" (1 of {len(warnings)})" if len(warnings) > 1 else ""
            self.text.setText(warnings[0].text + more)
            self.remedy.setText(warnings[0].remedy.title if warnings[0].remedy else "")
        self._doubtful = doubtful
        self.remedy.setVisible(bool(self.remedy.text()) and not state.presenting)
        self.rivals.setVisible(bool(doubtful))
        self.dismiss.setVisible(not doubtful and not state.presenting)
        self.setProperty(
            "role", "warning" if warnings and not warnings[0].is_settled and not doubtful else "info"
        )
        self.style().polish(self)
        self.setVisible(bool(doubtful or warnings))
