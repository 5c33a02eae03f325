import json
import shutil

import hybrid
from hybrid import evaluation
from tests.made import SAMPLES

TOPICS, JUDGEMENTS = SAMPLES / "topics.tsv", SAMPLES / "judgements.csv"


def test_a_comparison_says_when_a_concept_was_added_between_two_runs(library, command, tmp_path):
    own = shutil.copytree(library.path, tmp_path / "own")

    def saved(name):
        made = command(
            "run", TOPICS, "--method", "mbr", "--tag", name, "--record", tmp_path / f"{name}.json", "--library", own
        )
        (tmp_path / f"{name}.run").write_text(made.stdout)
        return evaluation.read_run(tmp_path / f"{name}.run")

    first, second = saved("first"), saved("second")
    with hybrid.Library(own) as changed:
        changed.concepts.add("espresso-machine", "an espresso machine")
        judgements = evaluation.read_judgements(JUDGEMENTS, changed)
    third = saved("third")
    assert first.examples["3"] == ["shot1_2"]
    assert not any("lexicons" in note for note in evaluation.compare(judgements, [first, second]).notes)
    [note] = [note for note in evaluation.compare(judgements, [first, third]).notes if "different lexicons" in note]
    assert note.endswith(f"first with {first.lexicon}, third with {third.lexicon}.")


def test_only_a_runs_own_record_is_used(tmp_path):
    run = evaluation.Run("a", {"1": [("x", 0.5), ("y", 0.5)], "2": []}, examples={"1": ["z"]}, lexicon="3-abc")
    (tmp_path / "a.run").write_text(run.text())
    (tmp_path / "a.json").write_text(json.dumps({"depth": 2} | run.record()))
    (tmp_path / "a.run.json").write_text("[not a record")
    read = evaluation.read_run(tmp_path / "a.run")
    assert (read.lexicon, read.examples, read.notes) == ("3-abc", {"1": ["z"]}, [])
    (tmp_path / "a.run").write_text(run.without({"1": ["x"]}).text())
    read = evaluation.read_run(tmp_path / "a.run")
    assert (read.lexicon, read.examples, "not the record of this run" in read.notes[0]) == ("", {}, True)
