"""Media that the tests make for themselves."""

from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

SAMPLES = Path(__file__).parents[1] / "samples"
MODELS = "speech,picture,ocr,meaning"
SOUND_RATE = 48_000


def scenery(seed, size=(160, 96)):
    """A picture with colours and detail of its own."""
    chance = np.random.default_rng(seed)
    coarse, fine = (
        cv2.resize(chance.uniform(-1, 1, (cells, cells, 3)), size, interpolation=cv2.INTER_CUBIC) for cells in (3, 14)
    )
    return (chance.uniform(60, 190, 3) + 45 * coarse + 35 * fine).clip(0, 255).astype(np.uint8)


def take(seed, count, size=(160, 96)):
    """A slow pan."""
    wide = scenery(seed, (size[0] + count // 3 + 1, size[1]))
    return [np.ascontiguousarray(wide[:, at // 3 : at // 3 + size[0]]) for at in range(count)]


def numbered(count, first=0, size=(160, 96)):
    """Frames that spell their own number in ten bars."""
    bits = (np.arange(first, first + count)[:, None] >> np.arange(10) & 1) * 160 + 50
    return [cv2.resize(np.dstack([row[None]] * 3).astype(np.uint8), size, interpolation=0) for row in bits]


def number_in(picture):
    row = picture[len(picture) // 2, :, 1]
    return sum(int(row[int((bit + 0.5) * len(row) / 10)] > 130) << bit for bit in range(10))


def beeps(seconds, *times):
    sound = np.zeros(round(seconds * SOUND_RATE), np.float32)
    for time in times:
        sound[round(time * SOUND_RATE) :][:4800] = 0.5 * np.sin(np.arange(4800) * 0.1)
    return sound


def write_video(path, frames, rate=25, *, times=None, codec="libx264", sounds=(), prepare=None, **options):
    """`times` are presentation times; `sounds` are tracks of channels by samples; `prepare` may alter the streams."""
    tick = Fraction(1, 90_000) if times is not None else 1 / Fraction(rate)
    pixels, sound_codec = options.pop("pixels", "yuv420p"), options.pop("sound_codec", "aac")
    encoder = options.pop("encoder", {})
    with av.open(f"file:{path}", "w", format=options.pop("format", None), options=options) as output:
        layouts = [{1: "mono", 2: "stereo", 3: "2.1", 6: "5.1"}[len(np.atleast_2d(sound))] for sound in sounds]
        if frames:
            quality = {"crf": "20"} if codec.startswith("lib") else {"b": "1M"}
            video = output.add_stream(codec, Fraction(rate), options={"g": "30"} | quality | encoder)
            context = video.codec_context
            context.height, context.width, context.pix_fmt, context.time_base = *frames[0].shape[:2], pixels, tick
        tracks = [output.add_stream(sound_codec, SOUND_RATE, layout=layout) for layout in layouts]
        if prepare:
            prepare(output)
        for number, picture in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(picture, "rgb24")
            frame.pts, frame.time_base = number if times is None else round(times[number] / tick), tick
            output.mux(video.encode(frame))
        if frames:
            output.mux(video.encode())
        for track, sound, layout in zip(tracks, sounds, layouts, strict=True):
            frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(np.atleast_2d(sound)), "fltp", layout)
            frame.sample_rate, frame.pts = SOUND_RATE, 0
            output.mux([*track.encode(frame), *track.encode()])
    return path


def write_subtitles(path, *lines, seconds=4):
    """Each line is shown for `seconds`, straight after the one before."""
    stamps = [
        f"{at // 3600:02}:{at // 60 % 60:02}:{at % 60:02},000" for at in range(0, (len(lines) + 1) * seconds, seconds)
    ]
    cues = (f"{at + 1}\n{stamps[at]} --> {stamps[at + 1]}\n{line}\n" for at, line in enumerate(lines))
    path.write_text("\n".join(cues), encoding="utf-8")
    return path


def sound_of(path, start=0.0, end=None):
    with av.open(str(path)) as container:
        resampler = av.AudioResampler("fltp", "mono", SOUND_RATE)
        parts = [part.to_ndarray()[0] for frame in container.decode(audio=0) for part in resampler.resample(frame)]
    return np.concatenate(parts)[round(start * SOUND_RATE) : end and round(end * SOUND_RATE)]


def shots_in(hits):
    return [hit.shot for hit in hits]


def scores(library, query, **options):
    return dict(library.query(query, **options).ranking(10_000))


def remux(source, target, **tags):
    """The same packets with other tags, in the container that `target` names. It may be `source` itself."""
    draft = target.with_name(f"draft{target.suffix}")
    with av.open(source) as old, av.open(draft, "w") as new:
        new.metadata.update(tags)
        streams = {stream.index: new.add_stream_from_template(stream) for stream in old.streams}
        for packet in old.demux():
            if packet.size:
                packet.stream = streams[packet.stream.index]
                new.mux(packet)
    return draft.replace(target)
