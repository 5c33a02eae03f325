"""RapidOCR's other readers are not at hand here, so the built-in one stands in, with Cyrillic for its look-alikes."""

import hashlib
import http.server
import threading
from functools import partial

import cv2
import numpy as np
import pytest
from PIL import Image

import hybrid
from hybrid.base.records import Transcript, Word
from hybrid.modalities.screen_text import alphabets, reader
from hybrid.pipeline.workers import dismiss_idle_workers

LATIN, CYRILLIC = "PECTOAH", "РЕСТОАН"


@pytest.fixture
def sign(media):
    picture = np.full((360, 640, 3), 255, np.uint8)
    cv2.putText(picture, "PECTOPAH", (60, 200), cv2.FONT_HERSHEY_DUPLEX, 2.5, (0, 0, 0), 5)
    Image.fromarray(picture).save(media / "sign.png")
    return media / "sign.png"


def test_the_alphabets_go_by_the_option_or_the_main_languages():
    def said(language, count, **more):
        return Transcript([Word(0, 1, "a")] * count, language, "whisper", **more)

    heard = [said("en", 60), said("ko", 39), said("el", 1), said("th", 99, spoken=False)]
    assert alphabets.called_for("auto", "ru", heard) == ["cyrillic", "korean"]
    assert alphabets.called_for("thai", "ru", heard) == ["thai"]
    assert alphabets.called_for("none", "ru", heard) == []
    with pytest.raises(hybrid.UsageError, match="cyrillic"):
        hybrid.Settings(alphabet="cyrilic")


def test_arabic_is_put_in_reading_order():
    assert reader.in_reading_order("2024 ماع BBC News ةانق") == "قناة BBC News عام 2024"


def test_look_alikes_are_never_searched_and_the_reader_is_used_once_it_is_there(sign, tmp_path, monkeypatch):
    built_in = next(reader._MODELS.glob("*_rec_*.onnx")).read_bytes()
    # Its list of letters is a string in the file, which must keep its length: seven Han letters make room.
    letters = {
        f"\n{old}\n": f"\n{new}\n" for old, new in zip(LATIN + "一丁七万丈三上", CYRILLIC + "ÀÁÂÃÄÅÆ", strict=True)
    }
    start = built_in.rindex(b"character")
    ending = built_in[start:]
    for old, new in letters.items():
        ending = ending.replace(old.encode(), new.encode(), 1)
    stand_in = built_in[:start] + ending
    (tmp_path / "served").mkdir()
    handler = partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        (tmp_path / "sitecustomize.py").write_text(
            "import pathlib\nfrom hybrid.modalities.screen_text import alphabets as a\n"
            f"a.READERS_AT = 'http://127.0.0.1:{server.server_port}'\n"
            f"a.cache_folder = lambda: pathlib.Path({str(tmp_path / 'cache')!r})\n"
            f"a.ALPHABETS['cyrillic'] = a.Alphabet('ru', 'cyrillic', {hashlib.sha256(stand_in).hexdigest()!r})"
        )
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))
        with hybrid.Library(tmp_path / "library", skip="picture") as library:
            assert "reader of Cyrillic" in library.index(sign, language="ru").partial[str(sign)]
            assert library.search("text:pectopah") == []
            (tmp_path / "served/cyrillic_PP-OCRv5_rec_mobile.onnx").write_bytes(stand_in)
            assert library.index(sign).partial == {}
            assert (len(library.search("text:ресторан")), library.search("text:pectopah")) == (1, [])
        server.shutdown()
    dismiss_idle_workers()
