"""Teaches the recogniser's features to tell the scripts that it lacks."""
