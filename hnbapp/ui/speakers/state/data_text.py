"""What the tab's plots are made from, as an exported figure says it."""

from hnbapp.ui.speakers.state.ladder import step_of
from hnbapp.ui.speakers.state.session import MICROPHONE
from hnbapp.ui.speakers.state.tab import SpeakersState
from hnbapp.ui.wording import priors_sentence


def describe_data(state: SpeakersState) -> str:
    session = state.session
    if state.view == "study" and (study := state.study.result):
        subject = "a class" if session.anonymous else state.study.subject
        return f"Voices of {subject}. Model: {step_of(study.preset).title}."
    if state.editor.path is None:
        voices = "the sample class"
    elif session.anonymous:
        # A file may well be named after a person.
        voices = "a class"
    else:
        voices = f"“{state.editor.path.stem}”"
    sentences = [f"Voices of {voices}."]
    if session.run and session.run.count:
        sentences.append(f"Speech from {_sound(state)}, frame {state.shown.frame:,} of {state.cursor.end:,}.")
    if changes := session.what_if.sentence:
        sentences.append(changes)
    sentences.append(f"{state.model_title}.")
    if session.run and session.options.discount is not None and session.run.models.preset.discounted:
        sentences.append(f"The discount is k = {session.run.discount:g}.")
    if session.run and session.prior_weights:
        sentences.append(priors_sentence(session.names, session.priors))
    return " ".join(sentences)


def _sound(state: SpeakersState) -> str:
    source = state.session.hearing.source
    if source is not MICROPHONE and (state.session.anonymous or not source.title):
        return "a recording"
    return source.title
