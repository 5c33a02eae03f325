"""The things that are found in a recording."""
