"""Keys that come all at once act as they would one by one, and quitting straight after them loses nothing."""

import random

import pytest

import hybrid
from tests.made import write_subtitles


def kept(library):
    return [(clip.file, clip.start) for clip in library.notebook.basket()]


def places(library, query="file:*"):
    return [(hit.file, hit.start) for hit in library.search(query)]


async def test_keeping_and_moving_in_the_basket(library, opened):
    async with opened(library, size=(80, 24)) as user:
        await user.quit_after(
            "escape", "b", "right", "b", "right", "b", "end", "left", "b", "B", ">", ">", "left", "bb"
        )
    every = places(library)
    assert kept(library) == [every[1], every[2], every[0], every[-2]]


@pytest.mark.parametrize("leaving", ["enter", "down"])
async def test_a_key_typed_after_a_query_acts_on_its_hits(library, opened, leaving):
    async with opened(library) as user:
        await user.quit_after("said:coins", leaving, "b", "/said:dawn", leaving, ".b")
    assert kept(library) == [places(library, "said:coins")[0], places(library)[2]]


async def test_keys_wait_for_hits_that_are_not_loaded_yet(bare, media, opened):
    bare.index(write_subtitles(media / "long.srt", *["a river"] * 60, seconds=20))
    every, moves, at, expected = bare.search("file:*", None), random.Random(1).choices([1, 3, 9], k=12), 0, []
    async with opened(bare, size=(80, 24)) as user:
        await user.quit_after("escape", *(key for move in moves for key in (*["right"] * move, "b")))
    for move in moves:
        expected.append(every[at := at + move].start)
    assert [start for _, start in kept(bare)] == expected


async def test_more_and_less_mean_the_shots_that_were_in_view(library, opened):
    async with opened(library) as user:
        await user.look_for("seen:cat")
        first, second, third = user.shots()[:3]
        await user.burst("+", "right", "-", "right", "+")
        await user.searched(f"seen:cat | more {first},{third} | less {second}")
        await user.quit_after()
    assert library.notebook.history()[-1] == f"seen:cat | more {first},{third} | less {second}"


async def test_the_stage_bar_and_its_dialogs(library, opened):
    async with opened(library) as user:
        await user.burst("seen:cat said:dawn | not said:stares | top 9", "enter", "s++", "right", "-", "right")
        await user.burst("o", "up", "enter", ">", "left", "x", "e", "not said:coins", "enter")
        await user.searched("2*seen:cat 0.75*said:dawn | not said:coins")


async def test_labels_land_on_one_shot_each_and_train_the_detector(library, opened):
    async with opened(library) as user:
        await user.quit_after("escape", "nxyzzy", "enter", "enter", "shift+left", "yy", "n" * 13)
    labels = library.concepts.labels("xyzzy")
    assert sorted((label.present, label.box is not None) for label in labels) == [
        *[(False, False)] * 13, (True, False), (True, True)
    ]  # fmt: skip
    assert next(one["detector"] for one in library.concepts.all() if one["name"] == "xyzzy") == "linear"


async def test_what_a_dialog_accepted_is_written(library, opened, tmp_path):
    async with opened(library) as user:
        saving, correcting = ("Scats", "enter"), ("w", "enter", "Tiddles", "enter", "enter")
        await user.quit_after("said:chelsea", "enter", *saving, *correcting, f"e{tmp_path}/cut.otio", "enter")
    assert library.notebook.searches() == {"cats": "said:chelsea"}
    assert [one.right for one in library.corrections()] == ["Tiddles"]
    assert (tmp_path / "cut.otio").exists()


async def test_a_saved_search_is_replaced_or_forgotten_only_after_asking(library, opened):
    library.notebook.save("cats", "seen:cat")
    async with opened(library) as user:
        await user.burst("said:dawn", "enter", "Scats", "enter", "enter", "escape", "ox", "enter", "escape")
        assert library.notebook.searches() == {"cats": "seen:cat"}
        await user.burst("Scats", "enter", "down", "enter")
        assert library.notebook.searches() == {"cats": "said:dawn"}
        await user.quit_after("ox", "down", "enter")
    assert library.notebook.searches() == {}


async def test_the_selection_stays_on_its_shot_while_files_are_added(bare, media, opened):
    bare.index(
        write_subtitles(media / "a.srt", "a river and a bridge and a mill", "far off", "a river and more", seconds=60)
    )
    async with opened(bare) as user:
        await user.look_for("said:river")
        await user.until(lambda: user.search.hit)
        chosen = user.search.hit.shot
        bare.index(write_subtitles(media / "b.srt", "river river", seconds=60))
        await user.until(lambda: user.shots()[0] != chosen)
        assert user.search.hit.shot == chosen


async def test_a_write_that_fails_is_told_and_remembered_for_the_exit(library, opened, monkeypatch):
    def full(*moments):
        raise hybrid.HybridError("The disk is full.")

    monkeypatch.setattr(library.baskets, "add", full)
    async with opened(library) as user:
        await user.burst("escape", "b")
        await user.sees("Not saved. The disk is full.")
        assert user.app.failed_writes.pop() == "The disk is full."
