"""Making Qt's SVG look the same in every program that shows it."""

import re
from functools import partial
from xml.etree import ElementTree

from PySide6.QtCore import QPointF
from PySide6.QtGui import QTransform

_NUMBER = r"-?[\d.]+(?:e[-+]?\d+)?"
_POINT = re.compile(rf"({_NUMBER}),({_NUMBER})")


def with_plain_strokes(svg: bytes) -> bytes:
    """Move lines from a plot's coordinates to the page's.

    Qt keeps their width by ``non-scaling-stroke``. librsvg, for one, ignores it and smears every curve.
    """
    ElementTree.register_namespace("", "http://www.w3.org/2000/svg")
    ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")
    root = ElementTree.fromstring(svg)
    for group in root.iterfind(".//*[@transform]"):
        to_page = QTransform(*map(float, re.findall(_NUMBER, group.attrib["transform"])))
        back = to_page.inverted()[0]
        undo = (back.m11(), back.m12(), back.m21(), back.m22(), back.dx(), back.dy())
        for shape in group.iterfind("*[@vector-effect='non-scaling-stroke']"):
            for name in {"d", "points"} & shape.attrib.keys():
                shape.set(name, _POINT.sub(partial(_moved, to_page), shape.attrib[name]))
                shape.set("transform", f"matrix{undo}")
                shape.set("vector-effect", "none")
    result: bytes = ElementTree.tostring(root, "utf-8", xml_declaration=True)
    return result


def _moved(transform: QTransform, point: re.Match[str]) -> str:
    moved = transform.map(QPointF(float(point[1]), float(point[2])))
    return f"{moved.x():.2f},{moved.y():.2f}"
