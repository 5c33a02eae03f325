"""The models that one set of settings calls for, each loaded when first used."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from hybrid.models.encoders import PictureEncoder, SentenceEncoder
from hybrid.models.runtime import Runtime
from hybrid.settings import LIBRARY_DEFAULTS, Settings
lazy from hybrid.modalities.screen_text.reader import TextReader
lazy from hybrid.modalities.speech.parakeet import Parakeet
lazy from hybrid.modalities.speech.voice import VoiceDetector
lazy from hybrid.modalities.speech.whisper import Whisper


class Kit:
    """Also owns the threads that do the heavy work, one for each core, shared by all files in hand."""

    def __init__(self, settings: Settings, runtime: Runtime) -> None:
        self.settings, self.runtime = settings, runtime
        whisper = "openai/whisper-large-v3-turbo" if runtime.device in ("cuda", "mps") else "openai/whisper-base"
        self.names: dict[str, str] = {
            "siglip": settings.picture_model or LIBRARY_DEFAULTS["picture_model"],
            "sentences": settings.sentence_model or LIBRARY_DEFAULTS["sentence_model"],
            "parakeet": settings.parakeet_model or "nvidia/parakeet-tdt-0.6b-v3",
            "whisper": settings.whisper_model or whisper,
        }
        self.width = runtime.streams or 1
        self.pool = ThreadPoolExecutor(self.width)
        self._loaded: dict[object, Any] = {}
        self._locks: dict[object, threading.Lock] = {}

    def _once[T](self, kind: Callable[..., T], *arguments: object) -> T:
        with self._locks.setdefault(kind, threading.Lock()):
            if kind not in self._loaded:
                self._loaded[kind] = kind(*arguments, self.runtime)
            loaded: T = self._loaded[kind]
            return loaded

    @property
    def pictures(self) -> PictureEncoder:
        return self._once(PictureEncoder, self.names["siglip"])

    @property
    def sentences(self) -> SentenceEncoder:
        return self._once(SentenceEncoder, self.names["sentences"])

    @property
    def parakeet(self) -> Parakeet:
        return self._once(Parakeet, self.names["parakeet"])

    @property
    def whisper(self) -> Whisper:
        return self._once(Whisper, self.names["whisper"])

    @property
    def voice(self) -> VoiceDetector:
        return self._once(VoiceDetector)

    @property
    def reader(self) -> TextReader:
        return self._once(TextReader)

    def map[T, R](self, work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """Results in order. Only a few items are queued at a time, so other work gets its turn."""
        waiting: deque[Future[R]] = deque()
        for item in items:
            waiting.append(self.pool.submit(work, item))
            if len(waiting) > 2 * self.width:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
