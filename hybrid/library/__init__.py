"""The store of record, the indexes derived from it, and the `Library` that joins them."""
