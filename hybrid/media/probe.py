"""What a file says about itself."""

import re
from fractions import Fraction
from pathlib import Path

import av

from hybrid.base.dates import local_day
from hybrid.base.errors import MediaError
from hybrid.base.records import MediaInfo
from hybrid.formats.textfiles import decoded
from hybrid.media.container import Media
from hybrid.media.discover import IMAGES, SUBTITLES, suffix
from hybrid.media.photos import open_photo

_EXIF_BLOCK, _EXIF_TAKEN, _EXIF_ARTIST = 0x8769, 0x9003, 0x013B


def probe(path: str) -> MediaInfo:
    """`duration` here is the header's claim; analysis replaces it with what it could read."""
    if suffix(path) in SUBTITLES or suffix(path) == ".json":
        return MediaInfo("subtitles", suffix(path)[1:])
    if suffix(path) in IMAGES:
        with open_photo(path) as photo:
            exif = photo.getexif()
            return MediaInfo(
                "image",
                (photo.format or "").lower(),
                source=str(exif.get(_EXIF_ARTIST, "")).strip("\0 "),
                date=local_day(str(exif.get_ifd(_EXIF_BLOCK).get(_EXIF_TAKEN, ""))),
                width=photo.width,
                height=photo.height,
            )
    with Media(path) as media:
        picture, sound = media.picture_stream(), media.sound_stream()
        if picture is None and sound is None:
            raise MediaError("it has neither picture nor sound")
        media.refuse_if_too_long()
        tags = {
            name.lower(): value
            for holder in (*media.container.streams, media.container)
            for name, value in holder.metadata.items()
            if name.lower() != "title" or holder is media.container or picture is None
        }

        def tag(*names: str) -> str:
            text: str = next((tags[name].strip() for name in names if tags.get(name)), "")
            # Old files have tags in a Windows code page, which PyAV hands over as escaped bytes.
            escaped = re.search("[\udc80-\udcff]", text)
            return decoded(text.encode(errors="surrogateescape")) or "" if escaped else text

        names = media.container.format.name.split(",")
        rate = picture and (picture.guessed_rate or picture.average_rate)
        return MediaInfo(
            "video" if picture else "audio",
            Path(path).suffix[1:].lower() if len(names) > 1 else names[0],
            duration=max(media.container.duration or 0, 0) / av.time_base,
            title=tag("title"),
            source=tag("artist", "author", "publisher", "service_provider", "copyright"),
            date=local_day(tag("com.apple.quicktime.creationdate", "date_recorded", "date"))
            or local_day(tag("creation_time"), tag("com.samsung.android.utc_offset")),
            width=picture.codec_context.width if picture else 0,
            height=picture.codec_context.height if picture else 0,
            frame_rate=str(Fraction(rate.numerator, rate.denominator)) if rate else "",
            timecode=tag("timecode"),
            has_sound=sound is not None,
        )
