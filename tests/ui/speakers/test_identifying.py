import numpy as np
import pytest

from hnbapp.audio import microphone
from hnbapp.bayes.model import posterior
from hnbapp.speech.evidence.options import EvidenceOptions
from hnbapp.speech.evidence.run import Run
from tests.fake_sound import Input, without_portaudio
from tests.ui.driver import clip


def test_one_click_plays_a_sample_aloud_and_moves_the_bars(app, sound):
    assert app.bars["HNB"] == pytest.approx([1 / 5] * 5)
    app.click("Play a sample")
    app.until(lambda: app.sure_of == "Amy")
    assert list(app.bars) == ["HNB", "Voting", "GMM"]
    assert app.bars["HNB"][0] > 0.8
    assert len(sound.outputs) == 1
    app.click("Stop")
    app.until(lambda: sound.outputs[0].closed)


def test_space_listens_r_resets_and_a_stranger_is_someone_new(app, sound):
    app.press("Space")
    assert app.headline == "Waiting for speech…"
    app.say(sound, clip("bob"))
    assert app.headline.endswith("Bob")
    assert "became sure at frame" in app.page.evidence.headline.text.detail
    app.press("R")
    assert app.bars["HNB"] == pytest.approx([1 / 5] * 5)
    app.say(sound, clip("stranger"))
    assert app.headline == "This model cannot say who it is"
    app.click("Try step 4")
    assert app.headline == "Someone new"
    assert list(app.bars) == ["HNB", "Voting", "GMM", "HNB+"]
    app.press("Space")
    app.until(lambda: not sound.listening)
    app.run("prior.0.0")
    assert app.headline != "Someone new"


def test_the_preset_switches_without_recording_again(app):
    app.hear("cleo")
    frames = app.state.session.run.count
    app.run("preset.paper")
    assert list(app.bars) == ["HNB", "Voting", "GMM"]
    assert (app.state.session.run.count, app.headline) == (frames, "Cleo")


def test_settings_change_in_mid_speech_and_no_sample_is_lost(app, sound):
    app.press("Space")
    app.say(sound, clip("eve")[:64_000])
    app.state.session.follow_speakers()
    app.say(sound, clip("eve")[64_000:])
    app.settle()
    assert app.state.session.run.options.follow
    assert app.state.session.run.samples.end == pytest.approx(len(clip("eve")), abs=800)


@pytest.mark.parametrize("frames", [1, 17, 240])
def test_scrubbing_to_frame_n_equals_a_fresh_run_of_n_frames(app, frames):
    app.hear("dan")
    app.page.transport.scrubber.setValue(frames)
    app.settle()
    run = app.state.session.run
    fresh = Run.of(clip("dan")[: run.position(frames) * 160 + 480], run.models, EvidenceOptions())
    assert fresh.count == frames
    for method in fresh.methods:
        expected = posterior(fresh.scores(method, np.array([frames])))[0]
        shown = app.bars[fresh.title(method)][:5]
        assert shown / shown.sum() == pytest.approx(expected, abs=1e-4)
    assert f" {frames} frame" in app.page.evidence.headline.text.detail


def test_stepping_replaying_and_asking_why(app):
    app.hear("cleo")
    app.press("Home", "Shift+Right", "Right", "Right", "Left", "W")
    assert app.state.cursor.frame == 11
    assert app.page.frame.headline.text.headline.startswith("Frame 11 favours")
    step, scores = app.page.frame.step, app.state.session.run.scores("hnb", np.array([10, 11]))
    added = [cells[-1] for cells in app.page.frame.steps.exporter.numbers().rows]
    assert sum(added) == pytest.approx(
        np.diff(scores[:, step.leader] - scores[:, step.runner_up])[0], abs=1e-3
    )
    smooth = app.page.frame.spectrum.spectrum.envelope
    app.press("Up", "Up")
    assert np.abs(app.page.frame.spectrum.spectrum.envelope - smooth).max() > 0.1
    app.press("K")
    app.until(lambda: app.state.cursor.frame > 20)
    app.click("Pause")
    held = app.state.cursor.frame
    app.qtbot.wait(100)
    assert app.state.cursor.frame == held


def test_a_paused_file_goes_on_from_where_it_was(app):
    app.click("Play a sample")
    app.until(lambda: app.state.session.run.count)
    app.click("Pause")
    paused_at = app.state.session.run.samples.end
    app.click("Go on")
    app.until(lambda: app.state.session.run.samples.end > paused_at + 2000)
    heard = app.state.session.run.samples.kept()
    assert np.array_equal(heard, clip("amy")[: len(heard)])


def test_each_broken_assumption_moves_the_bars_and_one_click_goes_back(app):
    app.hear("bob")
    app.state.cursor.go_to(12)
    app.run("break")
    panel, before = app.page.what_if, app.bars
    for spoil in (
        lambda: app.choose(panel.noise, "5 dB signal to noise"),
        lambda: app.choose(panel.second, "Cleo"),
        lambda: app.click(panel.shuffle),
    ):
        spoil()
        assert np.abs(app.bars["HNB"] - before["HNB"]).max() > 1e-3
        assert app.page.evidence.evidence.traces[0].ghost.shares == pytest.approx(before["HNB"])
        app.click("Go back")
        assert app.bars["HNB"] == pytest.approx(before["HNB"])
    app.choose(panel.rival, "LMax")
    assert list(app.bars) == ["HNB", "LMax", "GMM"]


def test_follow_mode_shows_who_spoke_when(app, sound):
    app.press("F", "Space")
    for key in ("cleo", "bob"):
        app.say(sound, clip(key)[:80_000])
    rows = app.page.evidence.turns.exporter.numbers().rows
    assert [name for name, start, end in rows if end - start > 1.5] == ["Cleo", "Bob"]
    assert app.headline.endswith("Bob")


@pytest.mark.parametrize(("missing", "cause"), [("device", "No microphone"), ("library", "PortAudio")])
def test_with_no_way_to_listen_the_app_says_why_and_still_plays(
    sound, start_app, monkeypatch, missing, cause
):
    sound.inputs.clear() if missing == "device" else without_portaudio(monkeypatch)
    app = start_app()
    assert cause in app.notice
    app.page.notice.clear()
    app.click("Listen")
    assert cause in app.notice
    app.click("Play a sample")
    app.until(lambda: "Amy" in app.headline)


def test_a_microphone_plugged_in_later_is_found_chosen_and_remembered(app, sound, start_app):
    sound.inputs.append(Input("USB <i>headset</i>", rate=44_100, channels=2, live_channel=1))
    app.run("rescan")
    menu = app.page.toolbar.microphones
    menu.aboutToShow.emit()
    next(each for each in menu.actions() if each.text() == "USB <i>headset</i>").trigger()
    app.click("Listen")
    app.say(sound, clip("cleo"))
    assert (sound.stream.device.rate, app.headline) == (44_100, "Cleo")
    app.window.close()
    assert start_app().state.devices.chosen == "USB <i>headset</i>"


def test_zeros_and_overflow_are_explained_and_listening_goes_on(app, sound):
    app.click("Listen")
    app.say(sound, np.zeros(32_000, np.float32))
    assert "only silence" in app.notice
    app.say(sound, clip("cleo")[:32_000])
    assert app.notice == ""
    sound.overflow()
    app.until(lambda: "fell behind" in app.notice)
    assert sound.listening


@pytest.mark.parametrize("fault", ["unplugged", "stopped sending"])
def test_a_lost_microphone_is_explained_and_the_run_is_kept(app, sound, monkeypatch, fault):
    app.click("Listen")
    if fault == "stopped sending":
        monkeypatch.setattr(microphone, "_WATCHDOG_SECONDS", 0.2)
    sound.speak(clip("eve"))
    if fault == "unplugged":
        sound.unplug()
    app.until(lambda: fault in app.notice)
    app.settle()
    assert (app.headline, app.page.toolbar.listen.text()) == ("Eve", "Listen")


def test_leaving_the_tab_closes_the_microphone(app, sound):
    app.click("Listen")
    app.until(lambda: sound.listening)
    app.press("Ctrl+2")
    app.until(lambda: not sound.listening)


def test_a_menu_of_names_keeps_its_meaning_when_the_class_changes_behind_it(app, sound):
    for name, voice in (("Ada", "june"), ("Ben", "carlo"), ("Chen", "cori")):
        app.enrol(sound, name, voice)
    app.state.show("evidence")
    app.hear("carlo")
    app.page.names.aboutToShow.emit()
    entries = {action.text().split()[-1]: action for action in app.page.names.actions()}
    app.state.editor.remove(app.state.editor.speakers[0])
    app.settle()
    entries["Ada"].trigger()
    assert app.state.corrections.speaker is None
    for name in ("Ben", "Chen"):
        entries[name].trigger()
        app.settle()
        assert app.state.session.names[app.state.corrections.speaker] == name


def test_held_out_speech_that_was_listed_before_the_class_changed_is_not_played(app, sound):
    for name, voice in (("Ada", "june"), ("Ben", "carlo"), ("Chen", "cori")):
        app.enrol(sound, name, voice)
    listed = app.state.samples.available()[2]
    assert listed.source.held_out_from == 2
    app.state.editor.remove(app.state.editor.speakers[0])
    app.settle()
    app.state.play_sample(listed)
    app.settle()
    assert app.state.session.hearing.source != listed.source and not sound.outputs
