"""Which files under the user's paths are recordings, and which subtitles belong to which."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

VIDEO = frozenset(
    ".3g2 .3gp .asf .avi .divx .dv .f4v .flv .gif .m1v .m2t .m2ts .m2v .m4v .mkv .mod .mov .mp4 .mpeg .mpg "
    ".mts .mxf .nut .ogm .ogv .qt .rm .rmvb .tod .ts .vob .webm .wmv .y4m".split()
)
AUDIO = frozenset(
    ".aac .ac3 .aif .aiff .amr .au .caf .flac .m4a .m4b .mka .mp2 .mp3 .oga .ogg .opus .w64 .wav .wma".split()
)
IMAGES = frozenset(".avif .bmp .jpeg .jpg .png .tif .tiff .webp".split())
SUBTITLES = frozenset(".ass .srt .ssa .vtt".split())
_BESIDE = SUBTITLES | {".json"}
_PLAYABLE = VIDEO | AUDIO


@dataclass(frozen=True)
class Found:
    """A recording, with the subtitle files beside it."""

    path: str
    subtitles: tuple[str, ...] = ()


def suffix(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def discover(paths: Iterable[str | Path], avoid: Path | None = None) -> tuple[list[Found], dict[str, str]]:
    """Recordings in path order, and the cause for each path that could not be looked at."""
    found: dict[str, Found] = {}
    problems: dict[str, str] = {}
    visited = {os.path.realpath(avoid)} if avoid else set()
    named: dict[str, set[str]] = {}
    for path in sorted(os.path.abspath(os.path.expanduser(path)) for path in paths):
        if os.path.isdir(path):
            found |= {item.path: item for item in _walk(path, visited, problems)}
        elif os.path.isfile(path):
            named.setdefault(os.path.dirname(path), set()).add(os.path.basename(path))
        else:
            problems[path] = "not a regular file" if os.path.exists(path) else "no such file or folder"
    for folder, names in named.items():
        beside = {name for name in next(os.walk(folder), ("", [], []))[2] if suffix(name) in _BESIDE}
        found |= {item.path: item for item in _pair(folder, names | beside, names)}
    attached = {subtitle for item in found.values() for subtitle in item.subtitles}
    return [found[path] for path in sorted(found) if path not in attached], problems


def _walk(root: str, visited: set[str], problems: dict[str, str]) -> Iterator[Found]:
    def note(error: OSError) -> None:
        problems[error.filename] = error.strerror or "cannot be read"

    for folder, folders, names in os.walk(root, onerror=note, followlinks=True):
        if (real := os.path.realpath(folder)) in visited:
            folders.clear()
            continue
        visited.add(real)
        # Real folders come first, so that a file goes by its own path rather than a link's.
        visible = (name for name in folders if not name.startswith(".") and name not in _SYSTEM_FOLDERS)
        folders[:] = sorted(visible, key=lambda name: (os.path.islink(os.path.join(folder, name)), name))
        shown = {name for name in names if not name.startswith("._")}
        yield from _pair(folder, shown, {name for name in shown if suffix(name) in _WANTED})


_WANTED = _PLAYABLE | IMAGES | SUBTITLES
_SYSTEM_FOLDERS = ("$RECYCLE.BIN", "System Volume Information", "@eaDir", "__MACOSX", "lost+found")


def _pair(folder: str, names: set[str], wanted: set[str]) -> Iterator[Found]:
    """`talk.srt`, `talk.en.vtt` and `talk.mp4.srt` go with `talk.mp4`; the longest name wins."""
    owners: dict[str, list[str]] = {}
    for name in wanted:
        if suffix(name) not in _BESIDE and suffix(name) not in IMAGES:
            for key in (name, os.path.splitext(name)[0]):
                owners.setdefault(key.casefold(), []).append(name)
    subtitles: dict[str, list[str]] = {}
    for name in sorted(name for name in names if suffix(name) in _BESIDE):
        stem, tags = os.path.splitext(name)[0].casefold(), 0
        while stem not in owners and tags < 2 and _is_tag(stem.rpartition(".")[2]):
            stem, tags = stem.rpartition(".")[0], tags + 1
        for owner in owners.get(stem, ()):
            subtitles.setdefault(owner, []).append(os.path.join(folder, name))
    for name in wanted:
        yield Found(os.path.join(folder, name), tuple(subtitles.get(name, ())))


def _is_tag(text: str) -> bool:
    """`en`, `pt-BR` and `forced` describe a subtitle file; `part2` names another recording."""
    return text.replace("-", "").replace("_", "").removesuffix("419").isalpha()
