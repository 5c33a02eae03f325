"""Judging a topic file from the search screen. Each topic has a search, and a history, of its own."""

import random
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from textual.content import Content

import hybrid
from hybrid import evaluation
from tui.page import Page
from tui.parts.editor import Draft, QueryEditor
from tui.parts.searcher import Find, Searcher
from tui.pipeline import Pipeline
from tui.widgets.dialogs import Ask, PathSuggester
from tui.widgets.hits_view import HitsView
from tui.widgets.pages import Pages
from tui.widgets.topic_bar import TopicBar, grade_badge
lazy from hybrid import Hit, Results

type Session = evaluation.JudgingSession
type Verdict = evaluation.Verdict


class _Step(NamedTuple):
    """A judgement, with the step of the search at which it was made."""

    verdict: Verdict
    checkpoint: int


@dataclass
class _TopicWork:
    """`first` is the search that the topic opened with, and `asked` says whether the user has made another."""

    topic: str
    first: Pipeline
    draft: Draft
    asked: bool = False
    done: list[_Step] = field(default_factory=list)
    undone: list[_Step] = field(default_factory=list)


def _unscored(hit: Hit) -> Hit:
    """A judge who sees what the system thinks of a shot tends to agree with it."""
    return replace(hit, channels={}, reasons={}, match=True)


class Judging:
    def __init__(self, page: Page[Any], editor: QueryEditor, hits: HitsView, searcher: Searcher) -> None:
        self._page, self._editor, self._hits, self._searcher = page, editor, hits, searcher
        self.bar = TopicBar()
        self.session: Session | None = None
        self.grades: dict[str, int] = {}
        self._topics: dict[str, _TopicWork] = {}
        self._pooled = self._save_is_queued = False
        self._shuffle_seed: float | None = None

    @property
    def _work(self) -> _TopicWork | None:
        return self._topics[self.session.topic.id] if self.session else None

    def badge(self, hit: Hit) -> Content:
        return grade_badge(self.grades, hit.shot)

    def action_topics(self) -> None:
        self._page.attempt(self._close(self.session) if self.session else self._open())

    async def _open(self) -> None:
        evaluation.refuse_provisional(await self._page.engine(self._page.library.files))
        note = "The judgements file is created if it does not exist. The run and the times are written beside them."
        fields = {"Topic file": "", "Judgements": "judgements.txt"}
        asking = Ask("Judge topics", fields, note=note, check=evaluation.JudgingSession, suggester=PathSuggester())
        if answers := await self._page.app.push_screen_wait(asking):
            self.session, self._topics = await self._page.engine(evaluation.JudgingSession, *answers), {}
            self._take_up(self.session)
            self._page.refresh_bindings()
            if self.session.note:
                self._page.hub.tell(self.session.note)

    async def _close(self, session: Session) -> None:
        """If the last save fails, the topics stay open, with all that is not written yet."""
        self._note_last_search()
        await self._page.engine.keep(self._write, session)
        self._page.hub.tell(f"Wrote {session.path}, with its run and times.")
        self.session, self._searcher.find = None, self._searcher.find_moments
        self._editor.take_up(None)
        self._draw()
        self._page.refresh_bindings()
        self._searcher.search(holds=True)

    def finish(self) -> None:
        """Queue all that is not written yet."""
        self._note_last_search()
        self._save_is_queued = False
        self._save()

    def _note_last_search(self) -> None:
        """A search that is left before its hits are shown still belongs in the run."""

        def run(find: Find, pipeline: Pipeline) -> None:
            with suppress(hybrid.QueryError):
                find(pipeline)

        if self.session and self._searcher.is_busy:
            self._page.engine.write(run, self._searcher.find, self._editor.pipeline)

    def action_topic(self, step: int) -> None:
        if self.session:
            self.finish()
            self.session.move(step)
            self._take_up(self.session)

    def _take_up(self, session: Session) -> None:
        topic = session.topic
        if topic.id not in self._topics:
            first = Pipeline().typed(str(evaluation.method_query("hybrid", topic)))
            self._topics[topic.id] = _TopicWork(topic.id, first, Draft.starting_with(first))
        self._editor.take_up(self._topics[topic.id].draft)
        # Should this topic's search fail, the last one's hits must not be there to be judged.
        self._hits.clear()
        self._show_pool(any(grade < 0 for grade in session.grades.values()))
        self._searcher.search(holds=True)

    def _show_pool(self, pooled: bool) -> None:
        self._pooled = pooled
        self._draw()
        if self.session and (work := self._work):
            self._searcher.find = partial(self._find, self.session, work, self._pool() if pooled else None)

    def _pool(self) -> list[str]:
        """A shuffled pool keeps its order when one comes back to it, even if it has grown."""
        if (seed := self._shuffle_seed) is None:
            return list(self.grades)
        return sorted(self.grades, key=lambda shot: random.Random(f"{seed}{shot}").random())

    def action_shuffle(self) -> None:
        if not self.grades:
            self._page.hub.tell("This topic has no pool to shuffle. `hybrid pool` makes one.")
            return
        self._shuffle_seed = random.random() if self._shuffle_seed is None else None
        self._show_pool(True)
        self._searcher.search(holds=True)

    def leave_pool(self) -> None:
        self._show_pool(False)

    def action_pool(self) -> None:
        self._show_pool(not self._pooled)
        self._searcher.search(holds=True)

    def _find(
        self, session: Session, work: _TopicWork, pool: list[str] | None, pipeline: Pipeline
    ) -> tuple[Results, Pages]:
        """Bound to its topic, since the screen may be on the next by the time that this runs."""
        library = self._page.library
        results = library.query(pipeline.query, merge=False)  # judgements are of shots
        work.asked |= pipeline != work.first
        session.found(work.topic, results.ranking(evaluation.DEPTH), asked=work.asked)
        if pool is not None:
            return results, Pages.of(library.moments(pool))
        return results, Pages(lambda limit, offset: list(map(_unscored, results.hits(limit, offset))), results.count)

    def action_judge(self, relevant: bool | None) -> None:
        self._give(lambda session, shot: session.judge(shot, relevant), moves_on=relevant is not None)

    def action_grade(self, grade: int) -> None:
        self._give(lambda session, shot: session.grade(shot, grade), moves_on=True)

    def _give(self, verdict_on: Callable[[Session, str], Verdict], *, moves_on: bool) -> None:
        gallery = self._hits.gallery
        if self.session and (work := self._work) and (hit := self._hits.hit):
            verdict = verdict_on(self.session, hit.shot)
            work.done.append(_Step(verdict, self._editor.checkpoint()))
            work.undone.clear()
            self._changed()
            gallery.go_to(gallery.cursor + (moves_on and hit is gallery.hit))

    def action_undo(self) -> None:
        """Judgements and changes to the search are undone in the order in which they were made."""
        work = self._work
        if self.session and work and work.done and work.done[-1].checkpoint >= self._editor.checkpoint():
            work.undone.append(step := work.done.pop())
            self.session.undo(step.verdict)
            self._return_to(step, "Undid")
        else:
            self._editor.action_undo()

    def action_redo(self) -> None:
        work = self._work
        if self.session and work and work.undone and work.undone[-1].checkpoint <= self._editor.checkpoint():
            work.done.append(step := work.undone.pop())
            self.session.redo(step.verdict)
            self._return_to(step, "Redid")
        else:
            self._editor.action_redo()

    def _return_to(self, step: _Step, done: str) -> None:
        self._changed()
        gallery = self._hits.gallery
        if (at := gallery.pages.loaded_place_of(step.verdict.shot)) is None:
            self._page.hub.tell(f"{done} the judgement of {step.verdict.shot}.")
        else:
            gallery.go_to(at)

    def _changed(self) -> None:
        self._save()
        self._draw()

    def _save(self) -> None:
        if self.session and not self._save_is_queued:
            self._save_is_queued = True
            self._page.engine.write(self._write, self.session)

    def _write(self, session: Session) -> None:
        """On the engine's thread. Saving also brings in what others have judged."""
        self._save_is_queued = False
        for clash in session.save():
            self._page.hub.tell(clash, "warning")
        self._page.call_later(self._draw)

    def _draw(self) -> None:
        self.grades = self.session.grades if self.session else {}
        self._hits.hides_scores = self.session is not None
        self.bar.show(self.session, pooled=self._pooled, shuffled=self._shuffle_seed is not None)
        self._hits.gallery.redraw()
