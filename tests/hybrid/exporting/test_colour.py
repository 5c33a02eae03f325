"""Colours survive decoding and cutting, whichever matrix a file uses and whether or not it says so."""

import av
import numpy as np
import pytest

import hybrid
from hybrid.media.pictures import Viewer

COLOUR = (200, 40, 60)
WEIGHTS = {709: (0.2126, 0.0722), 601: (0.299, 0.114)}
FILMS = [((1280, 720), 709, 2), ((1280, 720), 601, 6), ((720, 576), 601, 2), ((640, 360), 709, 1)]


def coded(matrix):
    (red, green, blue), (of_red, of_blue) = np.divide(COLOUR, 255), WEIGHTS[matrix]
    luma = of_red * red + (1 - of_red - of_blue) * green + of_blue * blue
    return 16 + 219 * luma, 128 + 112 * (blue - luma) / (1 - of_blue), 128 + 112 * (red - luma) / (1 - of_red)


def write_colour(path, size, matrix, tag):
    with av.open(str(path), "w") as output:
        stream = output.add_stream("libx264", 25, width=size[0], height=size[1], options={"preset": "ultrafast"})
        stream.codec_context.colorspace = tag
        frame = av.VideoFrame(*size, "yuv420p")
        for plane, value in zip(frame.planes, coded(matrix), strict=True):
            plane.update(bytes([round(value)]) * plane.buffer_size)
        for frame.pts in range(3):
            output.mux(stream.encode(frame))
        output.mux(stream.encode())
    return str(path)


@pytest.mark.parametrize("film", FILMS)
def test_a_picture_has_its_true_colour_and_the_tiny_one_is_not_affected(tmp_path, film):
    path = write_colour(tmp_path / "film.mp4", *film)
    assert next(hybrid.pictures_from(path, 0, 64))[2][9, 9] == pytest.approx(COLOUR, abs=3)
    with av.open(path) as container:
        frame, viewer = next(container.decode(video=0)), Viewer(container.streams.video[0])
        before = viewer.tiny(frame, 8, 8).copy()
        viewer.picture(frame, 64)
        assert (viewer.tiny(frame, 8, 8) == before).all()
