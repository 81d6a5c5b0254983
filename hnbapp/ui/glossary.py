"""The terms of docs/glossary.md, for tooltips."""

import re
from functools import cache
from html import escape

from hnbapp.resources import DOCS


@cache
def terms() -> dict[str, str]:
    """Each term with its meaning."""
    rows = re.findall(
        r"^\| \*\*(.+?)\*\* \| (.+) \|$", (DOCS / "glossary.md").read_text("utf-8"), re.MULTILINE
    )
    return dict(rows)


def terms_in(text: str) -> list[str]:
    """The terms that ``text`` uses, in its order. "HNB+" is not taken for "HNB"."""
    by_spelling = {term.casefold(): term for term in terms()}
    either = "|".join(map(re.escape, sorted(by_spelling, key=len, reverse=True)))
    found = re.findall(rf"(?<![\w-])({either})s?(?![\w+])", text.casefold())
    return list(dict.fromkeys(by_spelling[each] for each in found))


def explain(text: str) -> str:
    """A tooltip that explains each term in ``text``; empty if it has none."""
    entries = [f"<p><b>{escape(term)}.</b> {escape(terms()[term])}</p>" for term in terms_in(text)]
    return f"<qt>{''.join(entries)}</qt>" if entries else ""
