"""The engines that keep passages and fetch them by their terms."""
