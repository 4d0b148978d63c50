"""What a query means, which lines it matches, and the terms that find those lines in any engine."""
