"""Text that other programs made, as lines."""
