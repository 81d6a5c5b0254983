"""Rebuild docs/pictures from the real window.

xvfb-run -a -s "-screen 0 1920x1080x24" tests/virtual-mic python -m scripts.make_pictures
"""

from pathlib import Path

import numpy as np
from PIL import Image, ImageQt
from PySide6.QtWidgets import QWidget

from benchmarks.driving import drive, pause, settle
from hnbapp.speech.classes.sample_class import clip_path
from hnbapp.speech.evidence.explain import vowel_frame
from hnbapp.ui.datasets.page import DatasetsPage
from hnbapp.ui.window import Window

FOLDER = Path(__file__).resolve().parents[1] / "docs" / "pictures"
_STEP_MS, _HOLD_MS = 220, 2500


def picture(widget: QWidget) -> Image.Image:
    pause(0.05)
    return ImageQt.fromqpixmap(widget.grab()).convert("RGB")


def animate(window: Window) -> None:
    frames, state = [], window.speakers.state
    for cursor in np.unique(np.geomspace(1, 200, 50).astype(int)).tolist():
        state.cursor.go_to(cursor)
        frames.append(picture(window.speakers.evidence))
    # One palette for all the frames, so that colours do not flicker.
    palette = frames[len(frames) // 3].quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [_STEP_MS] * len(rest) + [_HOLD_MS]
    first.save(FOLDER / "evidence.gif", save_all=True, append_images=rest, duration=durations, loop=0)


def tour(window: Window) -> None:
    def save(name: str) -> None:
        settle(window)
        picture(window).save(FOLDER / f"{name}.png", optimize=True)

    state = window.speakers.state
    window.commands.run("view.light")
    settle(window)
    state.session.play_file(clip_path("amy"), "a sample", aloud=False)
    settle(window)
    animate(window)
    state.cursor.go_to(120)
    save("speakers")
    state.show("bayes")
    state.weigh_only("pitch")
    settle(window)
    state.cursor.go_to(3)
    save("bayes")
    state.weigh_only(None)
    settle(window)
    state.show("voices")
    state.cursor.go_to(400)
    save("voices")
    state.show("frame")
    state.cursor.go_to(vowel_frame(state.session.run) if state.session.run else 1)
    save("frame")
    window.show_page("Pairwise")
    save("pairwise")
    window.commands.run("view.dark")
    datasets = window.show_page("Datasets")
    assert isinstance(datasets, DatasetsPage)
    datasets.state.run_sample("vowels")
    save("datasets")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    drive(tour)
