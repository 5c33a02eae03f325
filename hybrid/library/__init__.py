"""The store of record, and the indexes derived from it."""
