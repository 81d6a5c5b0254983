"""Runs the cells of docs/lab.ipynb, and checks what its text claims."""

import json

import matplotlib.pyplot as plt

from hnbapp.resources import DOCS

CELLS = json.loads((DOCS / "lab.ipynb").read_bytes())["cells"]
CODE = [cell for cell in CELLS if cell["cell_type"] == "code"]


def test_it_is_stored_without_outputs_and_uses_only_the_public_names():
    assert [cell for cell in CODE if cell["outputs"] or cell["execution_count"]] == []
    assert {line for cell in CODE for line in cell["source"] if "import" in line and "hnbapp" in line} == {
        "import hnbapp\n"
    }


def test_it_runs_anywhere_and_the_evidence_adds_up(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    plt.close("all")
    made = {}
    for cell in CODE:
        exec(compile("".join(cell["source"]), cell["id"], "exec"), made)
    plots = [plt.figure(number).axes[0] for number in plt.get_fignums()]
    plt.close("all")
    assert len(plots) == 5 and all(plot.has_data() and plot.get_xlabel() for plot in plots)

    assert made["result"].speaker == "Amy"
    speech = {(row["method"], row["size"]): row["accuracy"] for row in made["heard"]}
    wine = {(row["method"], row["size"]): row["accuracy"] for row in made["wine"]}
    assert all(speech[method, 100] > speech[method, 1] + 0.2 for method in ("hnb", "gaussian", "forest"))
    assert all(wine[method, 4] > wine[method, 1] + 0.1 for method in ("hnb", "forest"))
    assert sorted(row["name"] for row in made["ranking"]) == made["speakers"].names
