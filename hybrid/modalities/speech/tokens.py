"""From a recogniser's timed tokens to timed words."""

from typing import NamedTuple

from tokenizers import Tokenizer
from tokenizers.decoders import DecodeStream

from hybrid.base.records import Word
from hybrid.language.scripts import unspaced


class TimedToken(NamedTuple):
    token: int
    start: float
    end: float
    chance: float


class Recognised(NamedTuple):
    """`chances` says how sure the recogniser was of each word. Whisper also tells if it doubts the language."""

    words: list[Word]
    chances: list[float]
    doubts_language: bool = False

    def later(self, seconds: float) -> Recognised:
        words = [Word(round(seconds + word.start, 2), round(seconds + word.end, 2), word.text) for word in self.words]
        return self._replace(words=words)


def words_of(tokens: list[TimedToken], tokenizer: Tokenizer, seconds: float) -> Recognised:
    """A word begins at a space or, in scripts without spaces, at each whole token."""
    words: list[Word] = []
    chances: list[float] = []
    stream, spaced = DecodeStream(skip_special_tokens=True), True
    for token, start, end, chance in tokens:
        text = stream.step(tokenizer, token) or ""
        spaced = spaced or text[:1].isspace()
        if not (text := text.strip()):
            continue
        start, end = min(start, seconds), min(end, seconds)
        if spaced or unspaced(text[0]):
            words.append(Word(start, end, text))
            chances.append(chance)
        else:
            # Punctuation is often emitted well after the word that it closes.
            sounded = any(character.isalnum() for character in text)
            words[-1] = Word(words[-1].start, end if sounded else words[-1].end, words[-1].text + text)
            chances[-1] = min(chances[-1], chance) if sounded else chances[-1]
        spaced = False
    return Recognised(words, chances)
