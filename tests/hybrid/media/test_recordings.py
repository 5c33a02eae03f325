"""Recordings as they come."""

import io
import tempfile
from fractions import Fraction
from types import SimpleNamespace

import av
import numpy as np
import pytest
from PIL import Image

import hybrid
from hybrid.media.audio import mono, stereo_runs
from hybrid.media.container import Media
from tests.made import MODELS, beeps, number_in, numbered, scenery, take, write_video

TWO_SHOTS = take(1, 50) + take(2, 50)


def analysed(path):
    """What a library of this one file holds, or why it holds nothing."""
    with tempfile.TemporaryDirectory() as folder, hybrid.Library(folder, skip=MODELS) as library:
        if failed := library.index(path).failed:
            return failed[str(path)]
        [file] = library.files()
        times = library.snapshot().frames.time.tolist()
        return SimpleNamespace(
            info=file.info,
            shots=library.shots(1),
            problems=list(file.problems),
            frame_times=times or None,
            thumbnail=library.thumbnail(1, 0),
        )


def thumbnail(path):
    return np.asarray(Image.open(io.BytesIO(analysed(path).thumbnail)).convert("RGB")).astype(int)


def starts(path):
    return [shot.start for shot in analysed(path).shots]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", {}),
        ("a.mkv", {"pixels": "yuv420p10le"}),
        ("a.mpg", {"codec": "mpeg1video"}),
        ("a.ts", {"codec": "mpeg2video"}),
        ("a.mxf", {"codec": "mpeg2video"}),
        ("a.avi", {"codec": "mpeg4"}),
        ("reordered.avi", {}),
        ("ycgco.mp4", {"encoder": {"x264-params": "colormatrix=YCgCo"}}),
        ("constant-luminance.mp4", {"encoder": {"x264-params": "colormatrix=bt2020c"}}),
        ("a.mov", {"codec": "prores_ks", "pixels": "yuv422p10le"}),
        ("a.webm", {"codec": "libsvtav1"}),
    ],
)
def test_formats_agree_on_the_time_of_a_cut(media, name, options):
    record = analysed(write_video(media / name, TWO_SHOTS, **options))
    assert [shot.start for shot in record.shots] == pytest.approx([0, 2], abs=0.02)
    assert record.info.duration == pytest.approx(4, abs=0.05)
    assert record.problems == []


def test_dv(media):
    frames = take(1, 15, (720, 576)) + take(2, 15, (720, 576))
    assert starts(write_video(media / "tape.dv", frames, codec="dvvideo")) == pytest.approx([0, 0.6], abs=0.02)


def test_variable_rate_uses_presentation_times(media):
    times = [*np.arange(50) * 0.1, *(5 + np.arange(50) * 0.02)]
    assert starts(write_video(media / "a.mp4", TWO_SHOTS, times=times)) == pytest.approx([0, 5])


@pytest.mark.parametrize("origin", [600, 2**33 / 90_000 - 1])
def test_a_late_start_or_a_clock_that_wraps_counts_from_zero(media, origin):
    path = write_video(media / "a.ts", TWO_SHOTS, times=origin + np.arange(100) / 25)
    assert starts(path) == pytest.approx([0, 2], abs=0.02)


def test_joined_captures_whose_times_and_size_change(media):
    parts = [write_video(media / "part.ts", frames).read_bytes() for frames in (take(1, 50), take(2, 50, (320, 240)))]
    (media / "joined.ts").write_bytes(b"".join(parts))
    record = analysed(media / "joined.ts")
    assert [shot.start for shot in record.shots] == pytest.approx([0, 2], abs=0.05)
    assert record.info.duration == pytest.approx(4, abs=0.1)


def test_a_capture_that_goes_on_in_other_tracks_is_reported_as_partial(media):
    parts = [write_video(media / "part.ts", take(1, 50), mpegts_start_pid=pid).read_bytes() for pid in ("256", "768")]
    (media / "joined.ts").write_bytes(b"".join(parts))
    assert analysed(media / "joined.ts").problems == ["its picture ends at 0:02, well before the file does"]
    assert analysed(write_video(media / "whole.ts", take(1, 25), sounds=[beeps(9, *range(8))])).problems == []


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *((f"a.{kind}", {}) for kind in ("mp4", "ts", "mkv", "avi", "flv")),
        ("a.gif", {"codec": "gif", "pixels": "rgb8"}),
        ("no-keyframes.mp4", {"encoder": {"x264-params": "intra-refresh=1:keyint=25:scenecut=0"}}),
    ],
)
def test_seeking_gives_the_frame_that_a_player_shows(media, name, options):
    path = write_video(media / name, numbered(100), **options)
    shown = [number_in(next(hybrid.pictures_from(str(path), time, 999))[2]) for time in (0, 0.21, 1.5, 3.01)]
    assert shown == [0, 5, 37, 75]


def test_a_title_in_a_windows_code_page(media):
    def name(output):
        output.metadata["title"] = "Le caf? pr?s de la gare"

    path = write_video(media / "a.avi", take(1, 5), codec="mpeg4", prepare=name)
    path.write_bytes(path.read_bytes().replace(b"caf? pr?s", "café près".encode("cp1252")))
    assert analysed(path).info.title == "Le café près de la gare"


@pytest.mark.parametrize("title", ["a\x01b", "Tape\xa07", "two\r\nlines", "東京\u3000駅"])
def test_a_title_that_is_valid_text_is_kept_as_it_is(media, title):
    path = write_video(media / "a.mkv", take(1, 5), prepare=lambda output: output.metadata.update(title=title))
    assert analysed(path).info.title == title


def test_rotation_and_pixel_shape_are_applied(media):
    picture = scenery(1)

    def turn(output):
        output.streams.video[0].set_display_rotation(90)

    def widen(output):
        output.streams.video[0].codec_context.sample_aspect_ratio = Fraction(2)

    turned = thumbnail(write_video(media / "turned.mp4", [picture] * 5, prepare=turn))
    assert np.abs(turned - np.rot90(picture)).mean() < 8
    assert thumbnail(write_video(media / "wide.mp4", [picture] * 5, prepare=widen)).shape == (96, 320, 3)


def test_black_bars_are_left_out(media):
    boxed = np.pad(scenery(1), ((24, 24), (0, 0), (0, 0)))
    assert thumbnail(write_video(media / "a.mp4", [boxed] * 5)).shape[:2] == pytest.approx((96, 160), abs=3)


def test_hdr_white_is_shown_as_white(media):
    def bright(output):
        context = output.streams.video[0].codec_context
        context.color_trc, context.color_primaries = 16, 9  # PQ, BT.2020

    paper_white = np.full((96, 160, 3), round(0.58 * 255), np.uint8)
    assert thumbnail(write_video(media / "a.mkv", [paper_white] * 5, pixels="yuv420p10le", prepare=bright)).mean() > 205


def test_interlaced_fields_do_not_comb(media):
    def interlace(output):
        output.streams.video[0].codec_context.options["flags"] = "+ildct+ilme"

    combed = np.full((96, 160, 3), 60, np.uint8)
    combed[::2] = 200
    assert thumbnail(write_video(media / "a.mkv", [combed] * 5, prepare=interlace)).std() < 10


def test_photographs_are_upright_and_transparency_is_white(media):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(scenery(1)).save(media / "phone.jpg", exif=exif)
    Image.new("RGBA", (50, 50)).save(media / "logo.png")
    assert np.abs(thumbnail(media / "phone.jpg") - np.rot90(scenery(1), -1)).mean() < 8
    assert thumbnail(media / "logo.png").min() > 245


@pytest.mark.parametrize("white", [np.uint16(65535), np.int32(100_000), np.float32(1)])
def test_photographs_with_deep_greys(media, white):
    Image.fromarray(np.tile(np.linspace(0, white, 64), (64, 1)).astype(white.dtype)).save(media / "scan.tif")
    assert thumbnail(media / "scan.tif").mean() == pytest.approx(128, abs=3)


def test_cover_art_is_not_a_scene(media):
    def attach(output):
        output.streams.video[0].disposition = av.stream.Disposition.attached_pic

    options = {"codec": "mjpeg", "pixels": "yuvj420p", "sound_codec": "libmp3lame", "prepare": attach}
    record = analysed(write_video(media / "song.mp3", [scenery(1)], sounds=[beeps(30, 1)], **options))
    assert (record.info.kind, record.frame_times, len(record.shots)) == ("audio", None, 2)


def first_beep(path, track=None, after=0):
    with Media(str(path)) as opened:
        for time, run in stereo_runs(opened, opened.sound_stream(track), 16_000):
            if time >= after and len(loud := np.flatnonzero(np.abs(mono(run)) > 0.05)):
                return round(time + loud[0] / 16_000, 1)
    return None


@pytest.mark.parametrize("seconds_of_sound", [3, 4, 4.7])
def test_sound_stays_with_the_picture_across_jumps_in_a_captures_clock(media, seconds_of_sound):
    part = write_video(media / "part.ts", TWO_SHOTS, sounds=[beeps(seconds_of_sound, 2)]).read_bytes()
    (path := media / "joined.ts").write_bytes(3 * part)
    assert starts(path)[5] == pytest.approx(10, abs=0.05)
    assert first_beep(path, after=7) == 10


@pytest.mark.parametrize("gains", [(1, 0), (0, 1), (1, -1), (0, 0, 1, 0, 0, 0)])
def test_sound_is_heard_in_whichever_channel_it_is(media, gains):
    assert first_beep(write_video(media / "a.m4a", [], sounds=[np.float32(gains)[:, None] * beeps(3, 1)])) == 1


def test_no_channel_without_a_name_is_taken_for_a_subwoofer(media):
    third_feed = np.float32([0, 0, 1])[:, None] * beeps(3, 1)
    assert first_beep(write_video(media / "a.mkv", [], sounds=[third_feed], sound_codec="pcm_s16le")) == 1


def test_the_default_sound_track_or_the_one_asked_for(media):
    def prefer_second(output):
        output.streams.audio[1].disposition = av.stream.Disposition.default

    path = write_video(media / "a.mkv", take(1, 75), sounds=[beeps(3, 1), beeps(3, 2)], prepare=prefer_second)
    assert (first_beep(path), first_beep(path, 1)) == (2, 1)
    with pytest.raises(hybrid.MediaError, match="no sound track 3"):
        first_beep(path, 3)


@pytest.mark.parametrize(
    ("name", "options"), [("a.mp4", {"movflags": "faststart"}), ("a.mkv", {}), ("a.avi", {"codec": "mpeg4"})]
)
def test_a_cut_off_file_keeps_what_can_be_read_and_says_so(media, name, options):
    path = write_video(media / name, TWO_SHOTS + take(3, 200), **options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10])
    record = analysed(path)
    assert [shot.start for shot in record.shots][:2] == pytest.approx([0, 2], abs=0.02)
    assert record.info.duration < 10
    assert record.problems[0].startswith("cut off at")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "not a video",
        "ffconcat version 1.0\nfile real.mp4\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\nreal.ts\n",
    ],
)
def test_what_only_poses_as_media_is_refused_and_opens_nothing_else(media, text):
    for name in ("real.mp4", "real.ts"):
        write_video(media / name, take(1, 10))
    (media / "posing.mp4").write_text(text)
    assert "not a recording" in str(analysed(media / "posing.mp4"))


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_a_picture_past_the_limit_is_refused(media):
    Image.new("1", (15_000, 15_000)).save(media / "huge.png")
    assert "limit of 210 megapixels" in str(analysed(media / "huge.png"))


def test_every_awkward_file_is_read_whole(data):
    for path in sorted((data / "awkward").iterdir()):
        record = analysed(path)
        assert not isinstance(record, Exception), f"{path.name}: {record}"
        assert record.problems == [], path.name
        assert record.shots[0].start == 0 < record.shots[-1].end == record.info.duration
        if record.info.kind == "video":
            time, _, in_order = list(hybrid.pictures_from(str(path), 0, 64))[-2]
            assert np.array_equal(next(hybrid.pictures_from(str(path), time, 64))[2], in_order), path.name
