import pytest

from hybrid.concepts import neighbours
from hybrid.modalities.picture import embeddings
from hybrid.scoring import frames, stored_frames
from tests.made import SAMPLES, scores, shots_in, sound_of, take, write_subtitles, write_video

OLD, NEW = "seen:cat file:m*.mp4", "looks:shot3_3"


@pytest.mark.parametrize(
    ("stage", "rule", "widens"),
    [
        ("", lambda old, new: (old + new) / 2, False),
        ("avg", lambda old, new: (old + new) / 2, False),
        ("3*", lambda old, new: (old + 3 * new) / 4, False),
        ("all", min, False),
        ("rerank", lambda old, new: new, False),
        ("sum", lambda old, new: (old + new) / 2, True),
        ("any", max, True),
        ("new", lambda old, new: new, True),
    ],
)
def test_stages_combine_as_the_paper_says(library, stage, rule, widens):
    old, new = scores(library, OLD), scores(library, NEW)
    expected = {shot: rule(old.get(shot, 0), new[shot]) for shot in (new if widens else old)}
    query = f"{OLD} | {stage} {NEW}".replace("* ", "*")
    assert scores(library, query) == pytest.approx(expected, abs=1e-5)
    assert scores(library, query, exact=True) == pytest.approx(expected, abs=1e-5)


def test_a_sum_is_divided_by_its_rounds(library):
    parts = [scores(library, f"seen:{thing}") for thing in ("cat", "rocket", "coins")]
    expected = {shot: sum(part[shot] for part in parts) / 3 for shot in parts[0]}
    assert scores(library, "seen:cat | sum seen:rocket | sum seen:coins") == pytest.approx(expected, abs=1e-5)


def test_only_not_and_top_leave_scores_alone(library):
    whole, cats = scores(library, NEW), scores(library, "concept:cat")
    assert scores(library, f"{NEW} | only concept:cat") == {shot: whole[shot] for shot in cats}
    assert scores(library, f"{NEW} | not concept:cat") == {shot: whole[shot] for shot in whole.keys() - cats}
    assert scores(library, f"{NEW} | top 3") == dict(list(whole.items())[:3])


def confidence(library, name):
    return scores(library, f"concept[min=0]:{name}")


def test_the_papers_parallel_search_for_nature(library):
    outdoors, water, sky = (confidence(library, name) for name in ("outdoors", "water", "sky"))
    found = scores(library, "0.5*concept:outdoors 0.25*concept:water 0.25*concept:sky")
    assert set(found) == {shot for shot in sky if max(outdoors[shot], water[shot], sky[shot]) >= 0.5} >= {"shot3_3"}
    assert found == pytest.approx({shot: 0.5 * outdoors[shot] + 0.25 * (water[shot] + sky[shot]) for shot in found})


def test_the_papers_sequential_search(library):
    outdoors, face, water = (confidence(library, name) for name in ("outdoors", "face", "water"))
    found = scores(library, "concept:outdoors | not concept:faces | not concept:water")
    assert set(found) == {shot for shot in face if outdoors[shot] >= 0.5 > max(face[shot], water[shot])} != set()
    assert face["shot3_6"] > 0.5 > face["shot3_3"]


def test_the_papers_beach_search(library):
    steps = ["concept:outdoors", "concept:sky", "looks:shot3_3", "concept:water", "looks:shot3_4", "looks:shot3_3"]
    expected = scores(library, steps[0])
    for step in steps[1:]:
        new = scores(library, step.replace("concept:", "concept[min=0]:"))
        expected = {shot: (score + new[shot]) / 2 for shot, score in expected.items()}
    assert scores(library, " | ".join(steps)) == pytest.approx(expected, abs=1e-5)
    assert max(expected, key=expected.get) == "shot3_3"


def test_then_crosses_channels_and_spans_both_parts(library):
    [hit] = library.search('said:"let me show you" | then seen:galaxies within 20s')
    assert (hit.shot, round(hit.start), hit.end) == ("shot3_3", 7, 22)
    assert set(hit.channels) == {"said", "seen"}
    assert library.search('said:"let me show you" | then seen:galaxies within 3s') == []
    assert library.search("said:galaxies | then said:shuttle") == []
    assert library.search("said:espresso | then said:photographer within 1h") == []


def test_feedback_on_pictures(library):
    before, after = (scores(library, "seen:breakfast" + more) for more in ("", " | more shot1_2 | less shot1_1"))
    assert list(after)[:2] == ["shot1_2", "shot1_4"]
    assert after["shot1_5"] < before["shot1_5"]


def test_feedback_on_words_reaches_shots_without_the_query(bare, media):
    lines = ("The dam held the reservoir and its turbines", "A cake needs flour", "Turbines below the reservoir")
    for number, line in enumerate(lines):
        write_subtitles(media / f"{number}.srt", line)
    bare.index(media)
    assert shots_in(bare.search("said:dam | more shot1_1")) == ["shot1_1", "shot3_1"]


def test_a_hit_lies_in_its_shot_and_files_can_be_limited(library):
    [hit], [shot] = (library.search("seen:rocket", 1, merge=merge) for merge in (True, False))
    assert (hit.shot, hit.score) == (shot.shot, shot.score)
    assert shot.start <= hit.start <= hit.time < hit.end <= shot.end
    assert sorted(hit.file for hit in library.search("seen:cat", group="file")) == [1, 2, 3]
    assert sorted(hit.file for hit in library.search("seen:cat", per_file=2, merge=False)) == [1, 1, 2, 2, 3, 3]


def test_unchanged_stages_are_reused_until_the_library_changes(library):
    library.query("seen:cat | not said:dawn")
    assert [stage.reused for stage in library.query("seen:cat | not said:dawn | top 2").stages] == [True, True, False]
    library.correct("dawn", "dusk")
    assert [stage.count for stage in library.query("seen:cat | not said:dawn").stages] == [16, 16]


def test_a_large_library_uses_the_graph_and_keeps_up_with_its_concepts(library, monkeypatch):
    for module in (frames, stored_frames, embeddings, neighbours):
        monkeypatch.setattr(module, "LARGE", 8)
    monkeypatch.setattr(neighbours, "_PROPOSED", (5, 1))
    monkeypatch.setattr("hybrid.api.library._MAY_NEED_A_GRAPH", 8)

    depths = iter(range(2, 5))  # a repeated query would be answered from memory

    def search():
        results = library.query("like[frames=key]:shot1_2", depth=next(depths), merge=False)
        assert set(shots_in(results.hits(2))) == {"shot1_2", "shot1_4"}
        return results.stages[0].access["like"]

    library.index([])
    assert search() == "graph"
    library.concepts.add("whiskers")
    assert search() == "scan"
    library.index([])
    assert search() == "graph"


def test_then_does_not_reach_into_the_next_file(bare, media):
    write_subtitles(media / "a.srt", "first the heron")
    write_subtitles(media / "b.srt", "an otter before the heron")
    bare.index(media)
    assert bare.search("said:heron | then said:otter within 60s") == []
    assert len(bare.search("said:first | then said:heron within 60s")) == 1


def test_not_drops_a_film_that_was_never_listened_to(bare, media):
    write_video(media / "unheard.mp4", take(1, 25), sounds=[sound_of(SAMPLES / "space.mp4", 2, 3)])
    write_subtitles(media / "talk.srt", "about herons")
    bare.index(media)
    results = bare.query("file:* | not said:otters")
    assert [hit.path for hit in results.hits(None)] == [str(media / "talk.srt")]
    assert "1 of 2 files" in results.notes[0]


def test_date_filters_leave_out_a_file_with_no_date_and_say_so(bare, media):
    write_subtitles(media / "undated.srt", "about herons")
    write_video(media / "2019-05-21.mp4", take(1, 25))
    bare.index(media)
    for query in ("before:2020", "after:2018"):
        results = bare.query(query)
        assert [hit.path for hit in results.hits(None)] == [str(media / "2019-05-21.mp4")]
        assert "1 of 2 files has no date" in results.notes[0]
