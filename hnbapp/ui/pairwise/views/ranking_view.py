"""The ranking: who leads, each competitor's strength with its interval, and how the games were read."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from hnbapp.report.content import Sheet
from hnbapp.report.pairwise.ranking import ranking_sheet, ranking_verdict
from hnbapp.tables.matrix.list_sides import MOST_ANSWERS
from hnbapp.tables.matrix.reader import TableFound
from hnbapp.tables.reading.question import Answer, Question
from hnbapp.ui.pairwise.state.tab import PairwiseState
from hnbapp.ui.pairwise.views.conclusion import Conclusion
from hnbapp.ui.pairwise.views.ranking_plot import RankingPlot
from hnbapp.ui.widgets.basics import EmptyState, button, column, label, panel, row, scrolled
from hnbapp.ui.widgets.export import Exporter
from hnbapp.ui.widgets.legend import Legend
from hnbapp.ui.widgets.observer import Observer
from hnbapp.ui.widgets.view_stack import ViewStack
from hnbapp.ui.wording import menu_text


class RankingView(Observer):
    def __init__(
        self, tab: PairwiseState, ask_to_open: Callable[[], object], paste: Callable[[], object]
    ) -> None:
        super().__init__(tab.changed)
        self.tab, self.state = tab, tab.ranking
        self.verdict = Conclusion()
        self.chart, self._key = RankingPlot(), Legend()
        self.exporter = Exporter(self.chart, self._numbers, key=lambda: self.chart.plot.key)
        self.description = label(role="muted", wrap=True)
        self.change = button("", lambda: self.state.show_layout(not self.state.shows_layout))
        self.question = QuestionPanel(tab)
        self.empty = EmptyState(
            "Rank teams from their games",
            "Open or paste a list with one game in each row: the two sides, and the score or the winner.",
            button("Open…", ask_to_open, "primary"),
            button("Paste", paste),
            button("Try a made-up season", tab.open_sample_season),
        )
        self._area = scrolled(self.chart)
        self._footer = panel(row((self.description, 1), self.change))
        self._result = panel(column(self.verdict, (self._area, 1), self._key, self._footer, gap=6))
        self._stack = ViewStack()
        for each in (self._result, self.question, self.empty):
            self._stack.addWidget(each)
        self.setLayout(column(self._stack))
        self.setMinimumWidth(1)  # or this view, even while hidden, would widen the others
        tab.scrolled.connect(self._scroll)

    def refresh(self) -> None:
        state, ranking, opened = self.state, self.state.ranking, self.state.opened
        if ranking:
            self.verdict.say(*ranking_verdict(ranking))
            self.chart.show_ranking(ranking)
            self._key.show_key(self.chart.plot.key)
            self.description.setText(" ".join(state.description))
            self.change.setText("Hide the columns" if state.shows_layout else "Change…")
            self.change.setVisible(state.has_layout)
            self._footer.setVisible(not self.tab.presenting)
            self._stack.setCurrentWidget(self._result)
        elif opened and opened.error:
            self.question.refresh()
            self._stack.setCurrentWidget(self.question)
        else:
            self._stack.setCurrentWidget(self.empty)

    def _numbers(self) -> Sheet:
        return ranking_sheet(self.state.ranking) if self.state.ranking else Sheet("", [], [])

    def _scroll(self, pages: int) -> None:
        bar = self._area.verticalScrollBar()
        bar.setValue(bar.value() + round(0.9 * pages * bar.pageStep()))


class QuestionPanel(QWidget):
    """Why a list could not be read, with a button for each way to read it."""

    def __init__(self, tab: PairwiseState) -> None:
        super().__init__()
        self._tab = tab
        self._answers: list[Answer] = []
        self.title = label(role="title", wrap=True)
        self.text = label(wrap=True)
        self.buttons = [button("", partial(self._choose, place)) for place in range(MOST_ANSWERS + 1)]
        for each in self.buttons:
            each.hide()  # or the unused ones would set the least height of the whole tab
            each.setMinimumWidth(1)
            each.setStyleSheet("text-align: left")
        self.advice = label("You can also choose the columns yourself, on the left.", "muted", wrap=True)
        self.as_table = button("Open as a table of data", tab.open_as_table, "quiet")
        self.setLayout(
            column(
                None,
                self.title,
                self.text,
                *self.buttons,
                row((self.advice, 1), self.as_table),
                None,
                margin=24,
            )
        )

    def refresh(self) -> None:
        opened = self._tab.ranking.opened
        assert opened
        error, is_hidden = opened.error, self._tab.matrix.anonymous
        text = (
            "Which two columns name the sides of each game?" if isinstance(error, TableFound) else str(error)
        )
        self._answers = []
        if isinstance(error, Question) and not is_hidden:
            text = error.text
            self._answers = [answer for answer in error.answers if answer.changes]
        subject = "This file" if is_hidden else opened.request.title
        self.title.setText(f"{subject} is not ranked yet")
        self.text.setText("Show the names again, from the View menu, to see why." if is_hidden else text)
        for place, each in enumerate(self.buttons):
            each.setVisible(place < len(self._answers))
        for each, answer in zip(self.buttons, self._answers, strict=False):
            each.setText(menu_text(answer.title))
        self.advice.setVisible(self._tab.ranking.has_layout)
        self.as_table.setVisible(not isinstance(opened.request.source, str))

    def _choose(self, place: int) -> None:
        if opened := self._tab.ranking.opened:
            self._tab.read_again(opened.request.changed(**self._answers[place].changes))
