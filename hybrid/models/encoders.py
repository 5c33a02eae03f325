"""Pictures and text as unit vectors."""

import re
import string
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
lazy from PIL import Image
lazy from sentencepiece import SentencePieceProcessor
lazy from tokenizers import Tokenizer

from hybrid.base.processes import core_count
from hybrid.models.defaults import E5_PREFIXES
from hybrid.models.runtime import Model, Runtime

_MOST_EXPECTED = 256


def unit(vectors: np.ndarray) -> np.ndarray:
    """Rows scaled to length 1; a row of zeros stays as it is."""
    scaled: np.ndarray = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


class _Queries:
    """Gives a text's vector, and remembers the latest."""

    def __init__(self, model: Model, encode: Callable[[Model, str], np.ndarray]) -> None:
        self._model, self._encode, self._expected = model, encode, dict[str, Future[np.ndarray]]()
        self._remembered = lru_cache(256)(self._vector)

    def __call__(self, text: str) -> np.ndarray:
        return self._remembered(text)

    def expect(self, texts: Sequence[str]) -> None:
        """Begin on texts that will soon be asked for. One on each core is quicker than each on all of them."""
        self._expected = dict(list(self._expected.items())[-_MOST_EXPECTED:])
        self._expected |= {
            text: _threads().submit(self._encode, self._side_by_side, text) for text in dict.fromkeys(texts)
        }

    @cached_property
    def _side_by_side(self) -> Model:
        return Model(self._model.family, self._model.name, replace(self._model.runtime, streams=core_count()))

    def _vector(self, text: str) -> np.ndarray:
        return begun.result() if (begun := self._expected.pop(text, None)) else self._encode(self._model, text)


@cache
def _threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(core_count())


class PictureEncoder:
    """SigLIP: a picture and the text that describes it get nearby vectors."""

    def __init__(self, name: str, runtime: Runtime) -> None:
        self.model = Model("siglip", name, runtime)
        self.side: int = self.model.facts["side"]
        self._is_first_siglip = (self.model.folder / "spiece.model").exists()
        self.text = _Queries(self.model, self._encode)

    def pictures(self, pictures: list[np.ndarray]) -> np.ndarray:
        """Vectors of RGB pictures."""
        size = (self.side, self.side)
        batch = np.stack([np.asarray(Image.fromarray(p).resize(size, Image.Resampling.BILINEAR)) for p in pictures])
        return unit(self.model.run_batch("picture", batch))

    @cached_property
    def _tokenizer(self) -> Any:
        name = "spiece.model" if self._is_first_siglip else "tokenizer.model"
        return SentencePieceProcessor(model_file=str(self.model.folder / name))

    def _encode(self, model: Model, text: str) -> np.ndarray:
        # The model was trained on lower-cased text padded to full length, and fails on anything else.
        length, tokenizer = self.model.facts["length"], self._tokenizer
        if self._is_first_siglip:  # it saw no punctuation, and was padded with its end mark
            text = text.translate(dict.fromkeys(map(ord, string.punctuation)))
        tokens = [*tokenizer.encode(_encodable(text.lower()))[: length - 1], tokenizer.eos_id()]
        tokens += [tokenizer.eos_id() if self._is_first_siglip else tokenizer.pad_id()] * (length - len(tokens))
        vectors = self.model.array("vocabulary")[tokens].astype(np.float32)
        return unit(model.network("text")(vectors[None])[0][0])


class SentenceEncoder:
    """A question and the passage that answers it get nearby vectors."""

    def __init__(self, name: str, runtime: Runtime) -> None:
        self.model = Model("sentences", name, runtime)
        self._tokenizer = Tokenizer.from_file(str(self.model.folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self.model.facts["length"])
        # The hub's cache may hold an E5 without the model card that names its prefixes.
        published_as_e5 = not Path(name).is_dir() and re.search(r"\be5\b", name.lower())
        self._prefixes = self.model.facts["prefixes"] or (E5_PREFIXES if published_as_e5 else {})
        self.question = _Queries(self.model, lambda model, text: self._encode(model, "query", text))

    def passage(self, text: str) -> np.ndarray:
        return self._encode(self.model, "passage", text)

    def _encode(self, model: Model, role: str, text: str) -> np.ndarray:
        tokens = self._tokenizer.encode(_encodable(self._prefixes.get(role, "") + text)).ids
        return unit(model.network("encoder")(np.array([tokens], np.int64))[0][0])
