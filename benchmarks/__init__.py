"""Measurements against peers. Run them with `make bench`."""
