import argparse
import random
import shlex
from dataclasses import fields

import pytest

from hnbapp.tables.matrix.list_layout import ListLayout
from hnbapp.tables.reading.question import Question
from tests.coupling import seasons
from tests.coupling.reading import read

LAYOUTS = seasons.CLEAR | seasons.CLEAR_WITHOUT_DRAWS | seasons.UNCLEAR
FLAGS = argparse.ArgumentParser()
for field in fields(ListLayout):
    FLAGS.add_argument(f"--{field.name}")


def strengths(text, flags=""):
    problem = read(text, counts=True, **vars(FLAGS.parse_args(shlex.split(flags))))
    return dict(zip(problem.names, problem.compare("bradley_terry").plain, strict=True))


def follow(question, text, outcome):
    """The strengths under each answer that is about the true outcome, through any further question."""
    for answer in question.answers:
        if set(answer.changes.get("outcome", ())) <= set(outcome):
            try:
                yield strengths(text, answer.flags.replace("COL", shlex.quote(",".join(outcome))))
            except Question as further:
                if further.answers != question.answers:
                    yield from follow(further, text, outcome)


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_season_is_ranked_as_choix_ranks_it_or_gets_a_question_that_leads_there(name, seeds=range(6)):
    for seed in seeds:
        chance, shuffled = random.Random(f"{name} {seed}"), seed % 2 == 1
        games = seasons.season(chance, draws=name not in seasons.CLEAR_WITHOUT_DRAWS)
        text = seasons.written(chance, games, LAYOUTS[name], shuffled=shuffled, extras=seed % 6 * 2)
        right = pytest.approx(seasons.strengths_by_choix(games), abs=1e-8)
        try:
            found = strengths(text)
        except Question as caught:
            question = caught
        else:
            assert found == right, text
            continue
        assert shuffled or name in seasons.UNCLEAR, f"{question}\n{text}"
        outcome = list(LAYOUTS[name])[2:4]
        assert any(found == right for found in follow(question, text, outcome)), f"{question}\n{text}"
