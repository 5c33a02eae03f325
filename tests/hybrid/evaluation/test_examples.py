import json

import pytest

import hybrid
from hybrid import Example, evaluation
from hybrid.evaluation import Judgements, Run, Topic
from tests.made import SAMPLES

CAT = Topic("1", "a cat", (Example("morning.mp4", 6, 9),))


def ranking(*shots):
    return [(shot, 1 / rank) for rank, shot in enumerate(shots, 1)]


@pytest.mark.parametrize("method", evaluation.METHODS)
def test_no_method_finds_the_example_that_it_was_given(library, method):
    whole = evaluation.run_topics(library, [CAT], method, depth=4, keep_examples=True)
    run = evaluation.run_topics(library, [CAT], method, depth=3)
    assert (run.examples, whole.examples) == ({"1": ["shot1_2"]}, {})
    assert run.rankings["1"] == [entry for entry in whole.rankings["1"] if entry[0] != "shot1_2"][:3]


def test_only_examples_in_the_library_are_shots(library):
    topics = [
        Topic("1", "", (Example("morning.mp4", 4, 6), Example("shot1_2"))),
        Topic("2", "", (Example("gone.jpg"),)),
    ]
    assert evaluation.example_shots(library, topics) == {"1": ["shot1_1", "shot1_2"]}


def test_an_example_is_neither_found_nor_missed_in_any_run_of_a_comparison():
    judgements = Judgements({"1": {"example": 1, "other": 1}, "2": {"only": 1}})
    own = Run("own", {"1": ranking("wrong", "other"), "2": []}, examples={"1": ["example"], "2": ["only"]})
    saved = Run("saved", {"1": ranking("example", "wrong", "worse", "other"), "2": ranking("only")})
    comparison = evaluation.compare(judgements, [own, saved], ["map"])
    assert comparison.topics == {"1": {"own": 1 / 2, "saved": pytest.approx(1 / 3)}}
    assert comparison.notes[:2] == [
        "The topics' own example shots (2) are not scored.",
        "These topics are not scored, since their only relevant shots are their examples: 2.",
    ]
    with pytest.raises(hybrid.UsageError, match="--keep-examples"):
        evaluation.evaluate(Judgements({"2": {"only": 1}}), own)


def test_a_known_item_that_is_an_example_is_not_asked_for():
    judgements = Judgements({"1": {"a": 1, "b": 1}}, items={"1": [{"a"}, {"b"}]})
    run = Run("run", {"1": ranking("b")}, examples={"1": ["a"]})
    assert evaluation.evaluate(judgements, run, ["known_recall"]).overall == {"known_recall": 1}


def test_a_saved_run_scores_as_the_method_does(library, command, tmp_path):
    topics, judgements = SAMPLES / "topics.tsv", SAMPLES / "judgements.csv"
    made = command("run", topics, "--method", "cbr")
    (tmp_path / "cbr.run").write_text(made.stdout)
    assert "Left out 7 example shots" in made.stderr
    scored = command("eval", judgements, tmp_path / "cbr.run", "--topics", topics, "-m", "map", "-f", "json")
    compared = command("compare", topics, judgements, "--method", "cbr", "-f", "json")
    assert json.loads(scored.stdout)[0]["value"] == json.loads(compared.stdout)[0]["map"]
    assert "their examples: 5, 7." in scored.stderr


def test_a_run_that_found_only_its_example_is_not_taken_for_one_of_other_shots():
    judgements = Judgements({"1": {"a": 1, "b": 1}})
    runs = [Run("own", {"1": ranking("c")}, examples={"1": ["a"]}), Run("foreign", {"1": ranking("x")})]
    notes = evaluation.compare(judgements, runs).notes
    assert [note.partition(":")[0] for note in notes if "same shot reference" in note] == ["foreign"]
