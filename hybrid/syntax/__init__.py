"""The query language: its tree, and the way between that and text."""
