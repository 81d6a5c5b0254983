"""Numbers to log-likelihoods: the speaker models, the presets, calibration and its fitted constants."""
