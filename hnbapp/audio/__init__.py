"""Microphone, playback and audio files, all as mono float32 blocks at ``RATE``."""

RATE = 16_000
