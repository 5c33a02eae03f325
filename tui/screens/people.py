"""The people whose faces were found: a list of groups, and each one's faces."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.suggester import SuggestFromList
from textual.widgets import Label, OptionList

import hybrid
from tui.output import plural
from tui.screens.moments import MomentsPage
from tui.widgets.card import plain
from tui.widgets.dialogs import Ask
from tui.widgets.faces import pages_of_faces
from tui.widgets.gallery import Gallery
from tui.widgets.key_bar import KeyBar
from tui.widgets.status_line import StatusLine


class PeopleScreen(MomentsPage[str], places=("People", "A moment", "Other screens")):
    def __init__(self) -> None:
        super().__init__()
        self._list, self._status = OptionList(compact=True), StatusLine()
        self._gallery = Gallery(self.library, self.engine, card_width=20, named=False, shape=1.0)
        self._people, self._faces, self._marked = list[hybrid.Person](), list[hybrid.Face](), set[hybrid.Face]()
        self._to_merge: hybrid.Person | None = None

    def compose(self) -> ComposeResult:
        yield from (Label("People", classes="heading"), Horizontal(self._list, self._gallery), self._status, KeyBar())

    def on_mount(self) -> None:
        self._status.say(plain("Grouping the faces…"))
        self.attempt(self._fill(None))

    def badge(self, hit: hybrid.Hit) -> Content:
        is_marked = hit.rank <= len(self._faces) and self._faces[hit.rank - 1] in self._marked
        return Content.styled("✗ ", "bold $text-error") if is_marked else super().badge(hit)

    @property
    def _person(self) -> hybrid.Person | None:
        return self._people[self._list.highlighted or 0] if self._people else None

    async def _fill(self, shown: hybrid.Face | None) -> None:
        """With the cursor on the group that has the face `shown`."""
        people = self.library.people
        self._people, own = await self.engine(lambda: (people.all(), {*people.faces_of(shown)} if shown else set()))
        self._to_merge, width = None, len(str(max((one.faces for one in self._people), default=0)))
        self._list.set_options(
            plain(f"{one.faces:>{width}} ", "dim")
            + plain(one.name or f"someone in {one.face.shot}", "bold" if one.name else "")
            for one in self._people
        )
        self._list.highlighted = next((at for at, one in enumerate(self._people) if one.face in own), 0)
        await self._show()

    async def _show(self) -> None:
        if person := self._person:
            faces = await self.engine(self.library.people.faces_of, person.face)
            pages = await self.engine(self._gallery.preload, pages_of_faces(self.library, faces))
            self._faces, self._marked = faces, set()
            self._gallery.show(pages)
        self._say()

    def _say(self) -> None:
        words = "No faces were found."
        if self._to_merge:
            words = "Go to the group that is the same person, and press m again."
        elif person := self._person:
            words = f"{plural(len(self._people), 'group')}. This one is in {plural(person.files, 'file')}."
        self._status.say(plain(words))

    def on_option_list_option_highlighted(self) -> None:
        self.attempt(self._show(), "faces")

    def on_option_list_option_selected(self) -> None:
        self.set_focus(self._gallery)

    async def _change(self, change: Callable[[], None], shown: hybrid.Face) -> None:
        await self.engine.keep(change)
        await self._fill(shown)

    async def _ask_name(self, title: str, now: str) -> str | None:
        known = SuggestFromList([one.name for one in self._people if one.name], case_sensitive=False)
        asking = Ask(
            title,
            {"Name; or nothing, for none": now},
            suggester=known,
            optional=1,
            note="If someone has this name already, the two groups are merged.",
        )
        answers = await self.app.push_screen_wait(asking)
        return answers[0] if answers else None

    def action_name(self) -> None:
        async def ask(person: hybrid.Person) -> None:
            if (name := await self._ask_name("Who is this?", person.name)) is not None:
                await self._change(lambda: self.library.people.name(person.face, name), person.face)

        if person := self._person:
            self.attempt(ask(person))

    def action_merge(self) -> None:
        first, second = self._to_merge, self._person
        self._to_merge = None if first else second
        if first and second and first != second:
            self.attempt(self._change(lambda: self.library.people.merge(second.face, first.face), second.face))
        self._say()

    def action_mark(self) -> None:
        if self._faces:
            self._marked ^= {self._faces[self._gallery.cursor]}
            self._gallery.redraw()

    def action_split(self) -> None:
        async def ask(faces: list[hybrid.Face]) -> None:
            if (name := await self._ask_name(f"Split off {plural(len(faces), 'face')}", "")) is not None:
                await self._change(lambda: self.library.people.split(faces, name), faces[0])

        if self._faces:
            self.attempt(ask(sorted(self._marked) or [self._faces[self._gallery.cursor]]))

    def action_take(self) -> None:
        async def take(person: hybrid.Person) -> None:
            self.dismiss(
                str(
                    hybrid.term("person", person.name)
                    if person.name
                    else await self.engine(self.library.people.term_for, person.face)
                )
            )

        if person := self._person:
            self.attempt(take(person))
