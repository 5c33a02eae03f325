import json

import av
import pytest

import hybrid
from hybrid.media.probe import probe
from hybrid.media.subtitles import subtitle_transcripts
from tests.made import SAMPLES, take, write_subtitles, write_video

SRT = "1\n00:00:01,000 --> 00:00:03,000\n{}\n\n2\n00:00:04,000 --> 00:00:05,000\n{}\n"
FRENCH = ("Le café était déjà froid à l'arrivée,", "et la crème brûlée aussi.")


def words_in(path):
    [transcript], _ = subtitle_transcripts(str(path), (), probe(str(path)), None, lambda: None)
    return transcript.words


def text_of(path):
    return " ".join(word.text for word in words_in(path))


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "lines"),
    [
        *((encoding, FRENCH) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")),
        ("cp1252", ("Only £20 a week", "or ¥500 each")),
        ("cp1250", ("Był tam Łukasz,", "5 lat temu")),
        ("cp1251", ("Вчера вечером мы долго гуляли по городу,", "а потом пили чай дома.")),
        ("cp1250", ("Příliš žluťoučký kůň včera běžel přes řeku,", "a pak už šel domů.")),
    ],
)
def test_encodings_and_line_endings_give_the_same_words(media, encoding, lines, newline):
    (media / "a.srt").write_bytes(SRT.format(*lines).replace("\n", newline).encode(encoding))
    assert text_of(media / "a.srt") == " ".join(lines)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.srt", "0:0:1,0 --> 0:0:3,0\n<i>Fish</i> &amp; {\\an8}<font color=red>chips</font>"),
        (
            "a.vtt",
            "WEBVTT\n\nNOTE no words\n\nfirst\n00:01.000 --> 00:03.000 line:0\n<v Ann>Fish &amp;\n<c.x>chips</c>\n",
        ),
        ("a.ass", "[Events]\nFormat: Start, End, Text\nDialogue: 0:00:01.00,0:00:03.00,{\\b1}Fish &\\Nchips\n"),
        ("a.ass", "[Events]\nFormat: Start, End, Text\nDialogue: 0:00:01:00,0:00:03:00,Fish & chips\n"),
        ("a.sbv", "0:00:01.000,0:00:03.000\nFish &\nchips\n"),
        ("a.json", json.dumps({"segments": [{"start": 1, "end": 3, "text": " Fish & chips"}]})),
    ],
)
def test_markup_is_not_words(media, name, text):
    (media / name).write_text(text)
    words = words_in(media / name)
    assert ([word.text for word in words], words[0].start, words[-1].end) == (["Fish", "&", "chips"], 1, 3)


def test_rolling_captions_do_not_repeat_and_keep_their_word_times(media):
    (media / "a.vtt").write_text(
        "WEBVTT\n\n00:00.000 --> 00:02.000\n \nwe<00:01.500><c> went</c>\n\n00:02.000 --> 00:02.010\nwe went\n \n\n"
        "00:02.010 --> 00:04.000\nwe went\nback<00:03.000><c> home</c>\n"
    )
    words = words_in(media / "a.vtt")
    assert [(word.text, word.start) for word in words] == [("we", 0), ("went", 1.5), ("back", 2.01), ("home", 3)]


def test_limits_are_refused_with_their_cause(media):
    (media / "late.srt").write_text("1\n999:00:00,000 --> 999:00:01,000\nlate\n")
    with (media / "huge.srt").open("wb") as file:
        file.truncate(2**30)
    for name, cause in (("late.srt", "100 hours"), ("huge.srt", "limit of 32 MB")):
        with pytest.raises(hybrid.MediaError, match=cause):
            words_in(media / name)


def test_subtitles_beside_a_video_are_its_words_even_when_added_later(bare, media):
    write_video(media / "Talk.MP4", take(1, 100))
    bare.index(media)
    write_subtitles(media / "talk.fr.srt", "Le barrage est dans la vallée")
    write_subtitles(media / "talk.en.srt", "The dam is in the valley")
    assert bare.index(media).indexed == [str(media / "Talk.MP4")]
    [file] = bare.files()
    assert (file.transcript, file.language, bare.search("said:dams")[0].shot) == ("subtitles", "en, fr", "shot1_1")
    assert len(bare.search("said:barrage")) == 1

    bare.index(media, subtitles="ignore")
    assert bare.search("said:dam") == []


def test_an_embedded_track_is_read(bare, media):
    write_subtitles(media / "words.srt", "Hello there", "a flood is coming", seconds=2)
    with (
        av.open(str(write_video(media / "plain.mkv", take(1, 100)))) as video,
        av.open(str(media / "words.srt")) as words,
        av.open(str(media / "both.mkv"), "w") as output,
    ):
        streams = [output.add_stream_from_template(source.streams[0]) for source in (video, words)]
        for source, stream in zip((video, words), streams, strict=True):
            for packet in source.demux():
                if packet.size:
                    packet.stream = stream
                    output.mux(packet)
    bare.index(media / "both.mkv")
    assert bare.files()[0].transcript == "embedded"
    assert 2 < bare.search("said:flood")[0].time < 3


@pytest.mark.parametrize("kind", ["srt", "vtt"])
def test_a_transcript_written_as_subtitles_reads_back(media, kind):
    words = words_in(SAMPLES / "museum.en.vtt")
    (media / f"a.{kind}").write_text(hybrid.captions(words, kind))
    again = words_in(media / f"a.{kind}")
    assert [word.text for word in again] == [word.text for word in words]
    assert [word.start for word in again] == pytest.approx([word.start for word in words], abs=0.01)


def test_every_public_subtitle_file_is_searchable(bare, data):
    assert not bare.index(data / "subtitles").failed
    languages = {file.path.rpartition("_")[2]: file.language for file in bare.files() if "able_" in file.path}
    assert languages == {f"{code}.vtt": code for code in ("ar", "de", "en", "ja")}
    for file in bare.files():
        words = bare.transcript(file.id)
        longest = max(words, key=lambda word: len(word.text))
        assert not any(mark in word.text for word in words for mark in ("</", "{\\", "-->", "\ufffd")), file.path
        assert file.id in [hit.file for hit in bare.search(hybrid.term("said", longest.text), None)], longest
