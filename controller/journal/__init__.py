"""The hash-chained SQLite log, and the records that it holds."""
