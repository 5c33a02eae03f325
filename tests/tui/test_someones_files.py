"""No command deletes or replaces what hybrid did not make."""

import pytest
import typer.main
from PIL import Image
from typer.testing import CliRunner

import hybrid
from hybrid.media.container import Media
from hybrid.media.outputs import new_file
from tests.made import MODELS, scenery, take, write_subtitles, write_video
from tests.test_docs import commands
from tui.cli import app

COMMANDS = {name.removeprefix("hybrid "): one for name, one in commands(typer.main.get_command(app))}


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def project(tmp_path, monkeypatch):
    for name in ("index/notes.txt", "index/a.column", "index/manifest.json", "index.new/b", "spool/c", "index.lock"):
        (path := tmp_path / "project" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(name)
    monkeypatch.chdir(tmp_path / "project")
    return tmp_path / "project"


@pytest.mark.parametrize("name", sorted(COMMANDS))
def test_a_library_path_that_is_a_folder_of_someones_files(name, project, media):
    talk, before = write_subtitles(media / "talk.srt", "a cat"), contents(project)
    wanted = [one for one in COMMANDS[name].params if one.required or one.param_type_name == "argument"]
    words = [word for one in wanted for word in [*one.opts[: one.param_type_name == "option"], str(talk)]]
    for library in (str(project), ""):
        done = CliRunner().invoke(app, [*name.split(), *words, "--library", library], env={"HYBRID_SKIP": MODELS})
        assert contents(project) == before, done.output
    assert done.exit_code


def test_a_library_in_a_shared_folder_keeps_working_and_keeps_off(project, bare, media, command):
    bare.index(write_subtitles(media / "talk.srt", "a cat"))
    bare.backup(project / "library.sqlite")
    before = {path: data for path, data in contents(project).items() if path.name != "library.sqlite"}
    assert "shot1_1" in command("search", "said:cat", "--library", project).stdout
    command("check", "--library", project)
    command("remove", media, "--library", project)
    assert before.items() <= contents(project).items()


def test_commands_that_only_read_create_nothing(command, tmp_path):
    command("status")
    command("search", "said:cat")
    assert not (tmp_path / "library").exists()


def test_an_empty_path_is_a_usage_error(command):
    for words in (["remove", ""], ["index", ""], ["backup", ""], ["export", "cat", "-o", ""]):
        assert "empty" in command(*words, status=2).stderr


def test_force_does_not_replace_a_photograph(library, media, command):
    Image.fromarray(scenery(1)).save(photo := media / "photo.png")
    before = photo.read_bytes()
    command("clusters", "--map", photo, "--force", status=2)
    assert photo.read_bytes() == before


def test_a_file_that_appears_during_an_export_is_not_replaced(tmp_path):
    target = tmp_path / "cut.otio"

    def export():
        with new_file(target, force=False) as draft:
            draft.write_text("ours")
            target.write_text("theirs")

    with pytest.raises(hybrid.UsageError, match="already exists"):
        export()
    assert contents(tmp_path) == {target: b"theirs"}


def test_force_replaces_an_earlier_backup_even_if_it_holds_what_looks_like_video(bare, media, tmp_path):
    bare.index(write_subtitles(media / "talk.srt", "a cat"))
    bare.backup(backup := tmp_path / "backup.sqlite")
    stream = write_video(media / "raw.m4v", take(1, 50), codec="mpeg4", format="m4v").read_bytes()
    backup.write_bytes(backup.read_bytes()[:100] + stream)
    with Media(str(backup)) as seeming:
        assert seeming.picture_stream()
    bare.backup(backup, force=True)
    assert stream not in backup.read_bytes()
