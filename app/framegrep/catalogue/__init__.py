"""The truth about a library, in SQL. Functions here take an open transaction, `db`."""
