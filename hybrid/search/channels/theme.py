"""`cluster:` the shots of one theme, the most typical first."""

import numpy as np

from hybrid.base.errors import QueryError
from hybrid.scoring.channel import Channel, Evidence, Scoring
from hybrid.syntax.tree import Term
lazy from hybrid.concepts.themes import stored_themes


def score(scoring: Scoring, term: Term) -> Evidence:
    themes = stored_themes(scoring.snapshot)
    if themes is None:
        raise QueryError("There are no clusters yet. Find them with `hybrid clusters`.", term.text)
    if term.text not in map(str, range(1, themes.count + 1)):
        raise QueryError(f"The clusters are numbered from 1 to {themes.count}.", term.text)
    theme, typical = themes.of_shots
    inside = theme == int(term.text)
    return Evidence(np.where(inside, 0.5 + 0.5 * typical.clip(0, 1), 0).astype(np.float32), inside)


THEME = Channel("cluster", "a theme that `hybrid clusters` found", score, takes="name", side="picture")
