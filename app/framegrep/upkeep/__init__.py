"""Keeping a library: watching folders, bringing in what other programs know, backing up and restoring."""
