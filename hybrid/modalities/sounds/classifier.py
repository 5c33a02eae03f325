"""YAMNet, which hears a second of sound and says how likely each of AudioSet's classes is."""

import numpy as np

from hybrid.models.runtime import Model, Runtime

WINDOW = 15_600  # samples
STEP = 50  # hundredths of a second from one window to the next


class SoundClassifier:
    def __init__(self, name: str, runtime: Runtime) -> None:
        model = Model("sounds", name, runtime)
        self.classes: list[str] = model.facts["classes"]
        self._network = model.network("network")

    def levels(self, samples: np.ndarray) -> np.ndarray:
        """From 0 to 255, for the window that the samples begin with."""
        window = np.pad(samples[:WINDOW], (0, max(WINDOW - len(samples), 0)))
        return np.asarray(np.rint(255 * self._network(window)[0].ravel().clip(0, 1)), np.uint8)
