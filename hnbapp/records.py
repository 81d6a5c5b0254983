"""Results for a notebook: a plain list of dicts that prints as a table."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any


class Records(list[dict[str, Any]]):
    """One dict for each line of a result, which ``pandas.DataFrame`` takes as it is.

    A subclass says in ``shown`` how a line is printed.
    """

    def __init__(
        self,
        records: Iterable[dict[str, Any]] = (),
        *,
        layout: str = "",
        notes: Sequence[str] = (),
        warnings: Sequence[str] = (),
    ) -> None:
        super().__init__(records)
        self.layout = layout
        """How the input was read, in a sentence."""
        self.notes = tuple(notes)
        self.warnings = tuple(warnings)
        """Reasons not to trust the figures."""

    def shown(self, record: Mapping[str, Any]) -> dict[str, str]:
        """The cells of one printed line, under their titles."""
        return {key: str(value) for key, value in record.items()}

    def __repr__(self) -> str:
        lines = self._lines()
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        table = ["  ".join(map(str.rjust, line, widths)).rstrip() for line in lines]
        return "\n".join([*self._sentences(), *table])

    def _repr_html_(self) -> str:
        """What Jupyter shows."""
        html = [f"<p>{escape(sentence)}</p>" for sentence in self._sentences()]
        html.append("<table>")
        for number, line in enumerate(self._lines()):
            tag = "td" if number else "th"
            cells = "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in line)
            html.append(f"<tr>{cells}</tr>")
        html.append("</table>")
        return "\n".join(html)

    def _sentences(self) -> list[str]:
        sentences = [self.layout, *self.notes, *(f"Warning: {text}" for text in self.warnings)]
        return [sentence for sentence in sentences if sentence]

    def _lines(self) -> list[list[str]]:
        """The titles, and then each record's cells."""
        shown = [self.shown(record) for record in self]
        titles = list(dict.fromkeys(title for cells in shown for title in cells))
        return [titles, *([cells.get(title, "") for title in titles] for cells in shown)]
