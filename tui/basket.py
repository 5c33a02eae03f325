"""The moments that were kept. A key changes this at once, and the library a little later."""

from collections.abc import Sequence

import hybrid
from tui.engine import Engine

type Moment = hybrid.Hit | hybrid.Clip


def _place(moment: Moment) -> tuple[int, float, float]:
    return moment.file, moment.start, moment.end


class Basket:
    def __init__(self, library: hybrid.Library, engine: Engine) -> None:
        self._notebook, self._engine = library.notebook, engine
        self._places: set[tuple[int, float, float]] = set()

    def __contains__(self, moment: Moment) -> bool:
        return _place(moment) in self._places

    def __len__(self) -> int:
        return len(self._places)

    async def load(self) -> Sequence[Moment]:
        """In order, with what another process has put in."""
        clips = await self._engine(self._notebook.basket)
        self._places = set(map(_place, clips))
        return clips

    def toggle(self, moment: Moment) -> None:
        self._engine.write(self._notebook.discard if moment in self else self._notebook.collect, moment)
        self._places ^= {_place(moment)}

    def arrange(self, moments: Sequence[Moment]) -> None:
        self._engine.write(self._notebook.arrange, [moment for moment in moments if moment in self])
