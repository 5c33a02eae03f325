"""Colours survive decoding and cutting, whichever matrix a file uses and whether or not it says so."""

import itertools

import av
import numpy as np
import pytest
from PIL import Image

import hybrid
from hybrid.media.pictures import Viewer
from tests.made import write_video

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


def test_clips_and_reels_keep_their_colours_and_name_their_matrix(tmp_path, indexed):
    names = [f"{number}.mp4" for number in range(len(FILMS))]
    for name, film in zip(names, FILMS, strict=True):
        write_colour(tmp_path / name, *film)
    write_video(
        tmp_path / "full range.avi", [np.full((96, 160, 3), COLOUR, np.uint8)] * 3, codec="mjpeg", pixels="yuvj422p"
    )
    Image.new("RGB", (161, 97), COLOUR).save(tmp_path / "odd.png")
    library, moment = indexed()
    moments = [moment(name, 0, 0.04) for name in (*names, "full range.avi", "odd.png")]
    tags = []
    for path in (
        *hybrid.export(library, moments, tmp_path / "clips"),
        *hybrid.export(library, moments, tmp_path / "reel.mp4"),
    ):
        with av.open(str(path)) as container:
            for frame in itertools.islice(container.decode(video=0), len(moments)):
                middle = frame.to_ndarray()[:, frame.width // 2][frame.height // 2]
                assert middle == pytest.approx(coded({1: 709, 6: 601}[frame.colorspace])[0], abs=2), path
                assert frame.to_ndarray(format="rgb24")[frame.height // 2, frame.width // 2] == pytest.approx(
                    COLOUR, abs=5
                )
        tags.append(frame.colorspace)
    assert tags == [1, 1, 6, 1, 6, 6, 1]
