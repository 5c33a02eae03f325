import subprocess
import sys
import time
from contextlib import closing

from hybrid.pipeline import folder_watch
from tests.made import MODELS, take, write_subtitles, write_video


def test_a_file_is_taken_up_only_when_it_has_stopped_growing(bare, media, tmp_path, monkeypatch):
    monkeypatch.setattr(folder_watch, "QUIET_SECONDS", 1.5)
    whole = write_video(tmp_path / "whole.mp4", take(1, 100)).read_bytes()
    bare.index(media)
    with closing(bare.watch()) as watch:
        write_subtitles(media / "a.srt", "It has arrived.")
        (media / "notes.docx").write_text("nothing to index")
        with (media / "a.mp4").open("wb", buffering=0) as growing:
            for part in range(8):
                growing.write(whole[part * len(whole) // 8 : (part + 1) * len(whole) // 8])
                time.sleep(0.3)
                assert not watch._settled()
        changes = iter(watch)
        assert bare.index(only=next(changes)).indexed == [str(media / "a.mp4")]
        assert [hit.path for hit in bare.search("said:arrived")] == [str(media / "a.mp4")]
        (media / "a.srt").unlink()
        bare.index(only=next(changes))
        assert bare.search("said:arrived") == []


def test_the_command_goes_on_until_it_is_stopped(media, tmp_path):
    write_subtitles(media / "first.srt", "The first.")
    (tmp_path / "card").mkdir()
    write_subtitles(tmp_path / "card/second.srt", "The second.")
    words = ["index", media, "--watch", "--skip", MODELS, "--library", tmp_path / "library", "-f", "jsonl"]
    with subprocess.Popen([sys.executable, "-m", "tui", *words], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert "first.srt" in process.stdout.readline()
            (tmp_path / "card").rename(media / "card")
            assert "second.srt" in process.stdout.readline()
        finally:
            process.kill()


async def test_the_open_screen_takes_up_a_new_file(bare, media, opened):
    write_subtitles(media / "first.srt", "The first.")
    bare.index(media)
    async with opened(bare) as user:
        await user.until(lambda: user.app._watches)
        write_subtitles(media / "second.srt", "The second.")
        await user.sees("second.srt", "2 files")
