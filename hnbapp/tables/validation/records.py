"""A cross-validation as rows: what ``hnbapp evaluate --json`` prints and ``hnbapp.evaluate`` returns."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from hnbapp.bayes.rules import RULES
from hnbapp.tables.paper import PaperTable, recognise
from hnbapp.tables.validation.evaluation import Evaluation, Score
from hnbapp.tables.validation.measures import recalls


def score_record(
    source: str, paper: PaperTable | None, size: int, method: str, score: Score
) -> dict[str, Any]:
    published = paper.published(size, method) if paper and method in RULES else None
    figures = asdict(score)
    return {
        "size": size or None,
        "method": method,
        **figures,
        "table": source or None,
        "published": published,
    }


def evaluation_records(result: Evaluation, methods: Sequence[str]) -> Iterator[dict[str, Any]]:
    """One for each size and method. The other ``methods`` are compared with the first."""
    data, first, paper = result.data, methods[0], recognise(result.data)
    for size in result.sizes:
        for method in methods:
            record = score_record(data.table.source, paper, size, method, result.score(size, method))
            shares = recalls(result.confusion(size, method)).tolist()
            record["recall"] = {
                name: None if math.isnan(share) else share
                for name, share in zip(data.classes, shares, strict=True)
            }
            record["versus"] = None
            if method != first:
                record["versus"] = {"method": first, **asdict(result.compare(size, method, first))}
            yield record
