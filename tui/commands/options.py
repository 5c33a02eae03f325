"""Options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any, Literal

from typer import Option

import hybrid
from tui.meter import Meter

# An alias is not evaluated when a signature is read, so `--help` does not import the library.
type OpenLibrary = hybrid.Library
Format = Annotated[Literal["table", "json", "jsonl", "csv"], Option("--format", "-f", help="How to print.")]
Force = Annotated[bool, Option("--force", help="Replace a file that exists.")]
Exact = Annotated[bool, Option("--exact", help="Take no shortcut: rank-bm25 and full scans.")]
Merge = Annotated[bool, Option("--merge/--no-merge", help="Join the neighbouring shots of one moment.")]
PerFile = Annotated[int | None, Option(min=1, metavar="N", help="At most this many hits from one file.")]
LibraryPath = Annotated[
    str | None,
    Option(
        "--library",
        metavar="DIR",
        help="The library; else $HYBRID_LIBRARY, else your data folder.",
        parser=lambda text: str(hybrid.given_path(text)),
    ),
]

_INDEXING: dict[str, tuple[type, str, str]] = {
    "skip": (str, "PARTS", "Leave out any of speech,picture,ocr,meaning. A later run fills them in."),
    "asr": (str, "auto|parakeet|whisper", "The recogniser. auto picks one by the language."),
    "language": (str, "CODE", "The spoken language, if it should not be identified."),
    "subtitles": (str, "use|ignore", "Whether subtitles stand in for recognition."),
    "audio_track": (int, "N", "The sound track, from 1, in place of the default one."),
    "nlp": (str, "PIPELINE", "An installed spaCy pipeline, for lemmas by part of speech."),
    "shots": (str, "REFERENCE", "A master shot reference, or a folder of them, in place of detection."),
    "window": (int, "WORDS", "Words in an Okapi window (100)."),
    "overlap": (float, "SHARE", "How much of a window the next one repeats (0.5)."),
    "picture_model": (str, "NAME", "A SigLIP model: a hub name or a folder."),
    "sentence_model": (str, "NAME", "A sentence encoder: a hub name or a folder."),
    "parakeet_model": (str, "NAME", "A Parakeet TDT model: a hub name or a folder."),
    "whisper_model": (str, "NAME", "A Whisper model: a hub name or a folder."),
    "device": (str, "auto|cpu|cuda|mps", "Where the models run."),
    "jobs": (int, "N", "How many cores to use (all)."),
    "cluster": (str, "ADDRESS", "Analyse on this Dask scheduler's workers."),
}
INDEXING = tuple(_INDEXING)

Command = Callable[..., None]


def with_library(*settings: str) -> Callable[[Command], Command]:
    """Open the library for a command that takes it first, and give that `--library` and the named settings."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def opened(library: str | None = None, **given: Any) -> None:
            options, meter = {name: given.pop(name) for name in settings}, Meter()
            try:
                with hybrid.Library(library, progress=meter, **options) as open_library:
                    command(open_library, **given)
            finally:
                meter.clear()

        added: dict[str, Any] = {
            name: Annotated[
                _INDEXING[name][0] | None,
                Option(f"--{name.replace('_', '-')}", metavar=_INDEXING[name][1], help=_INDEXING[name][2]),
            ]
            for name in settings
        } | {"library": LibraryPath}
        own = list(inspect.signature(command).parameters.values())[1:]
        extra = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
            for name, kind in added.items()
        ]
        opened.__signature__ = inspect.Signature(own + extra)  # type: ignore[attr-defined]
        opened.__annotations__ = {parameter.name: parameter.annotation for parameter in own + extra}
        return opened

    return decorate
