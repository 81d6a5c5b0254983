"""Accuracy, speed and memory against stated targets. Run one with ``python -m benchmarks.NAME``."""
