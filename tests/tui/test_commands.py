import csv
import json
import subprocess
import sys

import pytest

import hybrid
from tests.made import MODELS, SAMPLES, take, write_subtitles, write_video


def test_hits_in_every_format(library, command):
    [hit] = json.loads(command("search", "said:Pompeii", "--format", "json").stdout)
    assert {name: hit[name] for name in ("rank", "shot", "path", "start", "end")} == {
        "rank": 1, "shot": "shot2_2", "path": str(SAMPLES / "museum.mp4"), "start": 5.35,
        "end": pytest.approx(8.85, abs=0.01)
    }  # fmt: skip
    assert (hit["channels"], "Pompeii" in hit["snippet"]) == ({"said": pytest.approx(hit["score"], abs=1e-4)}, True)
    assert json.loads(command("search", "said:Pompeii", "-f", "jsonl").stdout) == hit
    assert next(csv.DictReader(command("search", "said:Pompeii", "-f", "csv").stdout.splitlines()))["shot"] == "shot2_2"
    explained = command("search", "said:Pompeii | top 3", "--explain", "--exact")
    assert ("museum.mp4" in explained.stdout, "said by rank-bm25" in explained.stderr) == (True, True)


def test_exit_statuses(library, command, media):
    assert command("search", "said:zebra", "-f", "json").stdout == "[]\n"
    assert command("search", "concept:skyy", status=2).stderr.endswith(
        "Did you mean sky?\n  concept:skyy\n          ^^^^\n"
    )
    assert "Did you mean search?" in command("serach", status=2).stderr
    (media / "broken.mp4").write_text("no video")
    write_subtitles(media / "fine.srt", "some words")
    failed = command("index", media, "--skip", MODELS, status=1)
    assert ("broken.mp4: not a recording" in failed.stderr, "Indexed 1 file" in failed.stderr) == (True, True)


def test_without_a_terminal_the_help_is_printed(command):
    assert "Usage: hybrid" in command().stdout
    assert command("--version").stdout == f"hybrid {hybrid.__version__}\n"
    assert "search" in command(_HYBRID_COMPLETE="complete_bash", COMP_WORDS="hybrid sea", COMP_CWORD="1").stdout


def test_shots_and_words_of_a_file_that_is_not_indexed(command):
    shots = json.loads(command("shots", SAMPLES / "morning.mp4", "-f", "json").stdout)
    assert [(shot["shot"], shot["transition"]) for shot in shots[:3]] == [
        (None, "start"),
        (None, "cut"),
        (None, "dissolve"),
    ]
    assert command("transcript", SAMPLES / "morning.mp4", "-f", "srt").stdout.startswith("1\n00:00:00,700 --> ")
    assert json.loads(command("status", "-f", "json").stdout)[0]["files"] == 0


def test_names_and_words_stay_text(command, media):
    write_video(media / "[red]\x1b]0;x\x07'; DROP TABLE files.mp4", take(1, 5))
    write_subtitles(media / "words.srt", "=HYPERLINK(1) [bold]river \x1b[2J \x9b2J")
    command("index", media, "--skip", MODELS)
    table, rows = command("search", "file:*").stdout, command("search", "said:river", "-f", "csv").stdout
    assert ("[red]" in table, "[bold]river" in table, "\x1b" in table, "\x9b" in table) == (True, True, False, False)
    assert next(csv.DictReader(rows.split("\n")))["snippet"].startswith("'=HYPERLINK")


def test_removing_asks_when_labels_would_go(library, command):
    command("concepts", "label", "cat", "shot1_2")
    assert "1 label would be lost" in command("remove", "morning.mp4", status=1).stderr
    assert len(library.files()) == 3
    command("remove", "morning.mp4", "--yes")
    assert len(library.files()) == 2


def test_flags_outrank_the_environment_which_outranks_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr("hybrid.api.settings.settings_path", lambda: tmp_path / "settings.toml")
    (tmp_path / "settings.toml").write_text('window = 10\njobs = 1\naudio-track = 2\nskip = ["ocr"]')
    monkeypatch.setenv("HYBRID_WINDOW", "20")
    monkeypatch.setenv("HYBRID_JOBS", "2")
    settings = hybrid.Settings.load(jobs=3)
    assert (settings.audio_track, settings.window, settings.jobs, settings.skip) == (2, 20, 3, ("ocr",))


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [
        (["status"], {"numpy", "textual"}),
        (["search", "a cat"], {"torch", "transformers", "spacy", "sklearn", "textual", "av", "cv2"}),
    ],
)
def test_commands_import_only_what_they_need(library, command, words, unwanted):
    library.search("a cat")
    log = command(*words, PYTHONPROFILEIMPORTTIME="1").stderr
    assert {line.split("|")[-1].strip() for line in log.splitlines()} & (unwanted | {"typer"}) == {"typer"}


WATCH = """
import os, sys
def note(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        open(os.environ["ATTEMPTS"], "a").write(f"{event} {arguments}\\n")
sys.addaudithook(note)
"""


def test_with_no_network_every_command_works_and_none_tries_to_connect(library, command, media, tmp_path):
    library.search("a cat")
    alone = ["unshare", "--map-root-user", "--net"]
    if sys.platform != "linux" or subprocess.run([*alone, "true"]).returncode:
        pytest.skip("network namespaces are not available")
    (tmp_path / "sitecustomize.py").write_text(WATCH)
    (tmp_path / "attempts").touch()
    (tmp_path / "list.csv").write_text("file,topic\nspace.mp4,rockets\n")
    (tmp_path / "run").write_text("1 Q0 shot3_3 1 1 run\n")
    topics, judgements = SAMPLES / "topics.tsv", SAMPLES / "judgements.csv"
    for words in (
        ["export", "said:shuttle", "-o", media / "clip.mp4"],
        ["index", media],
        ["search", "a rocket"],
        ["shots", media / "clip.mp4"],
        ["transcript", media / "clip.mp4"],
        ["catalogue", "list.csv"],
        ["correct", "dawn", "dusk"],
        ["concepts", "add", "flag"],
        ["clusters"],
        ["run", topics, "--method", "asr"],
        ["eval", judgements, "run"],
        ["compare", judgements, "run", "run"],
        ["fuse", "run", "run"],
        ["pool", "run"],
        ["remove", "clip.mp4"],
        *([name] for name in ("status", "check", "models", "doctor")),
    ):
        command(*words, before=alone, PYTHONPATH=str(tmp_path), ATTEMPTS=str(tmp_path / "attempts"))
    assert (tmp_path / "attempts").read_text("utf-8") == ""
