"""The histograms beside one feature's likelihoods, in the Bayes' rule view."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from hnbapp.speech.features import units
from hnbapp.ui import theme
from hnbapp.ui.speakers.state.bayes_table import Counted
from hnbapp.ui.widgets.painted import CENTRE, LEFT, faint, text_height, write_to_fit

_PICTURE_SHARE = 0.58


def split_cell(cell: QRectF) -> tuple[QRectF, QRectF]:
    """Room for the histogram, and for the likelihood to the right of it."""
    picture = QRectF(cell)
    picture.setWidth(_PICTURE_SHARE * cell.width())
    number = QRectF(cell)
    number.setLeft(picture.right() + theme.pixels(8))
    return picture, number


def draw_histogram(painter: QPainter, box: QRectF, counted: Counted, speaker: int, ink: QColor) -> None:
    """All the speakers' histograms have one scale, so their heights can be compared."""
    colours = theme.current()
    shares = counted.shares
    width = box.width() / len(shares)
    floor = box.bottom() - 2
    if counted.chosen is not None:
        stripe = QRectF(box.left() + counted.chosen * width, box.top(), width, box.height())
        painter.fillRect(stripe, faint(colours.text, 0.1))
    for place, share in enumerate(shares[:, speaker].tolist()):
        height = max(1.0, 0.86 * box.height() * share / shares.max())
        bar = QRectF(box.left() + place * width + 1, floor - height, width - 2, height)
        painter.fillRect(bar, ink if counted.chosen in (place, None) else faint(ink, 0.35))


def draw_axis(painter: QPainter, box: QRectF, counted: Counted) -> None:
    """Under ``box``, which holds all the histograms."""
    line = text_height()
    width = box.width() / len(counted.counts)
    painter.setPen(theme.current().muted)
    painter.setFont(theme.font(0.9))
    for edge in range(1, len(counted.counts), 2 if width > line else 4):
        x = box.left() + edge * width
        painter.fillRect(QRectF(x, box.bottom() - 2, 1, 4), theme.current().muted)
        text = units.number_text(counted.feature, counted.edges[edge])
        painter.drawText(QRectF(x - 60, box.bottom(), 120, line), CENTRE, text)
    title = QRectF(box.right() + theme.pixels(8), box.bottom(), 0.7 * box.width(), line)
    write_to_fit(painter, title, units.axis_title(counted.feature), 0.9, align=LEFT)
