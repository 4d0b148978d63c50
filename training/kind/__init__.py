"""Trains the model that tells graphics from scene text, on video that it renders."""
