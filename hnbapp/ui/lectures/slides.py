"""Drawing every scene of a lecture off the screen, and writing the pictures and the handout."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QEvent, QEventLoop, QSize, Qt, QTimer, QVariantAnimation
from PySide6.QtWidgets import QApplication

from hnbapp import saving
from hnbapp.errors import InputError, file_errors
from hnbapp.progress import Progress, silent, steps
from hnbapp.report.files.handout import MARK, Entry, handout_page, notes_page
from hnbapp.speech.classes import places
from hnbapp.ui import theme
from hnbapp.ui.appearance import presenting_scale
from hnbapp.ui.lectures.state.conductor import Day
from hnbapp.ui.lectures.state.lecture import Lecture
from hnbapp.ui.lectures.views.stage import Stage
from hnbapp.ui.state.scenes import Volunteers
from hnbapp.ui.widgets.export import png_of

SIZE = QSize(1280, 720)
HANDOUT = "index.html"
_SETTLING_TURNS = 4


@dataclass(frozen=True)
class Order:
    """What is asked for."""

    lecture: Lecture
    folder: Path
    volunteers: Volunteers
    with_names: bool = False
    day: Day | None = None
    """The runs of a lecture that was given."""


@contextmanager
def drawing_application() -> Iterator[None]:
    """For drawing where no window is open."""
    if QApplication.instance() is None:
        QApplication(["hnbapp"])
    # Python would otherwise collect Qt's objects on whichever thread it happened to be in.
    collector = GarbageCollector(interval=1.0)
    try:
        yield
    finally:
        collector.timer.stop()
        gc.enable()


def write_slides(order: Order, progress: Progress = silent) -> None:
    """Nothing is written until every scene is drawn."""
    if not order.lecture.slides:
        raise InputError("This lecture has no scenes yet.")
    if missing := order.lecture.missing_files():
        raise InputError(missing[0])
    _check_folder(order.folder)
    slides, entries = _draw(order, progress)
    page = handout_page(order.lecture.title, entries).encode(errors="replace")
    files = {f"scene-{number:02}.png": (png, saving.PNG) for number, png in enumerate(slides, 1)}
    for name, (content, kind) in {**files, HANDOUT: (page, saving.HTML)}.items():
        if order.with_names and order.volunteers.path:
            places.note_if_possible(order.folder / name, places.EXPORT)
        saving.write_file(order.folder / name, content, kind)


def write_notes(lecture: Lecture, path: Path) -> None:
    """As they are written, so a measure stands as its name."""
    words = [slide.words for slide in lecture.slides]
    entries = [Entry(each.title, each.text, each.question, each.choices) for each in words]
    page = notes_page(lecture.title, entries, [each.notes for each in words])
    saving.write_file(path, page.encode(errors="replace"), saving.HTML)


def _check_folder(folder: Path) -> None:
    with file_errors(folder, "write"):
        folder.mkdir(parents=True, exist_ok=True)
        saving.check_target(folder / HANDOUT, saving.HTML)
        is_ours = (folder / HANDOUT).is_file() and MARK.encode() in (folder / HANDOUT).read_bytes()[:1000]
        if not is_ours and (others := [*folder.glob(HANDOUT), *folder.glob("scene-*.png")]):
            raise InputError(f"{folder} holds another {others[0].name}. Choose an empty folder.")


def _draw(order: Order, progress: Progress) -> tuple[list[bytes], list[Entry]]:
    """Each whole slide, and the same without its words for the handout."""
    usual = theme.current(), theme.text_scale()
    theme.apply(theme.LIGHT, presenting_scale(SIZE))
    stage = Stage(None, is_still=True)
    try:
        stage.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        stage.setAutoFillBackground(True)
        stage.setFixedSize(SIZE)
        stage.pages.set_presenting(True)
        stage.take_lecture(order.lecture)
        conductor = stage.conductor
        conductor.volunteers = replace(order.volunteers)
        conductor.day = Day(runs=dict(order.day.runs)) if order.day else Day()
        conductor.hides_volunteers = not order.with_names
        stage.show()
        slides, entries = [], []
        for place, _ in steps(range(len(order.lecture.slides)), progress):
            _show(stage, place)
            if conductor.problem:
                raise InputError(f"Scene {place + 1}: {conductor.problem}")
            picture = stage.grab()
            caption = conductor.caption
            slides.append(png_of(picture.toImage()))
            tab = stage.grab(stage.pages.geometry()).toImage()
            entries.append(
                Entry(
                    caption.title,
                    caption.text,
                    caption.question,
                    caption.choices,
                    caption.reveal,
                    png_of(tab),
                )
            )
        return slides, entries
    finally:
        stage.shut_down()
        stage.deleteLater()
        QApplication.sendPostedEvents(stage, QEvent.Type.DeferredDelete)
        theme.apply(*usual)


def _show(stage: Stage, place: int) -> None:
    stage.conductor.show(place)
    waiting = QEventLoop()
    while not stage.conductor.is_ready:
        waiting.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    # The views draw themselves, and then the layouts follow, in later turns of the event loop.
    for _ in range(_SETTLING_TURNS):
        QTimer.singleShot(0, waiting.quit)
        waiting.exec()
    for animation in stage.findChildren(QVariantAnimation):
        animation.stop()
