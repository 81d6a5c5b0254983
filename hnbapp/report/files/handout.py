"""A lecture as one self-contained page: a handout with pictures, or the lecturer's notes."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

MARK = '<meta name="generator" content="hnbapp slides">'
"""By this the app knows a page that it may write again."""
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; max-width: 46rem; margin: 2rem auto;
       padding: 0 1rem }
section { break-inside: avoid; margin-bottom: 1.6rem }
h2 { font-size: 1.15rem; margin: 0 0 .3rem }
p { margin: .3rem 0; white-space: pre-line }
img { width: 100%; border: 1px solid #d8dde4; border-radius: 6px }
ol { margin: .2rem 0; padding: 0 }
li { display: inline-block; margin-right: 1.6rem }
.question { font-weight: 600 }
.answer { font-style: italic }
.notes { border-left: 3px solid #8f5600; padding-left: .7rem }
@page { margin: 14mm }
@media print { body { margin: 0 auto; font-size: 10.5pt } img { width: 88% } }
"""


@dataclass(frozen=True)
class Entry:
    title: str
    text: str
    question: str = ""
    choices: Sequence[str] = ()
    reveal: str = ""
    """The answer to the question before."""
    picture: bytes = b""
    """A PNG."""


def handout_page(title: str, entries: Sequence[Entry]) -> str:
    return _page(title, [_section(number, entry, "") for number, entry in enumerate(entries, 1)])


def notes_page(title: str, entries: Sequence[Entry], notes: Sequence[str]) -> str:
    sections = [_section(number, *each) for number, each in enumerate(zip(entries, notes, strict=True), 1)]
    return _page(f"Notes: {title}", sections)


def _page(title: str, sections: Sequence[str]) -> str:
    head = f'<meta charset="utf-8">{MARK}<title>{escape(title)}</title><style>{_STYLE}</style>'
    body = "\n".join([f"<h1>{escape(title)}</h1>", *sections])
    return f'<!DOCTYPE html><html lang="en"><head>{head}</head><body>\n{body}\n</body></html>\n'


def _section(number: int, entry: Entry, notes: str) -> str:
    parts = [f"<h2>{number}. {escape(entry.title)}</h2>", _paragraph(entry.reveal, "answer")]
    parts.append(_paragraph(entry.text, "text"))
    if entry.picture:
        data = base64.b64encode(entry.picture).decode()
        parts.append(f'<img alt="{escape(entry.title)}" src="data:image/png;base64,{data}">')
    parts.append(_paragraph(entry.question, "question"))
    if entry.choices:
        items = "".join(f"<li>{place}) {escape(each)}</li>" for place, each in enumerate(entry.choices, 1))
        parts.append(f"<ol>{items}</ol>")
    parts.append(_paragraph(notes, "notes"))
    return f"<section>{''.join(parts)}</section>"


def _paragraph(text: str, role: str) -> str:
    return f'<p class="{role}">{escape(text.strip())}</p>' if text else ""
