"""One HTML file that plays its moments anywhere: the clips, captions and pictures are all inside it."""

import base64
import html
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from hybrid.exporting.log import Logged
from hybrid.formats.textfiles import printable

_STYLE = """:root{color-scheme:light dark}body{font:17px/1.5 system-ui,sans-serif;max-width:64rem;margin:2rem auto;
padding:0 1rem}h1{font-size:1.5rem;overflow-wrap:anywhere}article{display:flex;flex-wrap:wrap;gap:.6rem 1.5rem;
padding:1.3rem 0;border-top:1px solid #8884}article>*{flex:1 1 20rem;min-width:0;overflow-wrap:anywhere}
video,img{max-width:min(30rem,100%);aspect-ratio:16/9;object-fit:contain;background:#111;border-radius:6px}
video.sound{aspect-ratio:auto;height:9rem}h2{font-size:1rem;margin:0}small{font-weight:400;opacity:.7}
blockquote{margin:.5rem 0}.note{border-left:3px solid #e3a13b;padding-left:.7rem;white-space:pre-line}"""
# The page loads nothing and runs nothing, whatever is written in it.
_POLICY = "default-src 'none'; img-src data:; media-src data:; style-src 'unsafe-inline'"
# Folders, quoted or bare, as a query may hold them. A bare word such as and/or is none.
_FOLDERS = re.compile(
    r"""(?<=["“])(?:~|\.{1,2}|\w:)?[/\\][^"”]*[/\\]|(?<![^\s:,(])(?:~|\.{0,2}|\w:)[/\\](?:[^\s,"]*[/\\])?"""
)


class Shown(NamedTuple):
    """`film` is an MP4 file, `captions` is WebVTT and `picture` is WebP. `lack` says why nothing plays."""

    entry: Logged
    picture: bytes | None
    film: Path | None = None
    captions: str = ""
    lack: str = ""


def without_folders(text: str) -> str:
    return _FOLDERS.sub("", text)


def write_page(moments: Iterable[Shown], title: str, path: Path) -> None:
    with path.open("w", encoding="utf-8") as page:
        page.write(
            '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
            f"<title>{_text(title)}</title><style>{_STYLE}</style><h1>{_text(title)}</h1>\n"
        )
        for number, shown in enumerate(moments, 1):
            page.write(f"<article>{_player(shown)}<div>{_account(number, shown)}</div></article>\n")


def _text(text: str) -> str:
    return html.escape(printable(text))


def _inside(kind: str, data: bytes) -> str:
    return f'"data:{kind};base64,{base64.b64encode(data).decode()}"'


def _player(shown: Shown) -> str:
    picture = _inside("image/webp", shown.picture) if shown.picture else ""
    if not shown.film:
        return picture and f'<img alt="" src={picture}>'
    # A sound plays in a video element too, since an audio element shows no captions.
    look = f"poster={picture}" if picture else 'class="sound"'
    track = shown.captions and f'<track default kind="captions" src={_inside("text/vtt", shown.captions.encode())}>'
    return (
        f'<video controls preload="metadata" {look} src={_inside("video/mp4", shown.film.read_bytes())}>{track}</video>'
    )


def _account(number: int, shown: Shown) -> str:
    entry = shown.entry
    speakers = entry.speakers and f"<b>{_text(entry.speakers)}:</b> "
    note = "\n".join(map(_text, entry.clip.note.splitlines()))
    return (
        f"<h2>{number}. {_text(entry.name)} <small>{entry.when}</small></h2>"
        + (entry.words and f"<blockquote>{speakers}{_text(entry.words)}</blockquote>")
        + (note and f'<p class="note">{note}</p>')
        + (shown.lack and f"<p><small>{_text(shown.lack)}</small></p>")
    )
