"""Whether subtitles spare a recording from being recognised. Only samples of its sound are examined."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from hybrid.base.records import Transcript
from hybrid.language.codes import alike
from hybrid.media.sound import Piece, Readable
from hybrid.modalities.speech.languages import clear_language
from hybrid.modalities.speech.own_sound import Unmixer
from hybrid.modalities.speech.pieces import covered_by, runs, spread
from hybrid.modalities.speech.recognisers import Recognisers
from hybrid.modalities.speech.voice import BLOCK, voiced_seconds
from hybrid.modalities.speech.whisper import Verdict

# All chosen, not fitted.
_MARGIN = 0.7  # seconds by which subtitles may be early or late
_LEAST_VOICE = 1.5  # seconds. Subtitles leave out shorter calls and grunts.
_SAMPLED_BLOCKS, _MOST_VERDICTS = 32, 6
_LONG_GAP_BLOCKS = 4  # so many blocks in a row without subtitles are never all passed over
_SIGNS_SHARE = 0.2  # of the words of the fullest subtitles in a language


def subtitled(subtitles: Sequence[Transcript], length: int) -> np.ndarray:
    """For each hundredth of a second, whether there are subtitles for it."""
    return covered_by((word for one in subtitles for word in one.words), Piece(0, length), _MARGIN)


class SubtitleCheck:
    def __init__(self, recognisers: Recognisers, alive: Callable[[], None]) -> None:
        self._recognisers, self._alive = recognisers, alive

    def sufficient(self, sound: Readable, subtitles: list[Transcript]) -> list[int] | None:
        """The indexes of the subtitles that say what is said, or None if they may lack something."""
        verdicts = self._verdicts_under(sound, subtitles)
        if None in verdicts:
            return None
        chances = [max((one.chance(each.language) for one in verdicts if one), default=1.0) for each in subtitles]
        spoken = [at for at, chance in enumerate(chances) if subtitles[at].spoken and chance >= max(chances) / 2]
        if not spoken or self._has_speech_outside(sound, [subtitles[at] for at in spoken]):
            return None
        return [at for at in spoken if not _is_signs(subtitles[at], subtitles)]

    def in_their_language(self, sound: Readable, subtitles: list[Transcript]) -> bool:
        """False if some of what they cover is said in another language than any of theirs."""
        return None not in self._verdicts_under(sound, subtitles)

    def others_are_copies(self, sounds: list[Readable]) -> bool:
        """Whether the first track has all the speech that the others have."""
        unmixer = Unmixer(sounds, self._alive)
        own = (unmixer.own_samples(block)[1:] for block in spread(unmixer.blocks, _SAMPLED_BLOCKS))
        return not self._is_speech(samples for tracks in own for samples in tracks)

    def _verdicts_under(self, sound: Readable, subtitles: list[Transcript]) -> list[Verdict | None]:
        """Whisper's verdicts on some subtitled speech, with None for each that is in none of their languages."""
        languages = {one.language for one in subtitles}
        if forced := self._recognisers.options.language:
            return [Verdict(1.0, {forced: 1.0}) if languages & set(alike(forced)) else None]
        covered = subtitled(subtitles, sound.length)
        blocks = Piece(0, sound.length).split(BLOCK)
        fullest = max((block.of(covered).sum() for block in blocks), default=0)
        blocks = [block for block in blocks if block.of(covered).sum() > fullest / 2]
        verdicts: list[Verdict | None] = []
        for samples in self._voiced([self._read(sound, block) for block in spread(blocks, _MOST_VERDICTS)]):
            # The quick verdict is less reliable, so a full one must agree before the subtitles are doubted.
            for identify in (self._recognisers.whisper.identify_quickly, self._recognisers.whisper.identify):
                verdict = identify(samples)
                if fits := verdict.speech < 0.6 or max(map(verdict.chance, languages)) >= 0.1:
                    break
            if verdict.speech >= 0.6:
                verdicts.append(verdict if fits else None)
            self._alive()
        return verdicts

    def _has_speech_outside(self, sound: Readable, subtitles: list[Transcript]) -> bool:
        gaps = [gap.split(BLOCK) for gap in runs(~subtitled(subtitles, sound.length))]
        blocks = [block for gap in gaps for block in gap if block.seconds >= _LEAST_VOICE]
        in_long_gaps = (block for gap in gaps for block in spread(gap, len(gap) // _LONG_GAP_BLOCKS))
        sample = sorted({*spread(blocks, _SAMPLED_BLOCKS), *in_long_gaps})
        return self._is_speech(self._read(sound, block) for block in sample)

    def _is_speech(self, excerpts: Iterable[np.ndarray]) -> bool:
        """The detector also fires on some music, so Whisper must agree."""
        for samples in self._voiced(excerpts):
            verdict = self._recognisers.whisper.identify_quickly(samples)
            if verdict.speech > 0.8 and clear_language(verdict):
                return True
        return False

    def _voiced(self, excerpts: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
        detector = self._recognisers.detector
        return (samples for samples in excerpts if voiced_seconds(detector.chances(samples)) >= _LEAST_VOICE)

    def _read(self, sound: Readable, block: Piece) -> np.ndarray:
        self._alive()
        return sound.samples(block)


def _is_signs(one: Transcript, subtitles: list[Transcript]) -> bool:
    return len(one.words) < _SIGNS_SHARE * max(len(each.words) for each in subtitles if each.language == one.language)
