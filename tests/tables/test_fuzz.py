"""Damaged tables give a result or one of the app's errors. HNBAPP_FUZZ_ROUNDS makes the search longer."""

import io
import os
import random
import zipfile
from collections import Counter

import numpy as np
import pytest
from openpyxl import Workbook

from hnbapp.bayes.recipe import Recipe
from hnbapp.errors import HnbError
from hnbapp.report.datasets.evaluation_report import evaluation_report
from hnbapp.report.datasets.features import evidence_sheet, histograms
from hnbapp.tables.checks.review import review
from hnbapp.tables.classification import Pooling, classify
from hnbapp.tables.preparing.preview import preview
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.reading.layout import Reading
from hnbapp.tables.reading.reader import read_table
from hnbapp.tables.validation.drawing import draw_set
from hnbapp.tables.validation.evaluation import Options, evaluate

ROUNDS = int(os.environ.get("HNBAPP_FUZZ_ROUNDS", "150"))
ROWS = [
    ["id", "x", "n", "colour", "class"],
    *([n, n / 4, n % 3, "rgé"[n % 3], "ab"[n % 2]] for n in range(12)),
]
CSV = "\n".join(",".join(map(str, row)) for row in ROWS)
BODY = CSV.partition("\n")[2]
ARFF = "@relation r\n" + "".join(f"@attribute {name} real\n" for name in "ixn")
ARFF += "@attribute c {r,g,'é'}\n@attribute class {a,b}\n@data\n{1 2,4 b}\n" + BODY
TEXTS = {
    "csv": CSV,
    "headless": BODY.replace(",", " "),
    "european": CSV.replace(",", ";").replace(".", ","),
    "arff": ARFF,
    "tiny": "x,c\n1,a\n2,b",
}
PIECES = [
    *"\n\r\t\0,;| \"'?#%{}-.\\²٣",
    "",
    "1e308",
    "-1e99",
    "1e-320",
    "NA",
    "inf",
    "Total",
    "@data",
    "9" * 5000,
    "# ",
]
RECIPES = [
    Recipe(),
    Recipe(smoothing=0),
    Recipe(binning="mdl"),
    Recipe(binning="gaussian"),
    Recipe.of("aode"),
    Recipe.of("aode", "width", smoothing=0),
]


def damage(data, rng):
    for _ in range(rng.choice([1, 1, 2, 5])):
        at = rng.randrange(len(data) + 1)
        piece = rng.choice(
            [rng.choice(PIECES).encode()] * 8 + [rng.randbytes(2), data[rng.randrange(at + 1) : at]]
        )
        data = data[:at] + piece + data[at + rng.choice([0, 0, 1, 1, 3, 20, 10_000]) :]
    return data


def damaged_workbook(whole, rng):
    if rng.random() < 0.2:
        return damage(whole, rng)
    out, hit = (
        io.BytesIO(),
        rng.choice(["sheet1", "sheet1", "sheet1", "workbook.xml", "styles", "Content_Types"]),
    )
    with zipfile.ZipFile(io.BytesIO(whole)) as source, zipfile.ZipFile(out, "w") as target:
        for name in source.namelist():
            target.writestr(name, damage(source.read(name), rng) if hit in name else source.read(name))
    return out.getvalue()


def use(path, rng):
    table = read_table(path, Reading(header=rng.choice([None, None, None, True, False])))
    chosen = {rng.randrange(len(table.columns)): rng.choice(list(Role))} if rng.random() < 0.5 else {}
    if (data := preview(table, chosen).data) is None:
        return "unusable"
    options = Options(rng.choice(RECIPES), wrong_share=rng.choice([0, 0.5]))
    result = evaluate(data, options)
    assert 0 <= result.score(1, "hnb").accuracy <= 1
    assert evaluation_report(result, [], review(data), 1, ("hnb", "voting")).parts
    drawn = draw_set(data, options, 0)
    assert len(evidence_sheet(drawn, len(drawn)).rows) == len(data.features)
    assert histograms(drawn, rng.randrange(len(data.features)), len(drawn), data.classes).sheet().columns
    found = classify(data, options.recipe, table, Pooling(rng.choice([None, 0]), each_row=rng.random() < 0.3))
    np.testing.assert_allclose(found.posteriors.sum(axis=1), 1)
    return "used"


@pytest.mark.parametrize("kind", [*TEXTS, "xlsx"])
def test_only_the_apps_own_errors_come_out(tmp_path, kind):
    book, whole = Workbook(), io.BytesIO()
    for row in ROWS:
        book.active.append(row)
    book.save(whole)
    path, outcomes = tmp_path / "table", Counter()
    for seed in range(ROUNDS):
        rng = random.Random(f"{kind} {seed}")
        path.write_bytes(
            damaged_workbook(whole.getvalue(), rng) if kind == "xlsx" else damage(TEXTS[kind].encode(), rng)
        )
        try:
            outcomes[use(path, rng)] += 1
        except HnbError:
            outcomes["refused"] += 1
    assert outcomes["used"] and outcomes["refused"]
