"""Chooses an export's format by its file name. A moment that fails is left out, and the rest are written."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import starmap
from pathlib import Path
from tempfile import TemporaryDirectory

from hybrid.base import limits
from hybrid.base.errors import HybridError, UsageError
from hybrid.base.places import given_path
from hybrid.base.progress import Progress
from hybrid.base.records import Clip, Hit
from hybrid.exporting.clips import Cut, CutFailed, Skipped
from hybrid.exporting.cmx import check_event, cmx_list
from hybrid.exporting.job import Job, Recordings
from hybrid.exporting.log import Logged, csv_log, markdown_log
from hybrid.exporting.page import Shown, without_folders, write_page
from hybrid.formats.captions import cue_file
from hybrid.formats.textfiles import printable
lazy from hybrid.exporting.fcpxml import fcpxml
lazy from hybrid.exporting.final_cut import final_cut_xml
lazy from hybrid.exporting.otio import otio_json
lazy from hybrid.exporting.pictures import write_sheet
lazy from hybrid.exporting.playlists import Entry, check_entry, linked_entry, write_playlist
lazy from hybrid.exporting.reel import write_reel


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
    captions: bool = False,
    title: str = "",
    force: bool = False,
) -> Exported:
    """Write moments to `target`, in the form that its extension names; a folder gets a clip of each.

    `pad` adds seconds on both sides, `words` cuts each to its matching words, and `captions` gives clips and reels a
    subtitle track. `title` heads a page or a log. A moment that cannot be cut is left out, and listed in the result's
    `skipped`. If none can be, that is an error.
    """
    path = given_path(target)
    write = next((write for ending, write in _FORMS.items() if path.name.lower().endswith(ending)), None)
    if path.is_dir() or os.fspath(target).endswith(("/", os.sep)) or not path.suffix:
        write = _clips
    elif write is None:
        raise UsageError(
            f"{path.suffix} is not a format that can be exported. Use a folder, or one of {' '.join(_FORMS)}."
        )
    if captions and write not in (_clips, _reel, _page):
        raise UsageError("Captions can be added only to clips, a reel or an HTML page.")
    if not (chosen := list(moments)):
        raise HybridError("There is nothing to export.")
    job = Job(
        library, chosen, force=force, captions=captions or write is _page, title=without_folders(title or path.stem)
    )
    if words:
        job.cut_to_words()
    job.pad(pad)
    if write is not _clips:
        job.check([path])
    return Exported(write(job, path), sorted(job.skipped))


def _check_online(cut: Cut) -> None:
    if not cut.streams.online:
        raise CutFailed(cut, "it is offline")


def _clips(job: Job, folder: Path) -> list[Path]:
    return job.reels({folder / cut.clip_name(): [cut] for cut in job.cuts(_check_online)})


def _reel(job: Job, path: Path) -> list[Path]:
    return job.reels({path: job.cuts(_check_online)})


def _timeline(job: Job, path: Path) -> list[Path]:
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


def _playlist(job: Job, path: Path) -> list[Path]:
    """A cut that mpv cannot seek to is written as a clip, in a folder beside the playlist."""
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


def _sheet(job: Job, path: Path) -> list[Path]:
    with job.draft(path) as draft:
        write_sheet(job.library.picture_of, list(job.clips.values()), draft)
    return [path]


def _logged(job: Job, clip: Clip) -> Logged:
    return Logged.of(replace(clip, end=0.0) if job.files[clip.file].info.kind == "image" else clip, job.reading(clip))


def _log(job: Job, path: Path) -> list[Path]:
    entries, is_table = [_logged(job, clip) for clip in job.clips.values()], path.suffix.lower() == ".csv"
    with job.draft(path) as draft:
        # Without a byte-order mark, a spreadsheet takes UTF-8 for the machine's own code page.
        text, encoding = (csv_log(entries), "utf-8-sig") if is_table else (markdown_log(entries, job.title), "utf-8")
        draft.write_text(text, encoding, errors="replace", newline="")
    return [path]


def _page(job: Job, path: Path) -> list[Path]:
    """A moment that cannot be played keeps its picture and its words."""
    playable = {n: clip for n, clip in job.clips.items() if job.files[clip.file].info.kind in ("video", "audio")}
    if sum(clip.end - clip.start for clip in playable.values()) > limits.PAGE_SECONDS:
        raise UsageError(f"A page holds at most {limits.PAGE_SECONDS // 60} minutes. Export fewer moments, or a reel.")

    def shown(number: int, clip: Clip) -> Shown:
        still = Shown(_logged(job, clip), job.library.picture_of(clip))
        job.library.progress(Progress("Exporting", number - 1, max(job.clips)))
        if number not in playable:
            return still
        try:
            _check_online(cut := job.cut(number, clip))
            film = Path(scratch, "clip.mp4" if cut.has_picture else "clip.m4a")
            write_reel([replace(cut, captions=())], film, lambda share: None, job.skip_failed, to_send=True)
        except HybridError as error:
            job.skipped.append(Skipped(number, clip, f"the page cannot play it, as {error}"))
            return still._replace(lack="The recording could not be read when this page was made.")
        return still._replace(film=film, captions=cue_file(cut.captions, "vtt") if cut.captions else "")

    with TemporaryDirectory(prefix="hybrid-") as scratch, job.draft(path) as draft:
        write_page(starmap(shown, job.clips.items()), job.title, draft)
    job.library.progress(Progress("Exporting", 1, 1))
    return [path]


# The first ending that fits counts, so `.mpv.edl` comes before `.edl`.
_FORMS: dict[str, Callable[[Job, Path], list[Path]]] = {
    ending: write
    for write, endings in (
        (_reel, ".mp4 .mov .mkv"),
        (_playlist, ".mpv.edl .m3u .m3u8"),
        (_timeline, ".otio .edl .xml .fcpxml"),
        (_sheet, ".png .jpg .jpeg"),
        (_page, ".html"),
        (_log, ".md .csv"),
    )
    for ending in endings.split()
}
