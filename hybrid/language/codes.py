"""Language tags as files and people write them."""

lazy import langcodes

# One code for each language, whichever of its names a file uses. Most are Whisper's.
_OTHER_NAMES = {"nb": "no", "fil": "tl"}
# Whisper cannot tell these apart by ear, and their subtitles are often tagged as each other.
_ALIKE = (("no", "nn"), ("hr", "sr", "bs"), ("ms", "id"), ("zh", "yue"), ("hi", "ur"))


def language_code(tag: str) -> str | None:
    """`en` for `en`, `EN-us`, `eng` or `en_GB`; None for what is not a living language's tag."""
    first = tag.strip().lower().replace("_", "-").split("-")[0]
    if not (first.isascii() and first.isalpha() and langcodes.tag_is_valid(first)):
        return None
    code = langcodes.Language.get(first).prefer_macrolanguage().language or ""
    code = _OTHER_NAMES.get(code, code)
    # Most runs of three letters name some language, so only those with a common use count.
    return code if len(code) == 2 or code in ("yue", "haw") else None


def alike(language: str) -> tuple[str, ...]:
    """A language, with those that sound the same."""
    return next((group for group in _ALIKE if language in group), (language,))
