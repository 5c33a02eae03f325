"""Chooses an export's form by its name, and prepares the clips that every form starts from."""

import dataclasses
import math
import os
import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from pathlib import Path

from hybrid.base.errors import HybridError, UsageError
from hybrid.base.places import given_path
from hybrid.base.progress import Progress
from hybrid.base.records import Clip, Hit
from hybrid.exporting.clips import STILL_SECONDS, Cut
from hybrid.exporting.playlists import write_playlist
from hybrid.formats.textfiles import printable
from hybrid.store.files import File
from hybrid.media.outputs import check_output, new_file
lazy from hybrid.api.library import Library
lazy from hybrid.exporting.pictures import write_sheet
lazy from hybrid.exporting.reel import write_reel
lazy from hybrid.exporting.timelines import write_timeline

_FORMS = {
    "reel": (".mp4", ".mov", ".mkv"),
    "playlist": (".mpv.edl", ".m3u", ".m3u8"),
    "timeline": (".otio", ".edl", ".xml"),
    "sheet": (".png", ".jpg", ".jpeg", ".html"),
}
_BREATH = 0.12  # word times are estimates, so a cut to words leaves this much on each side


def export(
    library: Library,
    moments: Iterable[Hit | Clip],
    target: str | os.PathLike[str],
    *,
    pad: float = 0.0,
    words: bool = False,
    force: bool = False,
) -> list[Path]:
    """Write moments to `target`, in the form that its extension names; a folder gets a clip of each.

    `pad` adds seconds on both sides, and `words` cuts each hit to its matching words.
    """
    path = given_path(target)
    form = next((form for form, endings in _FORMS.items() if path.name.lower().endswith(endings)), None)
    if path.is_dir() or os.fspath(target).endswith(("/", os.sep)) or not path.suffix:
        form = "clips"
    elif form is None:
        raise UsageError(
            f"{path.suffix} is no export format. Use a folder, or one of {' '.join(sum(_FORMS.values(), ()))}."
        )
    moments = [moment for moment in moments if not words or getattr(moment, "words", None)]
    if not moments:
        raise HybridError("No hit has matching spoken words to cut to." if words else "There is nothing to export.")
    cuts = [_cut(moment, library.file(moment.file), pad, words) for moment in moments]
    if form in ("reel", "clips"):
        for _, file in cuts:
            if file.offline or file.info.kind == "subtitles":
                raise HybridError(
                    f"{file.path} {'is offline' if file.offline else 'has no picture or sound'}, so it cannot be cut."
                )
    targets = [path / _clip_name(number, *cut) for number, cut in enumerate(cuts, 1)] if form == "clips" else [path]
    for output in targets:
        check_output(output, force=force, spare=library.media_paths())
    for number, output in enumerate(targets):

        def advance(share: float, number: int = number) -> None:
            library.progress(Progress("Exporting", number + share, len(targets)))

        with new_file(output, force=force) as draft:
            _write(str(form), library, cuts[number : number + 1] if form == "clips" else cuts, output, draft, advance)
    return targets


def _write(
    form: str, library: Library, cuts: list[Cut], output: Path, draft: Path, advance: Callable[[float], None]
) -> None:
    if form in ("reel", "clips"):
        write_reel(cuts, draft, advance)
    elif form == "sheet":
        write_sheet(library, [clip for clip, _ in cuts], output.stem, draft)
    elif form == "playlist":
        write_playlist(cuts, draft)
    else:
        write_timeline(cuts, printable(output.stem), draft)


def _cut(moment: Hit | Clip, file: File, pad: float, words: bool) -> Cut:
    """The clip with its handles, inside its file and on whole frames."""
    clip = Clip(file.path, moment.start, moment.end, moment.time, moment.snippet, file.id)
    if file.info.kind == "image":
        return dataclasses.replace(clip, end=STILL_SECONDS), file
    spoken = getattr(moment, "words", None) if words else None
    start, end = (spoken[0] - _BREATH, spoken[1] + _BREATH) if spoken else (clip.start, clip.end)
    start, end = max(start - pad, 0.0), min(end + pad, file.info.duration)
    if rate := Fraction(file.info.frame_rate or 0):
        # Whole frames are counted from the shot's own start, as a file's first frame need not be at zero.
        start = max(clip.start + math.floor((start - clip.start) * rate + 0.1) / rate, 0.0)
        end = start + max(round((end - start) * rate), 1) / rate
    return dataclasses.replace(clip, start=start, end=end), file


def _clip_name(number: int, clip: Clip, file: File) -> str:
    stem = re.sub(r"[^\w.-]+", "_", printable(Path(clip.path).stem))[:50]
    minutes, seconds = divmod(int(clip.start), 60)
    return f"{number:03}_{stem}_{minutes}m{seconds:02}s.{'m4a' if file.info.kind == 'audio' else 'mp4'}"
