"""Choosing one of the faces in a shot."""

from textual.app import ComposeResult
from textual.widgets import Label

import hybrid
from tui.page import Page
from tui.widgets.faces import pages_of_faces
from tui.widgets.gallery import Gallery
from tui.widgets.key_bar import KeyBar


class FacePicker(Page[hybrid.Face | None], places=("Choosing a face", "Other screens")):
    def __init__(self, faces: list[hybrid.Face]) -> None:
        super().__init__()
        self._faces, self._gallery = faces, Gallery(self.library, self.engine, card_width=24, named=False, shape=1.0)

    def compose(self) -> ComposeResult:
        yield from (Label("Which face? They are in order from the left.", classes="heading"), self._gallery, KeyBar())

    def on_mount(self) -> None:
        self._gallery.show(pages_of_faces(self.library, self._faces))

    def on_gallery_opened(self) -> None:
        self.action_take()

    def action_take(self) -> None:
        self.dismiss(self._faces[self._gallery.cursor])
