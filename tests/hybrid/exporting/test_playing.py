"""What a player is started with."""

import json
import os
import sys
import time

import pytest
from av.stream import Disposition

import hybrid
from hybrid.media.playing import command_words
from tests.made import beeps, write_video

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in player is a script")


def recorder(path):
    """A program that notes its arguments, and a function that waits for them."""
    path.parent.mkdir(exist_ok=True)
    noted = path.with_name("arguments")
    path.write_text(
        f"#!{sys.executable}\nimport json, sys\nprint(json.dumps(sys.argv[1:]), file=open({str(noted)!r}, 'w'))"
    )
    path.chmod(0o755)

    def arguments():
        for _ in range(1000):
            if noted.exists() and (text := noted.read_text()).endswith("\n"):
                noted.unlink()
                return json.loads(text)
            time.sleep(0.01)
        raise TimeoutError

    return arguments


@pytest.mark.parametrize(
    ("name", "option"), [("mpv", ["--aid=2"]), ("vlc", ["--audio-track=1"]), ("ffplay", ["-ast", "a:1"])]
)
def test_each_player_is_told_the_track_in_its_own_way(tmp_path, monkeypatch, name, option):
    arguments = recorder(tmp_path / name)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("DISPLAY", ":0")
    hybrid.play("/a.mkv", 3)
    plain = arguments()
    hybrid.play("/a.mkv", 3, track=2)
    assert arguments() == option + plain
    hybrid.play("/a.mkv", 3, f"{name} --fullscreen", track=2)
    assert arguments() == [*option, "--fullscreen", "/a.mkv"]


def test_an_own_player_gets_the_hits_track_or_the_files_default(tmp_path):
    def second_is_default(output):
        output.streams.audio[1].disposition = Disposition.default

    film = str(write_video(tmp_path / "{track}.mkv", [], sounds=[beeps(1)] * 3, prepare=second_is_default))
    arguments = recorder(player := tmp_path / "Jo's player" / "play")
    for track, number in ((3, "3"), (None, "2")):
        hybrid.play(film, 1.5, (str(player), "{track}", "{time}"), track=track)
        assert arguments() == [number, "1.500", film]


def test_an_apostrophe_works_or_is_a_plain_error(tmp_path):
    arguments = recorder(player := tmp_path / "Jo's player" / "play")
    for setting in (str(player), f'"{player}" {{path}}'):
        hybrid.play("/a.mkv", 0, setting)
        assert arguments() == ["/a.mkv"]
    for setting in (f"{player} {{path}}", 'mpv "', "mpv \\"):
        with pytest.raises(hybrid.UsageError, match="player setting"):
            hybrid.player_name(setting)
    with pytest.raises(hybrid.HybridError, match="did not start"):
        hybrid.play("/a.mkv", 0, ("a\0b",))


def test_windows_commands_lose_their_quotes_and_keep_their_backslashes():
    command = r""" "C:\Program Files\VLC\vlc.exe" --title="a #1" C:\Jo's\{path}"""
    assert command_words(command, windows=True) == [r"C:\Program Files\VLC\vlc.exe", "--title=a #1", r"C:\Jo's\{path}"]
