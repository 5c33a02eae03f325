"""An example as queries and topic files write it: `shot1_2`, `dam.jpg` or `talk.mp4@1:20-1:35`."""

from hybrid.base.errors import QueryError
from hybrid.base.times import parse_time
from hybrid.syntax.tree import Example


def parse_example(text: str) -> Example:
    """An `@` that no time follows is part of the name. Raises `QueryError` for a clip that runs backwards."""
    source, _, clip = text.rpartition("@")
    first, dash, last = clip.partition("-")
    start, end = parse_time(first), parse_time(last if dash else first)
    if not source or start is None or end is None:
        return Example(text)
    if end < start:
        raise QueryError("The clip ends before it starts.", clip)
    return Example(source, start, end)
