import pytest

from tui.actions import ACTIONS
from tui.completion import completions
from tui.pipeline import Pipeline


def test_a_stage_that_is_off_survives_typing():
    pipeline = Pipeline().typed("a | not said:b | top 5").switched(1).typed("c | top 9")
    assert (pipeline.text, pipeline.switched(1).text) == ("c | top 9", "c | not said:b | top 9")


def test_a_stage_that_needs_a_list_gets_every_shot_when_it_leads():
    pipeline = Pipeline().typed("a | not said:b")
    assert pipeline.moved(1, 0).text == "file:* | not said:b | a"
    assert pipeline.moved(1, 0).moved(0, 1) == pipeline


def test_feedback_gathers_in_one_round_and_a_shot_changes_sides():
    pipeline = Pipeline().typed("a")
    for side, shot in (("more", "x"), ("less", "y"), ("more", "z"), ("more", "y")):
        pipeline = pipeline.with_feedback(side, shot)
    assert pipeline.text == "a | more x,z,y"


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("a 0.5*con", "a 0.5*concept:"),
        ("a | re", "a | rerank "),
        ("concept:sk", "concept:sky "),
        ("file:tal", 'file:"my talk.mp4" '),
        ("like:shot1_1,my", 'like:shot1_1,"my folder/'),
        ('like:"my folder/', 'like:"my folder/a.jpg" '),
    ],
)
def test_completions(tmp_path, monkeypatch, typed, completed):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my folder").mkdir()
    (tmp_path / "my folder/a.jpg").touch()
    first = completions(typed, {"concept": {"desk": "", "sky": ""}}, ["my talk.mp4"])[0]
    assert typed[: len(typed) - first.replaces] + first.text == completed


def test_no_key_has_two_meanings_on_the_search_screen():
    keys = [
        key
        for place in ("Judging", "A moment", "Search", "Everywhere")
        for a in ACTIONS[place]
        for key in a.keys.split(",")
    ]
    keys.remove("r")  # judging borrows it, and R still reads
    assert len(keys) == len(set(keys))
