import base64
import csv
import io
import json
import random
import re
from dataclasses import replace
from xml.etree import ElementTree

import av
import opentimelineio as otio
import pytest

import hybrid
from tests.made import MODELS, number_in, numbered, take, write_subtitles, write_video

NOTE = "=use <b>this</b> & *that*"


@pytest.fixture
def talk(bare, media):
    write_video(media / "talk.mp4", [*take(1, 100), *take(2, 100)])
    write_subtitles(media / "talk.srt", "Hello there. The tea is", "hot tea today. Goodbye now.")
    bare.index(media)
    return bare


@pytest.fixture
def noted(talk):
    return [replace(hybrid.Clip.of(talk.search("said:hot")[0]), note=NOTE)]


def test_a_log_has_whole_sentences_and_text_stays_text(talk, noted, tmp_path):
    trimmed = [replace(noted[0], start=4.1)]
    [table], [text] = (hybrid.export(talk, trimmed, tmp_path / name, title="tea") for name in ("log.csv", "log.md"))
    [row] = csv.DictReader(io.StringIO(table.read_text("utf-8-sig")))
    assert (row["file"], row["words"], row["note"]) == ("talk.mp4", "The tea is hot tea today.", f"'{NOTE}")
    assert "> The tea is hot tea today.\n\nNote: \\=use \\<b\\>this\\</b\\> \\& \\*that\\*" in text.read_text()


def test_a_page_holds_its_clips_and_captions_and_no_path(talk, noted, tmp_path):
    title = f'tea looks:{tmp_path}/x.jpg file:"{tmp_path}/my films/*" and/or'
    page = hybrid.export(talk, noted, tmp_path / "page.html", title=title)[0].read_text()
    inside = {kind: base64.b64decode(data) for kind, data in re.findall(r'"data:([\w/]+);base64,([^"]+)"', page)}
    assert "<h1>tea looks:x.jpg file:&quot;*&quot; and/or</h1>" in page
    assert "&lt;b&gt;this" in page
    assert tmp_path.name not in page + repr(inside)
    assert b"The tea is hot tea today." in inside["text/vtt"]
    with av.open(io.BytesIO(inside["video/mp4"])) as film:
        assert film.duration / 1e6 == pytest.approx(noted[0].end - noted[0].start, abs=0.05)


def test_a_page_keeps_the_words_of_what_it_cannot_play(talk, noted, media, tmp_path):
    (media / "talk.mp4").unlink()
    written = hybrid.export(talk, noted, tmp_path / "page.html")
    assert "offline" in written.skipped[0].reason
    assert "The tea is hot" in written[0].read_text()


def test_notes_are_markers_in_every_timeline(talk, noted, tmp_path):
    paths = {kind: hybrid.export(talk, noted, tmp_path / f"cut.{kind}")[0] for kind in ("otio", "xml", "fcpxml", "edl")}
    [clip] = otio.adapters.read_from_file(str(paths["otio"])).video_tracks()[0]
    assert [(one.name, one.marked_range.start_time) for one in clip.markers] == [(NOTE, clip.source_range.start_time)]
    assert [one.findtext("name") for one in ElementTree.parse(paths["xml"]).iter("marker")] == [NOTE]
    assert [one.get("value") for one in ElementTree.parse(paths["fcpxml"]).iter("marker")] == [NOTE]
    assert f"* LOC: 00:00:00:00 RED     {NOTE}" in paths["edl"].read_text()


@pytest.mark.parametrize("name", ["reel.mp4", "reel.mov", "reel.mkv"])
def test_a_reel_carries_captions_at_its_own_times(talk, tmp_path, name):
    hits = talk.search("said:goodbye") + talk.search("said:hot")
    [reel] = hybrid.export(talk, hits, tmp_path / name, captions=True)
    words = talk.transcript(reel)
    assert " ".join(word.text for word in words) == "Goodbye now. The tea is hot tea today."
    assert words[2].start == pytest.approx(hits[0].end - hits[0].start, abs=0.25)


def test_cutting_to_words_gives_each_saying_once_also_from_a_basket(talk, tmp_path):
    def logged(moments, name):
        with hybrid.export(talk, moments, tmp_path / name, words=True)[0].open(encoding="utf-8-sig") as table:
            clips = [
                hybrid.Clip("", float(row["start"]), float(row["end"]), 0, file=1) for row in csv.DictReader(table)
            ]
        return list(map(talk.said_in, clips))

    hits = talk.search('said:"the tea is hot"', merge=False)
    talk.baskets.add(hits[:1])
    assert logged(hits, "hits.csv") == logged(talk.baskets.moments(), "basket.csv") == ["The tea is hot"]


def test_trimming_by_word_and_by_shot(talk):
    clip = hybrid.Clip.of(talk.search("said:hot")[0])
    moved = talk.trimmer(clip).moved
    assert moved(clip, "in", "word", 1).snippet == "tea is hot tea today."
    assert moved(clip, "in", "word", -1).snippet == "there. The tea is hot tea today."
    assert moved(clip, "out", "word", -1).snippet == "The tea is hot tea"
    assert moved(clip, "out", "word", 1).snippet == "The tea is hot tea today. Goodbye"
    assert (moved(clip, "in", "shot", 1).start, moved(clip, "out", "shot", 1).end) == (4, 8)
    assert moved(moved(clip, "in", "shot", 1), "in", "shot", 1).start == 4


def test_the_frames_in_view_while_trimming_are_those_exported(bare, media, tmp_path):
    write_video(media / "count.mp4", numbered(60))
    bare.index(media)
    clip = hybrid.Clip.of(bare.search("count.mp4@0.4-1.6")[0])
    trimmer = bare.trimmer(clip)
    for edge, step in (("in", 1), ("in", 1), ("in", -1), ("out", -1), ("out", -1), ("out", -1), ("out", 1)):
        clip = trimmer.moved(clip, edge, "frame", step)
    with av.open(hybrid.export(bare, [clip], tmp_path / "cut.mp4")[0]) as film:
        first, *_, last = (number_in(frame.to_ndarray(format="rgb24")) for frame in film.decode(video=0))
    assert [number_in(trimmer.picture(clip, edge)) for edge in ("in", "out")] == [first, last] == [11, 37]


@pytest.mark.parametrize("seed", range(5))
def test_every_change_to_baskets_is_undone_in_turn(talk, seed):
    baskets, chance, states = talk.baskets, random.Random(seed), []

    def state():
        return {name: baskets.moments(name) for name in baskets.names()}

    for step in range(30):
        before, name, other = state(), chance.choice(list(baskets.names())), chance.choice("abc")
        clip = hybrid.Clip("", start := chance.randrange(3), start + 1, start, file=1, note=f"note {step}")
        some = chance.sample(before[name], len(before[name]) // 2)
        match chance.randrange(7):
            case 0 | 1:
                baskets.add([clip], other)
            case 2:
                baskets.move(some, other, name)
                notes = " / ".join(one.note for own in state().values() for one in own)
                assert all(one.note in notes for own in before.values() for one in own)
            case 3:
                baskets.change((some or [clip])[0], clip, name)
            case 4:
                baskets.remove(some, name)
            case 5:
                baskets.rename(name, f"name {step}")
            case 6:
                baskets.delete(name)
        states += [before] * (state() != before)
    while states:
        assert baskets.undo()
        if state() == states[-1]:
            states.pop()
    assert state() == {"basket": []}


def test_baskets_from_the_command_line(command, media, tmp_path):
    def listed(*words):
        return json.loads(command("basket", "list", *words, "-f", "json").stdout)

    write_subtitles(media / "talk.srt", "Tea is hot.", "Coffee is cold.")
    command("index", media, "--skip", MODELS)
    command("basket", "add", "Drinks", "said:tea", "--note", "first")
    command("basket", "add", "drinks", "said:coffee")
    command("basket", "order", "drinks", 2)
    assert [(one["words"], one["note"]) for one in listed("drinks")] == [
        ("Coffee is cold.", ""),
        ("Tea is hot.", "first"),
    ]
    command("export", "--basket", "drinks", "-o", "log.md")
    assert (tmp_path / "log.md").read_text().count("\n> ") == 2
    command("basket", "delete", "drinks")
    assert "no basket" in command("basket", "list", "drinks", status=2).stderr
    command("basket", "undo")
    assert [(one["basket"], one["moments"]) for one in listed()] == [("basket", 0), ("Drinks", 2)]
