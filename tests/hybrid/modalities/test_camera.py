import cv2
import numpy as np
import pytest

import hybrid
from hybrid.search.channels import CHANNELS
from tests.made import MODELS, scenery, write_video

SIZE = (320, 180)


def filmed(seed, count, across=0.0, down=0.0, closer=0.0, shake=0.0):
    """The camera turns by so many pixels a frame."""
    world, chance = cv2.resize(np.tile(scenery(seed, (200, 200)), (3, 3, 1)), (900, 900)), np.random.default_rng(seed)
    for at in range(count):
        scale, looks_at = np.exp(closer * at), 450 + at * np.array([across, down]) + shake * chance.normal(size=2)
        yield cv2.warpAffine(world, np.column_stack([scale * np.eye(2), np.divide(SIZE, 2) - scale * looks_at]), SIZE)


MOVES = {
    "static": {},
    "pan-left": {"across": -1},
    "pan-right": {"across": 1},
    "tilt-up": {"down": -1},
    "tilt-down": {"down": 1},
    "zoom-in": {"closer": 0.004},
    "zoom-out": {"closer": -0.004},
    "shaky": {"shake": 3},
}


def film(path):
    return write_video(path, [frame for seed, move in enumerate(MOVES.values()) for frame in filmed(seed, 60, **move)])


def found(library):
    return {move: [hit.shot for hit in library.search(f"camera:{move}")] for move in MOVES}


@pytest.mark.parametrize("is_added_later", [False, True])
def test_each_move_is_found_in_its_shot_and_no_other(bare, media, is_added_later):
    bare.index(film(media / "a.mp4"), skip=f"{MODELS},camera" if is_added_later else MODELS)
    if is_added_later:
        assert "no camera moves" in bare.query("camera:static").notes[0]
        bare.index()
    assert found(bare) == {move: [f"shot1_{number}"] for number, move in enumerate(MOVES, 1)}
    assert [hit.shot for hit in bare.search("camera:zoom")] == ["shot1_6", "shot1_7"]
    [first, *_] = bare.search("the camera pans to the left")
    assert (first.shot, first.match, first.channels.keys()) == ("shot1_2", True, {"camera"})
    with pytest.raises(hybrid.QueryError, match="pan-left"):
        bare.search("camera:pan-lft")


def test_the_hit_is_the_stretch_of_the_move(bare, media):
    frames = list(filmed(1, 75, across=1.5))
    bare.index(write_video(media / "a.mp4", [frames[0]] * 100 + frames + [frames[-1]] * 100))
    [hit] = bare.search("camera:pan-right")
    assert (hit.start, hit.end) == pytest.approx((4, 7), abs=0.8)
    assert len(bare.search("camera:static")) == 2


def test_directions_are_those_that_a_viewer_sees(bare, media):
    def turn(output):
        output.streams.video[0].set_display_rotation(90)

    frames = [np.ascontiguousarray(np.rot90(frame, -1)) for frame in filmed(1, 60, across=1)]
    bare.index(write_video(media / "a.mp4", frames, prepare=turn))
    assert [move for move, shots in found(bare).items() if shots] == ["pan-right"]


@pytest.mark.parametrize(
    ("text", "move", "rest"),
    [
        ("camera pans left", "pan-left", ""),
        ("slow zoom in on a face", "zoom-in", "on a face"),
        ("Panning from left to right over a city", "pan-right", "over a city"),
        ("tilting upwards", "tilt-up", ""),
        ("a panning shot", "pan", "a"),
        ("handheld footage of a riot", "shaky", "of a riot"),
        ("static shot", "static", ""),
        ("a frying pan", None, None),
        ("a pan in the sink", None, None),
        ("a Zoom meeting", None, None),
        ("a shaky start", None, None),
    ],
)
def test_plain_text_names_moves(text, move, rest):
    assert (CHANNELS["camera"].mention(None, text) or (None, None))[:2] == (move, rest)
