"""Playlists, as text, and played by mpv where it is installed."""

import re
import shutil
import subprocess

import av
import numpy as np
import pytest
from PIL import Image

import hybrid
from tests.hybrid.exporting.reading import numbers, pitches, tone
from tests.made import SOUND_RATE, number_in, numbered, write_video


def played(playlist):
    """The number of each frame that mpv shows, and the pitch of each second."""
    if not shutil.which("mpv"):
        return None
    (folder := playlist.with_name(f"{playlist.name} played")).mkdir()
    sound = "--vo=null --ao=pcm --ao-pcm-file=sound --ao-pcm-append --ao-pcm-waveheader=no"
    sound += f" --audio-format=float --audio-channels=mono --audio-samplerate={SOUND_RATE}"
    for options in (sound, "--no-audio --vo=image"):
        subprocess.run(
            ["mpv", "--no-config", "--really-quiet", "--untimed", *options.split(), playlist], cwd=folder, check=True
        )
    shown = [number_in(np.asarray(Image.open(path))) for path in sorted(folder.glob("*.jpg"))]
    return shown, pitches(np.fromfile(folder / "sound", np.float32))


def write_late(path, first, pitch, offset):
    """Four seconds, with a keyframe each second and a clock that starts at `offset`."""
    plain = write_video(
        path.with_name("plain.nut"),
        numbered(100, first),
        sounds=[tone(pitch)],
        encoder={"g": "25", "sc_threshold": "0"},
    )
    with av.open(str(plain)) as source, av.open(str(path), "w", options={"output_ts_offset": str(offset)}) as output:
        streams = [output.add_stream_from_template(stream) for stream in source.streams]
        for packet in source.demux():
            if packet.size and packet.pts is not None:
                packet.stream = streams[packet.stream.index]
                output.mux(packet)
    plain.unlink()
    return path


@pytest.mark.parametrize("name", ["late.ts", "late.mkv", "late.mp4"])
def test_times_are_the_files_raw_timestamps(tmp_path, indexed, name):
    write_late(tmp_path / name, 0, 300, 100)
    library, moment = indexed()
    first = next(hybrid.pictures_from(str(tmp_path / name), 0, 64))[0]
    [playlist] = hybrid.export(library, [moment(name, first + 2, first + 3)], tmp_path / "a.mpv.edl")
    assert float(playlist.read_text("utf-8").split(",")[-2]) == pytest.approx(102, abs=0.1)
    assert played(playlist) in (None, (list(range(50, 75)), [300]))


@pytest.mark.parametrize("offset", [100, 20, 900])
def test_where_mpv_cannot_seek_it_gets_a_clip(tmp_path, indexed, offset):
    """Between a capture's keyframes, and after its clock has jumped."""
    parts = [write_late(tmp_path / "one.ts", 0, 300, 100), write_late(tmp_path / "two.ts", 100, 600, offset)]
    (tmp_path / "joined.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    library, moment = indexed()
    first = next(hybrid.pictures_from(str(tmp_path / "joined.ts"), 0, 64))[0]
    moments = [moment("joined.ts", first + start, first + start + 1) for start in (6, 1.4)]
    playlist, *clips = hybrid.export(library, moments, tmp_path / "a.mpv.edl")
    expected = [*range(150, 175), *range(35, 60)]
    assert [number for clip in clips for number in numbers(clip)] == expected
    assert re.findall(r"%\d+%(.*?),", playlist.read_text("utf-8")) == list(map(str, clips))
    assert played(playlist) in (None, (expected, [600, 300]))


def test_a_film_has_every_picture_and_each_moments_own_sound(tmp_path, indexed):
    write_video(tmp_path / "voice.m4a", [], sounds=[tone(1500)])
    write_video(tmp_path / "silent.mp4", numbered(100, 200))
    write_video(tmp_path / "three;,.mkv", numbered(100), sounds=[tone(300), tone(600), tone(900)])
    library, moment = indexed()
    moments = [
        moment("voice.m4a"),
        moment("silent.mp4", 1, 2),
        *(moment("three;,.mkv", 2, 3, track) for track in (2, None, 3)),
    ]
    [film] = hybrid.export(library, moments, tmp_path / "a.mpv.edl")
    picture, sound = film.read_text("utf-8").split("!new_stream\n")[1:]
    assert (picture.count("media_type=video"), picture.count("hex://"), sound.count("audio\n")) == (1, 1, 3)
    assert played(film) in (None, ([0, *range(225, 250), *[*range(50, 75)] * 3], [1500, 0, 600, 300, 900]))
    [playlist] = hybrid.export(library, moments[2:], tmp_path / "a.m3u")
    assert [line.count("media_type=audio") for line in playlist.read_text("utf-8").splitlines()] == [0, 2, 1, 3]
    assert played(playlist) in (None, ([*range(50, 75)] * 3, [600, 300, 900]))
