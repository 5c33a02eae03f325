"""Running topics on a library, by a named method or any query template."""

import dataclasses
from collections.abc import Iterator, Sequence
from contextlib import suppress

from hybrid.base.errors import QueryError, UsageError, suggestion
from hybrid.base.progress import Progress
from hybrid.evaluation.collection import Searchable, refuse_provisional
from hybrid.evaluation.examples import example_shots
from hybrid.evaluation.judgements import Judgements
from hybrid.evaluation.runs import DEPTH, Run
from hybrid.evaluation.topics import Topic
from hybrid.search.language import parse
from hybrid.syntax.tree import FEEDBACK, Example, Group, Query, Stage, Term, rewritten, terms_of

_BATCH = 64
# For each method, the templates in order of preference. The first that a topic can fill is used.
METHODS = {
    "asr": ("said[words=exact]:{text}",),
    "cbr": ("looks:{examples}",),
    "mbr": ("like:{examples}", "like[by=text]:{text}"),
    "visual": ("seen:{text}",),
    "hybrid": (
        "{text} 0.5*similar:{examples} 0.4*like:{examples} 0.1*looks:{examples}",
        "{text}",
        "0.5*similar:{examples} 0.4*like:{examples} 0.1*looks:{examples}",
    ),
}


class UnanswerableError(UsageError):
    """The topic lacks what the method needs."""


def _filled(template: Query, topic: Topic) -> Query:
    """Placeholders are replaced in the tree, so a topic's text is never read as syntax."""

    def text(written: str) -> str:
        if "{text}" in written and not topic.text:
            raise UnanswerableError("it has no text")
        return written.replace("{id}", topic.id).replace("{text}", topic.text)

    def examples(written: tuple[Example, ...]) -> tuple[Example, ...]:
        if Example("{examples}") in written and not topic.examples:
            raise UnanswerableError("it has no example")
        return tuple(
            new
            for old in written
            for new in (
                topic.examples if old.source == "{examples}" else [dataclasses.replace(old, source=text(old.source))]
            )
        )

    def fill(term: Term) -> Term:
        return dataclasses.replace(term, value=examples(term.examples) if term.examples else text(term.text))

    def stage(old: Stage) -> Stage:
        argument = old.argument
        if isinstance(argument, Term | Group):
            return dataclasses.replace(old, argument=rewritten(argument, fill))
        return old if isinstance(argument, int) else dataclasses.replace(old, argument=examples(argument))

    return Query(tuple(map(stage, template.stages)))


def method_query(method: str, topic: Topic) -> Query:
    """The query for a topic. `method` is one of `METHODS`, or a template with `{text}`, `{examples}` or `{id}`."""
    if method not in METHODS and not any(placeholder in method for placeholder in ("{text}", "{examples}", "{id}")):
        hint = suggestion(method, tuple(METHODS))
        raise UsageError(f"{method!r} is neither a method nor a template with {{text}} or {{examples}}.{hint}")
    *preferred, last = METHODS.get(method, (method,))
    for template in preferred:
        try:
            return _filled(parse(template), topic)
        except UnanswerableError:
            continue
    return _filled(parse(last), topic)


def _with_texts_sent_ahead(library: Searchable, topics: Sequence[Topic], method: str) -> Iterator[Topic]:
    """Yields each topic. The library gets the texts a batch early, so that it can encode them meanwhile."""

    def queries(first: int) -> Iterator[Query]:
        for topic in topics[first : first + _BATCH] if len(topics) > _BATCH else ():
            with suppress(UnanswerableError):
                yield method_query(method, topic)

    library.expect(queries(0))
    for first in range(0, len(topics), _BATCH):
        library.expect(queries(first + _BATCH))
        yield from topics[first : first + _BATCH]


def run_topics(
    library: Searchable,
    topics: Sequence[Topic],
    method: str = "hybrid",
    *,
    name: str | None = None,
    depth: int = DEPTH,
    exact: bool = False,
    keep_examples: bool = False,
    feedback: Judgements | None = None,
    rounds: int = 1,
    looked_at: int = 20,
    seen: dict[str, list[str]] | None = None,
) -> Run:
    """Each topic's example shots are left out of its ranking, unless you `keep_examples`.

    With `feedback`, a simulated searcher judges `looked_at` new shots in each round; `seen` is told which.
    """

    def ranked(query: Query, topic: Topic, count: int) -> list[tuple[str, float]]:
        own = set(run.examples.get(topic.id, ()))
        ranking = library.query(query, exact=exact).ranking(count + len(own))
        return [entry for entry in ranking if entry[0] not in own][:count]

    refuse_provisional(files := library.files())
    run = Run(name or (method if method in METHODS else "query") + ("-feedback" if feedback else ""))
    run.lexicon = library.lexicon_name
    run.examples = {} if keep_examples else example_shots(library, topics)
    if feedback:
        feedback, run.notes = feedback.renamed({topic.id for topic in topics})
    for done, topic in enumerate(_with_texts_sent_ahead(library, topics, method), 1):
        try:
            first = query = method_query(method, topic)
            judged: dict[str, bool] = {}
            for _ in range(rounds if feedback else 0):
                grades = feedback.relevance.get(topic.id, {}) if feedback else {}
                ranking = ranked(query, topic, len(judged) + looked_at)
                judged |= {
                    shot: grades.get(shot, 0) > 0
                    for shot in [shot for shot, _ in ranking if shot not in judged][:looked_at]
                }
                sides = {
                    side: tuple(Example(shot) for shot in judged if judged[shot] == (side == "more"))
                    for side in FEEDBACK
                }
                query = Query(first.stages + tuple(Stage(side, shots) for side, shots in sides.items() if shots))
            run.rankings[topic.id], run.queries[topic.id] = ranked(query, topic, depth), str(query)
            if seen is not None:
                seen[topic.id] = list(judged)
        except UnanswerableError as error:
            run.unanswered[topic.id] = str(error)
        except QueryError as error:
            # A bad example fails only this topic. Any other mistake is in the template, and would fail them all.
            if error.culprit not in [example.source for example in topic.examples]:
                raise
            run.unanswered[topic.id] = str(error)
        library.progress(Progress(f"Running {run.name}", done, len(topics)))
    run.notes += [f"{run.name} cannot answer topic {topic}: {cause}" for topic, cause in run.unanswered.items()]
    if "said" in (term.field for term in terms_of(parse(METHODS.get(method, (method,))[0]))):
        sources = [file.transcript for file in files if file.words]
        if written := sum(source in ("subtitles", "embedded") for source in sources):
            share = f"{written} of {len(sources)} files with words"
            run.notes.append(f"{run.name}: subtitles were used in place of speech recognition in {share}.")
    return run


def unseen_only(run: Run, judgements: Judgements, seen: dict[str, list[str]]) -> tuple[Run, Judgements]:
    """The residual collection: both without the shots that the searcher has already judged."""
    judgements, _ = judgements.renamed(set(run.rankings))
    left = judgements.without(seen).without(run.examples).relevance
    return dataclasses.replace(run.without(seen), examples={}), Judgements(
        {topic: grades for topic, grades in left.items() if any(grade > 0 for grade in grades.values())}
    )
