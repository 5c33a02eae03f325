"""From what is shown to what is said: each word once, with a time of its own."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from hybrid.base.errors import MediaError
from hybrid.base.limits import RECORDING_SECONDS
from hybrid.base.records import Word
from hybrid.base.times import parse_time
from hybrid.language.scripts import UNSPACED, unspaced
from hybrid.media.subtitles.track import Cue

STAMP = r"\d{1,4}(?::\d{1,3}){1,2}(?:[.,]\d{1,9})?"
_INLINE_TIME = re.compile(rf"<({STAMP})>")
_TAGS = "b|i|u|s|c|v|lang|ruby|font|span|em|strong|mark|p"
_MARKUP = re.compile(rf"(<r[tp]\b[^<>]*>[^<]*|</?(?:{_TAGS}|r[tp])(?:[. ][^<>]*)?>|\{{\\[^{{}}]*\}})", re.IGNORECASE)
_WORD = re.compile(rf"[{UNSPACED}]{{1,6}}[^\w\s]*|[^\s{UNSPACED}]+")
_LETTERS = re.compile(rf"[^\s{UNSPACED}]*")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
_SPEAKER = re.compile(r"\s*([^\W\d][^:\n!?<>]{0,60}|\[SPEAKER_\d+\]): ")
# Seconds, by judgement: cues this near follow on from each other, and one this brief cannot be read.
_TOUCHING, _FLICKER = 0.05, 0.1


def plain_text(text: str) -> str:
    return " ".join(_INLINE_TIME.sub("", _MARKUP.sub("", text)).split())


def words_of_cues(cues: Iterable[Cue]) -> list[Word]:
    """Words in reading order."""
    # Styled subtitles draw one line several times over, for its outline and shadow.
    distinct = {(cue.start, cue.end, plain_text(cue.text)): cue for whole in cues for cue in _by_voice(_mended(whole))}
    ordered = sorted((cue for (*_, text), cue in distinct.items() if text), key=lambda cue: cue.start)
    runs = (list(run) for _, run in groupby(ordered, lambda cue: plain_text(cue.text)))
    bare = [cue._replace(text=_MARKUP.sub("", cue.text)) for run in runs for cue in _highlighted_parts(run)]
    return [word for cue in _new_parts(_with_named_speakers(bare)) for word in _spread(cue)]


def _mended(cue: Cue) -> Cue:
    if not 0 <= cue.start <= RECORDING_SECONDS:
        raise MediaError(f"a subtitle's time is past the limit of {RECORDING_SECONDS // 3600} hours")
    end = cue.end if cue.start <= cue.end <= RECORDING_SECONDS else cue.start + 2
    return cue._replace(end=end, text=re.sub(r"<br ?/?>", "\n", cue.text))


def _by_voice(cue: Cue) -> Iterator[Cue]:
    """A WebVTT cue may hold the lines of several people, who share its time by the length of each."""
    first, *rest = _VOICE.split(cue.text)
    names = (" ".join(html.unescape(name).split()) or None for name in rest[::2])
    turns = [(cue.speaker, first), *zip(names, rest[1::2], strict=True)]
    if not rest:
        yield cue
        return
    lengths = [len(plain_text(text)) for _, text in turns]
    pace, at = (cue.end - cue.start) / max(sum(lengths), 1), cue.start
    for (speaker, text), length in zip(turns, lengths, strict=True):
        yield Cue(at, at := at + pace * length, text, speaker)


def _marks(text: str) -> set[tuple[int, str]]:
    """Each piece of markup, with how many printed characters come before it."""
    marks, count = set(), 0
    for at, piece in enumerate(_MARKUP.split(_INLINE_TIME.sub("", text))):
        if at % 2:
            marks.add((count, piece))
        else:
            count += len("".join(piece.split()))
    return marks


def _highlighted_parts(run: list[Cue]) -> list[Cue]:
    """Cues that show one line while a highlight moves along it, each cut down to the words that it reaches."""
    if len(run) == 1 or any(_INLINE_TIME.search(cue.text) for cue in run):
        return run
    line, marks = plain_text(run[0].text), [_marks(cue.text) for cue in run]
    ends = [0, *(at + 1 for at, character in enumerate(line) if character != " ")]
    fixed = set.intersection(*marks)
    moving = [[min(count, len(ends) - 1) for count, _ in own - fixed] for own in marks]
    if not any(0 < count < len(ends) - 1 for counts in moving for count in counts):
        return run
    parts, done, furthest = list[Cue](), 0, 0
    for cue, counts in zip(run, moving, strict=True):
        reach = ends[max(counts, default=0)]
        if 0 < reach < furthest == len(line):  # the line is sung again
            done = furthest = 0
        furthest = max(furthest, reach)
        # A highlight may move by syllables.
        reach += len(rest[0]) if reach and (rest := _LETTERS.match(line, reach)) else 0
        if reach > done:
            parts.append(cue._replace(text=line[done:reach]))
            done = reach
    return [*parts, run[-1]._replace(text=line[done:])]


def _with_named_speakers(cues: list[Cue]) -> list[Cue]:
    """A meeting's transcript begins nearly every cue with one of a few names, which nobody said."""
    tags = [_SPEAKER.match(cue.text) for cue in cues]
    names = [tag[1] for tag in tags if tag]
    if len(names) < max(3, 0.8 * len(cues)) or len(set(names)) > 0.7 * len(names):
        return cues
    return [
        cue._replace(text=cue.text[tag.end() :], speaker=tag[1].strip("[]")) if tag else cue
        for cue, tag in zip(cues, tags, strict=True)
    ]


def _new_parts(cues: list[Cue]) -> Iterator[Cue]:
    """Cues without what they carry over from the last one, as captions do that roll up or grow word by word."""
    before, before_lines = Cue(0, 0, ""), list[str]()
    for cue in cues:
        lines = [line for line in map(plain_text, cue.text.split("\n")) if line]
        shown, carried = " ".join(lines), ""
        if cue.start <= before.end + _TOUCHING:
            tails = (" ".join(before_lines[-size:]) for size in range(min(len(before_lines), 4), 0, -1))
            carried = next((tail for tail in tails if _begins_with(shown, tail)), "")
            # One line said twice over is speech, unless its second showing is a flicker or a copy.
            is_repeat = carried == shown == " ".join(before_lines)
            if is_repeat and min(cue.end - cue.start, cue.start - before.start) > _FLICKER:
                carried = ""
        yield cue._replace(text=_after(cue.text, len(carried.replace(" ", ""))))
        before, before_lines = cue, lines


def _begins_with(text: str, start: str) -> bool:
    """Whole words only, and in scripts without spaces more than one character."""
    following = text[len(start) : len(start) + 1]
    return text.startswith(start) and (not following.strip() or (len(start) > 1 and unspaced(following)))


def _after(text: str, count: int) -> str:
    """What follows the first `count` printed characters."""
    skipped = re.match(rf"(?:(?:\s|<{STAMP}>)*+\S){{{count}}}", text) if count else None
    return text[skipped.end() :] if skipped else text


def _spread(cue: Cue) -> Iterator[Word]:
    """Share a cue's time among its words by their length, keeping any times written in it."""
    first, *rest = _INLINE_TIME.split(cue.text)
    parts, edges = [first], [cue.start]
    for stamp, part in zip(rest[::2], rest[1::2], strict=True):
        # Karaoke times syllables, and a word begins with its first.
        if parts[-1] and part and _LETTERS.fullmatch(parts[-1][-1] + part[0]):
            parts[-1] += part
        else:
            parts.append(part)
            edges.append(min(max(parse_time(stamp) or 0, edges[-1]), cue.end))
    for part, start, end in zip(parts, edges, [*edges[1:], cue.end], strict=True):
        words = [word for word in _WORD.findall(html.unescape(part)) if word.strip(">-♪")]
        pace, at = (end - start) / max(sum(len(word) + 1 for word in words), 1), start
        for word in words:
            yield Word(round(at, 3), round(at := at + pace * (len(word) + 1), 3), word, cue.speaker)
