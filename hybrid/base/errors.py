"""The failures that a caller can act on. Each message is written for the person who sees it."""

lazy from difflib import get_close_matches


class HybridError(Exception):
    """Something could not be done."""


class UsageError(HybridError):
    """The request itself is wrong: an option, a name or an input file."""


class MediaError(HybridError):
    """A recording cannot be read."""


class ModelError(HybridError):
    """A model cannot be fetched, converted or loaded. That is no fault of the file in hand."""


class QueryError(UsageError):
    """A mistake in a query. `culprit` is the offending text, and `start` its place once known."""

    def __init__(self, message: str, culprit: str = "", start: int | None = None) -> None:
        super().__init__(message)
        self.culprit = culprit
        self.start = start
        self.query = ""

    def within(self, query: str) -> QueryError:
        """This error, with the query's text added so that it can point at the mistake."""
        self.query = query
        if self.start is None and self.culprit and self.culprit in query:
            as_value = query.find(":" + self.culprit)
            self.start = as_value + 1 if as_value >= 0 else query.find(self.culprit)
        return self


def suggestion(wrong: str, valid: list[str] | tuple[str, ...]) -> str:
    """A closing sentence that names the nearest valid word, or all of them when they are few."""
    if nearest := get_close_matches(wrong.lower(), valid, n=1):
        return f" Did you mean {nearest[0]}?"
    return f" Choose from {', '.join(valid)}." if 0 < len(valid) <= 16 else ""
