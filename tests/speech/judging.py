from hnbapp.speech.evidence.runs_of_frames import weigh_runs
from hnbapp.speech.features.speech_rows import speech_rows


def identify(blocks, models, options, size):
    """The beliefs at the end of the sound, or at the end of each whole run of ``size`` speech frames."""
    features = (speech.values for speech in speech_rows(blocks, models.preset.features))
    pieces = list(weigh_runs(features, models, options, size))
    return [piece for piece in pieces if piece.verdict().frames == size] if size else pieces[-1:]
