"""The models that some options call for, each loaded when first used."""

from dataclasses import dataclass

from hybrid.modalities.speech.parakeet import LANGUAGES, Parakeet
from hybrid.modalities.speech.voice import VoiceDetector
from hybrid.modalities.speech.whisper import Whisper
from hybrid.models.loaded import LoadedModels


@dataclass(frozen=True)
class SpeechOptions:
    """`asr` is auto, parakeet or whisper. `audio_track` counts from 1."""

    asr: str
    language: str | None
    audio_track: int | None
    parakeet_model: str
    whisper_model: str


@dataclass(frozen=True)
class Recognisers:
    options: SpeechOptions
    models: LoadedModels

    @property
    def detector(self) -> VoiceDetector:
        return self.models.get(VoiceDetector)

    @property
    def parakeet(self) -> Parakeet:
        return self.models.get(Parakeet, self.options.parakeet_model)

    @property
    def whisper(self) -> Whisper:
        return self.models.get(Whisper, self.options.whisper_model)

    def name_for(self, language: str | None) -> str:
        if self.options.asr != "auto":
            return self.options.asr
        return "parakeet" if (language or "en") in LANGUAGES else "whisper"
