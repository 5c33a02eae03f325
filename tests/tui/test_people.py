import json

from tests.hybrid.modalities.test_faces import seen  # noqa: F401
from tests.hybrid.modalities.test_speakers import MEETING


async def test_picking_a_face_and_naming_merging_and_splitting_people(opened, seen):  # noqa: F811
    async with opened(seen) as user:
        await user.look_for("faces:2")
        await user.press("f")
        await user.sees("Which face?")
        await user.press("right", "enter")
        await user.searched("faces:2 | new face[pick=2]:shot6_2")
        assert set(user.shots()[:3]) == {"shot4_1", "shot5_1", "shot6_2"}

        await user.press("F")
        await user.sees("5 someone in", "3 someone in")
        await user.press("down", "n")
        await user.enter("Ada")
        await user.sees("3 Ada")
        await user.press("m", "down", "m")
        await user.sees("8 Ada", "1 group.")
        await user.press("enter", "space", "right", "space", "x")
        await user.enter("Bo")
        await user.sees("6 Ada", "2 Bo")
        await user.press("s")
        await user.searched("person:Bo")
        assert sorted(user.shots()) == ["shot1_1", "shot2_1"]


async def test_a_speaker_is_named_in_the_reader_and_completed(opened, bare, media):
    (media / "a.vtt").write_text(MEETING)
    bare.index(media)
    async with opened(bare) as user:
        await user.look_for("said:cut")
        await user.press("r", "s")
        await user.sees("Who is Bo?")
        await user.enter("Bo Peep")
        await user.sees("Bo Peep")
        await user.press("escape", "F")
        await user.sees("does not look for faces")
        await user.until(lambda: "Bo Peep" in user.search.editor.line.values["speaker"])
        await user.press("slash")
        await user.type("speaker:pee")
        await user.press("tab")
        assert user.search.editor.line.value == 'speaker:"Bo Peep" '


async def test_sounds_are_switched_on_from_the_library_page_and_taught(opened, library, model_copies):
    library.index([], sound_model=model_copies / "sounds")
    async with opened(library) as user:
        await user.look_for("said:espresso")
        await user.press("i", "w", "down", "down", "enter")
        await user.until(lambda: all("sounds" in file.parts for file in library.files()) and not user.app.indexing)
        await user.press("escape", "H")
        await user.enter("chatter of mine")
        await user.sees("now finds sounds like this one")
        assert library.search('sound:"chatter of mine"')[0].match


def test_the_commands(command, seen, media):  # noqa: F811
    def listed(*words):
        return json.loads(command(*words, "--format", "json").stdout)

    assert "--pick 1 to 2" in command("people", "name", "shot6_2", "Ada", status=2).stderr
    assert "Named 3 faces" in command("people", "name", "shot6_2", "Ada", "--pick", 2).stderr
    command("people", "merge", "shot1_1", "shot4_1")
    command("people", "split", "shot1_1", "shot2_1", "--name", "Bo")
    assert [(row["name"], row["faces"]) for row in listed("people", "list")] == [("Ada", 6), ("Bo", 2)]
    (media / "a.vtt").write_text(MEETING)
    command("index", "--skip", "speech,picture,ocr,meaning")
    command("speakers", "name", "a.vtt", "Bo", "Cy")
    assert [row["speaker"] for row in listed("speakers", "list")] == ["Ada Lovelace", "Cy"]
    assert "--with sounds" in command("sounds", "list", status=2).stderr
    assert "from 6 files" in command("erase", "faces,speakers").stderr
    assert "Did you mean faces" in command("erase", "face", status=2).stderr
