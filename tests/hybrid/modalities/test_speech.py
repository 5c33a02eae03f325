import numpy as np
import pytest

import hybrid
from hybrid.media.sound import RATE, Piece, Sound
from hybrid.modalities.speech.pieces import pieces_of
from tests.made import SAMPLES, SOUND_RATE, sound_of, write_subtitles, write_video


def said(words, text):
    return next(word for word in words if text in word.text.lower())


def test_parakeet_hears_the_samples_with_word_times(library):
    words, file = library.transcript(3), library.file(3)
    assert (file.transcript, file.language) == ("parakeet", "en")
    assert "was the first woman to command" in " ".join(word.text for word in words).lower()
    assert [said(words, text).start for text in ("eileen", "let", "telescope")] == pytest.approx(
        [2.7, 7.7, 17.9], abs=0.5
    )
    assert library.search("said:2015")[0].shot == library.search('said:"twenty fifteen"')[0].shot == "shot3_4"


def test_whisper_hears_past_forced_subtitles_and_writes_nothing_over_music(tmp_path, media):
    seconds = np.arange(6 * SOUND_RATE) / SOUND_RATE
    chords = sum(np.sin(2 * np.pi * pitch * seconds) for pitch in (220, 277, 330)) * np.exp(-3 * (seconds % 0.5)) / 6
    write_video(media / "music.m4a", [], sounds=[chords.astype(np.float32)])
    write_video(media / "speech.m4a", [], sounds=[sound_of(SAMPLES / "morning.mp4", 0, 5)])
    write_subtitles(media / "speech.en.forced.srt", "A foreign line")
    with hybrid.Library(tmp_path / "library", asr="whisper", skip="meaning") as library:
        library.index(media)
        assert library.transcript(1) == []
        assert [one.source for one in library.transcripts(2)] == ["whisper", "subtitles"]
        assert said(library.transcript(2), "morning").start == pytest.approx(1, abs=0.5)
        assert 2 < library.search("said:coffee")[0].time < 4


def test_pieces_are_cut_where_it_is_quiet_and_leave_out_silence():
    noise = np.random.default_rng(0).normal(0, 0.1, 40 * RATE).astype(np.float32)
    noise[int(19.8 * RATE) : int(20.2 * RATE)] *= 0.01
    sound = Sound([(100.0, noise)])
    voice = (sound.power(Piece(0, sound.length)) > 0).astype(np.float16)
    first, second = pieces_of(sound, voice, 16, 26, 2)
    sound.close()
    assert (first.start, second.start, second.start + second.seconds) == pytest.approx((100, 120, 140), abs=1)


def test_the_four_lines_under_the_music_of_a_trailer(tmp_path, data):
    with hybrid.Library(tmp_path) as library:
        words = library.transcript(data / "footage/sintel_trailer.mp4")
    assert [said(words, text).start for text in ("what", "i'm", "dangerous", "alone")] == pytest.approx(
        [12, 18, 37, 42], abs=1.3
    )
    assert "someone." in [word.text for word in words]
    assert len(words) < 35


def test_no_words_are_made_up_over_a_films_music(tmp_path, data):
    with hybrid.Library(tmp_path) as library:
        assert library.transcript(data / "footage/big_buck_bunny.mp4") == []


@pytest.mark.parametrize(
    ("asr", "language", "phrase", "plural"),
    [
        ("auto", "fr", "pour que cela fonctionne", "serveurs"),
        ("whisper", "fr", "pour que cela fonctionne", "serveurs"),
        ("parakeet", "es", "para lograr esto", "servidores"),
    ],
)
def test_another_language_is_heard_and_found_by_other_forms_of_its_words(tmp_path, data, asr, language, phrase, plural):
    with hybrid.Library(tmp_path / "library", asr=asr, skip="meaning") as library:
        assert not library.index(data / f"speech/{language}/demo-abouttotry.wav").partial
        assert library.file(1).language == language
        assert phrase in " ".join(word.text for word in library.transcript(1)).lower()
        [hit] = library.search(f"said[words=exact]:{plural}")
        assert plural[:-2] in library.said_in(hit)
