import pytest
from hypothesis import given
from hypothesis import strategies as st

import hybrid
from hybrid import Word
from hybrid.language.sentences import sentences
from tests.made import take, write_subtitles, write_video

LINES = (
    "Good evening to you all. Copyright protects",
    "your work against use. Use it well,",
    "and use it often. Ask Dr. Jones about tea.",
    "Tea is served. Coffee is not. Tea is free.",
)


@pytest.fixture
def talk(bare, media):
    """Four shots of four seconds, with a line in each."""
    write_video(media / "my talk.mp4", [frame for seed in range(4) for frame in take(seed, 100)])
    write_subtitles(media / "my talk.srt", *LINES)
    bare.index(media)
    assert len(bare.shots(1)) == 4
    return bare


def matches(library, query, **options):
    return [hit for hit in library.search(query, **options) if hit.match]


@pytest.mark.parametrize("query", ['said:"protects your work against use"', '"protects your work"'])
def test_a_quotation_across_a_cut_is_one_hit_of_its_sentence(talk, query):
    [hit] = matches(talk, query)
    assert hit.snippet == talk.said_in(hit) == "Copyright protects your work against use."
    assert 2 < hit.start < hit.words[0] < 4 < hit.words[1] < hit.end < 7
    assert talk.query(query).count_matches() == 1


def test_words_that_are_never_said_together_do_not_match(talk):
    assert talk.search('said:"evening coffee"')
    assert matches(talk, 'said:"evening coffee"') == []
    assert [hit.snippet for hit in matches(talk, 'said:"work protects"')] == [
        "Copyright protects your work against use."
    ]


def test_each_sentence_with_the_word_is_one_hit(talk):
    assert sorted(hit.snippet for hit in matches(talk, "said:tea")) == [
        "Ask Dr. Jones about tea.",
        "Tea is free.",
        "Tea is served.",
    ]
    assert sorted(hit.snippet for hit in matches(talk, "said:use"))[1:] == ["Use it well, and use it often."]


def test_without_merging_hits_are_whole_shots(talk):
    assert sorted((hit.start, hit.end) for hit in talk.search("said:tea", merge=False)) == [(8, 12), (12, 16)]


def test_then_spans_both_sayings(talk):
    [hit] = matches(talk, "said:evening | then said:jones")
    assert hit.snippet.startswith("Good evening")
    assert hit.snippet.endswith("about tea.")


@pytest.mark.parametrize(
    ("query", "places"),
    [
        ("shot1_2", [(4, 8)]),
        ("shot1_3, shot1_1", [(8, 12), (0, 4)]),
        ("my talk.mp4@0:03-0:09.5", [(3, 9.5)]),
        ('"my talk.mp4"@3-5 shot1_4', [(3, 5), (12, 16)]),
        ("my talk.mp4@0:05", [(4, 8)]),
        ("my talk.mp4@0:15-9:00", [(15, 16)]),
    ],
)
def test_a_place_as_a_query_is_that_place(talk, query, places):
    assert [(hit.start, hit.end) for hit in talk.search(query)] == places


@pytest.mark.parametrize(
    ("query", "cause"),
    [("shot9_9", "no shot"), ("other.mp4@1-2", "no file"), ("my talk.mp4@5:00-5:01", "ends at 0:16")],
)
def test_a_place_that_is_not_there_is_a_mistake(talk, query, cause):
    with pytest.raises(hybrid.QueryError, match=cause):
        talk.search(query)


@pytest.mark.parametrize("query", ["tea @5", "tea @5-3", "tea shotgun_2", "tea me@example.org"])
def test_what_only_resembles_a_place_is_text(talk, query):
    assert "tea" in talk.search(query)[0].snippet.lower()


def test_a_hit_for_words_and_a_picture_covers_both(library):
    both, said = library.search("seen:coins said:pompeii")[0], library.search("said:pompeii")[0]
    seen = next(hit for hit in library.search("seen:coins") if hit.shot == both.shot)
    assert (both.start, both.end) == (min(seen.start, said.start), max(seen.end, said.end)) != (said.start, said.end)


def test_a_picture_hit_leaves_out_the_rest_of_a_long_take(data, tmp_path):
    with hybrid.Library(tmp_path, skip="ocr,speech") as library:
        library.index(data / "footage/intel_one-by-one-person-detection.mp4")
        hit = library.search("an empty room")[0]
    empty = [(0, 6.5), (19, 23), (44, 51), (69, 75), (86, 93), (119, 124), (135, 140)]
    assert any(start <= hit.start and hit.end <= end for start, end in empty)


def test_a_words_picture_is_from_its_own_shot(talk):
    assert talk.thumbnail(1, 4.1) == talk.thumbnail(1, talk.shots(1)[1].keyframe) != talk.thumbnail(1, 3.9)


timed_words = st.lists(
    st.tuples(st.sampled_from(["a", "Dr.", "end.", "why?", "so,", "猫。"]), st.floats(0, 3), st.floats(0.05, 1)),
    max_size=200,
)


@given(timed_words)
def test_sentences_hold_every_word_once_and_their_times_hold_no_other(drawn):
    words, time = [], 0
    for text, pause, length in drawn:
        words.append(Word(time := time + pause, time := time + length, text))
    reading = hybrid.Reading(words)
    assert [at for run in sentences(words) for at in run] == list(range(len(words)))
    assert all(reading.between(*reading.times(run)) == run for run in reading.sentences)
    assert " ".join(cue.text for cue in hybrid.cues_of(words)).replace(" ", "") == "".join(word.text for word in words)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.vtt", "WEBVTT\n\n00:00.000 --> 00:04.000\n<v Ana>Is it raining? <v.loud Bo Li>It is.\n"),
        (
            "a.ass",
            "[Events]\nDialogue: 0,0:00:00.00,0:00:02.70,D,Ana,0,0,0,,Is it raining?\n"
            "Dialogue: 0,0:00:02.70,0:00:04.00,D,Bo Li,0,0,0,,It is.\n",
        ),
    ],
)
def test_a_transcript_as_text_has_times_and_speakers(command, media, name, text):
    (media / name).write_text(text)
    printed = command("transcript", media / name, "--format", "txt").stdout
    assert printed == "[0:00] Ana\nIs it raining?\n\n[0:02] Bo Li\nIt is.\n"


def test_finding_in_a_recording_ignores_case_accents_and_punctuation():
    reading = hybrid.Reading(
        [Word(at, at + 1, text) for at, text in enumerate("Un café, noir. Le décafé gate keepers".split())]
    )
    assert (reading.find("CAFE noir"), reading.find("cafe"), reading.find("gatekeeper")) == (
        [range(1, 3)],
        [range(1, 2)],
        [range(5, 7)],
    )
