"""Search the text on screen in video."""
