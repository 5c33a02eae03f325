import os
import re
import shutil
from pathlib import Path
lazy import subprocess
lazy import sys
lazy import time

import opentimelineio as otio
import pytest

from hybrid import evaluation
from tests.made import SAMPLES


async def test_the_basket_outlasts_queries_and_restarts_and_is_exported(library, opened, tmp_path):
    async with opened(library) as user:
        for query in ("said:coins", "said:dawn", "said:espresso"):
            await user.look_for(query)
            await user.press("b")
        await user.sees("3 in basket")
    async with opened(library) as user:
        await user.sees("3 in basket")
        await user.press("escape", "B")
        await user.sees("3 moments", "These Greek coins were dug up at Pompeii.")
        await user.press("right", "b", "right", "<", "<", "e")
        await user.enter(str(tmp_path / "cut.otio"))
        await user.sees("Wrote")
    clips = otio.adapters.read_from_file(str(tmp_path / "cut.otio")).video_tracks()[0]
    assert [clip.name for clip in clips] == ["morning.mp4", "museum.mp4"]
    assert [clip.file for clip in library.notebook.basket()] == [1, 2]


async def test_topics_are_judged_and_compared(library, opened, tmp_path):
    (qrels := tmp_path / "qrels").write_text("2 0 shot3_2 -1\n2 0 shot1_1 -1\n")
    async with opened(library) as user:
        await user.press("escape", "t")
        await user.enter(str(SAMPLES / "topics.tsv"))
        await user.enter(str(qrels))
        await user.sees("Topic 1 (1/7)", "16 shots")
        await user.until(lambda: user.shots()[0].startswith("shot3"))
        first, second, third = user.shots()[:3]
        await user.press("r", "r", "x", "c")
        await user.sees("ASR", "HYBRID", "AP 1.00", "●")
        await user.press("escape", "right_square_bracket")
        await user.sees("2 left in the pool")
        await user.until(lambda: user.shots() == ["shot3_2", "shot1_1"])
        await user.press("r")
    assert evaluation.read_judgements(qrels).relevance == {
        "1": {first: 1, second: 1, third: 0},
        "2": {"shot3_2": 1, "shot1_1": -1},
    }
    ranked = [shot for shot, _ in evaluation.read_run(f"{qrels}.run").rankings["1"]]
    assert (ranked[:2], third in ranked) == ([first, second], False)
    assert re.fullmatch(r"topic,seconds\n1,[\d.]+\n2,[\d.]+\n", Path(f"{qrels}.times.csv").read_text("utf-8"))


async def test_a_compared_method_becomes_the_search(library, opened):
    async with opened(library) as user:
        await user.look_for("said:dawn")
        await user.press("c")
        await user.sees("with the example shot1_2", "of 16 shots match")
        await user.press("right", "s")
        await user.searched("looks:shot1_2")


async def test_a_concept_is_taught_from_the_keyboard(library, opened):
    async with opened(library) as user:
        await user.press("escape", "n")
        await user.enter("xyzzy")
        await user.press("enter")
        await user.sees("Does it show xyzzy?", "0 yes")
        await user.press("o", "o", "o")
        await user.sees("every shot in order", "shot1_1")
        await user.press("n", "shift+left", "y", "o", "o")
        await user.sees("the likeliest shots")
        assert user.app.screen.hit.shot == "shot1_4"
        await user.pilot.mouse_down("#large", (10, 10))
        await user.pilot.mouse_up("#large", (40, 20))
        await user.press("y", "r", "n", "escape")
        await user.searched("concept:xyzzy")
        assert set(user.shots()) == {"shot1_2", "shot1_4"}
    labels = library.concepts.labels_by_shot("xyzzy")
    assert (labels["shot1_2"].origin, labels["shot1_2"].box) == ("given", (0.26, 0.3, 0.66, 0.7))
    assert (labels["shot1_4"].origin, labels["shot1_4"].box[0] < 0.2) == ("confirmed", True)


async def test_themes_are_browsed_mapped_and_searched(library, opened, tmp_path):
    async with opened(library) as user:
        await user.press("escape", "k")
        await user.sees("4 themes", "picture")
        await user.press("down", "e")
        await user.enter(str(tmp_path / "map.png"))
        await user.until((tmp_path / "map.png").exists)
        await user.press("s")
        await user.searched("cluster:2")


@pytest.mark.parametrize(("keys", "name"), [("e", "cut.otio"), ("bBe", "cut.m3u"), ("ke", "map.png")])
async def test_a_file_is_replaced_only_after_asking_and_a_recording_never(library, opened, tmp_path, keys, name):
    (mine := tmp_path / name).write_text("mine")
    async with opened(library) as user:
        await user.burst("escape", keys, "backspace", "enter")
        await user.sees("Write to is empty")
        await user.burst(str(SAMPLES / "space.mp4"), "enter")
        await user.sees("never written")
        await user.burst("\x15", str(mine), "enter")
        await user.sees("write over it")
        await user.burst("enter")
        assert mine.read_bytes() == b"mine"
        await user.burst("enter", "down", "enter")
        await user.sees("Wrote")
    assert mine.read_bytes() != b"mine"


async def test_corrections_are_listed_undone_and_made_again(library, opened):
    library.correct("Chelsea", "[b]Tiddles")
    library.correct("Pompeii", "Rome", 2, library.search("said:pompeii")[0].time)
    async with opened(library) as user:
        await user.burst("escape", "W")
        await user.sees("Chelsea → [b]Tiddles  everywhere, 1 place", "Pompeii → Rome  in museum.mp4 at 0:")
        await user.burst("down", "uu")
        assert library.corrections() == []
        await user.burst("U", "escape", "/said:chelsea", "enter")
        await user.sees("1 match")
    assert [one.right for one in library.corrections()] == ["Rome"]


@pytest.mark.parametrize(
    ("name", "size", "keys"),
    [
        ("grid", (80, 24), []),
        ("list", (80, 24), ["v"]),
        ("preview", (160, 45), []),
        ("compare", (120, 30), ["c"]),
        ("help", (80, 24), ["f1"]),
    ],
)
async def test_snapshots(library, opened, name, size, keys):
    """The text and the layout. Figures and top concepts vary a little between processors, so they are masked."""
    library.remove(library.find_files(["space.mp4"]))
    async with opened(library, size=size) as user:
        await user.look_for("said:coins said:coffee said:cat | not said:volcano")
        await user.press(*keys)
        stored = Path(__file__).parent / "snapshots" / f"{name}.txt"

        def drawn():
            text = re.sub(r"\d+ ms.*", lambda found: "".ljust(len(found[0])), user.text())
            text = re.sub(r"(?:[a-z-]+, ){2}[a-z, …-]+", lambda found: "".ljust(len(found[0])), text)
            return re.sub(r" +$", "", re.sub(r"\d\.\d\d", "#.##", text), flags=re.MULTILINE) + "\n"

        if name == "compare":
            await user.sees("HYBRID", "match")
            drawn = lambda: re.sub(r"\d+ of \d+ shots match", "", "\n".join(user.text().split("\n")[:2])) + "\n"  # noqa: E731
        if os.environ.get("UPDATE_SNAPSHOTS"):
            await user.pilot.pause(3)
            stored.write_text(drawn(), "utf-8")
        await user.until(lambda: drawn() == stored.read_text("utf-8"))


@pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is not installed")
def test_in_a_real_terminal(library, tmp_path):

    def tmux(*words):
        return subprocess.run(["tmux", "-u", "-S", tmp_path / "socket", *words], capture_output=True, text=True).stdout

    def sees(text):
        deadline = time.monotonic() + 60
        while text not in (shown := tmux("capture-pane", "-p")):
            assert time.monotonic() < deadline, shown
            time.sleep(0.1)

    tmux("new-session", "-d", f"NO_COLOR=1 {sys.executable} -m tui --library {library.path}; echo status $?; sleep 60")
    try:
        sees("16 shots")
        tmux("send-keys", "said:coins", "Enter")
        sees("1 match")
        tmux("send-keys", "b", "/", "file:*", "Enter", "b", "Right", "b", "Right", "b", "C-q")
        sees("status 0")
        assert [clip.file for clip in library.notebook.basket()] == [2, 1, 1, 1]
    finally:
        tmux("kill-server")
