"""Finding lines of text in a frame."""
