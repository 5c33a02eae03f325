"""All about one hit: its picture, its neighbours, its place in the file, why it matched and what is said."""

import asyncio
import bisect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Static

import hybrid
from tui.charts import bar
from tui.engine import AFTER_THE_KEY, Engine
from tui.keys import HOLDS_KEYS
from tui.output import caveats, file_name, span
from tui.widgets.card import plain, score_of, sides
from tui.widgets.picture import Picture, Still, still_for, still_of
from tui.widgets.text_pane import TextPane
lazy from hybrid import Hit, Results

_AROUND = 2
_INSIDE = "on $primary 22%"
_LEVELS = "▂▃▄▅▆▇█"


@dataclass(frozen=True)
class _Details:
    hit: Hit
    away: int
    still: Still | None
    neighbours: list[Still | None]
    facts: Content
    reading: hybrid.Reading


class Preview(Vertical):
    """`neighbour` is the shot that is shown, if it is one of those around the selected hit."""

    def __init__(self, library: hybrid.Library, engine: Engine) -> None:
        super().__init__()
        self._library, self._engine = library, engine
        self.neighbour: Hit | None = None
        self._selected: Hit | None = None
        self._results: Results | None = None
        self.hides_scores = False
        self._away = self._shown_away = 0
        self._picture, self._strip = Picture("large", crop=0.15), [Picture(crop=0.3) for _ in range(2 * _AROUND + 1)]
        self._facts, self.words = Static(id="facts"), TextPane(id="words")

    def compose(self) -> ComposeResult:
        with Vertical(id="sight"):
            yield self._picture
            yield Horizontal(*self._strip, id="strip")
        with Vertical(id="about"):
            yield self._facts
            yield self.words

    def show(self, hit: Hit | None, results: Results | None) -> None:
        if not (hit and results and self._selected and self._results) or (hit.shot, results.query) != (
            self._selected.shot,
            self._results.query,
        ):
            self.neighbour, self._away, self._shown_away = None, 0, 0
        self._selected, self._results = hit, results
        self._update()

    def step(self, shots: int) -> None:
        self._away += shots
        self._update()

    def on_resize(self) -> None:
        width, height = self.content_size
        self.set_class(side_by_side := width > 2.6 * height, "flat")
        across = width // 2 if side_by_side else width
        self._picture.styles.height = min(round(across * 9 / 32), height * 2 // (3 if side_by_side else 5))
        self.query_one("#strip").styles.height = max(round(across / len(self._strip) * 9 / 32), 2)
        self.call_after_refresh(self._update)

    def on_click(self, event: events.Click) -> None:
        for at, picture in enumerate(self._strip):
            if picture.region.contains(event.screen_x, event.screen_y):
                self.step(at - _AROUND)

    def _update(self) -> None:
        # After a step, the next key is meant for the shot that is stepped to.
        name = HOLDS_KEYS if self._away != self._shown_away else ""
        draw: Callable[[], Awaitable[None]] = partial(self._draw, self._away)
        self.run_worker(draw, name=name, group="details", exclusive=True)

    async def _draw(self, away: int) -> None:
        details, trouble = None, Content()
        if self._selected and self.display:
            await asyncio.sleep(AFTER_THE_KEY)
            try:
                details = await self._engine(self._gather, self._selected, away)
            except hybrid.HybridError as error:
                trouble = plain(str(error), "$text-error")
        self._away = self._shown_away = details.away if details else 0
        self.neighbour = details.hit if details and details.away else None
        self._picture.show(details.still if details else None)
        self.set_class(details is not None and not details.still, "wordy")
        for at, picture in enumerate(self._strip):
            picture.show(details.neighbours[at] if details else None)
        self._facts.update(details.facts if details else trouble, layout=False)
        self._facts.styles.height = len(details.facts.split("\n")) + 1 if details else 4
        self._show_words(details)

    def _show_words(self, details: _Details | None) -> None:
        """A transcript that has been scrolled stays put while its hit is the same."""
        reading, place = (
            (details.reading, (details.hit.start, details.hit.end)) if details else (hybrid.Reading(()), (0.0, 0.0))
        )
        inside = reading.between(*place)
        if self._results:
            self.words.is_marked = self._results.is_asked_for
        if reading is not self.words.reading or self.words.shaded != [(inside, _INSIDE)]:
            self.words.shaded = [(inside, _INSIDE)]
            word = inside.start if inside else reading.word_at(place[0])
            self.words.show(reading, word, down=0.15, empty="Nothing is said in it." * bool(details))
        self.words.refresh()

    def _gather(self, hit: Hit, away: int) -> _Details:
        library = self._library
        shots, file = library.shots(hit.file), library.file(hit.file)
        own = max(bisect.bisect_right(shots, hit.time + 1e-3, key=lambda shot: shot.start) - 1, 0)
        at = min(max(own + away, 0), len(shots) - 1)
        if away := at - own if shots else 0:
            [hit] = library.moments([shots[at].shot or ""])
        neighbours = [
            still_of(library, hit.file, shots[near].keyframe) if 0 <= near < len(shots) else None
            for near in range(at - _AROUND, at + _AROUND + 1)
        ]
        still = still_for(library, hit)
        for picture, shown in zip([self._picture, *self._strip], [still, *neighbours], strict=True):
            picture.prepare(shown)
        reading = library.reading(hit.file, hit.track)
        _ = reading.paragraphs, reading.word_at(0)  # worked out where no key waits
        return _Details(hit, away, still, neighbours, self._facts_of(hit, file, still), reading)

    def _facts_of(self, hit: Hit, file: hybrid.File, still: Still | None) -> Content:
        width = self.content_size.width // (2 if still and self.has_class("flat") else 1) or 40
        when = span(hit.start, hit.end) + (f" of {hybrid.clock(file.info.duration)}" if hit.end else "")
        lines = [
            sides(plain(file_name(hit.path), "bold"), score_of(hit) + plain(hit.shot, "$foreground-muted"), width),
            sides(plain(when), plain(" · ".join([*caveats(hit), *hit.meta.values()]), "$foreground-muted")
                  .truncate(max(width - len(when) - 2, 1), ellipsis=True), width),
            self._timeline(hit, file.info.duration, width),
            plain(", ".join(name for name, _ in self._library.concepts.of_shot(hit.shot, 5)), "$text-primary"),
        ]  # fmt: skip
        for name, score in sorted(hit.channels.items(), key=lambda part: -part[1])[:4]:
            if (channel := hybrid.CHANNELS.get(name)) and channel.label:
                measure = plain(bar(score, 8), "$success on $panel" if score >= 0.5 else "$foreground-muted on $panel")
                # Text that was read or recognised needs no reason beside it, but a bare score does.
                reason = plain(hit.reasons.get(name, "") * (channel.side != "speech"), "$foreground-muted")
                lines.append(plain(f"{channel.label:<12}", "$text-accent") + measure + f" {score:.2f} " + reason)
        return Content("\n").join(line.truncate(width, ellipsis=True) for line in lines if line)

    def _timeline(self, hit: Hit, duration: float, width: int) -> Content:
        """The whole file: a bar for each match, as high as its score, and a mark for this one."""
        if not duration:
            return Content()

        def cell(time: float) -> int:
            return min(int(time / duration * width), width - 1)

        heights = [0.0] * width
        ranked = self._results is not None and self._results.is_ranked and not self.hides_scores
        for start, end, score in self._results.in_file(hit.file) if self._results and ranked else ():
            for at in range(cell(start), max(cell(end), cell(start) + 1)):
                heights[at] = max(heights[at], score, 0.01)
        cells = [(_LEVELS[round(height * 6)], "$success") if height else ("▁", "$foreground 30%") for height in heights]
        cells[cell(hit.time)] = ("█", "$accent")
        return Content.assemble(*cells)
