"""Writing systems that put no spaces between words."""

import re
from collections.abc import Iterable

# Thai, Lao, Myanmar, Khmer, kana and the Han blocks.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uf900-\ufaff"
_UNSPACED = re.compile(f"[{UNSPACED}]")
_NEEDLESS_SPACE = re.compile(f"(?<=[{UNSPACED}、。，？！]) (?=[{UNSPACED}])")


def unspaced(text: str) -> bool:
    return _UNSPACED.match(text) is not None


def join_words(words: Iterable[str]) -> str:
    return _NEEDLESS_SPACE.sub("", " ".join(words))
