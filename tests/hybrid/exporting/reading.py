"""Exports read back."""

import cv2
import numpy as np

from tests.made import SOUND_RATE, number_in


def numbers(path):
    capture, found = cv2.VideoCapture(str(path)), []
    while (frame := capture.read()[1]) is not None:
        found.append(number_in(frame))
    return found


def tone(pitch, seconds=4, channels=1):
    wave = 0.3 * np.sin(np.arange(seconds * SOUND_RATE) * 2 * np.pi * pitch / SOUND_RATE)
    return np.tile(wave.astype(np.float32), (channels, 1))


def pitches(sound):
    """The pitch in the middle of each second, to 10 Hz; 0 for silence."""
    middles = (sound[at : at + SOUND_RATE // 10] for at in range(SOUND_RATE // 2, len(sound), SOUND_RATE))
    return [int(np.abs(np.fft.rfft(part)).argmax()) * 10 * bool(np.abs(part).max() > 0.01) for part in middles]
