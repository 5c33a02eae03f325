import pytest

from hybrid import evaluation
from hybrid.evaluation import Judgements, Run
from hybrid.evaluation.paper import usual_name

TOPICS = [str(number) for number in range(10)]


@pytest.fixture
def comparison():
    def run(name, *shots):
        return Run(name, {topic: [(shot, 1.0) for shot in shots] for topic in TOPICS})

    runs = [run("base", "x", "a"), run("same", "y", "a"), run("[new]_1", "a", "x")]
    return evaluation.compare(Judgements({topic: {"a": 1} for topic in TOPICS}), runs, ["map", "P_10"])


def test_markdown_has_usual_names_the_best_in_bold_and_a_dagger(comparison):
    assert evaluation.comparison_table(comparison, "markdown").splitlines() == [
        "| Run | MAP | 95% interval | P@10 |",
        "|---|--:|--:|--:|",
        "| base | 0.5000 | (0.5000, 0.5000) | 0.1000 |",
        "| same | 0.5000 | (0.5000, 0.5000) | 0.1000 |",
        r"| \[new\]\_1 | **1.0000**† | (1.0000, 1.0000) | 0.1000 |",
        "",
        r"† differs from base: p \< 0.05, paired randomisation test with Holm's correction",
    ]


def test_latex_has_the_same_marks(comparison):
    summary, pairs, topics = (
        evaluation.comparison_table(comparison, "latex", table) for table in ("summary", "pairs", "topics")
    )
    assert r"{[}new]\_1 & \textbf{1.0000}$^\dagger$ &" in summary
    assert r"same & base & 0.0000 &" in pairs
    assert r"& base & 0.5000$^\dagger$ & (0.5000, 0.5000) & 10 & 0 & 0 & 0.002 & 0.006 \\" in pairs
    assert r"0 & 0.5000 & 0.5000 & \textbf{1.0000} \\" in topics


def test_retrieving_more_is_no_merit():
    scores = [
        {"run": run, "topic": "all", "measure": measure, "value": value}
        for run, value in (("a", 1), ("b", 2))
        for measure in ("num_ret", "num_rel_ret")
    ]
    assert evaluation.scores_table(scores, "markdown").splitlines()[2:] == [
        "| Retrieved | 1 | 2 |",
        "| Relevant retrieved | 1 | **2** |",
    ]


def test_usual_names():
    names = ["recip_rank", "ndcg_cut_10", "recall_100", "xinfAP_2000", "nDCG@5", "hits", "bpref"]
    assert list(map(usual_name, names)) == ["MRR", "nDCG@10", "R@100", "xinfAP@2000", "nDCG@5", "Hits@100", "bpref"]
