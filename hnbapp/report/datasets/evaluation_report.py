"""A cross-validation as a report, with the command that repeats it."""

from collections.abc import Sequence
from dataclasses import replace

from hnbapp.report.content import HeatMap, LineChart, Report, Sheet
from hnbapp.report.datasets import evaluation as shown
from hnbapp.report.datasets.settings import differences, option_flags, run_settings, table_flags
from hnbapp.tables.checks.warning import TableWarning
from hnbapp.tables.paper import recognise
from hnbapp.tables.reading.cells import shortened
from hnbapp.tables.validation.evaluation import Evaluation


def published_note(result: Evaluation, size: int, rule: str) -> str:
    """The paper's figure, if this is one of its tables and its own model."""
    paper, options = recognise(result.data), result.options
    comparable = options.recipe.model == "naive" and not options.wrong_share and result.data.groups is None
    figure = paper.published(size, rule) if paper and comparable else None
    return "" if figure is None else f"Huang and Hsu published {shown.percent(figure)}."


def evaluation_report(
    result: Evaluation,
    notes: Sequence[str],
    findings: Sequence[TableWarning],
    size: int,
    rules: tuple[str, str],
    kept: Evaluation | None = None,
) -> Report:
    """The details are for ``size`` and the first of ``rules``, which is compared with the second."""
    data, (rule, other) = result.data, rules
    comparison = []
    if kept:
        changed = differences(kept, result) or "Its settings are the same."
        at = size if size in kept.sizes else shown.telling_size(kept)
        comparison = [
            f"The dashed curves are an earlier run that was kept. {shown.headline(kept, at)}. {changed}"
        ]
    parts: list[str | Sheet | LineChart | HeatMap] = [
        f"The table has {shown.describe(data)}. {shown.headline(result, size)}.",
        f"{shown.verdict(result, size, rule, other)} {published_note(result, size, rule)}",
        f"{data.layout_sentence()} {data.table.form}",
        *(each.text if each.is_settled else f"Warning: {each.text}" for each in findings),
        shown.accuracy_chart(result, kept=kept),
        *comparison,
        shown.rules_sheet(result, size, other),
        shown.accuracy_sheet(result),
        shown.accuracy_sheet(result, intervals=True),
        *notes,
        *result.notes,
        shown.confusion_map(result, size, rule, [shortened(name, 20) for name in data.classes]),
        shown.class_recalls(result, size, rule),
        *((shown.reliability_of_sets(result), shown.trust(result)) if result.answers else ()),
        shown.class_sheet(data.classes, data.class_sizes.tolist()),
    ]
    options = replace(result.options, repeats=result.repeats)
    command = ["evaluate", data.table.source, *table_flags(data), *option_flags(options)]
    return Report(f"Classifying sets of rows: {data.table.title}", command, parts, run_settings(result))
