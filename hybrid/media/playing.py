"""Handing a moment to a media player."""

import os
import shlex
import shutil
import subprocess
import sys

from hybrid.base.errors import HybridError

_PLAYERS = (
    "mpv --start={time} --force-window --no-terminal -- {path}",
    "vlc --start-time={time} {path}",
    "ffplay -loglevel quiet -autoexit -ss {time} -i file:{path}",
)


def _command(own: str | None) -> list[str] | None:
    if own:
        words = shlex.split(own, posix=os.name != "nt")
        return words if "{path}" in own else [*words, "{path}"]
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        return None
    return next((words for words in map(str.split, _PLAYERS) if shutil.which(words[0])), None)


def player_name(own: str | None = None) -> str | None:
    """The program that `play` would start, if there is one and a display for it."""
    command = _command(own)
    return command[0] if command else None


def play(path: str, time: float, own: str | None = None) -> bool:
    """Start a player at `time`, or return False if there is none. `own` may hold `{path}` and `{time}`."""
    if (command := _command(own)) is None:
        return False
    # No shell is involved, and an absolute path cannot be taken for an option.
    words = [word.replace("{time}", f"{time:.3f}").replace("{path}", os.path.abspath(path)) for word in command]
    quiet = subprocess.DEVNULL
    try:
        subprocess.Popen(words, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
    except OSError as error:
        raise HybridError(f"The player {words[0]} did not start: {error.strerror}") from None
    return True
