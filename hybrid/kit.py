"""The models that one set of settings calls for, each loaded when first used."""

from hybrid.models.encoders import PictureEncoder, SentenceEncoder
from hybrid.models.loaded import LoadedModels
from hybrid.models.runtime import Runtime
from hybrid.settings import LIBRARY_DEFAULTS, Settings
lazy from hybrid.modalities.screen_text.reader import TextReader
lazy from hybrid.modalities.speech.parakeet import Parakeet
lazy from hybrid.modalities.speech.voice import VoiceDetector
lazy from hybrid.modalities.speech.whisper import Whisper


class Kit(LoadedModels):
    """Also owns the threads that do the heavy work, one for each core, shared by all files in hand."""

    def __init__(self, settings: Settings, runtime: Runtime) -> None:
        super().__init__(runtime)
        self.settings = settings
        whisper = "openai/whisper-large-v3-turbo" if runtime.device in ("cuda", "mps") else "openai/whisper-base"
        self.names: dict[str, str] = {
            "siglip": settings.picture_model or LIBRARY_DEFAULTS["picture_model"],
            "sentences": settings.sentence_model or LIBRARY_DEFAULTS["sentence_model"],
            "parakeet": settings.parakeet_model or "nvidia/parakeet-tdt-0.6b-v3",
            "whisper": settings.whisper_model or whisper,
        }

    @property
    def pictures(self) -> PictureEncoder:
        return self.get(PictureEncoder, self.names["siglip"])

    @property
    def sentences(self) -> SentenceEncoder:
        return self.get(SentenceEncoder, self.names["sentences"])

    @property
    def parakeet(self) -> Parakeet:
        return self.get(Parakeet, self.names["parakeet"])

    @property
    def whisper(self) -> Whisper:
        return self.get(Whisper, self.names["whisper"])

    @property
    def voice(self) -> VoiceDetector:
        return self.get(VoiceDetector)

    @property
    def reader(self) -> TextReader:
        return self.get(TextReader)
