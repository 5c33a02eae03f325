"""What is found in a folder, what goes with what, and when it was made."""

import os
import time
from fractions import Fraction

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from hybrid.base.dates import day_in_name
from hybrid.base.errors import MediaError
from hybrid.media.container import Media
from hybrid.media.discover import discover
from hybrid.media.photos import read_photo
from hybrid.media.probe import probe
from tests.made import scenery, take, write_video

ZOOM, TEAMS = "GMT20240501-100000_Recording", "Sync-2024050{}_100000-Meeting Recording.mp4"


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def found(folder, *paths, **options):
    def short(path):
        return os.path.relpath(path, folder).replace(os.sep, "/")

    discovery = discover([folder / path for path in paths or ["."]], **options)
    return {short(item.path): sorted(map(short, item.subtitles)) for item in discovery.found}


@pytest.mark.parametrize(
    "pairs",
    [
        {"Talk.MP4": ["talk.en.sdh.forced.srt", "talk.mp4.srt", "talk.pt-BR.vtt"], "talk.part2.srt": []},
        {"Film.2020.mp4": ["Subs/2_English.srt", "Subs/Film.2020.en.srt"], "sample.mp4": [], "Subs/Other.srt": []},
        {"E1.mkv": ["Subs/E1/2_English.srt"], "E2.mkv": ["subtitles/French/E2.srt"], "Subs/English.srt": []},
        {"E1.mkv": [], "Subs/E2/2_English.srt": []},
        {f"{ZOOM}{end}": [f"{ZOOM}.transcript.vtt"] for end in (".m4a", "_1920x1080.mp4", "_gallery_640x360.mp4")},
        {f"{ZOOM}_640x360.mp4": [f"{ZOOM}.cc.vtt"], "GMT20240502-100000_Recording_640x360.mp4": []},
        {TEAMS.format(1): ["Sync-en-US.vtt", "Sync.vtt"]},
        {TEAMS.format(1): [], TEAMS.format(2): ["Sync_2024-05-02.vtt"], "Sync.vtt": []},
        {"Plan - 2024_05_01 10_00 PDT - Recording.mp4": ["Plan - 2024_05_01 10_00 PDT - Transcript.sbv"]},
        {"Dams [aB3-x].f137.mp4": ["Dams [aB3-x].en-orig.vtt"], "Dams 2 (720p).mp4": ["Dams 2 (English).srt"]},
        {"a_720p.mp4": ["a_720p.srt"], "a_1080p.mp4": []},
        {"The.Matrix.mp4": [], "The.Matrix.Reloaded.srt": [], "Take.mp4": [], "Take it.srt": [], "Take_Dan.srt": []},
        {"Lecture 1.mp4": [], "Lecture 10.srt": [], "Lecture 1 (2).srt": []},
    ],
)
def test_subtitles_are_paired_by_name_and_never_by_guess(media, pairs):
    make(media, *pairs, *(name for names in pairs.values() for name in names))
    assert found(media) == pairs
    for name, subtitles in pairs.items():
        assert found(media, name) == {name: subtitles}


def test_bins_and_caches_are_listed_as_skipped_unless_named(media):
    left = ["#recycle", "@Recently-Snapshot", ".snapshot", "Adobe Premiere Pro Video Previews", "CacheClip"]
    kept = ["a.mp4", "Proxies/only.mp4", "Snapshots/a.mp4", "Recycling/a.mp4"]
    make(media, *kept, *(f"{name}/in/a.mp4" for name in left), "Proxies/a_Proxy.mov", "a.PDF", "b.pdf", "a.info.json")
    discovery = discover([media])
    assert sorted(found(media)) == sorted(kept)
    assert discovery.skipped == sorted(str(media / name) for name in [*left, "Proxies/a_Proxy.mov"])
    assert discovery.passed_over == {".pdf": 2, ".json": 1}
    assert {"#recycle/in/a.mp4", "CacheClip/in/a.mp4", "Proxies/a_Proxy.mov"} < {
        *found(media, ".", "#recycle", "CacheClip/in/a.mp4", "Proxies")
    }


def test_a_glob_leaves_out_folders_and_files_with_their_subtitles(media):
    make(media, "a.mp4", "a.srt", "a.de.srt", "b.WIP.mp4", "Subs/b.WIP.en.srt", "Old/c.mp4", "Subs/a/English.srt")
    globs = ["old/", "*.wip.mp4", "*.de.srt", "Subs/a"]
    assert found(media, exclude=globs) == found(media, "a.mp4", "b.WIP.mp4", exclude=globs) == {"a.mp4": ["a.srt"]}
    left = ["Old", "Subs/a", "Subs/b.WIP.en.srt", "a.de.srt", "b.WIP.mp4"]
    assert discover([media], exclude=globs).skipped == [str(media / name) for name in left]


@pytest.fixture
def in_california(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "PST8")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    "name",
    "VID_20231231_203000|VID20231231203000|PXL_20240101_043000123|VID-20231231-WA0001|2023-12-31 20-30-00|"
    "Screen Recording 2023-12-31 at 8.30.00 PM|WhatsApp Video 2023-12-31 at 20.30.00|GMT20240101-043000_Recording|"
    "DJI_20231231203000_0001_D|2023_1231_203000_001F|ScreenRecording_12-31-2023 20-30-00|party 31.12.2023|"
    "Sync-20240101_043000UTC-Meeting Recording|20231231|Show.2023.12.31.1080p|2023年12月31日".split("|"),
)
def test_a_name_gives_its_local_day(in_california, name):
    assert day_in_name(f"/2001-01-01/{name}.mp4") == "2023-12-31"


@pytest.mark.parametrize(
    "name",
    "IMG_0001|Film.2020.1080p|20231341|2023-02-30|20991231|120231231|1704083400123|a3f20231231b|order 20120304|"
    "20120304-ab12-4cd3-8ef4-0123456789ab|01-02-2023|clip [20110512]|20231231999999|1920x1080|2019-2020".split("|"),
)
def test_other_numbers_give_no_day(name):
    assert day_in_name(f"{name}.mp4") == ""


@pytest.mark.parametrize(
    ("tags", "day"),
    [
        ({}, "2023-12-31"),
        ({"com.apple.quicktime.creationdate": "2024-01-01T13:30:00+0900"}, "2024-01-01"),
        ({"com.samsung.android.utc_offset": "+0900"}, "2024-01-01"),
        ({"date": "2020-06-01T00:00:00Z"}, "2020-06-01"),
        ({"creation_time": "1970-01-01T00:00:01Z"}, ""),
    ],
)
def test_a_files_own_date_is_local(in_california, media, tags, day):
    def tag(output):
        output.metadata.update({"creation_time": "2024-01-01T04:30:00Z"} | tags)

    path = write_video(media / "2001-01-01.mp4", take(1, 2), prepare=tag, movflags="use_metadata_tags")
    assert probe(str(path)).date == day


def test_a_tiled_heic_is_an_upright_dated_still(media):
    picture, exif = scenery(1, (320, 200)), Image.Exif()
    exif[0x0112], exif.get_ifd(0x8769)[0x9003] = 6, "2023:12:31 20:30:00"
    path = media / "a.HEIC"
    pillow_heif.from_pillow(Image.fromarray(picture)).save(path, exif=exif.tobytes(), tile_size=128, quality=90)
    assert b"grid" in path.read_bytes()
    info = probe(*(item.path for item in discover([media]).found))
    assert (info.kind, info.date, info.width, info.height) == ("image", "2023-12-31", 200, 320)
    assert np.abs(read_photo(str(path), 999) - np.rot90(picture, -1).astype(float)).mean() < 4
    path.write_bytes(path.read_bytes()[:600])
    with pytest.raises(MediaError, match="is incomplete"):
        read_photo(str(path), 999)


@pytest.mark.parametrize("frames", [1, 2, 111])
def test_a_recording_past_the_limit_is_refused_before_it_is_read(media, frames):
    path = write_video(media / "a.mkv", take(1, frames), rate=Fraction(frames, 111 * 3600))
    with pytest.raises(MediaError, match="100 hours"):
        probe(str(path))


def test_a_pass_over_packets_says_that_it_is_alive(media):
    calls = []
    with Media(str(write_video(media / "a.mp4", take(1, 25))), lambda: calls.append(1)) as opened:
        assert opened.last_packet_end(opened.picture_stream()) == pytest.approx(1)
    assert 1 <= len(calls) < 25
