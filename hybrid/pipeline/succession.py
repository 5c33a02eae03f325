"""What becomes of a recording when something else is found at its path."""

from hybrid.pipeline.current_parts import choose_current_parts
from hybrid.pipeline.holdings import Holdings
from hybrid.pipeline.modality import Likeness
from hybrid.store.files import read_copies
from hybrid.store.recordings import Recording, forget_copies, read_recordings, replace_contents, set_predecessor
from hybrid.store.removal import forget_recording
from hybrid.store.work import work_on

# Set so that doubt leaves the earlier recording in the library, where nothing is lost.
_SAME_FILM = 0.5
_SAME_CUT = 0.8
_SAME_SECONDS = 0.5


def compare_with_predecessor(holdings: Holdings, file: int) -> str:
    """Compare a recording with the one whose place it took. Returns what the user should be told, if anything.

    The same recording, encoded again or with its text edited, keeps its id and its work. A new cut replaces the old
    one. Anything else leaves the earlier one offline.
    """
    database = holdings.database
    later = read_recordings(database, file).get(file)
    if not later or not later.is_listed or not later.predecessor:
        return ""
    earlier = read_recordings(database, later.predecessor)[later.predecessor]
    copies = read_copies(database, earlier.id)
    likeness = _likeness(holdings, earlier, later) if earlier.is_listed else None
    with database.transaction():
        set_predecessor(database, file, None)
        if not all(copy.displaced for copy in copies):
            return ""  # it has turned up again
        if not earlier.is_listed:
            forget_recording(database, earlier.id)
            return ""
        if likeness is None or likeness.shared < _SAME_FILM:
            return "a different recording was at this path before; that one stays in the library, marked offline"
        if likeness.in_step >= _SAME_CUT:
            replace_contents(database, file, earlier.id)
            choose_current_parts(holdings, earlier.id, anew=True)
            return ""
        forget_copies(database, copies)
        database.changed()
    work = work_on(database, [earlier.id])
    stayed = f"; {work} stayed with the old one, for when it is indexed again" if work else ""
    return f"it is a new cut, and replaces the earlier one{stayed}"


def _likeness(holdings: Holdings, earlier: Recording, later: Recording) -> Likeness | None:
    """The least that any modality finds: one room with other words, or one song with other pictures, is unrelated."""
    old, new = holdings.findings(earlier), holdings.findings(later)
    if old.info.kind != new.info.kind:
        return None
    if old.info == new.info and old.timeline.duration < new.timeline.duration - _SAME_SECONDS:
        return Likeness(1.0, 1.0)  # it was still being copied: its header told of this whole, and it broke off
    opinions = [
        opinion
        for modality in holdings.modalities
        if old.has(modality.name) and new.has(modality.name) and (opinion := modality.likeness(old, new))
    ]
    if not opinions:
        return None
    shared, in_step = map(min, zip(*opinions, strict=True))
    if old.info.kind == "subtitles":  # it has no other cut than its text
        return Likeness(shared, 1.0)
    is_as_long = abs(old.timeline.duration - new.timeline.duration) <= _SAME_SECONDS
    return Likeness(shared, in_step / max(shared, 1e-9) if is_as_long else 0.0)
