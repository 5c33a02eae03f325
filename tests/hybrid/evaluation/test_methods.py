import pytest

import hybrid
from hybrid import evaluation
from hybrid.evaluation import Topic
from tests.made import SAMPLES

TOPICS = evaluation.read_topics(SAMPLES / "topics.tsv")


@pytest.mark.parametrize(
    ("method", "least"), [("asr", 0.3), ("cbr", 0.8), ("mbr", 0.9), ("visual", 0.9), ("hybrid", 0.9)]
)
def test_each_method_answers_the_worked_example_and_repeats_exactly(library, method, least):
    run = evaluation.run_topics(library, TOPICS, method, keep_examples=True)
    judgements = evaluation.read_judgements(SAMPLES / "judgements.csv", library)
    assert evaluation.evaluate(judgements, run, ["map"]).overall["map"] >= least
    with hybrid.Library(library.path) as again:
        assert evaluation.run_topics(again, TOPICS, method, keep_examples=True).text() == run.text()
    assert any("subtitles were used in place of" in note for note in run.notes) == (method == "asr")


def test_a_topics_text_is_never_syntax():
    query = evaluation.method_query("said:{text} | top 5", Topic("1", 'x" | not file:* {id}'))
    assert [stage.argument for stage in query.stages] == [hybrid.Term("said", 'x" | not file:* {id}'), 5]


def test_a_topic_without_an_example(library):
    topics = [Topic("1", "a cat")]
    assert evaluation.run_topics(library, topics, "cbr").notes == ["cbr cannot answer topic 1: it has no example"]
    assert evaluation.run_topics(library, topics, "mbr").rankings["1"][0][0] in ("shot1_2", "shot1_4")


def test_simulated_feedback_is_scored_on_unseen_shots(library):
    topics, judgements, seen = [Topic("1", "breakfast")], evaluation.Judgements({"1": {"shot1_2": 1, "shot1_4": 1}}), {}
    run = evaluation.run_topics(library, topics, "asr", feedback=judgements, looked_at=1, seen=seen)
    rest, left = evaluation.unseen_only(run, judgements, seen)
    assert (seen, left.relevance) == ({"1": ["shot1_2"]}, {"1": {"shot1_4": 1}})
    assert "shot1_4" in dict(rest.rankings["1"])


def test_a_library_is_a_pyterrier_stage(library):
    ranked = (evaluation.terrier_stage(library, "visual") % 2).search("a cat")
    assert set(ranked["docno"]) == {"shot1_2", "shot1_4"}


def test_time_ranges_need_only_something_that_has_shots(tmp_path):
    class Film:
        id, provisional = 1, False

        def file_named(self, name, place):
            return self if name == "film" else None

        def shots(self, file):
            return [hybrid.Shot(f"s{at}", 4.0 * at, 4.0 * at + 4, 0, "cut", 0, 0) for at in range(4)]

    (tmp_path / "ranges").write_text("topic,file,start,end\n1,film,3.8,12.2\n2,film,4,4\n")
    assert evaluation.read_judgements(tmp_path / "ranges", Film()).relevance == {
        "1": {"s1": 1, "s2": 1},
        "2": {"s1": 1},
    }
