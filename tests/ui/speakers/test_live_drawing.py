"""The live plots skip work, and must still show what a fresh drawing would."""

import numpy as np
from PySide6.QtGui import QImage

from hnbapp.speech.evidence.stream_buffer import StreamBuffer
from hnbapp.ui.speakers.views.spectrogram_image import SpectrogramImage
from tests.ui.driver import clip


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4).astype(int)


def test_a_spectrogram_that_scrolls_and_jumps_equals_a_fresh_one():
    random = np.random.default_rng(0)
    sounds = [StreamBuffer(500), StreamBuffer(500)]
    for sound in sounds:
        sound.add(random.uniform(-130, 60, (400, 128)).astype(np.float32))
    scrolling = SpectrogramImage()
    start = 0
    for _ in range(200):
        sound = sounds[random.random() < 0.2]
        start = int(np.clip(start + random.integers(-20, 30), 0, 300))
        end = start + int(random.integers(1, 100))
        fresh = SpectrogramImage()
        for image in (scrolling, fresh):
            image.show(sound, start, end)
        assert scrolling.picture(0) == fresh.picture(0)


def test_the_screen_keeps_up_with_the_bars_and_curves(app, sound, qtbot):
    app.run("samples")
    app.click("Listen")
    for block in np.array_split(clip("eve")[:48_000], 40):
        sound.speak(block)
        qtbot.wait(35)
    app.settle()
    evidence = app.page.evidence.evidence
    assert app.state.cursor.frame == app.state.session.run.count > 0
    for plot in (evidence.bars, evidence.curves):
        corner = plot.mapTo(app.window, plot.rect().topLeft())
        place = corner.x(), corner.y(), plot.width(), plot.height()
        on_screen = pixels(app.window.screen().grabWindow(app.window.winId(), *place).toImage())
        afresh = pixels(plot.grab().toImage())
        # An edge may lag by less than a pixel.
        assert np.mean(np.abs(on_screen - afresh).max(axis=2) > 128) < 0.001
