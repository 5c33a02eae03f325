"""Which subtitle files belong to which of a folder's recordings, by their names."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable

from hybrid.base.globs import plain_path
from hybrid.media.labels import split_label, words_in

_SIZE = r"\d{3,4}x\d{3,4}|\d{3,4}p\d{0,2}|[248]k"
# Endings that tell forms of one recording apart: a size, yt-dlp's format, Zoom's views, and Teams' and Meet's words.
_FORM = re.compile(
    rf"(?:[\W_]+(?:{_SIZE}|(?:meeting )?recording|(?<=\d-)meeting)|\.f\d{{2,3}}|"
    r"(?<=recording)_(?:gallery|as|avo|gvo))[\])]?$"
)
_TEAMS = re.compile(r"(.+)-(\d{4})(\d\d)(\d\d)_\d{6}(?:utc)?")
_EXTRA = re.compile(r"(?:^|[\W_])(?:sample|trailer)$|^sample[\W_]|^rarbg")


def pair(recordings: Iterable[str], subtitles: Iterable[str]) -> dict[str, list[str]]:
    """Each recording's subtitles. Recordings are names in one folder, and subtitles are paths from it."""
    by_name, by_core = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for name in recordings:
        stem = os.path.splitext(name)[0]
        for key in {name, stem}:
            by_name[plain_path(key)].append(name)
        by_core[_core(stem)].append(name)
    by_title = defaultdict[str, list[str]](list)
    for core in by_core:
        if meeting := _TEAMS.fullmatch(core):
            for title in (meeting[1], meeting.expand(r"\1_\2-\3-\4")):
                by_title[title].append(core)
    main = [core for core in by_core if not _EXTRA.search(core)]

    paired, borrowed = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for path in sorted(subtitles):
        *folders, name = path.split(os.sep)
        stem = os.path.splitext(name)[0]
        owners = _namesakes(stem, by_name) or (by_name.get(plain_path(folders[1]), []) if folders[1:] else [])
        for owner in owners:
            paired[owner].append(path)
        if name.lower().endswith(".json") or (owners and re.search(_SIZE, stem.lower())):
            continue
        bare, label = split_label(stem)
        if owners:
            cores = [_core(os.path.splitext(owners[0])[0])]
        elif label and (not bare or (folders and bare.isdigit())):
            # `Subs/2_English.srt` names no recording, and `Subs/Other film/2_English.srt` another one.
            cores = [_core(folders[1])] if folders[1:] and split_label(folders[1])[0] else main
        else:
            # `bare` loses a closing bracket before its label, as in `Talk [id].en-orig`.
            before_label = stem.rpartition(".")[0] if label else bare
            known = (core for core in map(_core, (stem, bare, before_label)) if core in by_core)
            cores = [*known][:1] or by_title[_core(bare)]
        for owner in by_core.get(cores[0], ()) if len(cores) == 1 else ():
            (borrowed if owners else paired)[owner].append(path)
    # Zoom names a transcript after the sound file, and its video has the same words unless it has its own.
    return {**borrowed, **paired}


def _namesakes(stem: str, by_name: dict[str, list[str]]) -> list[str]:
    """`talk.srt`, `talk.en.vtt` and `talk.mp4.srt` go with `talk.mp4`; the longest name wins."""
    for _ in range(4):
        if owners := by_name.get(plain_path(stem)):
            return owners
        stem, _, tag = stem.rpartition(".")
        # `part2` names another recording. So may any word, where dots stand for spaces: `The.Matrix.Reloaded`.
        is_word = "".join(words_in(tag)).removesuffix("419").isalpha()
        if not is_word or (tag.istitle() and "." in stem and split_label(tag)[0]):
            break
    return []


def _core(stem: str) -> str:
    core = plain_path(stem).strip()
    while (shorter := _FORM.sub("", core)) not in (core, ""):
        core = shorter
    return core
