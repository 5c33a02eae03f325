import pytest
from PIL import Image

import hybrid
from hybrid.modalities.descriptors.spaces import DESCRIPTORS
from tests.made import SAMPLES, scores, shots_in

CATS, COFFEE, ROCKETS = {"shot1_2", "shot1_4"}, {"shot1_1", "shot1_5"}, {"shot3_3", "shot3_4"}


def best(library, query, count=2):
    return set(shots_in(library.search(query, count, merge=False)))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("a rocket on the launch pad", ROCKETS),
        ('seen:"a tabby cat"', CATS),
        ("said:photographers", {"shot2_1"}),
        ('text:"short trip"', {"shot3_1"}),
        ("text:0rbit", {"shot3_1"}),
        ("concept:cat", CATS),
        ("looks:shot1_2", CATS),
        ("like:shot1_1", COFFEE),
        ("similar:shot2_2", {"shot2_2", "shot2_4"}),
        ("like:space.mp4@0:08-0:11", ROCKETS),
    ],
)
def test_each_channel_finds_its_shots(library, query, expected):
    assert best(library, query, len(expected)) == expected
    assert all(0 <= score <= 1 for score in scores(library, query).values())


def test_meaning_needs_no_shared_word(library):
    assert library.search('about:"buried treasure of antiquity"', 1)[0].file == 2


def test_words_and_concepts_list_only_matches_and_the_others_rank_everything(library):
    counts = [
        library.query(query).count for query in ("said:coins", "text:orbit", "concept:cat", "seen:cat", "looks:shot1_1")
    ]
    assert counts == [1, 1, 2, 16, 16]
    assert library.query("concept[min=0]:cat").count == 16


def test_a_hit_points_at_its_words(library):
    [hit] = library.search("said:Pompeii")
    word = next(word for word in library.transcript(2) if "Pompeii" in word.text)
    assert hit.time == pytest.approx(word.start, abs=0.01)
    assert [hit.snippet[start:end] for start, end in hit.marks] == ["Pompeii."]


def test_agreement_lifts_and_silence_costs_nothing(library):
    both = library.search("a cup of coffee")[0]
    assert both.shot == "shot1_1"
    assert both.score > max(both.channels["said"], both.channels["seen"])
    plain, seen = (library.search(hybrid.term(field, "a rocket lifting off"))[0] for field in ("", "seen"))
    assert (plain.shot, plain.score) == (seen.shot, pytest.approx(seen.score, abs=0.05))


def test_a_question_is_answered_by_words_before_pictures(library):
    found = library.search("what does the cat know?", merge=False)
    assert found[0].shot == "shot1_3"
    assert set(shots_in(found[:5])) >= CATS


def test_what_is_absent_is_no_good_match_but_still_ranked(library):
    results = library.query("a giraffe playing tennis")
    assert (results.matches, results.count, results.hits(1)[0].match) == (0, 16, False)


def test_examples_from_outside_the_library(library, media):
    Image.fromarray(next(hybrid.pictures_from(str(SAMPLES / "morning.mp4"), 7, 999))[2]).save(media / "my cat.jpg")
    (media / "copy.mp4").write_bytes((SAMPLES / "space.mp4").read_bytes())
    for field in ("looks", "like", "similar"):
        assert best(library, hybrid.term(field, str(media / "my cat.jpg"))) == CATS
    assert best(library, f"similar:{media}/copy.mp4@15-20") == {"shot3_4", "shot3_5"}


def test_any_and_all_of_several_examples(library):
    first, second = (scores(library, f"looks[frames=key]:{shot}") for shot in ("shot1_2", "shot3_3"))
    for match, combine in (("any", max), ("all", min)):
        both = scores(library, f"looks[frames=key,match={match}]:shot1_2,shot3_3")
        assert both == pytest.approx({shot: combine(first[shot], second[shot]) for shot in first}, abs=1e-4)


def test_each_descriptor_is_searchable_alone_and_in_any_weighting(library):
    alone = {name: scores(library, f"looks[{name}=1,frames=key]:shot2_1") for name in (*DESCRIPTORS, "combined")}
    assert all(found["shot2_1"] == pytest.approx(1, abs=0.01) for found in alone.values())
    mixed = scores(library, "looks[color=3,edge=1,frames=key]:shot2_1")
    assert mixed == pytest.approx({s: alone["color"][s] ** 0.75 * alone["edge"][s] ** 0.25 for s in mixed}, abs=1e-3)


def test_a_like_hit_says_which_concepts_it_shares(library):
    assert "cat" in library.search("like:shot1_2", 2)[1].reasons["like"]


def test_filters_alone_list_shots_unmerged_and_in_order(library):
    assert shots_in(library.search("file:*M*.MP4 file:samples/*", None))[:6] == [
        *(f"shot1_{n}" for n in range(1, 6)),
        "shot2_1",
    ]
    assert {hit.file for hit in library.search("cat file:space*", None)} == {3}


def test_no_score_depends_on_what_the_indexes_held_before(library, monkeypatch):
    # The real allowance for a library's size is flat below a hundred frames.
    monkeypatch.setattr("hybrid.scoring.calibration.luck", lambda count: -10 / (count + 5))
    queries = (
        "cat seen:cat about:pets said:cat text:coins concept:cat like:shot1_2 similar:shot1_2 looks:shot1_2".split()
    )
    queries += ["seen:cat | more shot1_2", "said:coffee | more shot1_1", "about:pets | more shot1_2"]
    before = [scores(library, query) for query in queries]
    for wrong in ("Chelsea", "Pompeii"):
        library.correct(wrong, "Zed")
        library.snapshot()
        library.undo_correction(library.corrections()[0].id)
    assert not library.snapshot().live.all()
    for query, expected in zip(queries, before, strict=True):
        assert scores(library, query) == pytest.approx(expected, abs=1e-3), query
