"""Topic files: one a line, tables, JSON lines, classic `<top>` files, and the 2001 video topics."""

import csv
import dataclasses
import html
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hybrid.base.errors import UsageError
from hybrid.base.places import given_path
from hybrid.base.times import parse_time
from hybrid.evaluation.lines import is_heading, mistake, topic_id
from hybrid.formats.tables import column_key, find_table
from hybrid.formats.textfiles import read_text
from hybrid.syntax.tree import Example

_COLUMNS = {
    "id": ("topic", "topic id", "qid", "query id", "num", "number"),
    "text": ("query", "question", "title", "description", "need"),
    "examples": ("example",),
}
_PREAMBLE = re.compile(r"^find (?:me )?(?:a |some )?(?:shots?|clips?) (?:of|with|showing) ", re.IGNORECASE)


@dataclass(frozen=True)
class Topic:
    """A need. Its `text` is only ever text, never query syntax."""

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
        else _json_lines
        if text.lstrip().startswith("{")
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
    examples = []
    for text in filter(None, map(str.strip, written)):
        source, _, clip = text.rpartition("@")
        times = [parse_time(part) for part in clip.split("-", 1)]
        if source and None not in times and (times[-1] or 0) < (times[0] or 0):
            raise mistake(path, line, f"the clip {text} ends before it starts")
        examples.append(Example(source, times[0], times[-1]) if source and None not in times else Example(text))
    return tuple(examples)


def _table(text: str, path: Path) -> Iterator[tuple[int, Topic]]:
    if (rows := find_table(text, path, _COLUMNS, ["id", "text"])) is not None:
        for row in rows:
            yield row.line, Topic(row["id"], row["text"], _examples(row["examples"].split(","), path, row.line))
        return
    lines = [
        (at, line.strip())
        for at, line in enumerate(text.split("\n"), 1)
        if line.strip(' \t,;"') and not line.lstrip().startswith("#")
    ]
    starts = [re.match(r'"?([^\s,;"]+)"?([\t,;]|\s|$)', line) for _, line in lines]
    identified = [bool(start and (start[2] == "\t" or re.search(r"\d", start[1]))) for start in starts]
    for number, ((at, line), start) in enumerate(zip(lines, starts, strict=True), 1):
        if sum(identified) * 2 <= len(lines):
            yield at, Topic(str(number), line)
        elif not start or not identified[number - 1]:
            raise mistake(path, at, "this line does not begin with a topic id, as the others do")
        elif start[2] in ("\t", ",", ";"):
            quoting: Any = csv.QUOTE_MINIMAL if line.count('"') % 2 == 0 else csv.QUOTE_NONE
            _, need, *rest = [
                *next(csv.reader([line[:100_000]], delimiter=start[2], skipinitialspace=True, quoting=quoting)),
                "",
            ]
            tabbed = start[2] == "\t"
            yield (
                at,
                Topic(
                    start[1],
                    need if tabbed else start[2].join([need, *rest]).rstrip(",;"),
                    _examples(",".join(rest).split(","), path, at) if tabbed else (),
                ),
            )
        else:
            yield at, Topic(start[1].rstrip(":"), line[start.end() :])


def _json_lines(text: str, path: Path) -> Iterator[tuple[int, Topic]]:
    for at, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                entry = {column_key(key): value for key, value in json.loads(line).items() if value is not None}
            except ValueError, AttributeError, RecursionError:
                raise mistake(path, at, "not a JSON object") from None
            name, need, examples = (
                next((entry[key] for key in map(column_key, (own, *others)) if key in entry), "")
                for own, others in _COLUMNS.items()
            )
            listed = list(map(str, examples)) if isinstance(examples, list) else str(examples).split(",")
            yield at, Topic(str(name), str(need), _examples(listed, path, at))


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
