"""One export in progress: its moments, and which of them have been given up."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Protocol

from hybrid.base.errors import HybridError
from hybrid.base.progress import Progress, Report
from hybrid.base.records import Clip, Hit
from hybrid.exporting.clips import Cut, CutFailed, Skipped, cut_from, cut_to_words, padded
from hybrid.exporting.sources import Source, Streams, read_streams, source_of
from hybrid.formats.captions import within
from hybrid.formats.reading import Reading
from hybrid.media.outputs import check_output, new_file
from hybrid.store.files import File
lazy from hybrid.exporting.reel import write_reel


class Recordings(Protocol):
    """What an export needs of a library."""

    @property
    def progress(self) -> Report: ...
    def file(self, file: int, /) -> File: ...
    def media_paths(self) -> Iterable[str]: ...
    def reading(self, file: int, track: int | None, /) -> Reading: ...
    def picture_of(self, moment: Clip, /) -> bytes | None: ...


class Job:
    """`title` names what is exported. With `captions`, each cut carries the words that are said in it."""

    def __init__(
        self, library: Recordings, moments: list[Hit | Clip], *, force: bool, captions: bool, title: str
    ) -> None:
        self.library, self._moments, self._force, self.captions, self.title = library, moments, force, captions, title
        self.files = {number: library.file(number) for number in {moment.file for moment in moments}}
        self.clips = dict(enumerate(map(Clip.of, moments), 1))
        self.skipped: list[Skipped] = []
        self._opened: dict[int, tuple[Source, Streams]] = {}

    def reading(self, clip: Clip) -> Reading:
        return self.library.reading(clip.file, clip.track)

    def cut_to_words(self) -> None:
        cuts = {
            number: cut_to_words(self._moments[number - 1], self.reading(clip)) for number, clip in self.clips.items()
        }
        if not any(cuts.values()):
            raise HybridError("No hit has matching spoken words to cut to.")
        self.clips, taken = {}, set()
        for number, clip in cuts.items():
            if clip is None:
                self.skip(number, HybridError("it has no matching spoken words to cut to"))
            elif (place := (clip.file, clip.start, clip.end)) not in taken:
                self.clips[number] = clip
                taken.add(place)

    def pad(self, seconds: float) -> None:
        self.clips = {number: padded(clip, self.files[clip.file], seconds) for number, clip in self.clips.items()}

    def skip(self, number: int, error: HybridError) -> None:
        self.skipped.append(Skipped(number, self._moments[number - 1], str(error)))
        if self.clips and self.clips.keys() <= {one.number for one in self.skipped}:
            raise HybridError(f"Nothing could be exported. {'; '.join(map(str, sorted(self.skipped)))}.") from None

    def skip_failed(self, failure: CutFailed) -> None:
        self.skip(failure.cut.number, failure)

    def each[T](self, prepare: Callable[[int, Clip], T]) -> list[T]:
        """What `prepare` makes of each clip that it does not refuse."""
        prepared = []
        for number, clip in self.clips.items():
            try:
                prepared.append(prepare(number, clip))
            except HybridError as error:
                self.skip(number, error)
        return prepared

    def cuts(self, check: Callable[[Cut], None] = lambda cut: None) -> list[Cut]:
        def prepare(number: int, clip: Clip) -> Cut:
            check(cut := self.cut(number, clip))
            return cut

        return self.each(prepare)

    def cut(self, number: int, clip: Clip) -> Cut:
        file = self.files[clip.file]
        if file.id not in self._opened:
            source = source_of(file)
            self._opened[file.id] = source, read_streams(file, source.path)
        cut = cut_from(number, clip, file, *self._opened[file.id])
        if not self.captions:
            return cut
        reading = self.reading(clip)
        words = [reading.words[at] for at in reading.between(clip.start, clip.end)]
        return replace(cut, captions=tuple(within(words, clip.start, clip.end)))

    def check(self, paths: Iterable[Path]) -> None:
        for path in paths:
            check_output(path, force=self._force, spare=self.library.media_paths())

    def reels(self, reels: dict[Path, list[Cut]]) -> list[Path]:
        """Returns those that could be written."""

        def advance(done: int, share: float) -> None:
            self.library.progress(Progress("Exporting", done + share, len(reels)))

        self.check(reels)
        written = []
        for done, (path, cuts) in enumerate(reels.items()):
            try:
                with self.draft(path) as draft:
                    write_reel(cuts, draft, partial(advance, done), self.skip_failed)
                written.append(path)
            except CutFailed as failure:
                advance(done, 1)
                self.skip_failed(failure)
        return written

    def draft(self, path: Path) -> AbstractContextManager[Path]:
        return new_file(path, force=self._force)
