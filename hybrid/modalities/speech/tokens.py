"""From a recogniser's timed tokens to timed words."""

from tokenizers import Tokenizer
from tokenizers.decoders import DecodeStream

from hybrid.base.records import Word
from hybrid.language.scripts import unspaced


def words_of(tokens: list[tuple[int, float, float]], tokenizer: Tokenizer, seconds: float) -> list[Word]:
    """A word begins at a space or, in scripts without spaces, at each whole token."""
    words: list[Word] = []
    stream, spaced = DecodeStream(skip_special_tokens=True), True
    for token, start, end in tokens:
        text = stream.step(tokenizer, token) or ""
        spaced = spaced or text[:1].isspace()
        if not (text := text.strip()):
            continue
        start, end = min(start, seconds), min(end, seconds)
        if spaced or unspaced(text[0]):
            words.append(Word(start, end, text))
        else:
            # Punctuation is often emitted well after the word that it closes.
            sounded = any(character.isalnum() for character in text)
            words[-1] = Word(words[-1].start, end if sounded else words[-1].end, words[-1].text + text)
        spaced = False
    return words
