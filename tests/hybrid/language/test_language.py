import importlib.util

import pytest
lazy import spacy

from hybrid.language.codes import language_code
from hybrid.language.scripts import folded
from hybrid.language.tables import guess_language
from hybrid.language.tokens import tokenise
from tests.made import shots_in, write_subtitles


def terms(text, language="en"):
    return [token.term for token in tokenise(text.split(), language) if token.term]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "The children were running through flooded streets, and they couldn't find the geese or their houses."),
        ("de", "Die Kinder liefen durch die Gassen und suchten keine Hunde"),
    ],
)
def test_the_stored_tables_give_the_terms_that_spacy_does(language, text):
    nlp = spacy.blank(language)
    nlp.add_pipe("lemmatizer", config={"mode": "lookup"})
    nlp.initialize()
    lemmas = [token.lemma_.lower() for token in nlp(text) if token.is_alpha and not token.is_stop]
    assert terms(text, language) == lemmas


@pytest.mark.parametrize(
    ("typed", "spoken"),
    [
        ("2016", "twenty sixteen"),
        ("2016", "two thousand and sixteen"),
        ("1,500", "one thousand five hundred"),
        ("CAFE", "café"),
        ("U.S.A.", "USA"),
        ("dog’s", "dog's"),
    ],
)
def test_spellings_of_one_thing_are_one_term(typed, spoken):
    assert terms(typed) == terms(spoken) != []


def test_languages_are_told_by_their_words_or_script():
    texts = {
        "en": "We are going to look at the dam and what it does for the people who live here",
        "fr": "Nous allons voir le barrage et ce qu'il fait pour les gens qui vivent dans la vallée",
        "ja": "今日はダムを見に行きます",
    }
    assert [guess_language(text.split()) for text in texts.values()] == list(texts)


def test_a_language_without_spaces_is_searchable(bare, media):
    write_subtitles(media / "a.srt", "今日は東京でダムを見に行きます", "明日は京都のお寺に行きます", seconds=20)
    bare.index(media)
    assert shots_in(bare.search("said:京都")) == ["shot1_2"]


def test_a_phrase_is_found_across_cues_and_windows_and_comes_first(bare, media):
    filler = "one plain filler word here"
    write_subtitles(media / "a.srt", filler, "they began the water", "project last spring", filler, seconds=20)
    write_subtitles(media / "b.srt", "project or water, water and a project")
    bare.index(media, window=9, overlap=0)
    first, *rest = bare.search('said:"water project"', merge=False)
    assert (first.shot, round(first.time)) == ("shot1_2", 34)
    [saying] = bare.search('said:"water project"', 1)
    assert [saying.snippet[start:end] for start, end in saying.marks] == ["water", "project"]
    assert "shot2_1" in shots_in(rest)


def test_stop_words_alone_are_found_as_a_phrase(bare, media):
    write_subtitles(media / "a.srt", "not to say or be", "To be, or not to be", seconds=20)
    bare.index(media)
    assert shots_in(bare.search('said:"to be or not to be"')) == ["shot1_2"]


def test_a_tagger_decides_lemmas_by_part_of_speech(bare, media, tmp_path):
    pipeline = "en_core_web_sm"
    if not importlib.util.find_spec(pipeline):
        nlp = spacy.blank("en")
        nlp.add_pipe("attribute_ruler").add([[{"LOWER": "leaves"}]], {"POS": "NOUN", "LEMMA": "leaf"})
        nlp.to_disk(pipeline := str(tmp_path / "pipeline"))
    write_subtitles(media / "a.srt", "The leaves of the tree are red")
    bare.index(media, nlp=pipeline)
    assert shots_in(bare.search("said:leaf")) == shots_in(bare.search("said:leaves")) == ["shot1_1"]
    assert bare.search("said[words=exact]:leave") == []


@pytest.mark.parametrize(
    ("traditional", "simplified"),
    [("開會", "开会"), ("這裡", "这里"), ("看著", "看着"), ("頭髮", "头发"), ("什麼", "什么")],
)
def test_traditional_and_simplified_chinese_are_one_term(traditional, simplified):
    assert terms(traditional, "zh") == terms(simplified, "zh") != []


def test_folding_any_han_character_twice_changes_nothing_more():
    once = folded("".join(map(chr, range(0x3400, 0xA000))))
    assert folded(once) == once


@pytest.mark.parametrize(
    ("code", "tags"),
    [
        ("no", "no nb nob nor nb-NO"),
        ("jv", "jv jav jw"),
        ("tl", "tl tgl fil fil-PH"),
        ("he", "he iw heb"),
        ("id", "id in ind"),
        ("zh", "zh cmn chi zh-Hant"),
        (None, "und mul zxx sdh forced"),
    ],
)
def test_every_name_of_a_language_gives_one_code(code, tags):
    assert {language_code(tag) for tag in tags.split()} == {code}


def test_norwegian_has_spacys_tables_under_whispers_name():
    words = "Vi skal se på demningen og hva den gjør for dem som bor her, men det er ikke noe å være redd for"
    assert guess_language(words.split()) == "no"
    assert terms("og demning", "no") == ["demning"]
