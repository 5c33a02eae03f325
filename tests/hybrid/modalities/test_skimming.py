import os
from functools import cache

import av
import cv2
import numpy as np
import pytest

from hybrid.media.probe import probe
from hybrid.media.proxies import proxy_of
from hybrid.modalities.shots.sampler import Sampler
from hybrid.modalities.table import MODALITIES
from hybrid.pipeline.analyse import analyse
from hybrid.pipeline.jobs import Analyse, Reached, Step, Unfinished
from hybrid.pipeline.outside import OutsideFindings
from tests.made import scenery, write_video

HD = (1280, 720)
FIXED = {"preset": "superfast", "sc_threshold": "0", "g": "25"}


@cache
def view(seed, size=HD):
    return cv2.resize(scenery(seed, (320, 180)), size)


def still(seed, count):
    return [view(seed)] * count


@pytest.fixture
def scan(bare, monkeypatch):
    """A file's boundaries in frames, the times of its kept frames, and the share of its frames that were looked at."""
    fed, feed = [], Sampler.feed
    monkeypatch.setattr(Sampler, "feed", lambda *given, **named: fed.append(1) or feed(*given, **named))

    def run(path, unfinished=None):
        info = probe(str(path))
        fed.clear()
        run.events = []
        step = Step(MODALITIES["shots"], {"shots": None}, unfinished=unfinished)
        analyse(Analyse(str(path), info, [step]), bare.holdings.models(), run.events.append)
        found = OutsideFindings(bare.holdings, info, run.events)
        assert not found.problems
        assert found.timeline.duration == pytest.approx(info.duration, abs=0.05)
        changes = [(shot.transition, round(shot.start * 25)) for shot in found.timeline.shots[1:]]
        return [one for one in changes if one[0] != "split"], found.timeline.kept, len(fed) / (25 * info.duration)

    return run


@pytest.mark.parametrize(
    ("name", "codec", "encoder"),
    [
        ("a.mp4", "libx264", FIXED),
        ("a.ts", "libx264", FIXED | {"x264-params": "open-gop=1"}),
        ("a.mkv", "libx265", {"preset": "ultrafast", "x265-params": "keyint=25:scenecut=0:log-level=error"}),
        ("a.mov", "libx264", FIXED | {"g": "1"}),
    ],
)
def test_a_cutaway_between_like_keyframes_and_a_cut_on_one_are_exact(scan, media, name, codec, encoder):
    frames = still(1, 108) + still(2, 9) + still(1, 133) + still(3, 125)
    boundaries, kept, looked_at = scan(write_video(media / name, frames, codec=codec, encoder=encoder))
    assert boundaries == [("cut", 108), ("cut", 117), ("cut", 250)]
    assert sum(108 <= round(time * 25) < 117 for time in kept) == 1
    assert looked_at < 0.8


def test_a_long_pan_costs_little_more_than_its_keyframes(scan, media):
    wide = view(4, (2200, 720))
    frames = [np.ascontiguousarray(wide[:, 2 * at : 2 * at + 1280]) for at in range(400)]
    boundaries, kept, looked_at = scan(write_video(media / "pan.mp4", frames, encoder=FIXED))
    assert (boundaries, len(kept)) == ([], 5)
    assert looked_at < 0.15


def test_a_slow_dissolve_across_several_groups_is_found(scan, media):
    mixed = [cv2.addWeighted(view(1), 1 - share, view(5), share, 0) for share in np.linspace(0, 1, 60)]
    path = write_video(media / "a.mp4", still(1, 120) + mixed + still(5, 120), encoder=FIXED | {"g": "12"})
    [(kind, at)], _, looked_at = scan(path)
    assert kind == "dissolve"
    assert 140 <= at <= 160
    assert looked_at < 0.8


def test_a_line_that_is_added_to_a_slide_is_kept_when_it_comes(scan, media):
    slides = [np.full((720, 1280, 3), 240, np.uint8) for _ in range(2)]
    for count, slide in enumerate(slides, 3):
        for line in range(count):
            cv2.putText(slide, f"Point number {line}", (80, 120 + 130 * line), 0, 3, (0, 0, 0), 7)
    path = write_video(media / "a.mp4", [slides[0]] * 60 + [slides[1]] * 500, encoder=FIXED | {"g": "250"})
    _, kept, looked_at = scan(path)
    assert any(2.4 <= time < 4 for time in kept)
    assert looked_at < 0.35


def test_skimming_goes_on_from_a_bookmark(scan, media, monkeypatch):
    monkeypatch.setattr("hybrid.modalities.shots.scan._BOOKMARK_AFTER", 2.3)
    monkeypatch.setattr("hybrid.modalities.shots.scan._BOOKMARK_SECONDS", 0)
    path = write_video(media / "a.mp4", still(1, 125) + still(2, 90) + still(3, 85), encoder=FIXED)
    whole = scan(path)[0]
    recipe, marks = scan.events[0].recipe, [one for one in scan.events if isinstance(one, Reached) and one.bookmark]
    assert (whole, len(marks) > 2) == ([("cut", 125), ("cut", 215)], True)
    for mark in marks:
        assert scan(path, Unfinished(recipe, 0, mark.bookmark, [], []))[0] == whole


def test_a_turned_original_gives_upright_pictures(bare, media):
    def turn(output):
        output.streams.video[0].set_display_rotation(90)

    bare.index(write_video(media / "a.mp4", still(1, 150), encoder=FIXED, prepare=turn))
    picture = cv2.imdecode(np.frombuffer(bare.thumbnail(1, 1.0), np.uint8), cv2.IMREAD_COLOR)
    assert picture.shape[:2] == (320, 180)


@pytest.mark.parametrize(("original", "proxy"), [("GX010007.MP4", "GL010007.LRV"), ("CLIP/C1.MP4", "SUB/C1S03.MP4")])
def test_a_cameras_proxy_stands_in_only_if_it_shows_the_same(bare, media, original, proxy):
    def write(name, seeds, size):
        (media / name).parent.mkdir(exist_ok=True)
        frames = [view(seed, size) for seed in seeds for _ in range(30)]
        return str(write_video(media / name, frames, format="mp4", encoder={"preset": "ultrafast"}))

    path = write(original, (1, 2), (1920, 1080))
    assert proxy_of(path, probe(path)) is None
    for seeds, size in (((7, 8), (848, 480)), ((1, 2, 2), (848, 480)), ((1, 2), (320, 180))):
        write(proxy, seeds, size)
        assert proxy_of(path, probe(path)) is None
    assert os.path.samefile(write(proxy, (1, 2), (848, 480)), proxy_of(path, probe(path)))
    bare.index(path)
    assert [shot.start for shot in bare.shots(1)] == pytest.approx([0, 1.2])


def test_a_packet_that_was_overwritten_is_reported_though_the_rest_is_skimmed(bare, media):
    path = write_video(media / "a.mp4", still(1, 200), encoder=FIXED)
    with av.open(path) as container:
        packet = list(container.demux())[85]
    with path.open("r+b") as file:
        file.seek(packet.pos)
        file.write(bytes(packet.size))
    assert "damaged" in bare.index(path).partial[str(path)]
