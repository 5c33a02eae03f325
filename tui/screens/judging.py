"""The search screen while a topic file is being judged."""

from textual.content import Content

import hybrid
from hybrid import evaluation
from tui.pipeline import Pipeline
from tui.screens.dialogs import Ask, PathSuggester
from tui.screens.searching import Searching
from tui.widgets.gallery import Pages
from tui.widgets.topic_bar import grade_badge
lazy from hybrid import Hit, Results


class Judging(Searching):
    session: evaluation.JudgingSession | None = None
    _pooled = False

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.session is not None or action not in ("judge", "topic", "pool")

    def badge(self, hit: Hit) -> Content:
        return grade_badge(self.session.grades if self.session else {}, hit.shot) + super().badge(hit)

    def find(self, pipeline: Pipeline) -> tuple[Results, Pages]:
        if (session := self.session) is None:
            return super().find(pipeline)
        # Judgements are of shots, so hits are not merged.
        results = self.library.query(pipeline.query, merge=False)
        session.found(results.ranking(evaluation.DEPTH))
        if self._pooled:
            return results, Pages.of(self.library.moments(session.grades))
        return results, Pages(results.hits, results.count)

    def on_input_submitted(self) -> None:  # type: ignore[override]
        self._pooled = False

    def action_topics(self) -> None:
        self.attempt(self._close_topics() if self.session else self._open_topics())

    async def _open_topics(self) -> None:
        note = "The judgements are made if they do not exist. The run and the times are written beside them."
        fields = {"Topic file": "", "Judgements": "judgements.txt"}
        asking = Ask("Judge topics", fields, note=note, check=evaluation.JudgingSession, suggester=PathSuggester())
        if answers := await self.app.push_screen_wait(asking):
            self.session = await self.engine(evaluation.JudgingSession, *answers)
            await self._turn(0)
            self.refresh_bindings()

    async def _close_topics(self) -> None:
        if session := self.session:
            await self.engine.keep(session.save)
            self.hub.tell(f"Wrote {session.path}, with its run and times.")
        self.session = None
        self.topic.show(None, pooled=False)
        self.refresh_bindings()
        self.search()

    def on_unmount(self) -> None:
        if self.session:
            self.engine.keep(self.session.save).close()

    def action_topic(self, step: int) -> None:
        self.attempt(self._turn(step))

    async def _turn(self, step: int) -> None:
        if session := self.session:
            await self.engine.keep(session.move, step)
            self._pooled = -1 in session.grades.values()
            self.topic.show(session, pooled=self._pooled)
            query = await self.engine(lambda: str(evaluation.method_query("hybrid", session.topic)))
            self.adopt(Pipeline().typed(query))

    def action_pool(self) -> None:
        self._pooled = not self._pooled
        self.topic.show(self.session, pooled=self._pooled)
        self.search()

    def action_judge(self, relevant: bool) -> None:
        if self.session and (hit := self.hit):
            self.session.judge(hit.shot, relevant)
            self.attempt(self.engine.keep(self.session.save))
            self.topic.show(self.session, pooled=self._pooled)
            self.gallery.go_to(self.gallery.cursor + (hit is self.gallery.hit))

    def need(self) -> evaluation.Topic:
        """The topic in hand, or else one made of the query's words and examples, or of the selected shot."""
        if self.session:
            return self.session.topic
        terms = [term for term in hybrid.terms_of(self.pipeline.query.stages[0]) if term.field != "cluster"]
        text = " ".join(term.text for term in terms if term.text and not hybrid.CHANNELS[term.field].is_filter)
        examples = [example for term in hybrid.terms_of(self.pipeline.query) for example in term.examples]
        return evaluation.Topic("", text, tuple(examples or ([hybrid.Example(self.hit.shot)] if self.hit else [])))
