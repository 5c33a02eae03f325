import numpy as np
import pytest

import hybrid
from tests.made import SAMPLES, SOUND_RATE, sound_of, write_video

MEETING = """WEBVTT

00:00.000 --> 00:04.000
<v Ada Lovelace>The budget is too small.

00:04.000 --> 00:08.000
<v Bo>Then we cut the travel budget.

00:08.000 --> 00:12.000
<v Ada Lovelace>Travel is what we need.
"""


def said(library, query):
    return sorted(hit.snippet for hit in library.search(query) if hit.match)


def test_words_count_only_where_that_speaker_says_them(bare, media):
    (media / "a.vtt").write_text(MEETING)
    bare.index(media)
    assert len(bare.shots(1)) == 1
    for query in (
        "speaker:bo said:budget",
        "speaker:Bo budget",
        "said:budget | only speaker:bo",
        "speaker:bo | said:budget",
    ):
        assert said(bare, query) == ["Then we cut the travel budget."]
    assert [hit.snippet for hit in bare.search("speaker:bo said:budget", exact=True)] == said(bare, "speaker:bo")
    assert said(bare, 'speaker:ada said:"travel budget"') == said(bare, "speaker:bo said:small") == []
    assert said(bare, "speaker:ada") == ["The budget is too small.", "Travel is what we need."]
    with pytest.raises(hybrid.QueryError, match="Ada Lovelace, Bo"):
        bare.search("speaker:Bob")


def test_a_name_from_the_file_can_be_changed_and_taken_back(bare, media):
    (media / "a.vtt").write_text(MEETING)
    bare.index(media)
    bare.speakers.name(1, "Bo", "Bo Diddley")
    bare.speakers.name(1, "Bo Diddley", "Bo Peep")
    assert [(one.speaker, one.words) for one in bare.speakers.of(1)] == [("Ada Lovelace", 10), ("Bo Peep", 6)]
    assert "Bo Peep" in bare.quotation(bare.search("speaker:peep")[0])
    bare.speakers.name(1, "Bo Peep", "")
    assert [one.speaker for one in bare.speakers.of(1)] == ["Ada Lovelace", "Bo"]
    with pytest.raises(hybrid.UsageError, match="Nobody"):
        bare.speakers.name(1, "Cy", "Di")


def test_each_microphone_is_a_speaker(tmp_path, media):
    first, second = (sound_of(SAMPLES / name, 0, 9) for name in ("morning.mp4", "museum.mp4"))
    silence = np.zeros(9 * SOUND_RATE, np.float32)

    def name_tracks(output):
        for stream, title in zip(output.streams.audio, ("Host", "Guest"), strict=True):
            stream.metadata["title"] = title

    tracks = [np.concatenate([first, silence]), np.concatenate([silence, second])]
    with hybrid.Library(tmp_path / "library", skip="meaning") as library:
        library.index(write_video(media / "a.mka", [], sounds=tracks, prepare=name_tracks, format="matroska"))
        assert {(word.speaker, word.start > 8.9) for word in library.transcript(1)} == {
            ("Host", False),
            ("Guest", True),
        }
        assert (len(said(library, "speaker:guest said:tripod")), said(library, "speaker:host said:tripod")) == (1, [])


def test_voices_are_told_apart_named_and_proposed_elsewhere(tmp_path, media, data, model_copies):
    readers = sorted({path.name.partition("-")[0] for path in (data / "speech/en").glob("*.flac")})[:6:2]
    a, b, c = ([sound_of(path, 0, 7) for path in sorted((data / "speech/en").glob(f"{one}-*"))] for one in readers)
    for name, turns in (("one", [a[0], b[0], a[2], b[2]]), ("two", [c[0], b[3], c[2]])):
        write_video(media / f"{name}.m4a", [], sounds=[np.concatenate([np.pad(turn, (0, 20_000)) for turn in turns])])
    with hybrid.Library(tmp_path / "library", skip="meaning", speaker_model=model_copies / "speakers") as library:
        library.index(media, with_="speakers")
        turns = [library.transcript(1)[run.start].speaker for run in library.reading(1).paragraphs]
        assert turns == ["Speaker 1", "Speaker 2"] * 2
        library.speakers.name(1, "Speaker 2", "Bea")
        assert [one[:2] for one in library.speakers.same_voice(1, "Bea")] == [(2, "Speaker 2")]
        assert library.speakers.same_voice(1, "Speaker 1") == []
        library.index(again="speakers")
        assert [one.speaker for one in library.speakers.of(1)] == ["Speaker 1", "Bea"]
        assert [hit.file for hit in library.search("speaker:bea")] == [1, 1]
