"""Chooses an export's form by its name, and takes each moment as far as it will go."""

import os
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Protocol

from hybrid.base.errors import HybridError, UsageError
from hybrid.base.places import given_path
from hybrid.base.progress import Progress, Report
from hybrid.base.records import Clip, Hit
from hybrid.exporting.clips import Cut, CutFailed, Skipped, cut_from, padded
from hybrid.exporting.cmx import check_event, cmx_list
from hybrid.exporting.sources import Source, Streams, read_streams, source_of
from hybrid.formats.textfiles import printable
from hybrid.media.outputs import check_output, new_file
from hybrid.store.files import File
lazy from hybrid.exporting.fcpxml import fcpxml
lazy from hybrid.exporting.final_cut import final_cut_xml
lazy from hybrid.exporting.otio import otio_json
lazy from hybrid.exporting.pictures import write_page, write_sheet
lazy from hybrid.exporting.playlists import Entry, check_entry, linked_entry, write_playlist
lazy from hybrid.exporting.reel import write_reel


class Recordings(Protocol):
    """What an export needs of a library."""

    @property
    def progress(self) -> Report: ...
    def file(self, file: int, /) -> File: ...
    def media_paths(self) -> Iterable[str]: ...
    def thumbnail(self, file: int, time: float, /) -> bytes | None: ...


class Exported(list[Path]):
    """The paths written. `skipped` holds the moments that could not be cut, each with the reason."""

    def __init__(self, paths: Iterable[Path] = (), skipped: Iterable[Skipped] = ()) -> None:
        super().__init__(paths)
        self.skipped = list(skipped)


def export(
    library: Recordings,
    moments: Iterable[Hit | Clip],
    target: str | os.PathLike[str],
    *,
    pad: float = 0.0,
    words: bool = False,
    force: bool = False,
) -> Exported:
    """Write moments to `target`, in the form that its extension names; a folder gets a clip of each.

    `pad` adds seconds on both sides, and `words` cuts each hit to its matching words. A moment that cannot be cut
    is left out, and listed in the result's `skipped`. If none can be, that is an error.
    """
    path = given_path(target)
    write = next((write for ending, write in _FORMS.items() if path.name.lower().endswith(ending)), None)
    if path.is_dir() or os.fspath(target).endswith(("/", os.sep)) or not path.suffix:
        write = _clips
    elif write is None:
        raise UsageError(f"{path.suffix} is no export format. Use a folder, or one of {' '.join(_FORMS)}.")
    chosen = [moment for moment in moments if not words or getattr(moment, "words", None)]
    if not chosen:
        raise HybridError("No hit has matching spoken words to cut to." if words else "There is nothing to export.")
    job = _Job(library, chosen, pad, words, force)
    if write is not _clips:
        job.check([path])
    return Exported(write(job, path), sorted(job.skipped))


class _Job:
    """One export's moments, and which of them have been given up."""

    def __init__(self, library: Recordings, moments: list[Hit | Clip], pad: float, words: bool, force: bool) -> None:
        self.library, self._moments, self._force = library, moments, force
        self.files = {number: library.file(number) for number in {moment.file for moment in moments}}
        self.clips = [padded(moment, self.files[moment.file], pad, words) for moment in moments]
        self.skipped: list[Skipped] = []

    def skip(self, number: int, error: HybridError) -> None:
        self.skipped.append(Skipped(number, self._moments[number - 1], str(error)))
        if len(self.skipped) == len(self._moments):
            raise HybridError(f"Nothing could be exported. {'; '.join(map(str, sorted(self.skipped)))}.") from None

    def skip_failed(self, failure: CutFailed) -> None:
        self.skip(failure.cut.number, failure)

    def each[T](self, prepare: Callable[[int, Clip], T]) -> list[T]:
        """What `prepare` makes of each clip that it does not refuse."""
        prepared = []
        for number, clip in enumerate(self.clips, 1):
            try:
                prepared.append(prepare(number, clip))
            except HybridError as error:
                self.skip(number, error)
        return prepared

    def cuts(self, check: Callable[[Cut], None] = lambda cut: None) -> list[Cut]:
        opened: dict[int, tuple[Source, Streams]] = {}

        def prepare(number: int, clip: Clip) -> Cut:
            file = self.files[clip.file]
            if file.id not in opened:
                source = source_of(file)
                opened[file.id] = source, read_streams(file, source.path)
            check(cut := cut_from(number, clip, file, *opened[file.id]))
            return cut

        return self.each(prepare)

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


def _check_online(cut: Cut) -> None:
    if not cut.streams.online:
        raise CutFailed(cut, "it is offline")


def _clips(job: _Job, folder: Path) -> list[Path]:
    return job.reels({folder / cut.clip_name(): [cut] for cut in job.cuts(_check_online)})


def _reel(job: _Job, path: Path) -> list[Path]:
    return job.reels({path: job.cuts(_check_online)})


def _timeline(job: _Job, path: Path) -> list[Path]:
    name = printable(path.stem)
    match path.suffix.lower():
        case ".edl":
            text = cmx_list(job.cuts(check_event), name)
        case ".xml":
            text = final_cut_xml(job.cuts(), name)
        case ".fcpxml":
            text = fcpxml(job.cuts(), name)
        case _:
            text = otio_json(job.cuts(), name)
    with job.draft(path) as draft:
        draft.write_text(text, encoding="utf-8")
    return [path]


def _playlist(job: _Job, path: Path) -> list[Path]:
    """A cut that mpv cannot be pointed to is written as a clip, in a folder beside the playlist."""
    seamless, folder = path.suffix.lower() == ".edl", path.absolute().with_name(f"{path.name}-clips")
    links: dict[int, Entry | None] = {}

    def link(cut: Cut) -> None:
        check_entry(cut, seamless)
        links[cut.number] = linked_entry(cut)

    cuts = job.cuts(link)
    clips = job.reels({folder / cut.clip_name(): [cut] for cut in cuts if not links[cut.number]})
    for cut in cuts:
        if (clip := folder / cut.clip_name()) in clips:
            links[cut.number] = Entry(cut, str(clip), 0.0, cut.end - cut.start)
    with job.draft(path) as draft:
        write_playlist([entry for entry in links.values() if entry], draft, seamless)
    return [path, *clips]


def _sheet(job: _Job, path: Path) -> list[Path]:
    with job.draft(path) as draft:
        write_sheet(job.library.thumbnail, job.clips, draft)
    return [path]


def _page(job: _Job, path: Path) -> list[Path]:
    linked = job.each(lambda _, clip: (clip, source_of(job.files[clip.file])))
    with job.draft(path) as draft:
        write_page(job.library.thumbnail, linked, printable(path.stem), draft)
    return [path]


# The first ending that fits counts, so `.mpv.edl` comes before `.edl`.
_FORMS: dict[str, Callable[[_Job, Path], list[Path]]] = {
    ending: write
    for write, endings in (
        (_reel, ".mp4 .mov .mkv"),
        (_playlist, ".mpv.edl .m3u .m3u8"),
        (_timeline, ".otio .edl .xml .fcpxml"),
        (_sheet, ".png .jpg .jpeg"),
        (_page, ".html"),
    )
    for ending in endings.split()
}
