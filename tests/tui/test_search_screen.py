import json
import shlex
import sys
import time

import hybrid
from tests.made import scores, take, write_subtitles, write_video


async def test_results_come_on_a_pause_and_a_mistake_leaves_them(library, opened):
    async with opened(library) as user:
        await user.sees("16 shots", "morning.mp4")
        await user.type("said:espresso")
        await user.sees("1 match", "espresso has gone")
        await user.enter(" | top many")
        await user.sees("top needs a number")
        assert user.shots() == ["shot1_5"]
        await user.press("ctrl+u")
        await user.enter("a giraffe playing tennis")
        await user.sees("No good match")


async def test_completion_and_history(library, opened):
    async with opened(library) as user:
        await user.type("conc")
        await user.press("tab")
        await user.type("astronau")
        await user.sees("an astronaut")
        await user.press("tab", "enter")
        await user.searched("concept:astronaut")
        await user.press("a", "n", "o", "tab")
        await user.type("file:mus")
        await user.press("tab", "enter")
        await user.searched("concept:astronaut | not file:museum.mp4")
    async with opened(library) as user:
        await user.until(lambda: user.search.editor.line.history)
        await user.press("up", "up")
        assert user.search.editor.line.value == "concept:astronaut"


async def test_the_papers_beach_search_is_built_stage_by_stage(library, opened):
    async with opened(library) as user:
        await user.look_for("concept:outdoors")
        for stage in ("concept:sky", "looks:shot3_3", "concept:water"):
            await user.press("a")
            await user.enter(stage)
            await user.until(lambda: user.app.focused is user.search.hits.gallery)
        first = user.shots()[0]
        await user.press("plus")
        query = f"concept:outdoors | concept:sky | looks:shot3_3 | concept:water | more {first}"
        await user.searched(query)
        assert dict(user.search.hits.results.ranking(99)) == scores(library, query)
        await user.sees(f"concept:sky {library.query('concept:outdoors | concept:sky').count_matches()}")
        await user.press("y")
        assert shlex.split(user.app.clipboard) == ["hybrid", "search", "--library", str(library.path), query]


async def test_stages_are_edited_reordered_switched_and_undone(library, opened):
    async with opened(library) as user:
        await user.look_for("seen:cat said:dawn | not said:stares")
        steps = [
            (["s", "plus"], "1.5*seen:cat said:dawn | not said:stares"),
            (["right", "right", "o", "up", "enter"], "1.5*seen:cat said:dawn | only said:stares"),
            (["less_than_sign"], "said:stares | 1.5*seen:cat said:dawn"),
            (["space"], "1.5*seen:cat said:dawn"),
            (["u"], "said:stares | 1.5*seen:cat said:dawn"),
            (["U", "space", "right", "x"], "said:stares"),
        ]
        for keys, query in steps:
            await user.press(*keys)
            await user.searched(query)
        await user.press("e")
        await user.enter("said:coins")
        await user.searched("said:coins")


async def test_one_key_turns_a_shot_into_a_stage(library, opened):
    async with opened(library) as user:
        await user.look_for("said:dawn")
        await user.press("l")
        await user.searched("said:dawn | new looks:shot1_2")
        await user.press("u", "m")
        await user.searched("said:dawn | new like:shot1_2")
        assert user.shots()[:2] == ["shot1_2", "shot1_4"]
        await user.press("right", "minus")
        await user.searched("said:dawn | new like:shot1_2 | less shot1_4")
        assert "shot1_4" not in user.shots()[:3]


async def test_searches_are_saved_and_reopened(library, opened):
    async with opened(library) as user:
        await user.look_for("said:coins")
        await user.press("S")
        await user.enter("[b]treasure")
        await user.look_for("said:dawn")
        await user.press("o")
        await user.sees("[b]treasure")
        await user.press("enter")
        await user.searched("said:coins")


async def test_the_preview_explains_and_corrects(library, opened):
    async with opened(library) as user:
        await user.look_for("said:chelsea")
        await user.sees("0:05–0:08 of 0:25", "words", "Chelsea has been waiting", "cat, ")
        await user.press("full_stop")
        await user.sees("shot1_3")
        await user.press("comma", "w", "enter")
        await user.enter("Tiddles")
        await user.press("enter")
        await user.look_for("said:tiddles")
        assert user.shots() == ["shot1_2"]


async def test_playing_hands_the_start_to_a_player(library, opened, tmp_path):
    recorder = "import json, sys; open(sys.argv[1], 'w').write(json.dumps(sys.argv[2:]))"
    player = shlex.join([sys.executable, "-c", recorder, str(played := tmp_path / "played"), "{time}", "{path}"])
    with hybrid.Library(library.path, player=player) as own:
        async with opened(own) as user:
            await user.look_for("said:pompeii")
            await user.press("enter")
            await user.until(lambda: played.exists() and played.read_text("utf-8"))
    hit = library.search("said:pompeii")[0]
    assert json.loads(played.read_text("utf-8")) == [f"{hit.start:.3f}", hit.path]


async def test_without_a_player_the_frames_are_stepped_through(library, opened):
    async with opened(library, size=(80, 24)) as user:
        await user.look_for("said:every")
        await user.press("p")
        await user.sees("0:00.35 / 0:25")
        await user.press("right", "full_stop", "full_stop", "comma")
        await user.sees("0:01.39", "Every morning starts")
        await user.press("up", "space")
        await user.sees("▶ 0:1")
        await user.press("escape")
        await user.sees("1 match")


async def test_views_mouse_help_palette_and_theme(library, opened):
    async with opened(library, size=(80, 24)) as user:
        await user.press("question_mark")
        await user.sees("Help", "Play it")
        await user.press("escape", "escape")
        await user.pilot.click(offset=(40, 5))
        await user.sees("number 2")
        await user.press("end")
        await user.sees("number 16")
        await user.press("v", "g", "d")
        await user.sees("best of each file", "shot3_1")
        assert user.shots() == ["shot1_1", "shot2_1", "shot3_1"]
        await user.press("ctrl+p", *"openbask")
        await user.sees("Open the basket")
    assert (library.notebook.preference("theme"), library.notebook.preference("view")) == ("hybrid-light", "list")


async def test_thousands_of_hits_are_not_all_loaded(bare, media, opened):
    bare.index(write_subtitles(media / "long.srt", *["a river"] * 3000, seconds=20))
    async with opened(bare) as user:
        await user.press("escape", "end")
        await user.sees("number 2,001")
        assert len(user.shots()) < 50
        await user.look_for("said:river")
        await user.press("end")
        await user.sees("number 2,001")


async def test_an_empty_library_explains_and_indexing_goes_on_behind(bare, media, opened):
    write_video(media / "[red]film\x1b[2J.mp4", take(1, 20))
    (media / "broken.mp4").write_text("no video")
    async with opened(bare) as user:
        await user.sees("Nothing is indexed yet")
        await user.press("escape", "i", "a")
        await user.enter(str(media))
        await user.sees("[red]film�[2J.mp4", "1 problem")
        await user.press("i")
        await user.sees("broken.mp4", "not a recording")


async def test_quitting_leaves_no_process(bare, media, opened):
    write_video(media / "film.mp4", take(1, 20))
    async with opened(bare, media) as user:
        indexers = list(user.app._indexers)
        await user.press("ctrl+q")
    assert all(indexer._helper.process.poll() is not None for indexer in indexers)


async def test_what_was_kept_just_before_quitting_is_written(library, opened):
    async with opened(library) as user:
        await user.look_for("said:coins")
        user.app.engine.keep(time.sleep, 1).close()
        await user.pilot.press("b", "ctrl+q")
    assert [clip.start for clip in library.notebook.basket()] == [5.35]


async def test_a_searchs_notes_stand_above_its_hits(library, opened, monkeypatch):
    def query(asked, plain=library.query, **options):
        results = plain(asked, **options)
        results.notes = ["2 of 3 files have no [b]words on screen"] * ("coins" in str(asked))
        return results

    monkeypatch.setattr(library, "query", query)
    async with opened(library, size=(80, 24)) as user:
        await user.look_for("said:coins")
        await user.until(lambda: "2 of 3 files have no [b]words on screen" in user.text().split("\n")[2])
        await user.look_for("said:dawn")
        await user.until(lambda: "2 of 3" not in user.text())
