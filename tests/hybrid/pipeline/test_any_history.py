"""Seeded runs of all that people do to files and libraries, checked after each step against a plain model."""

import copy
import os
import random
import shutil

import pytest

import hybrid
from tests.made import MODELS, remux, take, write_subtitles, write_video

SEEDS, STEPS = range(int(os.environ.get("HISTORIES", "3"))), 40
PLACES = [f"{folder}/{name}.mkv" for folder in ("card", "disk") for name in "abc"]


def word(film):
    return "q" + "".join("bcdfghjklm"[int(digit)] for digit in str(film))


class History:
    """`disk` says which film is at each path. `known` has, for each indexed film, its id and the work done on it."""

    def __init__(self, folder, seed):
        self.chance, self.folder, self.media = random.Random(seed), folder, folder / "media"
        self.disk, self.known, self.saved, self.films = {}, {}, None, 0
        self.media.mkdir()
        self.library = hybrid.Library(folder / "library", skip=MODELS)
        self.library.concepts.add("boat")

    def place(self, *, taken):
        places = [place for place in PLACES if (place in self.disk) == taken]
        return self.chance.choice(places) if places else None

    def files(self, place):
        (self.media / place).parent.mkdir(exist_ok=True)
        return [self.media / place, (self.media / place).with_suffix(".srt")]

    def record(self):
        """A new film, which may take another's place."""
        self.films += 1
        video, subtitles = self.files(place := self.chance.choice(PLACES))
        write_video(video, take(2 * self.films, 15) + take(2 * self.films + 1, 15))
        write_subtitles(subtitles, f"{word(self.films)} wrong{word(self.films)}", seconds=1)
        self.disk[place] = self.films

    def retag(self):
        if place := self.place(taken=True):
            remux(self.media / place, self.media / place, title=str(self.chance.random()))

    def duplicate(self, *, keep=True):
        if (source := self.place(taken=True)) and (target := self.place(taken=False)):
            for old, new in zip(self.files(source), self.files(target), strict=True):
                (shutil.copy2 if keep else shutil.move)(old, new)
            self.disk[target] = (self.disk.get if keep else self.disk.pop)(source)

    def move(self):
        self.duplicate(keep=False)

    def unplug(self):
        if place := self.place(taken=True):
            for path in self.files(place):
                path.unlink()
            del self.disk[place]

    def index(self):
        assert not self.library.index(self.media).failed
        for place, film in self.disk.items():
            file = self.library.file_named(str(self.media / place))
            assert self.known.setdefault(film, {"id": file.id})["id"] == file.id

    def remove(self):
        """Only a path that is named goes, and the film with it if it has no other."""
        self.index()
        if place := self.place(taken=True):
            film = self.disk[place]
            is_last = len(self.library.file(self.known[film]["id"]).paths) == 1
            assert not is_last or list(self.disk.values()).count(film) == 1
            self.library.remove(self.library.plan_removal([self.media / place]))
            if is_last:
                del self.known[film]

    def work(self):
        if self.known:
            film, kind = self.chance.choice(list(self.known)), self.chance.choice(["correct", "label", "collect"])
            [hit] = self.library.search(f"said[words=exact]:{word(film)}")
            if kind == "correct":
                self.library.correct(f"wrong{word(film)}", f"right{word(film)}", hit.file)
            elif kind == "label":
                self.library.concepts.label("boat", [hit.shot])
            else:
                self.library.notebook.collect(hit)
            self.known[film][kind] = True

    def back_up(self):
        if self.known:
            self.library.backup(self.folder / "backup.sqlite", force=True)
            self.saved = copy.deepcopy(self.known)

    def restore(self):
        if self.saved:
            self.library.close()
            shutil.copy(self.folder / "backup.sqlite", self.folder / "library/library.sqlite")
            self.library = hybrid.Library(self.folder / "library", skip=MODELS)
            self.known = copy.deepcopy(self.saved)

    def verify(self):
        def files_with(kind):
            return sorted(one["id"] for one in self.known.values() if kind in one)

        library = self.library
        assert [file.id for file in library.files()] == files_with("id")
        for film in range(1, self.films + 1):
            one = self.known.get(film, {})
            assert [hit.file for hit in library.search(f"said[words=exact]:{word(film)}")] == (
                [one["id"]] if one else []
            )
            assert len(library.search(f"said[words=exact]:right{word(film)}")) == ("correct" in one)
        assert sorted(moment.file for moment in library.notebook.basket()) == files_with("collect")
        assert sorted(label.file for label in library.concepts.labels("boat")) == files_with("label")


@pytest.mark.parametrize("seed", SEEDS)
def test_no_work_is_lost_and_no_hit_is_from_the_wrong_file(tmp_path, seed):
    history = History(tmp_path, seed)
    steps = ["record", "index", "work"] * 3 + ["retag", "duplicate", "move", "unplug", "remove", "back_up", "restore"]
    try:
        for step in history.chance.choices(steps, k=STEPS):
            print(step, history.disk, history.known)
            getattr(history, step)()
            history.verify()
        assert history.library.check() == []
    finally:
        history.library.close()
