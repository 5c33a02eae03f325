"""Which files under the user's paths are recordings, each with its subtitles, and what was left out."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hybrid.base.globs import glob_matcher, plain_path
lazy from hybrid.media.pairing import pair

VIDEO = frozenset(
    ".3g2 .3gp .asf .avi .divx .dv .f4v .flv .gif .m1v .m2t .m2ts .m2v .m4v .mkv .mod .mov .mp4 .mpeg .mpg "
    ".mts .mxf .nut .ogm .ogv .qt .rm .rmvb .tod .ts .vob .webm .wmv .y4m".split()
)
AUDIO = frozenset(
    ".aac .ac3 .aif .aiff .amr .au .caf .flac .m4a .m4b .mka .mp2 .mp3 .oga .ogg .opus .w64 .wav .wma".split()
)
IMAGES = frozenset(".avif .bmp .heic .heif .hif .jpeg .jpg .png .tif .tiff .webp".split())
SUBTITLES = frozenset(".ass .dfxp .sbv .scc .srt .ssa .ttml .vtt".split())
_BESIDE = SUBTITLES | {".json"}
_PLAYABLE = VIDEO | AUDIO
_WANTED = _PLAYABLE | IMAGES | SUBTITLES
READ_SUFFIXES = _WANTED | _BESIDE
# JSON that yt-dlp and Google Takeout put beside every video.
_METADATA = (".info.json", ".live_chat.json", ".supplemental-metadata.json")
_SUBTITLE_FOLDER = re.compile(
    r"subs?|subt[ií]t(?:le|ulo)s?|(?:closed )?captions|transcripts?|srt|vtt|untertitel|sous-titres|sottotitoli|"
    r"legendas|字幕"
)
_UNWANTED_FOLDER = re.compile(
    # Hidden folders, and those of Windows, macOS and Linux.
    r"\..*|\$recycle\.bin|recycler|system volume information|__macosx|lost\+found|network trash folder|"
    # The bins, snapshots and thumbnails of Synology, QNAP, NetApp, Buffalo and Samba.
    r"[#@]recycle(?:\.bin)?|[#@~]snapshots?|@recently-snapshot|@gmt-.*|@eadir|@tmp|@share(?:bin|snap)|@syno.*|"
    r"@_*thumb|@transcode|trashbox|"
    # What Premiere, After Effects, Lightroom, Final Cut, iMovie, Resolve and Blender make from footage.
    r"adobe premiere (?:pro|elements) (?:(?:video|audio) previews|preview files)|media cache(?: files)?|.*\.prv|"
    r"adobe after effects disk cache.*|.*\.lrdata|(?:audio )?render files|transcoded media|analysis files|__trash|"
    r"final cut (?:optimized|proxy) media|.*\.fcpcache|cacheclip|optimizedmedia|proxymedia|bl_proxy"
)


@dataclass(frozen=True)
class Found:
    """A recording, with the subtitle files beside it."""

    path: str
    subtitles: tuple[str, ...] = ()


@dataclass
class Discovery:
    """`found` is in path order, and `problems` gives the cause for each path that could not be looked at.

    `passed_over` counts the files of kinds that are not read, by extension: `.pdf`, or empty for none.
    `skipped` lists the folders and files that a rule or a glob left out.
    """

    found: list[Found] = field(default_factory=list)
    problems: dict[str, str] = field(default_factory=dict)
    passed_over: Counter[str] = field(default_factory=Counter)
    skipped: list[str] = field(default_factory=list)


def suffix(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def discover(paths: Iterable[str | Path], avoid: Path | None = None, exclude: Sequence[str] = ()) -> Discovery:
    """`avoid` is the library's own folder. No rule leaves out a path that is given, though a glob may."""
    walk = _Walk(avoid, exclude)
    named: dict[str, set[str]] = {}
    given = sorted(os.path.abspath(os.path.expanduser(path)) for path in paths)
    walk.named_folders.update(given)
    for path in given:
        if os.path.isdir(path):
            walk.take_folder(path)
        elif os.path.isfile(path):
            named.setdefault(os.path.dirname(path), set()).add(os.path.basename(path))
        else:
            walk.problems[path] = "not a regular file" if os.path.exists(path) else "no such file or folder"
    for folder, names in named.items():
        folders, beside = _listing(folder)
        walk.take_files(folder, folders, {*beside, *names}, names)
    return walk.result()


class _Walk:
    def __init__(self, avoid: Path | None, exclude: Sequence[str]) -> None:
        self.problems: dict[str, str] = {}
        self._found: dict[str, Found] = {}
        self._skipped, self._unread = set[str](), set[str]()
        self._visited = {os.path.realpath(avoid)} if avoid else set()
        self.named_folders: set[str] = set()
        self._globs = [glob_matcher(pattern) for pattern in exclude]

    def result(self) -> Discovery:
        attached = {subtitle for item in self._found.values() for subtitle in item.subtitles}
        found = [self._found[path] for path in sorted(self._found.keys() - attached - self._skipped)]
        unread = self._unread - attached - self._found.keys() - self._skipped
        return Discovery(found, self.problems, Counter(map(suffix, sorted(unread))), sorted(self._skipped - attached))

    def take_folder(self, root: str) -> None:
        def note(error: OSError) -> None:
            self.problems[error.filename] = error.strerror or "cannot be read"

        self._skipped.discard(root)
        for folder, folders, names in os.walk(root, onerror=note, followlinks=True):
            if (real := os.path.realpath(folder)) in self._visited or self._excludes_folder(folder):
                self._skipped.update([] if real in self._visited else [folder])
                folders.clear()
                continue
            self._visited.add(real)
            unwanted = {name for name in folders if _UNWANTED_FOLDER.fullmatch(name.lower())}
            left_out = unwanted | {name for name in names if name.startswith("._")}
            if folder not in self.named_folders:
                left_out |= _proxies(folder, names)
            paths = (os.path.join(folder, name) for name in left_out)
            self._skipped.update(path for path in paths if os.path.realpath(path) not in self._visited)
            # Real folders come first, so that a file goes by its own path rather than a link's.
            folders[:] = sorted({*folders} - unwanted, key=lambda n: (os.path.islink(os.path.join(folder, n)), n))
            shown = {*names} - left_out
            wanted = {name for name in shown if suffix(name) in _WANTED}
            self._unread.update(os.path.join(folder, name) for name in shown - wanted)
            self.take_files(folder, folders, shown, wanted, keep_skipped=True)

    def take_files(
        self, folder: str, folders: list[str], names: set[str], wanted: set[str], keep_skipped: bool = False
    ) -> None:
        """Take the `wanted` files. Subtitles are paired using all of the folder's `names`, not only those."""
        recordings = {name for name in names if suffix(name) in _PLAYABLE and not name.startswith("._")}
        recordings |= {name for name in wanted if suffix(name) not in _BESIDE and suffix(name) not in IMAGES}
        subtitles = list(_subtitle_files(folder, folders, names)) if recordings else []
        paired = pair(recordings, subtitles) if subtitles else {}
        for name in wanted:
            path = os.path.join(folder, name)
            own = [os.path.join(folder, subtitle) for subtitle in paired.get(name, ())]
            if self._excludes(path):
                self._skipped.update([path, *own])
                continue
            if not keep_skipped:
                self._skipped.discard(path)
            kept = (one for one in own if not self._excludes(one) and not self._excludes_below(folder, one))
            self._found[path] = Found(path, tuple(kept))

    def _excludes(self, path: str) -> bool:
        return any(matches(path) for matches in self._globs)

    def _excludes_folder(self, path: str) -> bool:
        return self._excludes(path) or self._excludes(path + os.sep)

    def _excludes_below(self, folder: str, path: str) -> bool:
        """Whether a folder between `folder` and `path` is excluded."""
        parent = os.path.dirname(path)
        return parent != folder and (self._excludes_folder(parent) or self._excludes_below(folder, parent))


def _listing(folder: str) -> tuple[list[str], list[str]]:
    return next(os.walk(folder), ("", [], []))[1:]


def _subtitle_files(folder: str, folders: list[str], names: Iterable[str]) -> Iterator[str]:
    """Paths from `folder`: beside its recordings, in `Subs/`, and one folder further down."""
    paths = list(names)
    for home in (name for name in folders if _SUBTITLE_FOLDER.fullmatch(plain_path(name))):
        inner, files = _listing(os.path.join(folder, home))
        # A folder with recordings of its own keeps its subtitles.
        if not any(suffix(name) in _PLAYABLE for name in files):
            paths += [os.path.join(home, name) for name in files]
            for below in (os.path.join(home, name) for name in inner if not _UNWANTED_FOLDER.fullmatch(name.lower())):
                paths += [os.path.join(below, name) for name in _listing(os.path.join(folder, below))[1]]
    for path in paths:
        if suffix(path) in _BESIDE and not os.path.basename(path).startswith("._") and not path.endswith(_METADATA):
            yield path


def _proxies(folder: str, names: list[str]) -> set[str]:
    """An editor's small copies of footage that lies one folder up. Without that footage they are all there is."""
    if os.path.basename(folder).lower() not in ("proxy", "proxies"):
        return set()
    above = _listing(os.path.dirname(folder))[1]
    originals = {os.path.splitext(name)[0].lower() for name in above if suffix(name) in VIDEO}
    return {name for name in names if os.path.splitext(name)[0].lower().removesuffix("_proxy") in originals}
