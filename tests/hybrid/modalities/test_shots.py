import io

import cv2
import numpy as np
import pytest
from PIL import Image

import hybrid
from hybrid.modalities.shots.detector import ShotDetector
from tests.made import scenery, take, write_video


def detected(frames):
    detector = ShotDetector()
    for number, frame in enumerate(frames):
        detector.feed(number / 25, cv2.resize(frame, (64, 36), interpolation=cv2.INTER_AREA))
    detector.finish()
    return [(boundary.kind, round(boundary.time * 25)) for boundary in detector.boundaries]


def dissolve(old, new, length=16):
    shares = np.linspace(0, 1, length + 2)[1:-1]
    mixed = [
        cv2.addWeighted(a, 1 - share, b, share, 0) for a, b, share in zip(old[-length:], new, shares, strict=False)
    ]
    return old[:-length] + mixed + new[length:]


def faded(frames, gains):
    return [cv2.convertScaleAbs(frame, alpha=gain) for frame, gain in zip(frames, gains, strict=True)]


@pytest.mark.parametrize("seed", range(0, 40, 10))
def test_cuts_are_exact_even_around_a_very_short_shot(seed):
    frames = take(seed, 40) + take(seed + 1, 4) + take(seed + 2, 400) + take(seed + 3, 30)
    assert detected(frames) == [("cut", 40), ("cut", 44), ("cut", 444)]


def test_a_flash_is_no_boundary():
    frames = take(1, 80)
    frames[30:32] = [cv2.convertScaleAbs(frame, alpha=1.3, beta=90) for frame in frames[30:32]]
    assert detected(frames) == []


def test_dissolves_count_even_back_to_back():
    [(first, at), (second, later)] = detected(dissolve(dissolve(take(1, 56), take(2, 38)), take(3, 60)))
    assert (first, second) == ("dissolve", "dissolve")
    assert 40 <= at <= 56
    assert 62 <= later <= 78


def test_a_fade_through_black_is_one_boundary():
    out, back = (
        faded(take(1, 55), [1] * 40 + [*np.linspace(1, 0, 15)]),
        faded(take(2, 55), [*np.linspace(0, 1, 15)] + [1] * 40),
    )
    [(kind, at)] = detected(out + [out[-1]] * 5 + back)
    assert kind == "fade-in"
    assert 53 <= at <= 61
    assert [kind for kind, _ in detected(out + [out[-1]] * 3 + take(2, 40))] == ["fade-out"]


def test_a_wipe_is_other():
    old, new = scenery(1), scenery(2)
    wipe = [np.hstack([new[:, :edge], old[:, edge:]]) for edge in range(8, 160, 8)]
    [(kind, at)] = detected([old] * 40 + wipe + [new] * 40)
    assert kind == "other"
    assert 40 <= at <= 59


def test_a_long_take_is_split_and_what_appears_late_is_kept_at_its_own_time(bare, media):
    frames = [scenery(1) for _ in range(250)]
    for frame in frames[220:]:
        frame[35:60, 70:95] = (255, 0, 0)
    bare.index(write_video(media / "talk.mp4", frames, rate=5))
    assert [(shot.transition, round(shot.start, 1)) for shot in bare.shots(1)] == [
        ("start", 0),
        ("split", 16.7),
        ("split", 33.3),
    ]
    assert Image.open(io.BytesIO(bare.thumbnail(1, 47))).getpixel((82, 48)) == pytest.approx((255, 0, 0), abs=30)


def test_the_samples_have_the_shots_of_their_storyboard(library):
    shots = library.shots(3)
    assert [shot.transition for shot in shots] == ["start", "cut", "dissolve", "cut", "fade-in", "cut"]
    assert [shot.start for shot in shots] == pytest.approx([0, 2, 7.4, 12, 17.4, 22], abs=0.3)
    assert all(shot.transition_start <= shot.start <= shot.transition_end for shot in shots)
    assert all(shot.start <= shot.keyframe < shot.end for shot in shots)


@pytest.mark.parametrize(
    ("name", "text", "ids"),
    [
        ("07.msb", "header line\n0 24\n25 49\n", ["shot07_1", "shot07_2"]),
        (
            "07.tsv",
            "startframe\tstarttime\tendframe\tendtime\n0\t0\t24\t0.96\n25\t1\t49\t1.96\n",
            ["shot07_1", "shot07_2"],
        ),
        ("all.csv", "\ufeffVideo;Shot;Start\r\n07.MP4;a;0\r\n07.MP4;b;0:01,0\r\n", ["a", "b"]),
    ],
)
def test_a_master_reference_takes_the_place_of_detection(bare, media, tmp_path, name, text, ids):
    (tmp_path / name).write_text(text)
    bare.index(write_video(media / "07.mp4", take(1, 50)), shots=str(tmp_path / name))
    assert [(hit.shot, hit.start) for hit in bare.search("file:*")] == [(ids[0], 0), (ids[1], 1)]
    assert bare.search(f"looks:{ids[1]}", 1)[0].shot == ids[1]


def test_a_clash_of_reference_ids_is_an_error(bare, media, tmp_path):
    (tmp_path / "all.csv").write_text("file,shot,start\na.mp4,x,0\nb.mp4,x,0\n")
    with pytest.raises(hybrid.UsageError, match="shot id x is already used"):
        bare.index(media, shots=str(tmp_path / "all.csv"))
