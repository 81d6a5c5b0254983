"""The public function, ``from hnbapp import evaluate``."""

import re
import warnings
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

from hnbapp.bayes.recipe import Recipe
from hnbapp.bayes.rules import RULES
from hnbapp.bayes.users_code import has_method
from hnbapp.errors import InputError
from hnbapp.records import Records
from hnbapp.tables.checks.review import review
from hnbapp.tables.checks.warning import TableWarning
from hnbapp.tables.given_table import Columns, GivenTable
from hnbapp.tables.own_models import OwnModel
from hnbapp.tables.preparing.choosing import chosen_roles
from hnbapp.tables.preparing.grouping import Grouping
from hnbapp.tables.preparing.preview import preview
from hnbapp.tables.preparing.roles import Role
from hnbapp.tables.validation import evaluation
from hnbapp.tables.validation.folds import WHOLE_GROUP
from hnbapp.tables.validation.records import evaluation_records

_FLAG = re.compile(r'--([a-z-]+)(?: "(.*?)"(?= --|$)| (?!--)(\S+))?')


class Accuracies(Records):
    def shown(self, record: Mapping[str, Any]) -> dict[str, str]:
        cells = {
            "Size": str(record["size"] or "group"),
            "Method": record["method"],
            "Accuracy (%)": f"{100 * record['accuracy']:.1f}",
            "95 % interval": f"{100 * record['low']:.1f} to {100 * record['high']:.1f}",
            "Baseline": f"{100 * record['baseline']:.1f}",
        }
        if versus := record["versus"]:
            gap, low, high = (f"{100 * versus[key]:+z.1f}" for key in ("difference", "low", "high"))
            cells[f"Minus {versus['method']}"] = f"{gap} ({low} to {high})"
        return cells


def evaluate(
    X: Any,
    y: Any,
    *,
    groups: Any = None,
    sizes: int | str | Iterable[int | str] | None = None,
    methods: str | Iterable[str] | None = None,
    models: Mapping[str, Any] | None = None,
    repeats: int | None = None,
    seed: int = 0,
    wrong_share: float = 0.0,
    model: str = "naive",
    binning: str | None = None,
    bins: int | None = None,
    smoothing: float | None = None,
    discrete: Columns = None,
    continuous: Columns = None,
    ignore: Columns = None,
    missing: str | float | Iterable[str | float] | None = None,
    group_parts: int = 0,
    group_similar: bool = False,
    no_groups: bool = False,
) -> Accuracies:
    """Cross-validate the rules for sets, and models of your own, as ``hnbapp evaluate`` does.

    Args:
        X: a data frame or an array, ``[row, column]``.
        y, groups: one value for each row, or the name or position of a column of ``X``.
        sizes: how many rows a set holds. "group" stands for whole groups.
        methods: rules, and names from ``models``. The others are compared with the first.
        models: scikit-learn classifiers by name, which are tested on the same folds and sets as the rules.
            The other keywords are the command's flags.

    Returns:
        The rows of ``hnbapp evaluate --json``. The list's ``layout``, ``notes`` and ``warnings`` say how the
        table was read, and why its accuracy may mislead.

    Raises:
        HnbError: for bad input, or for a model that fails, which it names.
    """
    if has_method(model, "fit"):
        raise InputError("model is 'naive' or 'aode'. Give a classifier of your own as models={'name': ...}.")
    models = _checked_models(models)
    asked = list(dict.fromkeys(_several(methods)))
    rules = tuple(method for method in asked if method not in models)
    if not isinstance(wrong_share, Real):
        raise InputError("wrong_share must be a number from 0 to 1, such as 0.2 for 20 %.")
    options = evaluation.Options(
        Recipe.of(model, binning, bins, smoothing),
        tuple(map(_set_size, _several(sizes))) or None,
        (rules or ("hnb",)) if asked else None,
        None if repeats is None else _whole_number(repeats, "repeats", least=1),
        _whole_number(seed, "seed", least=0),
        wrong_share,
    )
    grouping = _grouping(groups is not None, group_parts, group_similar, no_groups)

    given = GivenTable(X, y, groups, [str(value) for value in _several(missing)])
    ignored = given.places(ignore, "ignore") or []
    named = {
        Role.LABEL: [given.label],
        Role.GROUP: None if given.group is None else [given.group],
        Role.IGNORED: ignored,
        Role.CONTINUOUS: given.places(continuous, "continuous"),
        Role.DISCRETE: given.places(discrete, "discrete"),
    }
    found = preview(given.table, chosen_roles(given.table, {}, named), grouping)
    if (data := found.data) is None:
        raise InputError(found.problem)

    frame, labels = given.own_rows(data, ignored)
    own = {name: OwnModel(name, each, data, frame, labels, options.seed) for name, each in models.items()}
    result = evaluation.evaluate(data, options, models=own)
    findings = [each for each in review(data) if each.matters(options.recipe.binning)]
    accuracies = Accuracies(
        evaluation_records(result, list(dict.fromkeys([*(asked or result.rules), *models]))),
        layout=data.layout_sentence(),
        notes=[*found.notes, *result.notes, *(_in_keywords(each) for each in findings if each.is_settled)],
        warnings=[_in_keywords(each) for each in findings if not each.is_settled],
    )
    # A data frame that is made from the result would hide them.
    for text in accuracies.warnings:
        warnings.warn(text, stacklevel=2)
    return accuracies


def _several(given: Any) -> list[Any]:
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _whole_number(value: object, what: str, *, least: int) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{what} must be a whole number of {least} or more, and not {value!r}.")
    return int(value)


def _set_size(size: object) -> int:
    return WHOLE_GROUP if size == "group" else _whole_number(size, "A size that is not 'group'", least=1)


def _checked_models(models: Mapping[str, Any] | None) -> Mapping[str, Any]:
    if models is None:
        return {}
    if not isinstance(models, Mapping) or not all(isinstance(name, str) for name in models):
        raise InputError("models must give each model a name, as in {'forest': RandomForestClassifier()}.")
    for name in models:
        if name in RULES:
            raise InputError(f"{name!r} is the name of a rule. Give your model another name.")
    return models


def _grouping(has_groups: bool, parts: int, similar: bool, no_groups: bool) -> Grouping:
    if has_groups + bool(similar) + bool(no_groups) > 1:
        raise InputError("Give only one of groups, group_similar and no_groups.")
    if not isinstance(parts, Integral) or (parts and not has_groups):
        raise InputError("group_parts is how many parts of each name in groups count. Give both.")
    return Grouping(parts, similar, find=not no_groups)


def _in_keywords(warning: TableWarning) -> str:
    """The warning, with its remedy as keywords of ``evaluate`` where the command gives flags."""
    if warning.remedy is None:
        return warning.text
    keywords = []
    for flag, quoted, plain in _FLAG.findall(warning.remedy.flags):
        value: object = quoted or plain or True
        if flag == "missing":
            value = list(warning.remedy.missing)
        elif flag == "group-parts":
            value = int(plain)
        keyword = "groups" if flag == "group" else flag.replace("-", "_")
        keywords.append(f"{keyword}={value!r}")
    return f"{warning.text} {warning.remedy.title} with {', '.join(keywords)}."
