"""CMX 3600 edit decision lists.

Written here, since OpenTimelineIO's adapter marks every 29.97 list drop-frame whatever its sources use.
"""

import re
from pathlib import Path

from hybrid.base.errors import HybridError
from hybrid.exporting.clips import Cut, CutFailed
from hybrid.exporting.timecode import drops_frames, sequence_rate, source_frame, timecode
from hybrid.formats.textfiles import printable

# The format's own limits.
_EVENTS, _CHANNELS, _TITLE_LENGTH, _HIGHEST_RATE = 999, 4, 70, 60
# By the first two sound channels: the code without picture, and with it. Channels 3 and 4 go on a line of their own.
_TRACK_CODES = {(): ("NONE", "V"), (1,): ("A", "B"), (2,): ("A2", "A2/V"), (1, 2): ("AA", "AA/V")}


def check_event(cut: Cut) -> None:
    if cut.has_sound and cut.channels[0] > _CHANNELS:
        raise CutFailed(cut, f"an EDL cannot name sound channel {cut.channels[0]}, as .xml and .fcpxml can")


def cmx_list(cuts: list[Cut], name: str) -> str:
    """The record side keeps the first FCM line's mode. A later one comes wherever the sources' mode changes."""
    if len(cuts) > _EVENTS:
        raise HybridError(f"An EDL holds at most {_EVENTS} events. Export fewer, or use .otio or .xml.")
    rate = sequence_rate(cuts, _HIGHEST_RATE)
    record_drops = source_drops = drops_frames(cuts[0], rate)
    lines, position = [f"TITLE: {name[:_TITLE_LENGTH]}", _mode(record_drops)], 0
    for number, cut in enumerate(cuts, 1):
        lines.append("")
        if drops_frames(cut, rate) != source_drops:
            lines.append(_mode(source_drops := not source_drops))
        reel = re.sub(r"[^A-Z0-9]", "", Path(cut.path).stem.upper())[:4] + f"{cut.file.id % 10_000:04}"
        code = _TRACK_CODES[tuple(channel for channel in (1, 2) if channel in cut.channels)][cut.has_picture]
        first, count = source_frame(cut, rate), cut.frame_count(rate)
        times = [timecode(frame, rate, source_drops) for frame in (first, first + count)]
        times += [timecode(frame, rate, record_drops) for frame in (position, position + count)]
        lines.append(f"{number:03}  {reel:<8} {code:<5} C        {' '.join(times)}")
        if further := [str(channel) for channel in (3, 4) if channel in cut.channels]:
            lines.append(f"AUD  {'    '.join(further)}")
        lines += [f"* FROM CLIP NAME: {cut.name}", f"* FROM CLIP: {printable(cut.path)}"]
        if cut.note:
            lines.append(f"* LOC: {times[2]} RED     {cut.marker}")
        position += count
    return "\n".join(lines) + "\n"


def _mode(drops: bool) -> str:
    return f"FCM: {'DROP' if drops else 'NON-DROP'} FRAME"
