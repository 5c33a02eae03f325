import numpy as np
import pytest

import hybrid
from hybrid.modalities.sounds.vocabulary import classes_named
from tests.made import SOUND_RATE, scenery, scores, sound_of, write_video

CLASSES = ["Dog", "Bark", "Car", "Alarm", "Car alarm", "Cattle, bovinae", "Moo", "Typing", "Police car (siren)"]


@pytest.mark.parametrize(
    ("text", "named", "unknown"),
    [
        ("a dog barking", ["Bark", "Dog"], []),
        ("the sound of car alarms", ["Car alarm"], []),
        ("cows mooing", ["Cattle, bovinae", "Moo"], []),
        ("someone types", ["Typing"], []),
        ("police", ["Police car (siren)"], []),
        ("a red car", ["Car"], ["red"]),
        ("a unicorn", [], ["unicorn"]),
    ],
)
def test_words_are_mapped_onto_classes(text, named, unknown):
    found = classes_named(text, CLASSES)
    assert (sorted(CLASSES[at] for group in found.groups for at in group), found.unknown) == (named, unknown)


@pytest.fixture
def heard(tmp_path, media, data, model_copies):
    """Three films of one picture: a dog and then a trumpet, a trumpet, and a siren."""
    dog, trumpet, siren = (sound_of(data / f"sounds/clip{number}.opus", 0, 4) for number in (0, 22, 16))
    gap = np.zeros(3 * SOUND_RATE, np.float32)
    for name, parts in (("a", [gap, dog, gap, trumpet, gap]), ("b", [trumpet]), ("c", [siren])):
        sound = np.concatenate(parts)
        write_video(media / f"{name}.mp4", [scenery(1)] * (25 * len(sound) // SOUND_RATE), sounds=[sound])
    with hybrid.Library(
        tmp_path / "library", skip="speech,ocr,meaning", sound_model=model_copies / "sounds"
    ) as library:
        assert not library.index(media, with_="sounds").partial
        yield library


def test_the_hit_is_the_stretch_in_which_it_is_heard(heard):
    for query in ('sound:"a dog barking"', "a dog barking"):
        [hit] = [hit for hit in heard.search(query) if hit.match]
        assert (hit.file, hit.start, hit.end) == pytest.approx((1, 3, 3.9), abs=0.5)
    [hit] = [hit for hit in heard.search("sound:trumpet file:a.mp4") if hit.match]
    assert (hit.start, hit.end) == pytest.approx((6.9, 10.9), abs=0.7)
    assert "applause" in heard.completions()["sound"]
    assert "purple" in heard.query('sound:"a purple trumpet"').notes[0]
    with pytest.raises(hybrid.QueryError, match="not known"):
        heard.search("sound:unicorn")


def test_the_stretch_is_the_same_after_its_file_has_changed_in_the_library(heard, media, data):
    trumpet = sound_of(data / "sounds/clip22.opus", 0, 4)
    sound = np.concatenate([trumpet[: 3 * SOUND_RATE], np.zeros(4 * SOUND_RATE, np.float32), trumpet[: 3 * SOUND_RATE]])
    write_video(media / "d.mp4", [scenery(2)] * (25 * len(sound) // SOUND_RATE), sounds=[sound])

    def stretches():
        return sorted((hit.start, hit.end) for hit in heard.search("sound:trumpet file:d.mp4") if hit.match)

    heard.index(media)
    assert len(before := stretches()) == 2
    heard.index(media / "d.mp4", again="camera")
    assert stretches() == before


def test_a_sound_is_taught_and_like_hears(heard):
    heard.sounds.teach("Fanfare", ["b.mp4@0-2"])
    assert {hit.file for hit in heard.search("sound:fanfare") if hit.match} == {1, 2}
    with pytest.raises(hybrid.UsageError, match="Nothing was heard"):
        heard.sounds.teach("hush", ["a.mp4@0.5-1.5"])
    heard.sounds.forget("fanfare")
    assert "Fanfare" not in heard.sounds.all()

    by_ear, by_eye = scores(heard, "like:shot2_1"), scores(heard, "like[sounds=0]:shot2_1")
    assert by_eye["shot1_1"] == pytest.approx(by_eye["shot3_1"], abs=0.02)
    assert by_ear["shot2_1"] > by_ear["shot1_1"] > by_ear["shot3_1"] + 0.04


def test_feedback_after_a_sound_goes_by_the_sound_that_was_found(heard):
    """Every picture is the same, and the first film holds both a dog and a trumpet."""
    for query in ("sound:trumpet", "a trumpet"):
        after = scores(heard, f"{query} | more shot1_1")
        assert after["shot2_1"] > 0.9 > 0.2 > after.get("shot3_1", 0)
    assert scores(heard, "sound:dog | more shot1_1").get("shot2_1", 0) < 0.2
    after = scores(heard, "sound:trumpet | any sound:siren | less shot2_1")
    assert after["shot3_1"] > after["shot1_1"] + 0.2
