"""Subtitles earn their place beside a recording."""

import random

import av
import pytest
from av.stream import Disposition

from hybrid.base.errors import MediaError
from hybrid.media.probe import probe
from hybrid.media.subtitles import subtitle_transcripts
from tests.made import take, write_subtitles, write_video

LINE = "The most unusual thing would be a peaceful night."
GERMAN = "Das ist eine ruhige Nacht, und wir sind nicht zu Hause."


@pytest.fixture
def film(media):
    return write_video(media / "film.mp4", take(1, 20), rate=1)


def read(path, *sidecars, language=None):
    return subtitle_transcripts(str(path), [*map(str, sidecars)], probe(str(path)), language, lambda: None)


def write_cues(path, cues):
    def stamp(time):
        return f"{time // 3600:02.0f}:{time // 60 % 60:02.0f}:{time % 60:06.3f}"

    path.write_text("".join(f"{stamp(start)} --> {stamp(end)}\n{text}\n\n" for start, end, text in cues), "utf-8")
    return path


def write_script(path, cues):
    rows = (f"Dialogue: 0,0:00:{start:05.2f},0:00:{end:05.2f},A,,0,0,0,,{text}\n" for start, end, text in cues)
    header = (
        "[Script Info]\n\n[Events]\nFormat: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
    )
    path.write_text(header + "".join(rows), "utf-8")
    return path


def with_tracks(film, *tracks):
    """Each track is a subtitle file, a title and a disposition."""
    with av.open(str(path := film.with_suffix(".mkv")), "w") as output:
        sources = [av.open(str(source)) for source in (film, *(track[0] for track in tracks))]
        streams = [output.add_stream_from_template(source.streams[0]) for source in sources]
        for stream, (_, title, disposition) in zip(streams[1:], tracks, strict=True):
            stream.metadata["title"], stream.disposition = title, disposition
        for source, stream in zip(sources, streams, strict=True):
            with source:
                for packet in (packet for packet in source.demux() if packet.size):
                    packet.stream = stream
                    output.mux(packet)
    return path


@pytest.mark.parametrize(
    "form",
    [
        "<font>FrameCnt: {0}, DiffTime: 33ms\n2024-05-01 10:00:0{0}\n[iso: 200] [shutter: 1/120.0] [ev: 0]</font>",
        "F/2.8, SS 320, ISO 100, EV 0, GPS (8.6{0}, 50.1, 18), D 2{0}.5m, H 6.00m",
        "HOME(149.02,-20.25) 2017.08.05 14:11:5{0}\nBAROMETER:1.9",
        "$GPRMC,12351{0},A,4807.038,N,01131.000,E,022.4,084.4,230394,003.1,W*6A",
        "Signal:4 CH:1 FlightTime:{0} SBat:16.2V",
        "5{0} km/h",
        "Speed: 1{0} Altitude: 300",
        "2024/05/01 10:00:0{0}",
        "sprite.jpg#xywh={0}00,0,160,90",
        "previews/frame {0}.png",
        '{{"title": "The start of it all", "slide": {0}}}',
        "Chapter {0}",
    ],
)
def test_what_is_not_language_is_noted_and_not_used(film, form):
    sidecar = write_cues(film.with_suffix(".srt"), [(at, at + 1, form.format(at)) for at in range(9)])
    for transcripts, [problem] in (read(film, sidecar), read(sidecar)):
        assert (transcripts, problem.kind, problem.subject, problem.is_loss) == ([], "not language", "film.srt", False)


@pytest.mark.parametrize(
    "lines",
    [
        ["So 12 times 12 is 144,", "and 144 minus 44 leaves 100.", "Divide 100 by 4 to get 25."],
        ["Call 0800 123 456 now"],
        ["Ten", "9", "8", "Lift-off!"],
        ["[Music]", "[Applause]", "[Music]"],
        ["Save it as photo.jpg", "and close the window"],
    ],
)
def test_talk_of_numbers_and_files_is_language(film, lines):
    [transcript], problems = read(film, write_subtitles(film.with_suffix(".srt"), *lines))
    assert ([word.text for word in transcript.words], problems) == (" ".join(lines).split(), [])


@pytest.mark.parametrize(("timecode", "origin"), [("01:00:00:00", 3600), ("09:59:30:00", 35970), ("", 36000), ("", 0)])
def test_subtitles_that_count_from_a_timecode_are_shifted(media, timecode, origin):
    def stamp(output):
        output.metadata["timecode"] = timecode

    film = write_video(media / "film.mov", take(1, 100), prepare=stamp)
    [transcript], problems = read(film, write_cues(media / "film.srt", [(origin + 1, origin + 3, LINE)]))
    assert (transcript.words[0].start, transcript.words[-1].end, problems) == (1, 3, [])


def test_subtitles_of_another_recording_are_not_used(film):
    for cues in ([(25, 28, LINE)], [(5000, 5003, LINE)], [(at, at + 3, LINE) for at in range(0, 900, 10)]):
        transcripts, [problem] = read(film, write_cues(film.with_suffix(".srt"), cues))
        assert (transcripts, problem.kind, problem.is_loss) == ([], "outside", False)


def test_unreadable_subtitles_are_a_loss_and_spare_the_rest(film, media):
    (media / "film.de.srt").write_bytes(bytes(range(256)) * 9)
    (media / "film.fr.ttml").write_text("<tt><body><p")
    (media / "film.json").write_text("{}")
    write_subtitles(media / "film.srt", LINE)
    transcripts, problems = read(film, *sorted({*media.iterdir()} - {film}))
    losses = {problem.subject: problem.is_loss for problem in problems}
    assert (len(transcripts), losses) == (1, {"film.de.srt": True, "film.fr.ttml": True, "film.json": False})
    with pytest.raises(MediaError, match="no subtitles"):
        read(write_cues(media / "empty.srt", []))


def test_each_different_set_is_kept_once_with_the_main_one_first(film, media):
    english, german = write_subtitles(media / "film.srt", LINE), write_subtitles(media / "2_German.srt", GERMAN)
    signs = write_subtitles(media / "signs.srt", "The Old Mill")
    both = with_tracks(film, (signs, "Signs & Songs", Disposition.default), (english, "Full", Disposition(0)))
    copy = write_script(media / "film.en.ass", [(0, 4, r"{\i1}" + LINE)])

    def kinds(*sidecars, **options):
        return [(one.language, one.source, one.spoken) for one in read(both, *sidecars, **options)[0]]

    assert kinds() == [("en", "embedded", True), ("en", "embedded", False)]
    assert kinds(german, english, copy) == [("en", "subtitles", True), ("de", "subtitles", True), kinds()[1]]
    assert kinds(copy, german, language="de")[0] == ("de", "subtitles", True)


@pytest.mark.parametrize(
    ("title", "name", "spoken"),
    [("Signs", "Signs.srt", True), ("Forced.Entry", "Forced.Entry.en.srt", True), ("a", "a.en.forced.srt", False)],
)
def test_a_films_title_is_not_a_label(media, title, name, spoken):
    film = write_video(media / f"{title}.mp4", take(1, 100))
    assert [one.spoken for one in read(film, write_subtitles(media / name, LINE))[0]] == [spoken]


@pytest.mark.parametrize(
    ("write", "shown"),
    [
        (write_cues, "{before} <u>{word}</u> {after}"),
        (write_cues, '<i><font color="red">{before} {word}</font> {after}</i>'),
        (write_cues, "{before} {word}"),
        (write_script, r"{{\an2}}{before} {{\c&H00FFFF&}}{word}{{\r}} {after}"),
        (write_script, r"{before} {word} {{\alpha&HFF&}}{after}"),
    ],
)
@pytest.mark.parametrize("seed", range(8))
def test_highlighted_words_count_once_at_their_own_times(media, write, shown, seed):
    chance, cues, expected = random.Random(seed), [], []
    for _ in range(3):
        line = chance.choices(LINE.split(), k=chance.randint(3, 7))
        for at, word in enumerate(line):
            start = len(expected) / 2
            text = shown.format(before=" ".join(line[:at]), word=word, after=" ".join(line[at + 1 :]))
            cues.append((start, start + 0.5, text))
            expected.append((word, start))
    [transcript], _ = read(write(media / "a.srt", cues))
    assert [(word.text, word.start) for word in transcript.words] == expected


def test_karaoke_gives_whole_words_in_a_file_and_in_a_track(film, media):
    line = r"{\k50}{\k20}A {\k30}peace{\kf50}ful {a note}{\k100}night{\p1}m 0 0 l 9 9{\p0}"
    script = write_script(media / "song.ass", [(1, 4, line), (1, 4, r"{\bord4}" + line)])
    for path in (script, with_tracks(film, (script, "", Disposition.default))):
        [transcript], _ = read(path)
        assert [(word.text, word.start) for word in transcript.words] == [("A", 1.5), ("peaceful", 1.7), ("night", 2.5)]


def test_only_plain_speaker_tags_are_left_out(media):
    meeting = write_subtitles(media / "a.srt", "Ann Lee: Hello.", "Bo: Hi.", "Ann Lee: Note: rain.", "Bo: Yes.")
    talk = write_subtitles(media / "b.srt", "Remember: rain.", "It falls.", "Remember: snow.")
    texts = [" ".join(word.text for word in read(path)[0][0].words) for path in (meeting, talk)]
    assert texts == ["Hello. Hi. Note: rain. Yes.", "Remember: rain. It falls. Remember: snow."]
