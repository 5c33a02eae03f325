import pytest

import hybrid
from hybrid.language.queries import Description, described, language_of_query
from hybrid.scoring import calibration
from tests.made import write_subtitles

ENGLISH = (
    "We came to the land of the gate keepers.",
    "The horizon is crooked, so straighten it.",
    "Then Kathryn spoke to Mr. Nguyen about the copyright.",
    "A horse stood by the lighthouse.",
    "You cannot live without water for long.",
    "The train to the airport leaves every ten minutes.",
    "Bake the bread in a hot oven for half an hour.",
)
FRENCH = (
    "Le médecin recommande de dormir huit heures chaque nuit pour rester en bonne santé.",
    "Les impôts vont augmenter l'année prochaine, a annoncé le gouvernement.",
)


@pytest.fixture
def talk(bare, media):
    write_subtitles(media / "a.srt", *ENGLISH, seconds=20)
    bare.index(media)
    return bare


@pytest.mark.parametrize(
    ("query", "heard"),
    [
        ("said:gatekeepers", "gate keepers"),
        ('said:"land of the gatekeepers"', "gate keepers"),
        ('said:"light house"', "lighthouse"),
        ("said:Catherine", "kathryn"),
        ("said:copywrite", "copyright"),
        ("said:horizno", "horizon"),
        ("how to strighten a croked horizon", "straighten, crooked"),
    ],
)
def test_what_stood_in_is_found_and_shown(talk, query, heard):
    hit = talk.search(query)[0]
    assert sorted(hit.heard.split(", ")) == sorted(heard.split(", "))
    assert heard.split()[-1] in hit.snippet[hit.marks[0][0] : hit.marks[-1][1]].lower()


def test_a_slip_matches_and_another_real_word_is_only_listed(talk):
    assert [[hit.match for hit in talk.search(f"said:{word}", 1)] for word in ("gatekeepers", "horizno", "house")] == [
        [True],
        [True],
        [False],
    ]


def test_exact_words_come_first_and_can_be_asked_for(talk, media):
    write_subtitles(media / "b.srt", "Long ago and far away, among many other people, there were gatekeepers.")
    write_subtitles(media / "c.srt", "Gate keepers, gate keepers, gate keepers.")
    talk.index(media)
    assert [hit.heard for hit in talk.search("said:gatekeepers")] == ["", "gate keepers", "gate keepers"]
    assert len(talk.search("said[words=exact]:gatekeepers")) == 1
    assert "words=exact" in str(hybrid.evaluation.method_query("asr", hybrid.evaluation.Topic("1", "gatekeepers")))


def test_a_removed_recording_lends_no_words(talk, media):
    write_subtitles(media / "b.srt", "Nothing else is here.")
    talk.index(media)
    talk.remove(talk.find_files([str(media / "a.srt")]))
    assert talk.search("said:horizno") == []


def test_spelling_is_forgiven_in_other_alphabets(bare, media):
    bare.index(write_subtitles(media / "a.srt", "Мы долго говорили о том, что библиотека уже закрыта."))
    assert bare.search("said:библеотека")[0].heard == "библиотека"


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("forest without the rabbit", Description("forest", ("the rabbit",))),
        ("a street with no cars or people at night", Description("a street at night", ("cars", "people"))),
        ("animals except for cats", Description("animals", ("cats",))),
        ("no people", Description("", ("people",))),
        ("an empty room", Description("an empty room", ("people",))),
        ("an empty glass", Description("an empty glass")),
        ("a no entry sign", Description("a no entry sign")),
        ("a piano nocturne", Description("a piano nocturne")),
    ],
)
def test_how_descriptions_are_read(text, read):
    assert described(text, {"people"}) == read


def test_without_leaves_a_picture_out_unless_it_is_quoted(library):
    cat = library.search("seen:cat")[0].shot
    results = library.query("an animal or a drink without a cat")
    assert results.readings == ["pictures of an animal or a drink that do not show a cat"]
    assert dict(library.query('seen:"an animal without a cat"').ranking(99))[cat] < 0.1
    assert library.query('"an animal without a cat"').readings == []


@pytest.mark.parametrize(
    ("text", "is_english"),
    [
        ("comment changer la couleur du texte ?", False),
        ("wie verschiebe ich Text?", False),
        ("¿cómo muevo el texto?", False),
        ("как испечь хлеб", False),
        ("red car acident", True),
        ("Leonardo da Vinci", True),
        ("men die in the war", True),
        ("a café in Paris", True),
        ("asdfgh qwerty", True),
    ],
)
def test_only_a_plainly_foreign_query_calls_for_another_model(text, is_english):
    assert (language_of_query(text, lambda form: False) == "en") == is_english


def test_meaning_is_found_across_languages_both_ways(tmp_path, media):
    for number, line in enumerate(ENGLISH):
        write_subtitles(media / f"{number}.en.srt", line)
    for number, line in enumerate(FRENCH):
        write_subtitles(media / f"f{number}.fr.srt", line)
    with hybrid.Library(tmp_path / "library") as library:
        assert not library.index(media).partial
        for query, line in {
            "the government will raise taxes": FRENCH[1],
            'about:"how much sleep is healthy"': FRENCH[0],
            "combien de temps faut-il cuire le pain au four ?": ENGLISH[6],
            "wann fährt der Zug zum Flughafen?": ENGLISH[5],
            "live without water": ENGLISH[4],
        }.items():
            hit = library.search(query)[0]
            assert (hit.snippet, hit.match) == (line, True), query


@pytest.mark.parametrize("query", ["asdfgh qwerty", "a car chase", "how do I file my tax return"])
def test_what_is_not_there_does_not_match(library, query):
    assert library.query(query).matches == 0


def test_plain_text_scores_the_same_in_a_later_stage(library):
    alone = dict(library.query("a cat at dawn").ranking(99))
    assert all(
        score == pytest.approx(alone[shot])
        for shot, score in library.query("said:coins | rerank a cat at dawn").ranking(9)
    )


def test_thresholds_grow_with_the_library_but_not_for_ever():
    levels = [calibration.PICTURE.among(count) for count in (1, 100, 1000, 10**7, 10**9)]
    assert levels[0] == levels[1] < levels[2] < levels[3] == levels[4]
