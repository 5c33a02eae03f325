"""Language tags as files and people write them."""

lazy import langcodes


def language_code(tag: str) -> str | None:
    """`en` for `en`, `EN-us`, `eng` or `en_GB`; None for what is not a living language's tag."""
    first = tag.strip().lower().replace("_", "-").split("-")[0]
    if not (first.isascii() and first.isalpha() and langcodes.tag_is_valid(first)):
        return None
    code = langcodes.Language.get(first, normalize=len(first) != 2).language or ""
    # Most runs of three letters name some language, so only those with a common use count.
    return code if len(code) == 2 or code in ("yue", "haw", "fil") else None
