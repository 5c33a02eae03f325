"""The library on disk. SQLite is the one source of truth, and all SQL is in this package."""
