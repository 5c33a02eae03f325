import csv
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hybrid
from hybrid import evaluation
from hybrid.evaluation import Judgements, Run
from hybrid.evaluation.comparison import holm, randomisation_p

NOT_OFFERED = {"runid", "relstring", "rbp", "rbp_resid", "unj"}


def run_of(name="run", **rankings):
    return Run(name, {topic: [(shot, -rank) for rank, shot in enumerate(shots)] for topic, shots in rankings.items()})


def test_measures_worked_out_on_paper():
    judgements = Judgements({"t": {"a": 1, "b": 0, "c": 1, "d": 1}, "unanswered": {"a": 1}})
    scored = evaluation.evaluate(judgements, run_of(t="abc"), ["map", "P_2", "hits", "known_recall", "RR@1"])
    assert scored.by_topic["t"] == pytest.approx(
        {"map": 5 / 9, "P_2": 0.5, "hits": 2, "known_recall": 2 / 3, "RR@1": 1}
    )
    assert scored.overall["map"] == pytest.approx(5 / 18)
    assert "scored as 0" in scored.notes[0]


def test_xinfap_worked_out_on_paper():
    # Stratum 1 is all judged, with one relevant. Stratum 2 is half judged, so its one relevant stands for two.
    relevance, strata = {"a": 1, "b": 0, "c": -1, "d": 1, "e": 0, "f": -1}, dict(zip("abcdef", "112222", strict=True))
    scored = evaluation.evaluate(Judgements({"t": relevance}, {"t": strata}), run_of(t="abcd"), ["xinfAP"])
    precision_at_d = (1 + 2 * 1 / 2 + 1 * 1 / 3) / 4
    assert scored.overall["xinfAP"] == pytest.approx(1 / 3 * 1 + 2 / 3 * precision_at_d, abs=1e-4)


def test_xinfap_at_the_depth_of_earlier_years():
    relevance = {f"s{at}": int(at >= 1000) for at in range(2000)}
    judgements = Judgements({"t": relevance}, {"t": dict.fromkeys(relevance, "1")})
    scored = evaluation.evaluate(judgements, run_of(t=list(relevance)), ["xinfAP", "xinfAP_2000", "map"])
    assert (scored.overall["xinfAP"], scored.overall["xinfAP_2000"]) == pytest.approx(
        (0, scored.overall["map"]), abs=1e-4
    )
    assert "ask for xinfAP_2000" in scored.notes[0]


@given(st.lists(st.integers(0, 1), min_size=1, max_size=20), st.integers(1, 20))
def test_xinfap_is_ap_when_all_is_judged(grades, depth):
    relevance = {f"s{at}": grade for at, grade in enumerate(grades)}
    judgements = Judgements({"t": relevance}, {"t": {shot: str(len(shot)) for shot in relevance}})
    scored = evaluation.evaluate(judgements, run_of(t=list(relevance)[:depth]), ["xinfAP", "map"]).overall
    assert scored["xinfAP"] == pytest.approx(scored["map"], abs=1e-4)


def test_topic_ids_that_do_not_meet_are_never_silently_zero():
    judgements = Judgements({"1661": {"a": 1}})
    scored = evaluation.evaluate(judgements, run_of(**{"661": "a"}), ["map"])
    assert (scored.overall["map"], "1661 is taken as 661" in scored.notes[0]) == (1, True)
    with pytest.raises(hybrid.UsageError, match="No topic is in both"):
        evaluation.evaluate(judgements, run_of(other="a"))


def test_nists_own_cases_to_four_decimals(data, command):
    folder = data / "trec_eval"
    for case in csv.DictReader((folder / "CASES.tsv").read_text("utf-8").splitlines(), delimiter="\t"):
        options = [option for option in case["options"].split() if "relstring" not in option]
        printed = command("eval", folder / case["qrels"], folder / case["run"], "--format", "trec", *options).stdout
        ours = {tuple(line.split()[:2]): line.split()[2] for line in printed.splitlines()}
        for measure, topic, value in (
            line.split() for line in (folder / case["expected"]).read_text("utf-8").splitlines()
        ):
            if not measure.startswith(tuple(NOT_OFFERED)):
                assert ours.get((measure, topic)) == value, (case, measure, topic)


def test_trecvids_sampled_judgements(data):
    judgements = evaluation.read_judgements(data / "trecvid/avs.qrels.main.tv21")
    topics = evaluation.read_topics(data / "trecvid/tv21.avs.topics.txt")
    relevant = {
        t.id: [s for s, grade in judgements.relevance[f"1{t.id}"].items() if grade > 0]
        for t in topics
        if f"1{t.id}" in judgements.relevance
    }
    scored = evaluation.evaluate(judgements, run_of(**relevant), ["xinfAP"]).by_topic
    few = [topic for topic, shots in relevant.items() if len(shots) < 300]
    assert [scored[topic]["xinfAP"] for topic in few] == pytest.approx([1] * len(few), abs=1e-3) != []


def test_boundaries_are_matched_one_to_one_within_two_frames(tmp_path):
    (tmp_path / "truth.tsv").write_text(
        "first_frame\tlast_frame\tkind\n50\t50\tcut\n100\t100\tcut\n150\t170\tdissolve\n"
    )
    found = [(0, "start"), (2.08, "cut"), (4.2, "cut"), (6.4, "dissolve"), (6.6, "dissolve"), (9, "split")]
    (tmp_path / "found.json").write_text(json.dumps([{"start": start, "transition": kind} for start, kind in found]))
    rows = evaluation.score_boundaries(tmp_path / "truth.tsv", tmp_path / "found.json", 25)
    assert [(row["kind"], row["precision"], row["recall"]) for row in rows] == [
        ("cuts", 0.5, 0.5),
        ("gradual", 0.5, 1),
        ("all", 0.5, 2 / 3),
    ]


def test_significance():
    assert randomisation_p(np.ones(5)) == 2 / 32
    assert randomisation_p(np.array([1.0] * 15 + [-1.0] * 5)) == pytest.approx(0.0414, abs=0.005)
    assert holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])


def test_a_comparison_and_its_reports_keep_names_as_text(tmp_path):
    judgements = Judgements({topic: {"a": 1} for topic in "pqrstuvw"})
    runs = [
        run_of("<b>50%_worse", **dict.fromkeys("pqrstuvw", "ba")),
        run_of("$better", **dict.fromkeys("pqrstuvw", "ab")),
    ]
    comparison = evaluation.compare(judgements, runs)
    assert [(row["map"], row["wins"], row["p_holm"]) for row in comparison.summary] == [
        (0.5, None, None),
        (1, 8, 2 / 256),
    ]
    assert r"\textless{}b\textgreater{}50\%\_worse & 0.5000" in evaluation.table_text(comparison.summary, "latex")
    assert r"| \<b\>50%\_worse | 0.5000" in evaluation.table_text(comparison.summary, "markdown")
    evaluation.save_report(comparison, tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert ("<svg" in page, "<b>50" in page, " src=" in page) == (True, False, False)


def test_runs_are_fused_and_pooled():
    runs = [Run("x", {"t": [("a", 0.9), ("b", 0.6)]}), Run("y", {"t": [("b", 0.8), ("c", 0.2)]})]
    assert dict(evaluation.fuse(runs, "sum").rankings["t"]) == pytest.approx({"b": 0.7, "a": 0.45, "c": 0.1})
    assert evaluation.fuse(runs, "not").rankings["t"] == [("a", 0.9)]
    assert evaluation.pool(runs, 1).relevance == {"t": {"a": -1, "b": -1}}


@pytest.mark.parametrize(("topics", "told"), [(5, True), (6, False)])
def test_too_few_topics_for_significance_are_pointed_out(topics, told):
    judgements = evaluation.Judgements({str(topic): {"a": 1} for topic in range(topics)})
    runs = [evaluation.Run(name, {topic: [(name, 1)] for topic in judgements.relevance}) for name in "ab"]
    comparison = evaluation.compare(judgements, runs)
    assert any("so few topics" in note for note in comparison.notes) == told == (comparison.pairs[0]["p_holm"] > 0.05)


def test_measures_by_the_names_of_ir_measures():
    judgements, run = Judgements({"t": {"a": 1, "b": 0, "c": 2}}), run_of(t="bac")
    gain, ideal = 1 / np.log2(3) + 2 / 2, 2 + 1 / np.log2(3)
    expected = {"nDCG@10": gain / ideal, "RR@10": 1 / 2, "RR(rel=2)@10": 1 / 3, "AP": (1 / 2 + 2 / 3) / 2}
    assert evaluation.evaluate(judgements, run, expected).overall == pytest.approx(expected)
    for wrong in ("nDCG@ten", "RR(2)", "Nonsense@3", "a.b", "P@", "("):
        with pytest.raises(hybrid.UsageError, match="There is no measure"):
            evaluation.evaluate(judgements, run, [wrong])
