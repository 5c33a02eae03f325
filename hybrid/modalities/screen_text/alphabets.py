"""The alphabets that the built-in reader lacks, the languages written in them, and the readers that have them."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from hybrid.base.errors import UsageError, suggestion
from hybrid.base.places import cache_folder
from hybrid.base.progress import Progress, Report
from hybrid.base.records import Transcript
lazy from hybrid.models.download import RemoteFile, download, not_fetched

READERS_AT = "https://www.modelscope.cn/models/RapidAI/RapidOCR/resolve/v3.10.0/onnx/PP-OCRv5/rec"
# A choice: a stray sentence in another language does not make it the recording's.
_LEAST_SHARE = 0.1


class Alphabet(NamedTuple):
    """`reader` and `sha256` are as in RapidOCR's own list of models."""

    languages: str
    reader: str
    sha256: str


ALPHABETS = {
    "arabic": Alphabet(
        "ar fa ur ps sd ug", "arabic", "c1192e632d0baa9146ae5b756a0e635e3dc63c1733737ebfd1629e87144e9295"
    ),
    "cyrillic": Alphabet(
        "ru uk be bg sr mk kk ky tg mn tt ba",
        "cyrillic",
        "90f761b4bfcce0c8c561c0cb5c887b0971d3ec01c32164bdf7374a35b0982711",
    ),
    "devanagari": Alphabet(
        "hi mr ne sa", "devanagari", "d6f0a906580e3fa6b324a318718f1f31f268b6ea8ef985f91c2012a37f52c91e"
    ),
    "greek": Alphabet("el", "el", "b4368bccd557123c702b7549fee6cd1e94b581337d1c9b65310f109131542b7f"),
    "korean": Alphabet("ko", "korean", "cd6e2ea50f6943ca7271eb8c56a877a5a90720b7047fe9c41a2e541a25773c9b"),
    "tamil": Alphabet("ta", "ta", "a42448808b7dea87597336f12438935f40353f1949e8360acd9e06b4da21bfe1"),
    "telugu": Alphabet("te", "te", "a3690451b50028a09a3316a1274f7c05728151ea3f8fd392696397a7fefcbd92"),
    "thai": Alphabet("th", "th", "de541dd83161c241ff426f7ecfd602a0ba77d686cf3ab9a6c255ea82fd08006e"),
    "vietnamese": Alphabet("vi", "latin", "b20bd37c168a570f583afbc8cd7925603890efbcdc000a59e22c269d160b5f5a"),
}


def plain_choice(text: str) -> str:
    """`auto`, `none`, or names of alphabets with commas between."""
    names = sorted({name.strip().lower() for name in text.split(",")})
    if names not in (["auto"], ["none"]):
        for name in names:
            if name not in ALPHABETS:
                hint = suggestion(name, tuple(ALPHABETS)) or f" Give auto, none, or some of {', '.join(ALPHABETS)}."
                raise UsageError(f"{name!r} is not one of the alphabets that can be added.{hint}")
    return ",".join(names)


def called_for(choice: str, language: str | None, transcripts: Sequence[Transcript]) -> list[str]:
    """The alphabets that were chosen, or else those of the named language and of what is spoken."""
    if choice != "auto":
        return [name for name in choice.split(",") if name in ALPHABETS]
    counts: Counter[str] = Counter()
    for transcript in transcripts:
        if transcript.spoken:
            counts[transcript.language] += len(transcript.words)
    languages = {language, *(code for code, count in counts.items() if count >= _LEAST_SHARE * counts.total())}
    return [name for name, alphabet in ALPHABETS.items() if languages & {*alphabet.languages.split()}]


def reader_file(name: str, report: Report) -> Path:
    """Fetched on first need."""
    alphabet, task = ALPHABETS[name], f"the reader of {name.title()} on screen"
    path = cache_folder() / "readers" / f"{alphabet.reader}_PP-OCRv5_rec_mobile.onnx"
    if not path.exists():
        try:
            download(
                RemoteFile(f"{READERS_AT}/{path.name}", alphabet.sha256),
                path,
                path.parent / "partial",
                lambda done, total: report(Progress(f"Downloading {task}", done, total or 0, "bytes")),
            )
        except Exception as error:
            raise not_fetched(task, error) from error
    return path
