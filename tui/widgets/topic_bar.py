"""The topic that is being judged, and how far the judging has come."""

from collections.abc import Mapping

from textual.content import Content
from textual.widgets import Static

from tui.widgets.card import plain
lazy from hybrid.evaluation import JudgingSession

GRADES = {1: Content.styled("✓ ", "bold $text-success"), 0: Content.styled("✗ ", "bold $text-error")}


def grade_badge(grades: Mapping[str, int], shot: str) -> Content:
    """Nothing for a shot that is not judged yet."""
    grade = grades.get(shot, -1)
    return Content.styled(f"✓{grade} ", "bold $text-success") if grade > 1 else GRADES.get(grade, Content())


class TopicBar(Static):
    def show(self, session: JudgingSession | None, *, pooled: bool, shuffled: bool) -> None:
        self.display = session is not None
        if session:
            grades = list(session.grades.values())
            tally = f"  {sum(grade > 0 for grade in grades)} relevant, {grades.count(0)} not"
            if pooled:
                tally += f", {sum(grade < 0 for grade in grades)} left in the {'shuffled ' * shuffled}pool"
            self.update(
                plain(f"Topic {session.topic.id} ({session.at + 1}/{len(session.topics)})  ", "bold $text-accent")
                + plain(session.topic.text)
                + plain(tally, "$foreground-muted")
            )
