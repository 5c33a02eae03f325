"""The basket in use. A key changes this at once, and the library a little later."""

from collections.abc import Sequence
from dataclasses import replace

import hybrid
from tui.engine import Engine

type Moment = hybrid.Hit | hybrid.Clip


def _place(moment: Moment) -> tuple[int, float, float]:
    return moment.file, moment.start, moment.end


class Basket:
    def __init__(self, library: hybrid.Library, engine: Engine) -> None:
        self._baskets, self._engine = library.baskets, engine
        self._places: set[tuple[int, float, float]] = set()
        self.name = self._baskets.in_use

    def __contains__(self, moment: Moment) -> bool:
        return _place(moment) in self._places

    def __len__(self) -> int:
        return len(self._places)

    def times_in(self, file: int) -> list[tuple[float, float]]:
        return [(start, end) for own, start, end in self._places if own == file]

    async def load(self, *, with_words: bool = False) -> list[hybrid.Clip]:
        """In order, with what another process has put in."""
        self.name, clips = await self._engine(
            lambda: (self._baskets.in_use, self._baskets.moments(with_words=with_words))
        )
        self._places = set(map(_place, clips))
        return clips

    async def switch_to(self, name: str) -> None:
        await self._engine.keep(self._baskets.use, name)
        await self.load()

    def toggle(self, moment: Moment, order: Sequence[Moment] = ()) -> None:
        """One that is put in takes its place in `order`."""

        def put_in(name: str) -> None:
            with self._baskets.together():
                self._baskets.add([moment], name)
                self._baskets.arrange(order, name)

        if moment in self:
            self._engine.write(self._baskets.remove, [moment], self.name)
        else:
            self._engine.write(put_in, self.name)
        self._places ^= {_place(moment)}

    def keep(self, clip: hybrid.Clip, instead_of: Moment) -> None:
        def change(name: str) -> None:
            """A hit knows nothing of the note that was written on it in the basket."""
            kept = {_place(one): one for one in self._baskets.moments(name, with_words=False)}
            self._baskets.change(instead_of, replace(clip, note=kept.get(_place(instead_of), clip).note), name)

        if instead_of in self:
            self._engine.write(change, self.name)
        else:
            self._engine.write(self._baskets.add, [clip], self.name)
        self._places = self._places - {_place(instead_of)} | {_place(clip)}

    def arrange(self, moments: Sequence[Moment]) -> None:
        self._engine.write(self._baskets.arrange, list(moments), self.name)
