"""A report as one self-contained HTML page."""

import base64
import shlex
from html import escape
from pathlib import Path

from hnbapp import __version__, saving
from hnbapp.report.content import Picture, Report, Sheet
from hnbapp.report.files.figures import svg

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2430; max-width: 56rem; margin: 2rem auto;
       padding: 0 1rem }
table { border-collapse: collapse; display: block; overflow-x: auto; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .75rem; border-bottom: 1px solid #d8dde4; text-align: right }
th:first-child, td:first-child { text-align: left }
img { max-width: 100%; margin-top: 1.5rem }
pre { background: #f1f3f6; padding: .75rem; white-space: pre-wrap }
"""


def html_page(report: Report) -> str:
    settings = [["hnbapp version", __version__], *([key, str(v)] for key, v in report.settings.items())]
    return "\n".join(
        [
            '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">',
            f"<title>{escape(report.title)}</title><style>{_STYLE}</style></head><body>",
            f"<h1>{escape(report.title)}</h1>",
            *map(_part, report.parts),
            _table(Sheet("Settings", ["Setting", "Value"], settings)),
            f"<h2>To repeat this</h2><pre>{escape(shlex.join(['hnbapp', *report.command]))}</pre>",
            "</body></html>\n",
        ]
    )


def write_html(report: Report, path: Path) -> None:
    # Drawing the pictures takes a while, and a refusal should not wait for it.
    saving.check_target(path, saving.HTML)
    saving.write_file(path, html_page(report).encode(errors="replace"), saving.HTML)


def _part(part: str | Sheet | Picture) -> str:
    if isinstance(part, str):
        return f"<p>{escape(part)}</p>"
    if isinstance(part, Sheet):
        return _table(part)
    data = base64.b64encode(svg(part).encode()).decode()
    return f'<img alt="{escape(part.title)}" src="data:image/svg+xml;base64,{data}">'


def _table(sheet: Sheet) -> str:
    head = "".join(f"<th>{escape(column)}</th>" for column in sheet.columns)
    rows = ("".join(f"<td>{escape(sheet.text(cell))}</td>" for cell in row) for row in sheet.rows)
    body = "".join(f"<tr>{row}</tr>\n" for row in rows)
    note = f"<p>{escape(sheet.note)}</p>" if sheet.note else ""
    return f"<h2>{escape(sheet.title)}</h2>\n<table><tr>{head}</tr>\n{body}</table>{note}"
