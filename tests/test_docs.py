import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
import typer

import hybrid
from hybrid.media import discover
from tests.made import MODELS, SAMPLES, take, write_video
from tui.actions import ACTIONS
from tui.cli import app

ROOT = SAMPLES.parent
PAGES = {path.name: path for path in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"))}
TEXTS = {name: path.read_text(encoding="utf-8") for name, path in PAGES.items()}
EVERYTHING = "\n".join(TEXTS.values())
BLOCKS = re.compile(r"^```(console|python|query)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def without_figures(line):
    """Scores and best instants differ a little between processors."""
    return re.sub(r"\d+[.:]\d+", "#", line).split()


@pytest.mark.parametrize("page", sorted(name for name, text in TEXTS.items() if BLOCKS.search(text)))
def test_the_examples_run(page, library, tmp_path, monkeypatch):
    (tmp_path / "samples").symlink_to(SAMPLES)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HYBRID_LIBRARY", str(library.path))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    for kind, body in BLOCKS.findall(TEXTS[page]):
        if kind == "python":
            exec(body, {})
        for line in body.splitlines() if kind == "query" else ():
            assert library.search(line), line
        for step in re.split(r"(?m)^\$ ", body)[1:] if kind == "console" else ():
            line, *shown = step.splitlines()
            done = subprocess.run(line, shell=True, capture_output=True, text=True)
            assert (done.returncode, "No hits" in done.stderr) == (0, False), (line, done.stderr)
            printed = list(map(without_figures, (done.stderr + done.stdout).splitlines()))
            assert [one for one in shown if without_figures(one) not in printed] == [], printed


def test_the_example_modality_needs_only_its_file_and_its_line(command, tmp_path, media):
    def found(query):
        return [hit["shot"] for hit in json.loads(command("search", query, "--format", "json").stdout) if hit["match"]]

    write_video(media / "dusk.mp4", [frame // 4 for frame in take(1, 30)] + [frame // 4 + 190 for frame in take(2, 30)])
    command("index", media, "--skip", MODELS)
    for package in ("hybrid", "tui"):  # commands run in this folder, and so take these copies
        shutil.copytree(ROOT / package, tmp_path / package)
    (tmp_path / "hybrid/modalities/brightness.py").write_text(BLOCKS.search(TEXTS["CONTRIBUTING.md"])[2])
    line = re.search(r"Its line is `(.*?)`", TEXTS["CONTRIBUTING.md"])[1]
    table = tmp_path / "hybrid/modalities/table.py"
    table.write_text(table.read_text().removesuffix(")\n") + f"    {line}\n)\n")

    assert "no measures of brightness" in command("search", "bright:70").stderr
    command("index", "--skip", MODELS)
    assert found("bright:70") == ["shot1_2"]
    assert "brightness" in command("status", "--files", "--format", "json").stdout
    with closing(sqlite3.connect(tmp_path / "library/library.sqlite", autocommit=True)) as store:
        store.execute("UPDATE stretches SET data = '' WHERE part = (SELECT id FROM parts WHERE name = 'brightness')")
        assert "brightness" in command("check", "--format", "json", status=1).stdout
        command("index", "--skip", MODELS)
        assert found("bright:70") == ["shot1_2"]
        command("remove", media)
        assert store.execute("SELECT count(*) FROM stretches").fetchone() == (0,)


def commands(group, path="hybrid"):
    for name, command in group.commands.items():
        yield from (
            commands(command, f"{path} {name}") if hasattr(command, "commands") else [(f"{path} {name}", command)]
        )


def test_every_command_and_option_is_documented():
    found = dict(commands(typer.main.get_command(app)))
    options = {name for command in found.values() for one in command.params for name in one.opts if name[:2] == "--"}
    assert [name for name in (*found, *options) if not re.search(rf"{name}\b", EVERYTHING)] == []


def test_every_field_key_and_extension_is_documented():
    assert [name for name in hybrid.CHANNELS if name and f"`{name}:" not in TEXTS["searching.md"]] == []
    rows = [
        " ".join(f"`{key}`" for key in one.shown_keys.split()) + f" | {one.help}"
        for some in ACTIONS.values()
        for one in some
    ]
    assert [row for row in rows if row not in TEXTS["screen.md"]] == []
    extensions = discover.VIDEO | discover.AUDIO | discover.IMAGES | discover.SUBTITLES
    assert {extension[1:] for extension in extensions} <= set(re.findall(r"\w+", TEXTS["reading.md"]))


def test_links_and_named_modules_exist():
    for name, text in TEXTS.items():
        for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            page = PAGES[name].parent / (target or name)
            assert page.exists(), (name, target)
            assert not heading or heading in re.sub(r"[^\w\s-]", "", page.read_text("utf-8").lower()).replace(
                " ", "-"
            ), heading
        for module in re.findall(r"`(\w+/[\w/]+\.(?:py|toml))`", text):
            assert (ROOT / module).exists() or (ROOT / "hybrid" / module).exists(), (name, module)
