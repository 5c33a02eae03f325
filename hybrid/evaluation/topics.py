"""Topic files: one a line, tables, JSON lines, classic `<top>` files, and the 2001 video topics."""

import dataclasses
import html
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from hybrid.base.errors import QueryError, UsageError
from hybrid.base.places import given_path
from hybrid.base.times import parse_time
from hybrid.evaluation.lines import is_heading, mistake, topic_id
from hybrid.formats.tables import column_key, find_table, split_line
from hybrid.formats.textfiles import read_text
from hybrid.syntax.examples import parse_example
from hybrid.syntax.tree import Example

_COLUMNS = {
    "id": ("topic", "topic id", "qid", "query id", "num", "number"),
    "text": ("query", "question", "title", "description", "need"),
    "examples": ("example",),
}
_ID = re.compile(r'[^\s,;"]+')
# With only a space after it, an id must end in its number: 611, q1 or MB-02, but not 1960s or 3D.
_SPACED_ID = re.compile(r"(\D*)\d[\d._-]*[:)]?")
_JSON = re.compile(r'\A\s*\{|^[ \t\[]*\{(?:[ \t]*$|[ \t]*")', re.MULTILINE)
_EXAMPLE = re.compile(r"shot\d+_\d+|.+\.(?:jpe?g|png|webp|mp4|mov|mkv|mpg|webm|\w+@[\d:.-]+)", re.IGNORECASE)
_NO_ID = "this line does not begin with a topic id, as the others seem to. Give every line an id and a tab"
_PREAMBLE = re.compile(r"^find (?:me )?(?:a |some )?(?:shots?|clips?) (?:of|with|showing) ", re.IGNORECASE)


@dataclass(frozen=True)
class Topic:
    """What someone is looking for. Its `text` is never read as query syntax."""

    id: str
    text: str
    examples: tuple[Example, ...] = ()
    known_items: tuple[Example, ...] = ()


def read_topics(path: str | os.PathLike[str]) -> list[Topic]:
    path = given_path(path)
    return topics_in(read_text(path), path)


def topics_in(text: str, path: Path) -> list[Topic]:
    lower = text.lower()
    reader = (
        _video_topics
        if "<videotopic" in lower
        else _classic
        if "<top>" in lower
        else _json_entries
        if _JSON.search(text)
        else _table
    )
    topics: dict[str, Topic] = {}
    for line, written in reader(text, path):
        topic = dataclasses.replace(written, id=topic_id(written.id))
        if not topics and is_heading(topic.id):
            raise mistake(path, line, "this looks like a header, but names no column of text")
        if not re.fullmatch(r"\S+", topic.id):
            raise mistake(path, line, f"a topic needs an id without spaces, not {topic.id!r}")
        if topic.id in topics:
            raise mistake(path, line, f"topic {topic.id} appears twice")
        if not topic.text.strip() and not topic.examples:
            raise mistake(path, line, f"topic {topic.id} has neither text nor examples")
        examples = tuple(_beside(example, path) for example in topic.examples)
        topics[topic.id] = Topic(topic.id, _PREAMBLE.sub("", " ".join(topic.text.split())), examples, topic.known_items)
    if not topics:
        raise UsageError(f"{path}: no topics found")
    return list(topics.values())


def _beside(example: Example, path: Path) -> Example:
    """A relative path is taken from the topic file's folder, if there is such a file."""
    near = os.path.abspath(os.path.join(path.parent, example.source))
    return Example(near, example.start, example.end) if os.path.isfile(near) else example


def _examples(written: list[str], path: Path, line: int) -> tuple[Example, ...]:
    try:
        return tuple(map(parse_example, filter(None, map(str.strip, written))))
    except QueryError as error:
        raise mistake(path, line, f"the clip {error.culprit} ends before it starts") from None


def _table(text: str, path: Path) -> Iterator[tuple[int, Topic]]:
    if (rows := find_table(text, path, _COLUMNS, ["id", "text"])) is not None:
        for row in rows:
            yield row.line, Topic(row["id"], row["text"], _examples(row["examples"].split(","), path, row.line))
        return
    lines = [
        (at, line.strip().replace("\N{NO-BREAK SPACE}", " "))
        for at, line in enumerate(text.split("\n"), 1)
        if re.search(r'[^\s,;"]', line) and not line.lstrip().startswith("#")
    ]
    split = [split_line(line, "\t,; ", lambda cells: _ID.fullmatch(cells[0])) for _, line in lines]
    identified = _begin_with_ids(split)
    if sum(identified) * 2 <= len(lines):
        yield from ((at, Topic(str(number), line)) for number, (at, line) in enumerate(lines, 1))
        return
    for (at, line), (separator, (name, *rest)), has_id in zip(lines, split, identified, strict=True):
        if not has_id:
            raise mistake(path, at, _NO_ID)
        if separator == "\t":
            yield at, Topic(name, "".join(rest[:1]), _examples(",".join(rest[1:]).split(","), path, at))
        elif separator == " ":
            yield at, Topic(name.rstrip(":"), line.partition(" ")[2])
        else:
            # The text may hold the separator too, so only what looks like an example is taken for one.
            cells = [cell for cell in rest if cell.strip()]
            words = cells[:1] + list(takewhile(lambda cell: not _EXAMPLE.fullmatch(cell.strip()), cells[1:]))
            yield at, Topic(name, separator.join(words), _examples(",".join(cells[len(words) :]).split(","), path, at))


def _begin_with_ids(lines: list[tuple[str, list[str]]]) -> list[bool]:
    """For each line, given as its separator and its cells, whether its first cell is an id."""
    spaced = [_SPACED_ID.fullmatch(name) if separator == " " else None for separator, (name, *_) in lines]
    prefixes = [found[1].lower() for found in spaced if found]
    # "B52 bomber" and "F16 jet" each look numbered, but not in one series.
    is_series = len(prefixes) == 1 or len(set(prefixes)) < len(prefixes)

    def is_id(separator: str, name: str, rest: list[str]) -> bool:
        if not rest or not _ID.fullmatch(name):
            return name.isdigit()
        return separator == "\t" or (separator != " " and bool(re.search(r"\d", name)))

    return [
        bool(found and rest and is_series) or is_id(separator, name, rest)
        for found, (separator, (name, *rest)) in zip(spaced, lines, strict=True)
    ]


def _json_entries(text: str, path: Path) -> Iterator[tuple[int, Topic]]:
    """Objects one after another, perhaps in a list."""
    decoder, between, at, line = json.JSONDecoder(), re.compile(r"[\s,\[\]]*"), 0, 1
    while (gap := between.match(text, at)) and gap.end() < len(text):
        line += gap[0].count("\n")
        try:
            written, at = decoder.raw_decode(text, gap.end())
            entry = {column_key(key): value for key, value in written.items() if value is not None}
        except ValueError, AttributeError, RecursionError:
            raise mistake(path, line, "not a JSON object") from None
        name, need, examples = (
            next((entry[key] for key in map(column_key, (own, *others)) if key in entry), "")
            for own, others in _COLUMNS.items()
        )
        listed = list(map(str, examples)) if isinstance(examples, list) else str(examples).split(",")
        yield line, Topic(str(name), str(need), _examples(listed, path, line))
        line += text.count("\n", gap.end(), at)


def _blocks(text: str, tag: str) -> Iterator[tuple[int, str]]:
    """What follows each opening tag, up to the next. These files are seldom well-formed."""
    uncommented = re.sub(r"<!--.*?(?:-->|\Z)", lambda comment: "\n" * comment[0].count("\n"), text, flags=re.DOTALL)
    before, *blocks = re.split(rf"<{tag}\b", uncommented, flags=re.IGNORECASE)
    line = 1 + before.count("\n")
    for block in blocks:
        yield line, block
        line += block.count("\n")


def _classic(text: str, path: Path) -> Iterator[tuple[int, Topic]]:
    for line, block in _blocks(text, "top"):
        fields = {
            tag.lower(): body
            for tag, body in re.findall(r"<(\w+)>\s*(?:(?:Number|Topic|Description):)?((?:[^<]|<(?![/\w]))*)", block)
        }
        yield (
            line,
            Topic(
                fields.get("num", "").strip(), html.unescape(fields.get("title", "").strip() or fields.get("desc", ""))
            ),
        )


def _video_topics(text: str, path: Path) -> Iterator[tuple[int, Topic]]:
    for line, block in _blocks(text, "videoTopic"):
        tags: dict[str, list[dict[str, str]]] = {}
        for tag, body in re.findall(r"""<(\w+)((?:[^<>"']|"[^"]*"|'[^']*')*+)>""", "<topic" + block):
            attributes = {
                name.lower(): html.unescape(value[1:-1])
                for name, value in re.findall(r"""\b(\w+)\s*=\s*("[^"]*"|'[^']*')""", body)
            }
            tags.setdefault(tag.lower(), []).append(attributes)
        examples, known = (
            tuple(_stretch(attributes, path, line) for tag in names for attributes in tags.get(tag, ()))
            for names in (("videoexample", "imageexample"), ("knownitem",))
        )
        yield (
            line,
            Topic(
                tags.get("topic", [{}])[0].get("num", ""),
                tags.get("textdescription", [{}])[0].get("text", ""),
                examples,
                known,
            ),
        )


def _stretch(attributes: dict[str, str], path: Path, line: int) -> Example:
    start, end = (parse_time(attributes.get(name, "")) for name in ("start", "stop"))
    for name, time in (("start", start), ("stop", end)):
        if attributes.get(name) and time is None:
            raise mistake(path, line, f"{attributes[name]!r} is not a time such as 0h12m51s")
    return Example(attributes.get("src", "").strip(), start, end if start is not None else None)
