"""TREC-style evaluation: topics, runs, judgements, measures and comparisons."""

lazy from hybrid.evaluation.boundaries import score_boundaries
lazy from hybrid.evaluation.collection import refuse_provisional
lazy from hybrid.evaluation.comparison import Comparison, compare
lazy from hybrid.evaluation.examples import example_shots
lazy from hybrid.evaluation.fusion import fuse, pool
lazy from hybrid.evaluation.judgements import Judgements, read_judgements
lazy from hybrid.evaluation.judging import JudgingSession, Verdict
lazy from hybrid.evaluation.measures import Evaluation, evaluate
lazy from hybrid.evaluation.methods import METHODS, method_query, run_topics, unseen_only
lazy from hybrid.evaluation.paper import comparison_table, scores_table
lazy from hybrid.evaluation.report import save_report
lazy from hybrid.evaluation.runs import DEPTH, Run, is_run, read_run
lazy from hybrid.evaluation.tables import table_text
lazy from hybrid.evaluation.terrier import terrier_stage
lazy from hybrid.evaluation.topics import Topic, read_topics

__all__ = [
    "DEPTH",
    "METHODS",
    "Comparison",
    "Evaluation",
    "Judgements",
    "JudgingSession",
    "Run",
    "Topic",
    "Verdict",
    "compare",
    "comparison_table",
    "evaluate",
    "example_shots",
    "fuse",
    "is_run",
    "method_query",
    "pool",
    "read_judgements",
    "read_run",
    "read_topics",
    "refuse_provisional",
    "run_topics",
    "save_report",
    "score_boundaries",
    "scores_table",
    "table_text",
    "terrier_stage",
    "unseen_only",
]
