"""The option that several modalities share: the language of a recording."""

from hybrid.base.errors import UsageError
from hybrid.pipeline.options import Option, Options
lazy from hybrid.language.codes import language_code


def _code(text: str) -> str:
    if (code := "auto" if text.lower() == "auto" else language_code(text)) is None:
        raise UsageError(f"{text!r} is not a language code such as en, fr or ja.")
    return code


LANGUAGE = Option(
    "language",
    "CODE",
    "The spoken language, such as fr. With auto, hybrid finds it out.",
    scope="file",
    default="auto",
    check=_code,
)


def named_language(options: Options) -> str | None:
    return None if options["language"] == "auto" else str(options["language"])
