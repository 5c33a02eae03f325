"""How far a run has come, by what its work costs, and how much of it can be searched."""

from collections.abc import Iterable, Mapping

from hybrid.base.progress import Progress, Report


class Tally:
    """`costs` are each pass's, by file. `searchable` are the run's files that a search already finds."""

    def __init__(self, costs: list[dict[int, float]], files: int, searchable: Iterable[int], report: Report) -> None:
        self._later, self._files, self._report = [sum(one.values()) for one in costs], files, report
        self.searchable = set(searchable)
        self._costs: Mapping[int, float] = {}
        self._shares: dict[int, float] = {}
        self._subject, self._finished, self._total = "", 0.0, 0.0

    def begin(self, subject: str, costs: Mapping[int, float]) -> None:
        """The next pass, whose costs are now known better."""
        self._subject, self._costs = subject, costs
        del self._later[0]
        self._total = self._finished + sum(costs.values()) + sum(self._later)

    def advance(self, file: int, path: str, share: float) -> None:
        self._shares[file] = min(share, 0.999)
        self._tell(path, "")

    def finish(self, file: int, path: str, problem: str) -> None:
        self._shares.pop(file, None)
        self._finished += self._costs[file]
        self._tell(path, problem)

    def end(self) -> None:
        self._report(Progress("Indexing", self._total, self._total))

    def _tell(self, path: str, problem: str) -> None:
        done = self._finished + sum(self._costs[file] * share for file, share in self._shares.items())
        state = ", ".join(filter(None, [self._subject, f"{len(self.searchable):,} of {self._files:,} searchable"]))
        self._report(Progress("Indexing", min(done, 0.999 * self._total), self._total, "share", path, problem, state))
