"""Handing a moment to a media player."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from hybrid.base.errors import HybridError, UsageError
lazy from hybrid.media.audio import default_track
lazy from hybrid.media.container import Media

type Player = str | Sequence[str] | None

_PLAYERS = (
    "mpv --start={time} --force-window --no-terminal -- {path}",
    "vlc --start-time={time} {path}",
    "ffplay -loglevel quiet -autoexit -ss {time} -i file:{path}",
)


def command_words(command: str, *, windows: bool = os.name == "nt") -> list[str]:
    """A command line split as the system's shell would. A program's whole path needs no quotes."""
    if shutil.which(command):
        return [command]
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if windows:
        words.escape, words.quotes = "", '"'
    try:
        return list(words)
    except ValueError:
        raise UsageError(
            f"The player setting ends inside a quote or after a backslash: {command}. "
            'Put "double quotes" around a path with an apostrophe, or give a list of words.'
        ) from None


def _command(own: Player) -> list[str] | None:
    if words := command_words(own) if isinstance(own, str) else list(own or ()):
        return words if any("{path}" in word for word in words) else [*words, "{path}"]
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        return None
    return next((words for words in map(str.split, _PLAYERS) if shutil.which(words[0])), None)


def _with_track(command: list[str], path: str, track: int | None) -> list[str]:
    if any("{track}" in word for word in command):
        if track is None:
            with Media(path) as media:
                track = default_track(media)
        return [word.replace("{track}", str(track)) for word in command]
    if track is None:
        return command
    options = {"mpv": [f"--aid={track}"], "vlc": [f"--audio-track={track - 1}"], "ffplay": ["-ast", f"a:{track - 1}"]}
    return [command[0], *options.get(Path(command[0]).stem.lower(), ()), *command[1:]]


def _with_end(command: list[str], start: float, end: float | None) -> list[str]:
    if end is None or end <= start:
        return command
    options = {
        "mpv": [f"--end={end:.3f}", "--keep-open"],
        "vlc": [f"--stop-time={end:.3f}"],
        "ffplay": ["-t", f"{end - start:.3f}"],
    }
    return [command[0], *options.get(Path(command[0]).stem.lower(), ()), *command[1:]]


def player_name(own: Player = None) -> str | None:
    """The program that `play` would start, if there is one and a display for it."""
    command = _command(own)
    return command[0] if command else None


def play(path: str, time: float, own: Player = None, *, track: int | None = None, end: float | None = None) -> bool:
    """Start a player at `time`, or return False if there is none. `track` is a sound track's number, from 1.

    mpv, VLC and ffplay stop at `end`. `own` is a command line or its words, and may hold `{path}`, `{time}` and
    `{track}`.
    """
    if (command := _command(own)) is None:
        return False
    # No shell is involved, and an absolute path cannot be taken for an option.
    words = [
        word.replace("{time}", f"{time:.3f}").replace("{path}", os.path.abspath(path))
        for word in _with_end(_with_track(command, path, track), time, end)
    ]
    quiet = subprocess.DEVNULL
    try:
        subprocess.Popen(words, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
    except (OSError, ValueError) as error:
        raise HybridError(f"The player {words[0]} did not start: {getattr(error, 'strerror', error)}") from None
    return True
