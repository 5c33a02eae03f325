"""Finds the recording that a file's bytes belong to, so that it outlives a move, a retag or another container."""

import dataclasses
import json
from collections.abc import Mapping
from typing import Any

from hybrid.base.dates import day_in_name
from hybrid.base.stamps import is_gone
from hybrid.media.discover import Found
from hybrid.pipeline.current_parts import choose_current_parts, rename_recipes
from hybrid.pipeline.holdings import Holdings
from hybrid.pipeline.jobs import Identity
from hybrid.store import recordings
from hybrid.store.files import Copy, read_copies
from hybrid.store.parts import read_parts
from hybrid.store.recordings import Content
from hybrid.store.removal import forget_recording
from hybrid.store.work import move_work

_SAME_LENGTH = 0.5  # seconds by which containers disagree on one recording's length


def sources_of(content: Content) -> dict[str, str]:
    streams = json.loads(content.streams or "{}")
    if "picture" not in streams:
        return dict.fromkeys(("picture", "sound", "text"), content.digest)
    turned = f" {streams['turn']}" if streams["turn"] else ""
    return {"picture": streams["picture"] + turned, "sound": streams["sound"], "text": streams["text"]}


class Register:
    """The library's contents and copies, changed in step with the store. To be used inside one transaction."""

    def __init__(self, holdings: Holdings) -> None:
        self._holdings, self._database = holdings, holdings.database
        self.contents = recordings.read_contents(self._database)
        self._at = {copy.path: copy for copy in read_copies(self._database) if not copy.displaced}
        self._by_streams: dict[tuple[str, str], list[Content]] = {}
        for content in self.contents.values():
            self._note(content)
        self.touched: set[int] = set()

    def _note(self, content: Content) -> None:
        self.contents[content.digest] = content
        if "picture" in (streams := json.loads(content.streams or "{}")):
            self._by_streams.setdefault((streams["picture"], streams["sound"]), []).append(content)

    def _write(self, content: Content) -> Content:
        recordings.write_content(self._database, content)
        self._note(content)
        return content

    def complete(self, digest: str, identity: Identity) -> None:
        """Name the streams of bytes that are known only whole, as an earlier format knew them."""
        content = self._write(self.contents[digest]._replace(streams=_streams_text(identity)))
        recording = recordings.read_recordings(self._database, content.file)[content.file]
        if recording.info is None:
            recordings.set_info(self._database, content.file, identity.info)
        if recording.sources.get("picture", digest) == digest:
            recordings.set_sources(self._database, content.file, sources_of(content))
            current = [part for part in read_parts(self._database, content.file) if part.current]
            rename_recipes(self._holdings, content.file, current)

    def admit(self, found: Found, digest: str, size: int, identity: Identity, in_place: Mapping[str, str]) -> None:
        """Give new bytes their recording. `in_place` has the digest now at each path that was read in this run."""
        content = Content(digest, 0, size, _streams_text(identity))
        before = self._at.get(found.path)
        earlier = before.file if before and self._was_only_at(before, in_place) else None
        info = dataclasses.replace(identity.info, date=identity.info.date or day_in_name(found.path))
        if twin := self._same_streams(content):
            shift = twin.shift + float(identity.streams["start"]) - json.loads(twin.streams or "")["start"]
            self._write(content._replace(file=twin.file, shift=round(shift, 6)))
            if twin.file == earlier or all(is_gone(copy.path) for copy in read_copies(self._database, twin.file)):
                recordings.set_info(self._database, twin.file, info)
            return
        if before and earlier and self._has_same_picture(before, content):
            file = earlier
        elif before or not (file := self._lone_subtitles(found)):
            file = recordings.new_recording(self._database)
            recordings.set_predecessor(self._database, file, earlier)
        self._forget_contents(file)
        recordings.set_info(self._database, file, info)
        recordings.set_sources(self._database, file, sources_of(self._write(content._replace(file=file))))
        self.touched.add(file)

    def place(self, path: str, digest: str, stamp: str) -> bool:
        """Whether the recording has moved here from a place where it is no more."""
        file = self.contents[digest].file
        self._at[path] = copy = Copy(path, file, digest, stamp)
        recordings.place(self._database, copy)
        left = [other for other in read_copies(self._database, file) if other.displaced or is_gone(other.path)]
        recordings.forget_copies(self._database, left)
        return bool(left)

    def absorb_subtitles(self, found: Found, file: int) -> None:
        """A subtitle file that stood alone is now part of the recording beside it, and so is the work done on it."""
        for copy in [self._at[path] for path in found.subtitles if path in self._at]:
            del self._at[copy.path]
            recordings.forget_copies(self._database, [copy])
            if copy.file != file and not read_copies(self._database, copy.file):
                move_work(self._database, copy.file, file)
                self._forget_contents(copy.file)
                forget_recording(self._database, copy.file)

    def tidy(self) -> None:
        """A displaced copy stays only while it is the last trace of its recording."""
        copies = read_copies(self._database)
        elsewhere = {copy.file for copy in copies if not copy.displaced}
        recordings.forget_copies(self._database, [one for one in copies if one.displaced and one.file in elsewhere])
        for file in self.touched:
            choose_current_parts(self._holdings, file)

    def _forget_contents(self, file: int) -> None:
        for copy in read_copies(self._database, file):
            self.contents.pop(copy.digest, None)
        recordings.forget_contents(self._database, file)

    def _was_only_at(self, before: Copy, in_place: Mapping[str, str]) -> bool:
        others = (copy for copy in read_copies(self._database, before.file) if copy.path != before.path)
        return not any(not one.displaced and in_place.get(one.path, one.digest) == one.digest for one in others)

    def _same_streams(self, content: Content) -> Content | None:
        """Known bytes with the same picture and sound, played the same way."""
        streams = json.loads(content.streams or "")
        for other in self._by_streams.get((streams.get("picture"), streams.get("sound")), ()):
            theirs = json.loads(other.streams or "")
            is_current = self.contents.get(other.digest) == other
            if is_current and _plays_alike(streams, theirs) and streams["turn"] == theirs["turn"]:
                return other
        return None

    def _has_same_picture(self, before: Copy, content: Content) -> bool:
        if (known := self.contents.get(before.digest)) is None:
            return False
        old, new = (json.loads(one.streams or "{}") for one in (known, content))
        return bool(new.get("picture")) and old.get("picture") == new["picture"] and _plays_alike(old, new)

    def _lone_subtitles(self, found: Found) -> int:
        """The id of one that stood only where it now lies beside `found`, or 0."""
        copies = (self._at[path] for path in found.subtitles if path in self._at)
        return next((copy.file for copy in copies if self._was_only_at(copy, {})), 0)


def _streams_text(identity: Identity) -> str:
    return json.dumps({**identity.streams, "length": identity.info.duration})


def _plays_alike(first: dict[str, Any], second: dict[str, Any]) -> bool:
    """The same packets may be played at another rate, or trimmed by an edit list. A bare stream's length is a guess."""
    lengths = [first["length"] - first["start"], second["length"] - second["start"]]
    moved = abs(first["start"] - second["start"])
    return bool(min(lengths) <= 0 or abs(lengths[0] - lengths[1]) <= _SAME_LENGTH + max(lengths) / 200 + min(moved, 2))
