"""Playlists for mpv that link to the original files."""

import os
from pathlib import Path

from hybrid.base.errors import HybridError
from hybrid.exporting.clips import Cut


def write_playlist(cuts: list[Cut], path: Path) -> None:
    """One seamless `.edl`, or an `.m3u` with an entry for each clip."""
    # A path is quoted by its length, so no character in it is syntax.
    segments = [
        b"%%%d%%%s,%.6f,%.6f" % (len(raw := os.fsencode(clip.path)), raw, clip.start, clip.end - clip.start)
        for clip, _ in cuts
    ]
    if path.suffix.lower() == ".edl":
        path.write_bytes(b"\n".join([b"# mpv EDL v0", *segments, b""]))
    elif any(b"\n" in segment or b"\r" in segment for segment in segments):
        raise HybridError("An .m3u cannot hold a file name with a line break. Export as .mpv.edl.")
    else:
        path.write_bytes(b"\n".join([b"#EXTM3U", *(b"edl://" + segment for segment in segments), b""]))
