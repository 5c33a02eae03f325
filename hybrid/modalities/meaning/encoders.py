"""The sentence models: the library's own, and the one that serves where that knows only English."""

from hybrid.models.defaults import default_model
from hybrid.pipeline.options import Option, Options
lazy from hybrid.models.encoders import SentenceEncoder
lazy from hybrid.models.loaded import LoadedModels

MULTILINGUAL = default_model("multilingual")
SENTENCE_MODEL = Option(
    "sentence_model",
    "NAME",
    "The model for search by meaning: its name on Hugging Face, or its folder.",
    scope="library",
    default=default_model("sentences"),
)


def sentence_encoder(models: LoadedModels, options: Options) -> SentenceEncoder:
    return models.get(SentenceEncoder, options["sentence_model"])


def multilingual_encoder(models: LoadedModels) -> SentenceEncoder:
    return models.get(SentenceEncoder, MULTILINGUAL)


def understands_only_english(options: Options) -> bool:
    """Whoever names a model of their own is taken to have chosen one for their languages."""
    return bool(options["sentence_model"] == default_model("sentences"))
