"""Trains the caption detector: `python -m training.detector`."""
