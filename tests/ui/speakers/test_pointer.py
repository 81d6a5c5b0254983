"""What the Speakers tab's plots say under the pointer."""

import re
from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF

from hnbapp.ui.speakers.views.bayes_bars import split_cell


def readings_across(plot, box):
    """The different things that a plot says along the middle of a box."""
    points = [QPointF(x + 0.5, box.center().y()) for x in range(int(box.left()), int(box.right()) + 1)]
    return {plot.value_at(point) for point in points} - {""}


def test_the_counts_of_a_histogram_in_bayes_rule_add_up_to_the_speakers_frames(app):
    app.hear("eve")
    app.state.show("bayes")
    app.state.weigh_only("pitch")
    app.settle()
    app.state.cursor.go_to(3)
    app.settle()
    bars = app.page.bayes.bars
    picture, _ = split_cell(bars.grid.cell(0, 1))
    counts = bars.table.counted.counts[:, bars.rows[0]]
    name = app.state.session.names[bars.rows[0]]
    expected = {f"{count:,} of {name}'s {counts.sum():,} frames fell in this bin" for count in counts}
    assert readings_across(bars, picture) == expected


@pytest.mark.parametrize("every_feature", [False, True])
def test_the_shares_of_a_features_bins_add_up_to_one(app, every_feature):
    app.hear("eve")
    app.state.show("frame")
    app.state.cursor.go_to(10)
    if every_feature:
        app.run("all_features")
    app.settle()
    plot = app.page.frame.grid if every_feature else app.page.frame.steps
    plot.grab()
    _, box = plot._bins[0]
    shares = [float(reading.split(": ")[-1]) for reading in readings_across(plot, box)]
    assert sum(shares) == pytest.approx(1, abs=0.01)


def test_a_turn_gives_its_speaker_and_its_times(app):
    app.state.session.options = replace(app.state.session.options, follow=True)
    app.hear("eve")
    strip = app.page.evidence.turns
    turn = max(strip.turns, key=lambda turn: turn.end - turn.start)
    reading = strip.value_at(strip.area.point((turn.start + turn.end) / 2, 0.5))
    assert reading.startswith("Eve: from")
    times = [float(number) for number in re.findall(r"\d+\.\d", reading)]
    assert times == pytest.approx([turn.start, turn.end], abs=0.05)
