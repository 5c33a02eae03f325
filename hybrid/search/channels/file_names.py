"""Plain text that is in a file's name finds that file's first shot, whatever else is known of it."""

import os
import re

import numpy as np

from hybrid.language.scripts import folded
from hybrid.scoring.channel import MATCH, Channel, Evidence, Scoring, no_evidence
from hybrid.scoring.snapshot import Snapshot
from hybrid.store.files import read_copies

_WORD = re.compile(r"[^\W\d_]+|\d+")
_BY_NAME = Channel("name", "the file's name", lambda scoring, term: no_evidence(scoring))


def _files_by_word(snapshot: Snapshot) -> dict[str, set[int]]:
    files: dict[str, set[int]] = {}
    for copy in read_copies(snapshot.database):
        for word in _WORD.findall(folded(os.path.basename(copy.path))):
            files.setdefault(word, set()).add(copy.file)
    return files


def named_files(scoring: Scoring, text: str) -> Evidence | None:
    """None unless some name has every word. It only just matches, so that what is plainly said or seen comes first."""
    snapshot = scoring.snapshot
    by_word = snapshot.once("names", lambda: _files_by_word(snapshot))
    files = set.intersection(*(by_word.get(word, set()) for word in _WORD.findall(folded(text)) or [""]))
    if not (rows := [snapshot.rows_of[file].start for file in files if file in snapshot.rows_of]):
        return None
    score = np.zeros(snapshot.size, np.float32)
    score[rows] = MATCH
    return Evidence(score, score > 0, access="names", channel=_BY_NAME)
