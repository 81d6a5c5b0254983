"""Samples to frames: windowing, the gate that finds speech, pitch, linear prediction and distortions."""
