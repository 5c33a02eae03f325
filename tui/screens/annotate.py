"""Teaching a concept: shots are offered one by one, and each answer changes what is offered next."""

from typing import Any, Literal

from PIL import ImageDraw
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Label

import hybrid
from hybrid import Box
from tui.screens.moments import MomentsPage
from tui.widgets.card import plain
from tui.widgets.dialogs import Choose
from tui.widgets.gallery import Gallery
from tui.widgets.key_bar import KeyBar
from tui.widgets.pages import Pages
from tui.widgets.picture import Picture, Still
from tui.widgets.status_line import StatusLine
from tui.widgets.topic_bar import GRADES

Order = Literal["mixed", "likely", "unsure", "all"]
_ORDERS: dict[Order, str] = {
    "mixed": "likely and unsure shots",
    "likely": "the likeliest shots",
    "unsure": "the least sure shots",
    "all": "every shot in order",
}
_METHODS = {
    "linear": "on embeddings; quick, and good with few labels",
    "gmm": "Gaussian mixtures on low-level features (2001)",
    "svm": "an SVM on low-level features and regions (2004)",
    "model-svm": "an SVM on model vectors (2004)",
}
_AHEAD = 12


class AnnotateScreen(MomentsPage[str], places=("Labelling", "A moment", "Other screens")):
    """Leaving trains the detector on the new labels, and searches for the concept."""

    def __init__(self, concept: str) -> None:
        super().__init__()
        self._concept, self._untrained = concept, False
        self._order: Order = "mixed"
        self._picture, self._status = Picture("large"), StatusLine()
        self._gallery, self._offered = Gallery(self.library, self.engine, card_width=22), list[hybrid.Hit]()
        self._labels: dict[str, tuple[bool, Box | None]] = {}
        self._box: Box | None = None
        self._anchor: tuple[float, float] | None = None

    def compose(self) -> ComposeResult:
        yield Label(plain(f"Does it show {self._concept}?"), classes="heading")
        yield Horizontal(self._picture, self._gallery)
        yield from (self._status, KeyBar())

    def on_mount(self) -> None:
        async def begin() -> None:
            labels = await self.engine(lambda: self.library.concepts.labels_by_shot(self._concept))
            self._labels = {shot: (label.present, label.box) for shot, label in labels.items()}
            await self._offer(anew=True)

        self.attempt(begin())

    def badge(self, hit: hybrid.Hit) -> Content:
        return GRADES[self._labels[hit.shot][0]] if hit.shot in self._labels else Content()

    async def _offer(self, *, anew: bool, holds: bool = True) -> None:
        """Choose the offers after the one in view again, or all of them `anew`."""
        if (order := self._order) == "all":
            results = await self.engine(self.library.query, "file:*")
            self._gallery.show(Pages.of_results(results))
        else:
            proposed = await self.engine(self.library.concepts.proposals, self._concept, _AHEAD + 1, order)
            cursor = None
            # The shot in view never changes under the user's eyes, nor under keys that are on their way.
            while cursor != self._gallery.cursor:
                cursor = self._gallery.cursor
                staying = [] if anew else self._offered[: cursor + 1]
                offered = staying + [hit for hit in proposed if hit.shot not in {old.shot for old in staying}]
                pages = await self.engine(self._gallery.preload, Pages.of(offered), self._gallery.in_view)
                if not holds:
                    await self.hub.keys.emptied()
            self._offered = offered
            self._gallery.show(pages, 0 if anew else self._gallery.cursor)
        self._tally()

    async def _offer_and_advance(self) -> None:
        await self._offer(anew=False)
        self._gallery.go_to(self._gallery.cursor + 1)

    def _tally(self) -> None:
        answers = [present for present, _ in self._labels.values()]
        counts = plain(f"{answers.count(True)} yes, {answers.count(False)} no", "bold")
        self._status.say(counts + plain(f"  offering {_ORDERS[self._order]}", "$foreground-muted"))

    def on_gallery_selected(self) -> None:
        shot = self.hit.shot if self.hit else ""
        if shot != self._picture.tooltip:
            self._picture.tooltip = shot
            self._draw(self._labels.get(shot, (False, None))[1])

    def _draw(self, box: Box | None) -> None:
        self._box, tile = box, self._gallery.pages.tiles.get(self._gallery.cursor)
        still = tile.still if tile else None
        if still and box:
            still = Still(still.image.copy())
            corners = [share * (side - 1) for share, side in zip(box, still.image.size * 2, strict=True)]
            ImageDraw.Draw(still.image).rectangle(corners, outline="#ffe600", width=max(still.image.width // 70, 1))
        self._picture.show(still, "" if still else "There is no shot left to label.")

    def action_label(self, present: bool | None) -> None:
        if not (hit := self.hit):
            return
        proposed = self._order != "all" and self._is_taught
        box, origin = self._box if present else None, "confirmed" if proposed else "given"
        self._labels.pop(hit.shot, None)
        self._labels |= {} if present is None else {hit.shot: (present, box)}
        self._untrained = True
        self.engine.write(self.library.concepts.label, self._concept, [hit.shot], present, origin=origin, box=box)
        ran_out = present is not None and self._gallery.cursor + 1 == self._gallery.pages.total
        self._gallery.go_to(self._gallery.cursor + (present is not None))
        self._tally()
        if self._order != "all":
            offering = self._offer_and_advance() if ran_out else self._offer(anew=False, holds=False)
            self.attempt(offering, "offers", holds=ran_out)

    def action_order(self) -> None:
        orders = list(_ORDERS)
        self._order = orders[(orders.index(self._order) + 1) % len(orders)]
        self.attempt(self._offer(anew=True), "offers")

    def action_region(self) -> None:
        async def pick(shot: str) -> None:
            boxes: list[Box | None] = [*await self.engine(self.library.concepts.regions, shot), None]
            self._draw(boxes[(boxes.index(self._box) + 1) % len(boxes)] if self._box in boxes else boxes[0])

        if self.hit:
            self.attempt(pick(self.hit.shot), "region")

    def action_nudge(self, across: int, down: int, larger: int) -> None:
        moves = (across - larger, down - larger, across + larger, down + larger)
        self._set_box(
            *(edge + 0.04 * move for edge, move in zip(self._box or (0.3, 0.3, 0.7, 0.7), moves, strict=True))
        )

    def _set_box(self, *edges: float) -> None:
        left, top, right, bottom = (round(min(max(edge, 0.0), 1.0), 4) for edge in edges)
        if abs(right - left) > 0.03 and abs(bottom - top) > 0.03:
            self._draw((min(left, right), min(top, bottom), max(left, right), max(top, bottom)))

    def _share(self, event: events.MouseEvent) -> tuple[float, float] | None:
        """Where the pointer is, as shares of the picture."""
        area = self._picture.content_region
        if not self._picture.still or not area.contains(event.screen_x, event.screen_y):
            return None
        place = self._picture.still.place(*area.size).translate(area.offset)
        return (event.screen_x + 0.5 - place.x) / place.width, (event.screen_y + 0.5 - place.y) / place.height

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._anchor = self._share(event)

    def on_mouse_move(self, event: events.MouseEvent) -> None:
        if self._anchor and (corner := self._share(event)):
            self._set_box(*self._anchor, *corner)

    def on_mouse_up(self, event: events.MouseUp) -> None:
        self.on_mouse_move(event)
        self._anchor = None

    def action_train(self) -> None:
        async def choose() -> None:
            if method := await self.app.push_screen_wait(Choose("Train a detector", _METHODS)):
                await self._train(method)

        self.attempt(choose())

    async def _train(self, method: str | None) -> None:
        self._untrained = False
        facts = await self.engine.keep(self._trained, method)
        checked = f" Its average precision on other files is {facts['validity']:.2f}." if facts["validity"] else ""
        self.hub.tell(f"Trained {self._concept} on {facts['positives']} yes and {facts['negatives']} no.{checked}")

    def _trained(self, method: str | None) -> dict[str, Any]:
        """With no method, by the one that the concept has."""
        concepts = self.library.concepts
        method = method or next(row["detector"] for row in concepts.all() if row["name"] == self._concept)
        return concepts.train(self._concept, method if method in _METHODS else "linear")

    @property
    def _is_taught(self) -> bool:
        return any(present for present, _ in self._labels.values())

    def on_unmount(self) -> None:
        """Quitting from here trains too, or the new labels would never count."""
        if self._is_taught and self._untrained:
            self.engine.write(self._trained, None)

    def action_back(self) -> None:
        async def leave() -> None:
            try:
                if self._is_taught and self._untrained:
                    await self._train(None)
            except hybrid.HybridError as error:
                self.hub.tell(str(error), "error")
            self.dismiss(f"concept:{self._concept}" if self._is_taught else None)

        self.attempt(leave(), "leaving")
