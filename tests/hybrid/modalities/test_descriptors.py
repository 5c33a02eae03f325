"""Each descriptor against a slow, obvious version."""

import math
from itertools import product

import cv2
import numpy as np
import pytest

from hybrid.modalities.descriptors import measures
from hybrid.modalities.descriptors.regions import dominant_regions
from hybrid.modalities.descriptors.spaces import points
from tests.made import scenery

PICTURE = scenery(3, (128, 128))
PICTURE[:20, :30] //= 9
GREY = cv2.cvtColor(PICTURE, cv2.COLOR_RGB2GRAY)
PIXELS = list(product(range(128), repeat=2))
FOUND = measures.describe(PICTURE)


def colour(hue, saturation, value):
    if saturation < 32 or value < 32:
        return 162 + value // 64
    return 9 * (hue // 10 % 18) + 3 * int((saturation - 32) / 224 * 3) + int((value - 32) / 224 * 3)


COLOURS = [[colour(*pixel) for pixel in row] for row in cv2.cvtColor(PICTURE, cv2.COLOR_RGB2HSV).tolist()]


def agrees(name, expected):
    return FOUND[name].astype(float) == pytest.approx(np.ravel(expected), rel=4e-3, abs=3e-4)


def test_sizes_are_those_of_the_papers():
    assert {name: len(values) for name, values in FOUND.items()} == {
        "color": 166, "grid": 2656, "texture": 12, "edge": 64, "moments": 9, "motion": 6,
        "correlogram": 166, "cooccurrence": 96, "shape": 6,
    }  # fmt: skip
    assert len(points("combined", FOUND)) == 332


def test_colour_histogram_and_grid():
    grid = np.zeros((4, 4, 166))
    for y, x in PIXELS:
        grid[y // 32, x // 32, COLOURS[y][x]] += 1 / 32**2
    assert agrees("grid", grid)
    assert agrees("color", grid.mean((0, 1)))


def test_correlogram():
    same, pairs = np.zeros(166), np.zeros(166)
    for (y, x), distance, (down, across) in product(PIXELS, (1, 3, 5, 7), ((0, 1), (0, -1), (1, 0), (-1, 0))):
        if 0 <= y + down * distance < 128 and 0 <= x + across * distance < 128:
            pairs[COLOURS[y][x]] += 1
            same[COLOURS[y][x]] += COLOURS[y][x] == COLOURS[y + down * distance][x + across * distance]
    assert agrees("correlogram", same / np.maximum(pairs, 1))


def test_edge_histogram():
    padded, counts = np.pad(GREY.astype(int), 1, "reflect"), np.zeros((8, 8))
    sobel = np.array([[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]])
    for y, x in PIXELS:
        across, down = ((padded[y : y + 3, x : x + 3] * kernel).sum() for kernel in (sobel, sobel.T))
        strength = sum(math.hypot(across, down) >= step for step in measures.EDGE_STEPS)
        counts[round(math.degrees(math.atan2(down, across)) / 22.5) % 8, strength] += 1 / 128**2
    assert agrees("edge", counts)


def test_wavelet_energy():
    def halved(rows, taps):
        return np.array([np.correlate(np.pad(row, (4, 3), "symmetric"), taps)[::2] for row in rows])

    image, energies, filters = GREY / 16, [], (measures.LOW_PASS, measures.HIGH_PASS)
    for _ in range(4):
        image, *details = [halved(halved(image, across).T, down).T for down in filters for across in filters]
        energies += [band.var() for band in details]
    assert agrees("texture", energies)


def test_colour_moments():
    channels = cv2.cvtColor(PICTURE, cv2.COLOR_RGB2Lab).reshape(-1, 3).T / 255
    skews = [np.cbrt(np.mean((channel - channel.mean()) ** 3)) for channel in channels]
    assert agrees("moments", [[c.mean() for c in channels], [c.std() for c in channels], skews])


def test_cooccurrence():
    levels, columns = (GREY // 16).tolist(), []
    for down, across in measures.COOCCURRENCE_OFFSETS:
        inside = [(y, x) for y, x in PIXELS if y + down < 128 and 0 <= x + across < 128]
        a, b = np.array([(levels[y][x], levels[y + down][x + across]) for y, x in inside]).T
        chances, both = np.unique(16 * a + b, return_counts=True)[1] / len(a), np.append(a, b)
        correlation = np.mean((a - both.mean()) * (b - both.mean())) / both.var()
        energy, entropy, gap = np.sqrt((chances**2).sum()), -(chances * np.log2(chances)).sum() / 8, abs(a - b)
        columns.append(
            [energy, entropy, np.sqrt(np.mean(gap**2)) / 4, gap.mean() / 4, np.mean(1 / (1 + gap)), correlation]
        )
    assert agrees("cooccurrence", np.array(columns).T)


def test_moment_invariants():
    mass, (y, x) = GREY / 255 + 0.05, np.mgrid[:128, :128]
    z = x - np.average(x, weights=mass) + 1j * (y - np.average(y, weights=mass))

    def moment(p, q):
        return (z**p * z.conj() ** q * mass).sum() / mass.sum() ** (1 + (p + q) / 2)

    c20, c30, c21 = moment(2, 0), moment(3, 0), moment(2, 1)
    hu = np.real(
        [moment(1, 1), abs(c20) ** 2, abs(c30) ** 2, abs(c21) ** 2, c30 * c21.conj() ** 3, c20 * c21.conj() ** 2]
    )
    assert agrees("shape", np.sign(hu) * np.abs(hu) ** (1 / np.array([1, 2, 2, 2, 4, 3])))


def test_motion_is_the_known_speed_of_a_pan():
    wide = scenery(5, (70, 36))
    speed, _, right, left, down, up = measures.motion_activity(wide[:, 2:66], wide[:, 1:65], 0.04)
    assert [speed, right] == pytest.approx([25 / 64] * 2, rel=0.15)
    assert max(left, down, up) < 0.03


def test_an_object_is_one_of_the_dominant_regions():
    picture = np.full((96, 96, 3), (20, 60, 200), np.uint8)
    picture[24:72, 48:84] = (240, 40, 30)
    assert pytest.approx((0.5, 0.25, 0.875, 0.75), abs=0.03) in dominant_regions(picture)
