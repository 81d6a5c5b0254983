import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from hnbapp import HnbError, HomologousNB, SetClassifier, evaluate

PATH = Path(__file__).parents[2] / "docs" / "examples" / "leaves.csv"
LEAVES = pd.read_csv(PATH)
X, Y = load_iris(return_X_y=True)
QUICK = {"sizes": [1, 3], "repeats": 1}


def figures(rows, method):
    return [
        (row["accuracy"], row["low"], row["high"], row["recall"]) for row in rows if row["method"] == method
    ]


@pytest.mark.parametrize(
    ("flags", "keywords"),
    [
        ("", {}),
        ("--group tree --sizes 2,group --seed 7", {"groups": "tree", "sizes": [2, "group"], "seed": 7}),
        (
            "--no-groups --ignore tree --model aode --bins 4 --methods voting,hnb --wrong-share 0.2",
            {
                "no_groups": True,
                "ignore": "tree",
                "model": "aode",
                "bins": 4,
                "methods": ["voting", "hnb"],
                "wrong_share": 0.2,
            },
        ),
        ("--missing 10.4 --binning gaussian", {"missing": 10.4, "binning": "gaussian"}),
    ],
)
def test_it_returns_what_the_command_prints(cli, recwarn, flags, keywords):
    printed = cli("evaluate", PATH, "--json", "--repeats", "2", *flags.split())
    rows = evaluate(LEAVES, "species", repeats=2, **keywords)
    assert rows == [record | {"table": None} for record in printed.records]
    assert rows.layout in printed.err
    assert [str(each.message) for each in recwarn] == list(rows.warnings)
    assert len(rows.warnings) == printed.err.count("Keep each group together with --group tree")


def test_the_label_and_the_groups_may_be_columns_or_values():
    expected = evaluate(LEAVES, "species", groups="tree", **QUICK)
    features = LEAVES[["length", "width", "edge"]]
    assert evaluate(LEAVES, LEAVES.species, groups=LEAVES.tree, **QUICK) == expected
    assert evaluate(features, LEAVES.species, groups=LEAVES[["tree"]], **QUICK) == expected
    assert (
        evaluate(features.to_numpy().tolist(), [*LEAVES.species], groups=[*LEAVES.tree], **QUICK) == expected
    )


def test_a_model_is_tested_on_the_same_folds_and_sets_as_the_rules():
    models = {
        "theirs": GaussianNB(var_smoothing=0),
        "votes": SetClassifier(GaussianNB(var_smoothing=0), "voting"),
    }
    options = {"binning": "gaussian", "wrong_share": 0.3, "sizes": [1, 2, 5], "repeats": 2}
    rows = evaluate(X, Y, models=models, **options)
    assert (
        figures(rows, "theirs") == figures(rows, "hnb") != figures(rows, "voting") == figures(rows, "votes")
    )
    assert [row for row in rows if row["method"] not in models] == evaluate(X, Y, **options)
    for row in rows:
        if row["method"] == "theirs":
            assert (row["versus"]["method"], row["versus"]["difference"], row["published"]) == (
                "hnb",
                0,
                None,
            )
    ours = evaluate(LEAVES, "species", models={"ours": HomologousNB(rule="local_max")}, **QUICK)
    assert figures(ours, "ours") == figures(ours, "local_max")


def test_a_model_gets_numbers_unless_it_picks_its_own_columns():
    by_name = make_pipeline(make_column_transformer(("passthrough", ["length", "width"])), GaussianNB())
    whole = pd.read_csv(PATH, na_values="?").dropna()
    rows = evaluate(whole, "species", models={"named": by_name}, **QUICK)
    plain = evaluate(whole, "species", ignore="edge", models={"plain": GaussianNB()}, **QUICK)
    assert figures(rows, "named") == figures(plain, "plain")
    words = pd.DataFrame({"word": [*"abc"] * 20, "id": range(60)})
    models = {"line": LogisticRegression(class_weight={"even": 1, "odd": 2})}
    with pytest.warns(UserWarning, match="'word' gives the label away.*ignore='word'"):
        rows = evaluate(words, ["even", "odd", "even"] * 20, models=models, methods="line", **QUICK)
    assert [(row["method"], row["accuracy"]) for row in rows] == [("line", 1), ("line", 1)]
    assert "Set aside 'id'" in rows.notes[0] and "Warning: The column 'word'" in repr(rows)


def test_the_seed_reaches_a_random_model_and_the_users_own_is_left_alone():
    tree = ExtraTreeClassifier(max_depth=2)
    first, second = (
        evaluate(X, Y, models={"tree": tree}, methods=["tree", "hnb"], **QUICK) for _ in range(2)
    )
    assert first == second and first[1]["versus"]["method"] == "tree"
    assert tree.random_state is None and not hasattr(tree, "classes_")


def test_rows_with_no_label_and_a_class_that_a_fold_lacks():
    labels = [None, "alone", *(f"kind {label}" for label in Y[2:])]
    rows = evaluate(X, labels, models={"tree": DecisionTreeClassifier()}, methods="tree", sizes=1, repeats=1)
    assert (rows[0]["sets"], rows[0]["recall"]["alone"]) == (149, 0) and rows[0]["accuracy"] > 0.9
    assert "Left out 1 row" in rows.notes[0]


def test_the_result_prints_as_a_table_and_goes_into_a_frame():
    rows = evaluate(X, Y, methods="hnb", models={"<b>": GaussianNB()}, **QUICK)
    assert pd.DataFrame(rows).pivot(index="size", columns="method", values="accuracy").shape == (2, 2)
    assert json.loads(json.dumps(rows)) == rows
    layout, titles, *lines = repr(rows).splitlines()
    assert "150 rows" in layout and titles.endswith("Minus hnb") and len(lines) == 4
    assert f"{100 * rows[0]['accuracy']:.1f}" in lines[0]
    assert "<td>&lt;b&gt;</td>" in rows._repr_html_()


def test_a_far_code_gets_a_remedy_that_can_be_pasted():
    spoilt = X.copy()
    spoilt[:3, 2] = -999
    with pytest.warns(UserWarning, match=r"missing=\['-999'\]"):
        evaluate(spoilt, Y, **QUICK)
    spoilt_as_nan = np.where(spoilt == -999, np.nan, spoilt)
    assert evaluate(spoilt, Y, missing=["-999"], **QUICK) == evaluate(spoilt_as_nan, Y, **QUICK)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"X": "iris.csv"}, "read_csv"),
        ({"X": X[:, 0]}, r"shape \(150,\)"),
        ({"y": Y[1:]}, "y has 149 values for 150 rows"),
        ({"y": X[:, 0]}, "holds measurements"),
        ({"groups": "tree"}, "groups names 'tree'"),
        ({"groups": Y, "no_groups": True}, "only one of"),
        ({"sizes": [0]}, "1 or more"),
        ({"sizes": "group"}, "need a group column"),
        ({"repeats": 0}, "repeats must"),
        ({"seed": None}, "seed must"),
        ({"methods": ["best"]}, "hnb, voting"),
        ({"model": GaussianNB()}, "models="),
        ({"models": [GaussianNB()]}, "a name"),
        ({"models": {"hnb": GaussianNB()}}, "name of a rule"),
        ({"models": {"svm": LinearSVC()}}, "'svm'.*CalibratedClassifierCV"),
        ({"models": {"near": KNeighborsClassifier(500)}}, "'near': KNeighborsClassifier raised ValueError"),
        ({"models": {"ours": HomologousNB(group_column="tree")}}, "groups='tree'"),
    ],
)
def test_mistakes_name_their_cause(changes, message):
    with pytest.raises(HnbError, match=message):
        evaluate(**{"X": X, "y": Y, **QUICK} | changes)


def test_importing_the_package_loads_no_library():
    code = "import sys, hnbapp; sys.exit(bool({'numpy', 'sklearn', 'scipy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
