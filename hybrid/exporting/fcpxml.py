"""FCPXML 1.10, which Final Cut Pro 10.6 and later import."""

from fractions import Fraction
from pathlib import Path

from hybrid.exporting.clips import Cut, largest_picture
from hybrid.exporting.sources import Streams
from hybrid.exporting.timecode import drops_frames, file_rate, first_frame, sequence_rate, source_frame
from hybrid.exporting.xml_text import Tree, xml_document


def fcpxml(cuts: list[Cut], name: str) -> str:
    """A clip starts on a frame of its file, and its place and length are in frames of the sequence."""
    rate, position, spine = sequence_rate(cuts, 60), 0, []
    for cut in cuts:
        spine.append(_clip(cut, position, rate))
        position += cut.frame_count(rate)
    files = {cut.file.id: cut for cut in sorted(cuts, key=lambda cut: cut.streams.channels)}.values()
    formats = [_format("sequence-format", largest_picture(cuts).streams, rate)] + [
        _format(f"format-{cut.file.id}", cut.streams, None if _is_still(cut) else file_rate(cut, rate))
        for cut in files
        if cut.has_picture
    ]
    sequence = {
        "@format": "sequence-format",
        "@duration": _time(position, rate),
        "@tcStart": "0s",
        "@tcFormat": _timecode_format(cuts[0], rate),
        "@audioLayout": "stereo",
        "@audioRate": "48k",
        "spine": {"clips": spine},
    }
    content = {
        "@version": "1.10",
        "resources": {"format": formats, "asset": [_asset(cut, file_rate(cut, rate)) for cut in files]},
        "event": {"@name": name, "project": {"@name": name, "sequence": sequence}},
    }
    return xml_document("fcpxml", content)


def _is_still(cut: Cut) -> bool:
    return cut.file.info.kind == "image"


def _time(frames: int, rate: Fraction) -> str:
    return f"{frames * rate.denominator}/{rate.numerator}s" if frames else "0s"


def _timecode_format(cut: Cut, rate: Fraction) -> str:
    return "DF" if drops_frames(cut, rate) else "NDF"


def _format(identifier: str, streams: Streams, rate: Fraction | None) -> Tree:
    width, height = streams.shown_size if streams.on_its_side else (streams.width, streams.height)
    described: Tree = {"@id": identifier, "@width": width or 1920, "@height": height or 1080}
    if streams.pixel_aspect != 1 and not streams.on_its_side:
        described |= {"@paspH": streams.pixel_aspect.numerator, "@paspV": streams.pixel_aspect.denominator}
    return described | ({"@frameDuration": _time(1, rate)} if rate else {"@name": "FFVideoFormatRateUndefined"})


def _asset(cut: Cut, rate: Fraction) -> Tree:
    asset: Tree = {
        "@id": f"file-{cut.file.id}",
        "@name": cut.name,
        "@start": _time(first_frame(cut, rate), rate),
        "@duration": _time(0 if _is_still(cut) else round(cut.duration * rate), rate),
        "media-rep": {"@kind": "original-media", "@src": Path(cut.path).as_uri()},
    }
    if cut.has_picture:
        asset |= {"@hasVideo": 1, "@videoSources": 1, "@format": f"format-{cut.file.id}"}
    if channels := cut.streams.channels:
        asset |= {"@hasAudio": 1, "@audioSources": len(channels), "@audioChannels": sum(channels)}
    return asset


def _clip(cut: Cut, position: int, rate: Fraction) -> tuple[str, Tree]:
    own = file_rate(cut, rate)
    clip: Tree = {
        "@ref": f"file-{cut.file.id}",
        "@name": cut.name,
        "@offset": _time(position, rate),
        "@start": _time(source_frame(cut, own), own),
        "@duration": _time(cut.frame_count(rate), rate),
    }
    markers = [{"@start": clip["@start"], "@duration": _time(1, own), "@value": cut.marker}] * bool(cut.note)
    if _is_still(cut):
        return "video", clip | {"marker": markers}
    clip["@tcFormat"] = _timecode_format(cut, own)
    if own != rate:  # or Final Cut would speed 24 up to 25
        clip["conform-rate"] = {"@scaleEnabled": 0}
    clip["marker"] = markers
    if others := [channel for channel in range(1, sum(cut.streams.channels) + 1) if channel not in cut.channels]:
        clip["audio-channel-source"] = [
            {"@srcCh": ", ".join(map(str, cut.channels))},
            *({"@srcCh": channel, "@active": 0} for channel in others),
        ]
    return "asset-clip", clip
