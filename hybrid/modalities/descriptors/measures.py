"""The low-level descriptors of Smith et al. (2001, section 2.2) and Natsev et al. (2004, section 3.1)."""

import cv2
import numpy as np

# The 166 colours are the paper's. The other sizes and steps are a choice.
SIDE = 128
COLOURS = 166
CORRELOGRAM_DISTANCES = (1, 3, 5, 7)
GREY_LEVELS = 16
COOCCURRENCE_OFFSETS = [(d * y, d * x) for d in (1, 2, 4, 8) for y, x in ((0, 1), (1, 1), (1, 0), (1, -1))]
EDGE_STEPS = (12, 24, 48, 80, 128, 200, 320)
# Johnston's 8-tap quadrature mirror filter; the high-pass half is its mirror in frequency.
LOW_PASS = np.array([0.00938715, -0.07065183, 0.06942827, 0.48998080], np.float32)[[0, 1, 2, 3, 3, 2, 1, 0]]
HIGH_PASS = LOW_PASS * np.array([1, -1] * 4, np.float32)


def describe(picture: np.ndarray, motion: np.ndarray | None = None) -> dict[str, np.ndarray]:
    """Every descriptor of an RGB picture. `motion` comes from `motion_activity`; a still has none."""
    small = cv2.resize(picture, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    colours, grey = quantised_colours(small), cv2.cvtColor(small, cv2.COLOR_RGB2GRAY)
    grid = grid_histogram(colours)
    descriptors = {
        "color": grid.reshape(16, COLOURS).mean(0),
        "grid": grid,
        "texture": wavelet_energy(grey),
        "edge": edge_histogram(grey),
        "moments": colour_moments(small),
        "motion": np.zeros(6) if motion is None else motion,
        "correlogram": correlogram(colours),
        "cooccurrence": cooccurrence(grey),
        "shape": moment_invariants(grey),
    }
    return {name: values.astype(np.float16) for name, values in descriptors.items()}


def quantised_colours(picture: np.ndarray) -> np.ndarray:
    """18 hues x 3 saturations x 3 values, then 4 greys."""
    hue, saturation, value = cv2.split(cv2.cvtColor(picture, cv2.COLOR_RGB2HSV).astype(np.int16))
    chromatic = hue // 10 % 18 * 9 + (saturation - 32) * 3 // 224 * 3 + (value - 32) * 3 // 224
    return np.where((saturation < 32) | (value < 32), 162 + value // 64, chromatic).astype(np.uint8)


def grid_histogram(colours: np.ndarray) -> np.ndarray:
    cell = np.arange(SIDE) * 4 // SIDE
    bins = (cell[:, None] * 4 + cell) * COLOURS + colours
    return np.bincount(bins.ravel(), minlength=16 * COLOURS) * (16 / colours.size)


def wavelet_energy(grey: np.ndarray) -> np.ndarray:
    """The variance of the three detail bands at each of four scales."""
    image: np.ndarray = grey.astype(np.float32) / 16
    variances = []
    for _ in range(4):
        image, *details = (
            cv2.sepFilter2D(image, -1, across, down, borderType=cv2.BORDER_REFLECT)[::2, ::2]
            for down in (LOW_PASS, HIGH_PASS)
            for across in (LOW_PASS, HIGH_PASS)
        )
        variances += [band.var() for band in details]
    return np.array(variances)


def edge_histogram(grey: np.ndarray) -> np.ndarray:
    """Sobel gradients, by 8 angles and 8 magnitudes."""
    across, down = (cv2.Sobel(grey, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    angle = np.rint(np.arctan2(down, across) * (8 / np.pi)).astype(np.int16) % 8
    power = across * across + down * down
    magnitude = sum((power >= step * step).view(np.uint8) for step in EDGE_STEPS)
    return np.bincount((angle * 8 + magnitude).ravel(), minlength=64) / grey.size


def colour_moments(picture: np.ndarray) -> np.ndarray:
    """The mean, deviation and skew of each of L*, a* and b*."""
    channels = np.stack(cv2.split(cv2.cvtColor(picture, cv2.COLOR_RGB2Lab))).reshape(3, -1) / np.float32(255)
    centred = channels - channels.mean(1, keepdims=True)
    square = centred * centred
    return np.concatenate([channels.mean(1), np.sqrt(square.mean(1)), np.cbrt((square * centred).mean(1))])


def motion_activity(before: np.ndarray, after: np.ndarray, seconds: float) -> np.ndarray:
    """Flow between two frames in picture widths a second: mean, deviation, and right, left, down, up."""
    first, second = (cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY) for frame in (before, after))
    flow = cv2.calcOpticalFlowFarneback(first, second, np.empty(0), 0.5, 2, 9, 2, 5, 1.1, 0)
    across, down = (flow / (first.shape[1] * max(seconds, 1e-2))).reshape(-1, 2).T
    speed = np.hypot(across, down)
    return np.array([speed.mean(), speed.std(), *(part.clip(min=0).mean() for part in (across, -across, down, -down))])


def _pairs(image: np.ndarray, down: int, across: int) -> tuple[np.ndarray, np.ndarray]:
    left, right = max(-across, 0), SIDE - max(across, 0)
    return image[: SIDE - down, left:right], image[down:, left + across : right + across]


def correlogram(colours: np.ndarray) -> np.ndarray:
    """For each colour, the chance that a pixel near one of that colour has it too."""
    same, pairs = np.zeros((2, SIDE, SIDE), np.uint8)
    for distance in CORRELOGRAM_DISTANCES:
        for offset in ((0, distance), (distance, 0)):
            equal = np.equal(*_pairs(colours, *offset))
            for agreeing, counted in zip(_pairs(same, *offset), _pairs(pairs, *offset), strict=True):
                agreeing += equal
                counted += 1
    alike, total = (np.bincount(colours.ravel(), counts.ravel(), COLOURS) for counts in (same, pairs))
    chance: np.ndarray = alike / np.maximum(total, 1)
    return chance


def cooccurrence(grey: np.ndarray) -> np.ndarray:
    """Six of Haralick's statistics, each scaled to about 0..1, at four distances in four directions."""
    levels, span = grey // (256 // GREY_LEVELS), [0, GREY_LEVELS] * 2
    tables = np.stack(
        [cv2.calcHist(list(_pairs(levels, *o)), [0, 1], None, [GREY_LEVELS] * 2, span) for o in COOCCURRENCE_OFFSETS]
    ).reshape(len(COOCCURRENCE_OFFSETS), -1)
    chance = tables / tables.sum(1, keepdims=True)
    first, second = np.divmod(np.arange(GREY_LEVELS**2), GREY_LEVELS)
    gap = np.abs(first - second)
    mean = chance @ (first + second)[:, None] / 2
    variance = (chance * ((first - mean) ** 2 + (second - mean) ** 2)).sum(1) / 2
    statistics = [
        np.sqrt((chance**2).sum(1)),
        -(chance * np.log2(chance + 1e-12)).sum(1) / 8,
        np.sqrt(chance @ gap**2) / 4,
        chance @ gap / 4,
        chance @ (1 / (1 + gap)),
        (chance * (first - mean) * (second - mean)).sum(1) / (variance + 1e-6),
    ]
    return np.concatenate(statistics)


def moment_invariants(grey: np.ndarray) -> np.ndarray:
    """Hu's first six invariants, each rooted back to the scale of a second moment."""
    moments = cv2.HuMoments(cv2.moments(grey.astype(np.float32) / 255 + 0.05)).ravel()[:6]
    rooted: np.ndarray = np.sign(moments) * np.abs(moments) ** (1 / np.array([1, 2, 2, 2, 4, 3]))
    return rooted
