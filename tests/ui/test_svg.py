import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from hnbapp.ui import theme
from hnbapp.ui.widgets.export import Exporter


def pixels(image):
    small = image.scaled(120, 60, mode=Qt.TransformationMode.SmoothTransformation)
    rgb = small.convertToFormat(QImage.Format.Format_RGB888)
    return np.frombuffer(rgb.constBits(), np.uint8).astype(float)


def difference(exporter, path):
    """Between the PNG and the SVG as a reader shows it that knows no vector-effect, in levels of 255."""
    exporter.save_svg(path)
    picture = exporter.image()
    drawn = QImage(picture.size(), QImage.Format.Format_RGB32)
    with QPainter(drawn) as painter:
        QSvgRenderer(path.read_bytes().replace(b"non-scaling-stroke", b"none")).render(painter)
    picture.setDevicePixelRatio(1)
    return np.abs(pixels(picture) - pixels(drawn)).mean()


@pytest.mark.parametrize(
    ("view", "title"),
    [("evidence", "How the evidence adds up"), ("frame", "Spectrum and envelope of the frame")],
)
def test_curves_look_the_same_in_svg(app, tmp_path, view, title):
    app.hear("eve")
    app.state.show(view)
    app.settle()
    (exporter,) = (each for each in app.page.findChildren(Exporter) if each.title == title)
    assert difference(exporter, tmp_path / "plot.svg") < 2


def test_scattered_points_keep_their_colours_in_svg(app, tmp_path):
    page = app.window.show_page("Pairwise")
    page.state.show("classifiers")
    app.settle()
    (exporter,) = (each for each in page.findChildren(Exporter) if each.title == "Held-out rows")
    assert difference(exporter, tmp_path / "plot.svg") < 2
    svg = (tmp_path / "plot.svg").read_text("utf-8")
    assert all(f'fill="{theme.colour(vowel).name()}"' in svg for vowel in range(10))
