"""Timed Text: TTML, DFXP and IMSC, with times by the clock, in frames or in ticks."""

import html
import re
from collections.abc import Iterator
from xml.etree import ElementTree

from hybrid.base.errors import MediaError
from hybrid.media.subtitles.track import Cue, inline_time, programme_start

_NUMBER = r"\d+(?:\.\d+)?"


def ttml_cues(text: str) -> tuple[list[Cue], str]:
    """The cues, and the language that the document states."""
    try:
        root = ElementTree.fromstring(text.strip())
        document = _Document(root)
        return list(document.cues(root, 0.0, None)), _attributes(root).get("lang", "")
    except (ElementTree.ParseError, ValueError, ZeroDivisionError, RecursionError) as error:
        raise MediaError(f"its timed text is malformed: {error}") from None


def _name(qualified: str) -> str:
    """Without its namespace, of which each draft of the standard had its own."""
    return qualified.rpartition("}")[2]


def _attributes(element: ElementTree.Element) -> dict[str, str]:
    return {_name(name): value for name, value in element.attrib.items()}


class _Document:
    def __init__(self, root: ElementTree.Element) -> None:
        stated = _attributes(root)
        above, below = map(float, stated.get("frameRateMultiplier", "1 1").split())
        frame = below / above / float(stated.get("frameRate", 30))
        tick = 1 / float(stated["tickRate"]) if "tickRate" in stated else frame if "frameRate" in stated else 1.0
        self._units = {"h": 3600.0, "m": 60.0, "s": 1.0, "": 1.0, "ms": 0.001, "f": frame, "t": tick}
        # A timecode that drops no frames runs slower than the clock.
        is_timecode = stated.get("timeBase") == "smpte" and stated.get("dropMode", "nonDrop") == "nonDrop"
        self._lag = self._start = 0.0
        if is_timecode:
            begins = (self._seconds(begin) for element in root.iter() if (begin := element.get("begin")))
            self._lag, self._start = below / above - 1, programme_start(min(filter(None, begins), default=0.0))
        styles = [_attributes(element) for element in root.iter() if _name(element.tag) == "style"]
        self._readings = {style.get("id") for style in styles if _is_reading(style)}

    def _seconds(self, time: str) -> float:
        if offset := re.fullmatch(rf"({_NUMBER})(h|ms|m|s|f|t|)", time.strip()):
            return float(offset[1]) * self._units[offset[2]]
        if clock := re.fullmatch(rf"(?:(\d+):)?(\d+):({_NUMBER})(?:[:;]({_NUMBER}))?", time.strip().replace(",", ".")):
            hours, minutes, seconds, frames = (float(part or 0) for part in clock.groups())
            whole = 3600 * hours + 60 * minutes + seconds
            return whole + max(whole - self._start, 0) * self._lag + frames * self._units["f"]
        raise ValueError(f"{time[:30]!r} is not a time")

    def _span(self, element: ElementTree.Element, origin: float, limit: float | None) -> tuple[float, float | None]:
        start = origin + self._seconds(element.get("begin", "0"))
        if end := element.get("end"):
            return start, origin + self._seconds(end)
        return start, start + self._seconds(length) if (length := element.get("dur")) else limit

    def cues(self, parent: ElementTree.Element, origin: float, limit: float | None) -> Iterator[Cue]:
        for element in parent:
            start, end = self._span(element, self._origin(element, origin, limit), limit)
            if _name(element.tag) in ("body", "div"):
                yield from self.cues(element, start, end)
            elif _name(element.tag) == "p":
                timed = [self._span(span, start, None) for span in element.iter() if span.get("begin")]
                if not element.get("begin") and timed:
                    last = max(span_end or span_start for span_start, span_end in timed)
                    yield Cue(min(timed, key=lambda span: span[0])[0], last, self._text(element, start, end))
                else:
                    yield Cue(start, start + 2 if end is None else end, self._text(element, start, end))
            if parent.get("timeContainer") == "seq" and end is not None:
                origin = end

    def _origin(self, element: ElementTree.Element, origin: float, limit: float | None) -> float:
        """Times count from the parent's start, except those that lie inside the parent as written, like Apple's."""
        start, end = self._span(element, 0.0, None)
        fits_as_written = limit is not None and end is not None and origin <= start and end <= limit + 0.001
        return 0.0 if fits_as_written and element.get("end") else origin

    def _text(self, element: ElementTree.Element, origin: float, limit: float | None) -> str:
        parts = [_escaped(element.text)]
        for child in element:
            stated = _attributes(child)
            if _name(child.tag) == "br":
                parts.append("\n")
            elif (
                _name(child.tag) == "span" and not _is_reading(stated) and stated.get("style", "") not in self._readings
            ):
                start, end = self._span(child, self._origin(child, origin, limit), limit)
                parts += [inline_time(start) if "begin" in stated else "", self._text(child, start, end)]
            parts.append(_escaped(child.tail))
        return "".join(parts)


def _is_reading(attributes: dict[str, str]) -> bool:
    """Ruby, which spells out the characters under it."""
    return attributes.get("ruby") in ("text", "textContainer", "delimiter")


def _escaped(text: str | None) -> str:
    return html.escape(re.sub(r"\s+", " ", text or ""), quote=False)
