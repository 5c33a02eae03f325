"""A topic's own examples are left out of runs and scores, since a search by example always finds them first."""

from collections.abc import Collection, Iterable, Mapping

from hybrid.base.errors import QueryError, UsageError
from hybrid.evaluation.collection import Searchable
from hybrid.evaluation.judgements import Judgements
from hybrid.evaluation.runs import Run
from hybrid.evaluation.topics import Topic
from hybrid.syntax.tree import Example


def example_shots(library: Searchable, topics: Iterable[Topic]) -> dict[str, list[str]]:
    """The library's shots that each topic gives as examples. Topics that give none are not listed."""

    def shots(example: Example) -> list[str]:
        try:
            return library.shots_named_by(example)
        except QueryError:
            return []  # a method that needs the example reports it

    found = {topic.id: [shot for example in topic.examples for shot in shots(example)] for topic in topics}
    return {topic: list(dict.fromkeys(own)) for topic, own in found.items() if own}


def examples_of(runs: Iterable[Run]) -> dict[str, list[str]]:
    """Each topic's example shots, as far as any of the runs knows them."""
    examples: dict[str, list[str]] = {}
    for run in runs:
        for topic, shots in run.examples.items():
            examples[topic] = sorted({*examples.get(topic, ()), *shots})
    return examples


def without_examples(
    judgements: Judgements, run: Run, examples: Mapping[str, Collection[str]]
) -> tuple[Judgements, Run, list[str]]:
    """The judgements and the run, less the examples, with notes that say so."""
    if not examples:
        return judgements, run, []
    left, run = judgements.without(examples), run.without(examples)
    if not left.relevance:
        raise UsageError("Every relevant shot is one of its topic's examples. To score those, give --keep-examples.")
    notes = [f"The topics' own example shots ({sum(map(len, examples.values())):,}) are not scored."]
    if spent := sorted(judgements.relevance.keys() - left.relevance.keys()):
        notes.append(
            f"These topics are not scored, since their only relevant shots are their examples: {', '.join(spent)}."
        )
    run.rankings = {topic: ranking for topic, ranking in run.rankings.items() if topic not in spent}
    return left, run, notes
