"""Following each line in the pixels, so that it is read once and timed to the frame."""
