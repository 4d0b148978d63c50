"""The records, text folding, queries and search indexes."""
