"""One recording, to be read: its whole transcript, with its shots beside it."""

import bisect

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Label

import hybrid
from tui.basket import Moment
from tui.output import file_name, plural, span
from tui.parts.correcting import correct
from tui.parts.naming import name_speaker
from tui.parts.saving import export
from tui.screens.moments import MomentsPage
from tui.screens.playing import play
from tui.widgets.card import plain
from tui.widgets.dialogs import Ask
from tui.widgets.gallery import Gallery
from tui.widgets.key_bar import KeyBar
from tui.widgets.pages import Pages
from tui.widgets.status_line import StatusLine
from tui.widgets.text_cursor import TextCursor

_MATCHED, _FOUND, _KEPT = "on $success 18%", "on $warning 35%", "underline $text-warning"


class ReaderScreen(MomentsPage[None], places=("Reader", "A moment", "Other screens")):
    """`results` are those of the search that is open, whose matches here can be stepped through."""

    def __init__(self, file: int, time: float, track: int | None, results: hybrid.Results | None) -> None:
        super().__init__()
        self._number, self._time, self._track = file, time, track
        self._results = results if results and results.is_ranked else None
        self._text, self._gallery = TextCursor(), Gallery(self.library, self.engine, card_width=24, named=False)
        self._heading, self._status = Label(classes="heading"), StatusLine()
        self._path, self._duration, self._shots = "", 0.0, list[hybrid.Shot]()
        self._matches, self._found, self._sought = list[hybrid.Hit](), list[range](), ""

    def compose(self) -> ComposeResult:
        yield from (self._heading, Horizontal(self._text, self._gallery, id="body"), self._status, KeyBar())

    def on_mount(self) -> None:
        self.attempt(self._open())

    async def _open(self) -> None:
        library = self.library
        file, self._shots = await self.engine(lambda: (library.file(self._number), library.shots(self._number)))
        self._path, self._duration, ids = file.path, file.info.duration, [shot.shot or "" for shot in self._shots]
        await self._load_words()
        has_words, has_picture = bool(self._text.reading.words), file.info.kind in ("video", "image")
        self._text.display, self._gallery.display = has_words or not has_picture, has_picture
        self.set_class(has_words, "worded")
        self.set_focus(self._text if self._text.display else self._gallery)
        facts = [hybrid.clock(self._duration), plural(file.shots, "shot") * has_picture, plural(file.words, "word")]
        self._heading.update(plain(file_name(file.path)) + plain("  " + " · ".join(filter(None, facts)), "dim"))
        if has_picture:
            self._gallery.show(Pages(lambda limit, offset: library.moments(ids[offset : offset + limit]), len(ids)))
        self._go_to(self._time)
        if self._results:
            self._text.is_marked = self._results.is_asked_for
            self._matches = await self.engine(self._results.hits_in, self._number)
        self.on_screen_resume()

    async def _load_words(self) -> None:
        reading = await self.engine(self.library.reading, self._number, self._track)
        await self.engine(lambda: (reading.paragraphs, reading.word_at(0)))  # worked out where no key waits
        self._text.show(reading, reading.word_at(self._time), empty="No words were found in it.")
        self._found = await self.engine(reading.find, self._sought) if self._sought else []

    def _shot_at(self, time: float) -> int:
        return max(bisect.bisect_right(self._shots, time + 1e-3, key=lambda shot: shot.start) - 1, 0)

    def _go_to(self, time: float) -> None:
        """Where nothing is said, the cursor waits at the next word, and the shots show the time itself."""
        with self._text.prevent(TextCursor.Moved):
            self._text.go_to(self._text.reading.word_at(time))
        self._arrive(time)

    def _arrive(self, time: float) -> None:
        self._time = time
        if self._gallery.display:
            self._gallery.go_to(self._shot_at(time), centred=self._text.display)
        self._say_where()

    def on_text_cursor_moved(self) -> None:
        self._arrive(self._text.reading.words[self._text.cursor].start)

    def on_text_cursor_opened(self) -> None:
        self.action_play()

    def on_gallery_selected(self) -> None:
        if self._gallery.has_focus and self._gallery.cursor != self._shot_at(self._time):
            self._go_to(self._shots[self._gallery.cursor].start)

    def on_screen_resume(self) -> None:
        super().on_screen_resume()
        between = self._text.reading.between
        self._text.shaded = [
            *((between(hit.start, hit.end), _MATCHED) for hit in self._matches),
            *((between(*times), _KEPT) for times in self.hub.basket.times_in(self._number)),
            *((run, _FOUND) for run in self._found),
        ]
        self._text.refresh()
        self._say_where()

    def _stops(self) -> list[float]:
        words = self._text.reading.words
        return [words[run.start].start for run in self._found] if self._sought else [hit.time for hit in self._matches]

    def _say_where(self) -> None:
        parts, stops = [hybrid.clock(self._time)], self._stops()
        if self._text.selection and (moment := self.moment):
            parts = [f"{plural(len(self._text.selection), 'word')} selected, {span(moment.start, moment.end)}"]
        if stops or self._sought:
            place = next((f"{at} of " for at, stop in enumerate(stops, 1) if abs(stop - self._time) < 0.01), "")
            parts.append(
                place
                + (
                    f"{plural(len(stops), 'place')} with “{self._sought}”"
                    if self._sought
                    else plural(len(stops), "match")
                )
            )
        self._status.say(plain("  ·  ".join(parts)))

    @property
    def moment(self) -> Moment | None:
        """The selected words, or else the sentence or the shot that the cursor is on."""
        reading = self._text.reading
        if self._gallery.has_focus or not reading.words:
            return self._gallery.hit
        run = self._text.selection or reading.sentence_at(self._text.cursor)
        (start, end), time = reading.times(run), reading.words[run.start].start
        end = max(min(end, self._duration), time)
        return hybrid.Clip(self._path, start, end, time, reading.text(run), self._number, self._track)

    def basket_changed(self) -> None:
        self._text.select_from(None)
        super().basket_changed()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "read" and (self._text.display or action not in ("find", "select", "correct", "name_speaker"))

    def action_back(self) -> None:
        if self._text.selection:
            self._text.select_from(None)
        else:
            self.dismiss()

    def action_play(self) -> None:
        if self._text.selection or not self._text.has_focus or not self._text.reading.words:
            super().action_play()
        else:
            start, _ = self._text.reading.times(range(self._text.cursor, self._text.cursor + 1))
            self.attempt(play(self, self._number, start, None, self._track), "play")

    def action_select(self) -> None:
        self._text.select_from(None if self._text.selection else self._text.cursor)

    def action_sentence(self, step: int) -> None:
        text, is_selecting = self._text, bool(self._text.selection)
        if not text.reading.words:
            return
        last = len(text.reading.words) - 1
        if step < 0:
            text.go_to(text.reading.sentence_at(max(text.cursor - 1, 0)).start, extend=is_selecting)
        else:
            ending = text.reading.sentence_at(min(text.cursor + is_selecting, last)).stop
            text.go_to(ending - is_selecting, extend=is_selecting)

    def action_shot(self, step: int) -> None:
        self._go_to(self._shots[min(max(self._shot_at(self._time) + step, 0), len(self._shots) - 1)].start)

    def action_next(self, step: int) -> None:
        """After the last place, it starts again from the first."""
        if stops := sorted(self._stops(), reverse=step < 0):
            self._go_to(next((stop for stop in stops if (stop - self._time) * step > 0.01), stops[0]))

    def action_find(self) -> None:
        async def ask() -> None:
            asking = Ask("Find in this recording", {"Words. Leave it empty for the search's matches": ""}, optional=1)
            if answers := await self.app.push_screen_wait(asking):
                self._sought, self._found = answers[0], await self.engine(self._text.reading.find, answers[0])
                if self._time not in self._stops():
                    self.action_next(1)
                self.on_screen_resume()

        self.attempt(ask())

    def action_go(self) -> None:
        async def ask() -> None:
            if answers := await self.app.push_screen_wait(Ask("Go to", {"Time": ""}, check=_time_in)):
                self._go_to(min(_time_in(*answers), self._duration))

        self.attempt(ask())

    def action_correct(self) -> None:
        async def ask(reading: hybrid.Reading, run: range) -> None:
            heard, context = reading.text(run), reading.text(reading.in_whole_sentences(run))
            if await correct(self, self._number, reading.words[run.start].start, heard, context):
                await self._load_words()
                self._text.select_from(None)
                self.on_screen_resume()

        if (text := self._text).reading.words:
            self.attempt(ask(text.reading, text.selection or range(text.cursor, text.cursor + 1)))

    def action_name_speaker(self) -> None:
        async def ask(word: hybrid.Word) -> None:
            if await name_speaker(self, self._number, word.speaker):
                await self._load_words()
                self.on_screen_resume()

        if words := self._text.reading.words:
            self.attempt(ask(words[self._text.cursor]))

    def action_export(self) -> None:
        if moment := self.moment:
            self.attempt(export(self, [moment], "quote.html", file_name(self._path)))


def _time_in(text: str) -> float:
    if (time := hybrid.parse_time(text)) is None:
        raise hybrid.UsageError("A time is written as 1:42 or 1:02:30.")
    return time
