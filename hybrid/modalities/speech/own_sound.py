"""What each of several sound tracks has that the others lack.

A copy, a downmix, a mix of other tracks and a microphone's faint share of its neighbour's voice are each a filtered
sum of other tracks. That sum is fitted a few seconds at a time, frequency by frequency, and taken away.
"""

from collections.abc import Callable, Sequence

import numpy as np

from hybrid.media.sound import HOP, SILENT_POWER, Piece, Readable, Sound
from hybrid.modalities.speech.pieces import spread

_STEP = 512  # samples from one spectrum to the next; each is twice as long
_WINDOW = np.sqrt(np.hanning(2 * _STEP + 1)[:-1]).astype(np.float32)
_BLOCK, _MARGIN = 400, 96  # hundredths of a second, and whole steps. Tracks may be out of step by the margin.
_SPEECH_BAND = slice(13, 256)  # 200 Hz to 4 kHz
_SAMPLED_BLOCKS = 24
# Shares of power, chosen and checked on the tests' mixes and copies.
_RELATED = 0.3  # a fit that explains less is chance, or the music that a dub shares with its original
_CODING_NOISE = 0.06  # what may be left of a copy
_FAINT = 0.1  # of the loudest track's: a neighbour's voice


class Unmixer:
    """Tracks have an order, and the first that has a sound keeps it. `sounds` begins with the default track."""

    def __init__(self, sounds: Sequence[Readable], alive: Callable[[], None]) -> None:
        self._sounds, self._alive = sounds, alive
        self.blocks = Piece(0, max(sound.length for sound in sounds)).split(_BLOCK)
        levels, fullness = [], []
        for sound in sounds:
            power = np.concatenate([_envelope(self._read(sound, block)) for block in self._sample()] or [np.zeros(1)])
            levels.append(level := float(np.quantile(power, 0.98)) + SILENT_POWER)
            fullness.append(float(10 * np.log10(np.maximum(power / level, 1e-4)).mean()))
        # A mix fills the pauses of its parts, which are clearer alone. Between near equals the default track wins.
        fullness[0] -= 3
        self.order = sorted(range(len(sounds)), key=fullness.__getitem__)
        self._levels, self._ranks = np.array(levels)[:, None], np.argsort(self.order)[:, None]

    def own_sounds(self) -> list[Sound]:
        own = [Sound() for _ in self._sounds]
        for block in self.blocks:
            for sound, samples in zip(own, self.own_samples(block), strict=True):
                sound.write(block.start, samples)
        return own

    def own_samples(self, block: Piece) -> list[np.ndarray]:
        signals = [self._read(sound, block) for sound in self._sounds]
        power = np.array([_smoothed(_envelope(signal), 31) for signal in signals]) / self._levels
        # At each instant, tracks that are faint come after all that are not.
        places = self._ranks + len(signals) * (power < _FAINT * power.max(0))
        heard = [at for at, signal in enumerate(signals) if np.square(signal).max() > SILENT_POWER]
        own = list(signals)
        for at in heard:
            others = [(signals[other], places[other] < places[at]) for other in heard]
            own[at] = _without(signals[at], [(signal, earlier) for signal, earlier in others if earlier.any()])
        return [signal[_MARGIN * HOP :][: (block.last - block.first) * HOP] for signal in own]

    def _sample(self) -> list[Piece]:
        return spread(self.blocks, _SAMPLED_BLOCKS)

    def _read(self, sound: Readable, block: Piece) -> np.ndarray:
        """A block with its margins, always of one length."""
        self._alive()
        first = block.first - _MARGIN
        samples = sound.samples(Piece(max(first, 0), block.last + _MARGIN))
        whole = np.zeros((_BLOCK + 2 * _MARGIN) * HOP, np.float32)
        whole[max(-first, 0) * HOP :][: len(samples)] = samples
        return whole


def _without(signal: np.ndarray, others: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """`signal`, less what it has of some others. Each comes with the spectra in which it may be taken away."""
    if not others:
        return signal
    spectra = _spectra(signal)
    parts = np.stack([_spectra(_in_step(other, signal)) * when[:, None] for other, when in others])
    parts, conjugates = parts.transpose(2, 1, 0), parts.transpose(2, 0, 1).conj()
    products = conjugates @ parts
    damping = (1e-4 * np.trace(products, axis1=1, axis2=2).real + 1e-12)[:, None, None] * np.eye(len(others))
    gains = np.linalg.solve(products + damping, conjugates @ spectra.T[..., None])
    rest = spectra - (parts @ gains)[..., 0].T
    fitted = np.any([when for _, when in others], axis=0)
    if _speech_power(rest)[fitted].sum() >= (1 - _RELATED) * _speech_power(spectra)[fitted].sum():
        return signal
    # Where taking away makes it louder, the other track had a sound of its own, which must not leak in.
    rest = np.where(np.abs(rest) < 2 * np.abs(spectra), rest, spectra)
    is_own = _smoothed(_speech_power(rest), 15) > _CODING_NOISE * _smoothed(_speech_power(spectra), 15)
    frames = np.fft.irfft(rest * (_smoothed(is_own, 15) > 0)[:, None]) * _WINDOW
    own: np.ndarray = np.pad(frames[:, :_STEP].ravel(), (0, _STEP)) + np.pad(frames[:, _STEP:].ravel(), (_STEP, 0))
    return own


def _in_step(other: np.ndarray, signal: np.ndarray) -> np.ndarray:
    """`other`, moved to where it best matches `signal` (Knapp and Carter's phase transform)."""
    size, reach = 1 << 17, _MARGIN * HOP - 2 * _STEP
    cross = np.fft.rfft(signal, size) * np.fft.rfft(other, size).conj()
    match = np.fft.irfft(cross / (np.abs(cross) + 1e-9) ** 0.7)
    return np.roll(other, int(np.abs(np.roll(match, reach)[: 2 * reach]).argmax()) - reach)


def _spectra(signal: np.ndarray) -> np.ndarray:
    return np.fft.rfft(np.lib.stride_tricks.sliding_window_view(signal, 2 * _STEP)[::_STEP] * _WINDOW)


def _speech_power(spectra: np.ndarray) -> np.ndarray:
    power: np.ndarray = np.square(np.abs(spectra[:, _SPEECH_BAND])).sum(1)
    return power


def _envelope(signal: np.ndarray) -> np.ndarray:
    """The power under each spectrum."""
    power = np.square(signal).reshape(-1, _STEP).mean(1)
    return np.asarray((power[1:] + power[:-1]) / 2)


def _smoothed(values: np.ndarray, width: int) -> np.ndarray:
    return np.convolve(values, np.ones(width) / width, "same")
