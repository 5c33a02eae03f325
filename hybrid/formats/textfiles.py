"""Text on its way in from people's files, and out to their files and terminals."""

import io
import re
from pathlib import Path

lazy import chardet

from hybrid.base.errors import UsageError
from hybrid.base.limits import TABLE_BYTES

# What editors and spreadsheets really write. Rarer rivals only make short texts ambiguous.
_ENCODINGS = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 "
    "cp1256 cp932 cp949 gb18030 big5 koi8-r"
).split()
# `£5` and `¥500` in cp1252. chardet weighs letters alone, and so takes them for cp1250's `Ł5` and `Ą500`.
_PRICE = re.compile(rb"[\xa3\xa5](?<![\w\x80-\xff].)\d")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def read_text(path: Path, limit: int = TABLE_BYTES) -> str:
    """The file's text, whatever its encoding, with every line ending as a newline."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    if len(data) > limit:
        raise UsageError(f"{path}: larger than the limit of {limit >> 20} MB for this kind of file")
    if (text := decoded(data)) is None:
        raise UsageError(f"{path}: not a text file")
    return text


def encoding_of(data: bytes) -> str | None:
    """None for bytes that are not text."""
    rivals = ["cp1250"] if _PRICE.search(data) else None
    return chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, exclude_encodings=rivals)[
        "encoding"
    ]


def decoded(data: bytes) -> str | None:
    encoding = encoding_of(data)
    return encoding and io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace").read().replace("\ufeff", "")


def printable(text: str) -> str:
    """Text with its control characters replaced, so that a terminal or a page cannot act on them."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)
