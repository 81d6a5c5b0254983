"""hnbapp slides: a picture of each scene of a lecture, and a handout."""

import argparse
import os
import sys
from pathlib import Path

from hnbapp.cli.output import progress_line
from hnbapp.cli.window import loading_qt
from hnbapp.speech.classes.class_file import ClassFile


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "lecture", metavar="LECTURE", help="a lecture file, lecture:evidence or lecture:pairs"
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="where the pictures and index.html go")
    parser.add_argument(
        "--class",
        dest="class_file",
        type=Path,
        metavar="CLASS.hnb",
        help="use these speakers in place of the sample voices",
    )
    parser.add_argument("--names", action="store_true", help="show their names in place of letters")
    parser.add_argument("--notes", type=Path, metavar="FILE.html", help="also write the lecturer's notes")


def run(args: argparse.Namespace) -> None:
    if sys.platform == "linux":
        # Nothing is shown, so no display is needed. Elsewhere this platform has no fonts.
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with loading_qt():
        from hnbapp.ui.lectures.slides import Order, drawing_application, write_notes, write_slides
        from hnbapp.ui.lectures.state.lecture import parse_lecture, path_of, read_text
        from hnbapp.ui.state.scenes import Volunteers

    path = path_of(args.lecture)
    lecture = parse_lecture(read_text(path), path.parent)
    volunteers = Volunteers()
    if args.class_file:
        volunteers = Volunteers(args.class_file.absolute(), len(ClassFile.open(args.class_file).speakers()))
    with drawing_application(), progress_line("Drawing the scenes") as progress:
        write_slides(Order(lecture, args.folder, volunteers, args.names), progress)
    if args.notes:
        write_notes(lecture, args.notes)
    print(f"Wrote {len(lecture.slides)} pictures and index.html in {args.folder}.")
