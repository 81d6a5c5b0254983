"""Frames to numbers: the feature sets, and the features of a whole voice."""
