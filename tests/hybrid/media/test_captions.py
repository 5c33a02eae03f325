"""Broadcast captions and Timed Text."""

from fractions import Fraction

import av
import pytest

from hybrid.media.probe import probe
from hybrid.media.subtitles import subtitle_transcripts
from tests.made import take, write_video

ERASE = [(0x14, 0x2C)] * 2


def read(path, *sidecars):
    transcripts, problems = subtitle_transcripts(str(path), [*map(str, sidecars)], probe(str(path)), None, lambda: None)
    assert problems == []
    return [{word.text: word.start for word in one.words} | {"": len(one.words)} for one in transcripts]


def letters(text):
    data = text.encode() + b"\0"
    return list(zip(data[::2], data[1::2], strict=False))


def pop_on(text):
    return [*[(0x14, 0x20)] * 2, *[(0x14, 0x2E)] * 2, *[(0x14, 0x70)] * 2, *letters(text), *[(0x14, 0x2F)] * 2]


def roll_up(text):
    return [*[(0x14, 0x26)] * 2, *[(0x14, 0x2D)] * 2, *[(0x14, 0x70)] * 2, *letters(text)]


def sent(pair):
    return bytes(byte | (0 if byte.bit_count() % 2 else 0x80) for byte in pair)


def write_scc(path, lines):
    rows = (f"{time}\t{' '.join(sent(pair).hex() for pair in pairs)}\n" for time, pairs in lines.items())
    path.write_text("\n".join(["Scenarist_SCC V1.0\n", *rows]))
    return path


def test_an_scc_file_counts_from_its_programmes_hour(media):
    lines = {"01:00:01:00": pop_on("Hello there"), "01:00:03:00": ERASE, "01:30:00:00": pop_on("Floods")}
    film = write_video(media / "a.mp4", take(1, 20), rate=Fraction(1, 100))
    [words] = read(film, write_scc(media / "a.scc", lines))
    assert words == pytest.approx({"Hello": 1.4, "there": 2.2, "Floods": 1802.1, "": 3}, abs=0.05)


def test_lines_that_roll_up_count_once(media):
    names = ["ONE", "TWO", "THREE", "FOUR", "FIVE"]
    [words] = read(write_scc(media / "a.scc", {f"00:00:{at + 1}0;00": roll_up(name) for at, name in enumerate(names)}))
    assert words == pytest.approx({name: 10 * at + 10 for at, name in enumerate(names)} | {"": 5}, abs=0.3)


@pytest.mark.parametrize(("name", "codec"), [("a.ts", "mpeg2video"), ("a.ts", "libx264"), ("a.mp4", "libx264")])
def test_captions_inside_reordered_pictures_are_read_by_channel(media, name, codec):
    first = dict(enumerate(pop_on("The river is rising"), 14)) | dict(enumerate(ERASE, 75))
    second = dict(enumerate([(1, 3), *letters("News title"), (15, 0), *pop_on("Sube el agua del mar")]))
    plain = write_video(media / "plain.ts", take(1, 90), 30, codec=codec, encoder={"bf": "2"})
    with av.open(str(plain)) as source, av.open(str(media / name), "w") as output:
        stream = output.add_stream_from_template(source.streams[0])
        for packet in (packet for packet in source.demux() if packet.size):
            frame = (packet.pts - source.streams[0].start_time) // 3000
            block = b"GA94\x03\x42\xff\xfc" + sent(first.get(frame, (0, 0))) + b"\xfd" + sent(second.get(frame, (0, 0)))
            data = bytes(packet)
            if codec == "libx264":
                at = min(at for code in b"\x65\x41\x01" if (at := data.find(b"\0\0\1" + bytes([code]))) >= 0)
                block = b"\0\0\1\x06\x04" + bytes([len(block) + 4]) + b"\xb5\0\x31" + block + b"\xff\x80"
            else:
                at, block = data.index(b"\0\0\1\x01"), b"\0\0\1\xb2" + block + b"\xff"
            marked = av.Packet(data[:at] + block + data[at:])
            marked.pts, marked.dts, marked.time_base, marked.stream = packet.pts, packet.dts, packet.time_base, stream
            marked.is_keyframe = packet.is_keyframe
            output.mux(marked)
    with av.open(str(media / name)) as made:  # FFmpeg's decoder finds them where this test put them
        assert next(made.decode()).side_data.get("A53_CC") is not None
    english, spanish = read(media / name)
    assert (list(english), list(spanish)) == (
        ["The", "river", "is", "rising", ""],
        ["Sube", "el", "agua", "del", "mar", ""],
    )
    assert english["The"] == pytest.approx(1.0, abs=0.1)


@pytest.mark.parametrize(
    ("root", "body"),
    [
        ("", '<p begin="00:00:01.500" end="00:00:03.000">Fish &amp;<br/>\n  <span>chips</span></p>'),
        ('ttp:tickRate="10000000"', '<p begin="15000000t" end="30000000t">Fish &amp; chips</p>'),
        ('ttp:frameRate="24"', '<p begin="00:00:01:12" dur="36f">Fish &amp; chips</p>'),
        ("", '<div begin="1s"><p begin="500ms" end="2s">Fish &amp; chips<metadata>no</metadata></p></div>'),
        (
            "",
            '<div begin="1.5" end="3"><p begin="1.5" end="3">'
            '<span begin="1.5" end="2">Fish</span> &amp; chips</p></div>',
        ),
        ("", '<p><span begin="1.5s" end="2s">Fish &amp;</span> <span begin="2s" end="3s">chips</span></p>'),
    ],
)
@pytest.mark.parametrize("space", ["http://www.w3.org/ns/ttml", "http://www.w3.org/2006/10/ttaf1"])
def test_timed_text_is_read_on_each_of_its_clocks(media, space, root, body):
    head = f'<?xml version="1.0" encoding="utf-16"?>\n<tt xmlns="{space}" xmlns:ttp="{space}#parameter" {root}>'
    (media / "a.ttml").write_text(f"{head}<body><div>{body}</div></body></tt>", "utf-16")
    [words] = read(media / "a.ttml")
    assert (list(words), words["Fish"], words[""]) == (["Fish", "&", "chips", ""], 1.5, 3)
