"""A library as a PyTerrier stage."""

from typing import Any

lazy import pandas
lazy import pyterrier

from hybrid.evaluation.collection import Searchable
from hybrid.evaluation.methods import run_topics
from hybrid.evaluation.runs import DEPTH
from hybrid.evaluation.topics import Topic


def terrier_stage(library: Searchable, method: str = "hybrid", depth: int = DEPTH) -> Any:
    """A transformer from a frame of `qid` and `query` to ranked shots, with shot ids as `docno`."""

    def retrieve(queries: Any) -> Any:
        topics = [Topic(str(qid), text) for qid, text in zip(queries["qid"], queries["query"], strict=True)]
        rankings = run_topics(library, topics, method, depth=depth).rankings
        rows = [
            (topic.id, topic.text, shot, score, rank)
            for topic in topics
            for rank, (shot, score) in enumerate(rankings.get(topic.id, ()))
        ]
        return pandas.DataFrame(rows, columns=["qid", "query", "docno", "score", "rank"])

    return pyterrier.apply.generic(retrieve)
