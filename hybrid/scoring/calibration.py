"""From models' similarities to log-odds. `python -m benchmarks calibration` fits these numbers, and says on what."""

import math
from typing import NamedTuple

import numpy as np

from hybrid.scoring.channel import QuerySigns


class Threshold(NamedTuple):
    """Where a query's best value is as likely to be there by right as by chance.

    The best of many wrong things is better than the best of a few, so it rises with the size of the library. It
    stops at the `ceiling`, which three in four right answers reach, since those do not get better with size.
    """

    at_a_thousand: float
    growth: float
    ceiling: float

    def among(self, count: int) -> float:
        return min(self.at_a_thousand + self.growth * luck(count), self.ceiling)


def luck(count: int) -> float:
    """How the largest of so many chance values exceeds that of a thousand. A tiny library gets no more slack."""
    return math.sqrt(math.log(max(count, 100))) - math.sqrt(math.log(1000))


class Weighing(NamedTuple):
    """The log-odds that what plain text asks for is there to be found by one channel, from that channel's signs."""

    bias: float
    best: float
    standout: float
    visibility: float

    def odds(self, signs: QuerySigns, visibility: float | None) -> float:
        """A library with no pictures gives no `visibility`, and there every query is taken for talk."""
        return self.bias + self.best * signs.best + self.standout * signs.standout + self.visibility * (visibility or 0)


PICTURE = Threshold(-0.071, 0.047, -0.060)
MEANING = Threshold(0.097, 0.039, 0.135)
WEIGHINGS = {"seen": Weighing(-2.42, 1.46, -0.55, 2.89), "about": Weighing(0.90, 1.44, 0.19, -2.00)}
DESCRIPTION = (-2.27, 4.40)  # the log-odds that words describe a picture: at no visibility, and for each unit of it
# The default picture model's frames: their mean pooled similarity to the bank, and its lead over the mean similarity.
USUAL_HUBNESS, USUAL_SPREAD = 0.173, 0.148

# Set by hand; only meaning's slopes were tried out. Meaning is steep below a match, so that chatter adds nothing to
# other channels, and gentler above, so that they can still lift it.
PICTURE_STEEPNESS, MEANING_STEEPNESS = 55.0, (45.0, 25.0)
_EVEN_COSINE, _LEAD_A_COSINE = 0.42, 0.25
_MOST_SAMPLED = 4096


def chance_of_talk(visibility: float) -> float:
    return 1 / (1 + math.exp(DESCRIPTION[0] + DESCRIPTION[1] * visibility))


def picture_odds(margins: np.ndarray, frames: int) -> np.ndarray:
    odds: np.ndarray = margins - PICTURE.among(frames)
    odds *= PICTURE_STEEPNESS
    return odds


def meaning_odds(leads: np.ndarray, passages: int) -> np.ndarray:
    above = leads - MEANING.among(passages)
    return np.asarray(np.minimum(MEANING_STEEPNESS[0] * above, MEANING_STEEPNESS[1] * above))


def lead_of_cosine(cosines: np.ndarray) -> np.ndarray:
    """Converts the multilingual model's cosine to the English model's lead."""
    return np.asarray(MEANING.at_a_thousand + _LEAD_A_COSINE * (cosines - _EVEN_COSINE))


def standout(values: np.ndarray) -> float:
    """The best one's lead over the mean, in standard deviations, less what luck gives among so many."""
    if len(values) < 30:  # too few to say what is ordinary
        return 0.0
    sample = values[:: len(values) // _MOST_SAMPLED + 1]
    lead = (values.max() - sample.mean()) / (sample.std() + 1e-9)
    return float(np.clip(lead - math.sqrt(2 * math.log(len(values))), -2, 2))
