import opentimelineio as otio

from tests.made import write_subtitles


async def test_words_are_found_selected_kept_and_quoted(library, opened):
    async with opened(library, size=(80, 24)) as user:
        await user.look_for("said:pompeii")
        await user.sees("e Export", "? Help")
        await user.press("r")
        await user.sees("museum.mp4", "Our photographer sets up", "1 of 1 match")
        await user.burst("/", "behind", "enter", "v", "right", "right", "Y")
        await user.until(lambda: user.app.clipboard.startswith("“behind a wall” (museum.mp4, 0:1"))
        await user.burst("b", "]", "b")
    assert [clip.snippet for clip in library.baskets.moments()] == [
        "behind a wall",
        "Each one could pay for a week of bread.",
    ]


async def test_a_word_is_corrected_in_the_reader_which_the_library_page_opens(library, opened):
    async with opened(library) as user:
        await user.sees("3 files", "Try (tab)")
        await user.burst("escape", "i")
        await user.sees("morning.mp4", "space.mp4", "ready")
        await user.burst("enter", "down", "w", "enter", "Tiddles", "enter", "enter")
        await user.sees("Tiddles has been waiting")
    assert library.search("said:tiddles")


async def test_a_suggested_query_finds_something(library, opened):
    assert all(library.query(text).matches for text in library.suggestions())
    async with opened(library) as user:
        await user.sees("Try (tab)")
        await user.press("tab", "enter")
        await user.searched(library.suggestions()[0])


async def test_a_trimmed_moment_goes_to_a_second_basket_and_out_with_its_note_and_handles(library, opened, tmp_path):
    async with opened(library) as user:
        await user.look_for("said:pompeii")
        await user.burst("K", "Coins", "enter", "B", "n", "Start here", "enter")
        await user.burst("T", "right", "right", "tab", "left", "left", "enter")
        await user.sees("Start here", "1 moment")
        await user.burst("m", "enter", "u", "e", str(tmp_path / "cut.otio"), "tab", "1", "enter")
        await user.sees("Wrote")
    [kept] = library.baskets.moments("Coins")
    assert (kept.snippet, kept.note, library.baskets.names()["basket"]) == ("coins were dug up", "Start here", 0)
    [clip] = otio.adapters.read_from_file(str(tmp_path / "cut.otio")).video_tracks()[0]
    assert abs(clip.duration().to_seconds() - (kept.end - kept.start + 2)) < 0.1
    assert clip.markers[0].name == "Start here"


async def test_talks_show_their_words_and_a_line_under_the_matches(bare, media, opened):
    lines = [f"Sentence number {number} is about [b]tea." for number in range(3000)]
    write_subtitles(media / "talk.srt", "Green tea is grown on the steep hills above the town.", *lines)
    bare.index(media)
    async with opened(bare, size=(80, 24)) as user:
        await user.look_for('said:"green tea"')
        await user.sees("1 match", "━━━", "the steep hills above")
        assert "no picture" not in user.text()
        await user.burst("r", "end")
        await user.sees("Sentence number 2999 is about [b]tea.")
        await user.burst("g", "1:00:00", "enter")
        await user.sees("Sentence number 899 ")


async def test_the_stage_bar_shows_a_reading_and_one_key_undoes_it(library, opened):
    async with opened(library) as user:
        await user.look_for("sky without a rocket")
        await user.sees("read as pictures of sky that do not show a rocket")
        await user.press("L")
        await user.searched('"sky without a rocket"')
        assert "read as" not in user.text()
