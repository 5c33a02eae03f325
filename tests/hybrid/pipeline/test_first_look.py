import pytest

import hybrid
from hybrid import evaluation
from hybrid.modalities.picture import Pictures
from hybrid.models.loaded import LoadedModels
from hybrid.models.runtime import Runtime
from hybrid.pipeline.analyse import analyse
from hybrid.pipeline.jobs import Analyse, Finished
from hybrid.pipeline.running import Machines
from tests.made import SAMPLES, scenery, take, write_subtitles, write_video


@pytest.fixture
def embedded(monkeypatch):
    """The times of the frames that the picture model is run on. Jobs run in this process, so that it can be seen."""
    times, examine, models = [], Pictures.examine, LoadedModels(Runtime())

    def run(machines, jobs):
        for number, job in jobs:
            assert isinstance(job, Analyse)
            analyse(job, models, (events := []).append)
            yield from ((number, event) for event in [*events, Finished()])

    def counted(self, frames, work):
        times.extend(frame.time for frame in frames)
        return examine(self, frames, work)

    monkeypatch.setattr(Machines, "run", run)
    monkeypatch.setattr(Pictures, "examine", counted)
    return times


def test_a_first_look_is_searchable_and_provisional_and_work_done_on_it_survives(tmp_path, embedded):
    with hybrid.Library(tmp_path / "library", skip="ocr,meaning,speech") as library:
        assert len(library.index(SAMPLES, quick=True).indexed) == 3
        looked_at = len(embedded)
        results = library.query("seen:rocket")
        [hit] = results.hits(1)
        assert (hit.file, hit.provisional, "first look" in results.notes[0]) == (3, True, True)
        assert library.search("said:espresso")[0].file == 1
        assert (library.search("museum")[0].file, library.search("museum")[0].match) == (2, True)
        with pytest.raises(hybrid.UsageError, match="first look"):
            evaluation.run_topics(library, [evaluation.Topic("1", "a rocket")])
        library.baskets.add([hit])
        library.concepts.label("rocket", [hit.shot])
        assert not library.index(quick=True).indexed

        assert len(library.index().indexed) == 3
        assert not library.query("seen:rocket").notes
        assert not any(file.provisional for file in library.files())
        assert [(clip.file, clip.start, clip.end) for clip in library.baskets.moments()] == [(3, hit.start, hit.end)]
        [labelled] = library.moments(library.concepts.labels_by_shot("rocket"))
        assert labelled.start <= hit.time < labelled.end < hit.end
        assert len(embedded) < looked_at + len(library.snapshot().frames)
        assert evaluation.run_topics(library, [evaluation.Topic("1", "a rocket")]).rankings["1"]
        assert not library.index(quick=True).indexed


def test_a_picture_that_comes_back_is_embedded_once(tmp_path, media, embedded):
    frames = [scenery(seed) for seed in (1, 2, 1, 2, 3) for _ in range(30)]
    with hybrid.Library(tmp_path / "library", skip="ocr") as library:
        library.index(write_video(media / "a.mp4", frames))
        assert (len(library.shots(1)), len(embedded)) == (5, 3)
        assert {hit.shot for hit in library.search("similar:shot1_2", 2, merge=False)} == {"shot1_2", "shot1_4"}


def test_with_much_to_do_every_file_is_searchable_before_any_is_finished(bare, media, monkeypatch):
    for seed in range(4):
        write_video(media / f"{seed}.mp4", take(seed, 150) + take(seed + 10, 200))
    write_subtitles(media / "0.srt", "a word about herons")
    (media / "broken.mp4").write_text("no video")
    monkeypatch.setattr("hybrid.pipeline.passes._MUCH_TO_DO", 0)
    steps, states = [], []

    def watch(step):
        if step.task == "Indexing":
            steps.append(step)
            states.append([file.provisional for file in bare.files()])

    bare.progress = watch
    report = bare.index(media)
    assert (len(report.indexed), len(report.failed), report.unchanged) == (4, 1, 0)
    assert [True] * 4 in states
    assert all(len(state) == 4 for state in states if False in state)
    assert [shot.start for shot in bare.shots(2)] == pytest.approx([0, 6])
    assert "first look, 4 of 4 searchable" in [step.state for step in steps]
    assert [step.finished for step in steps] == [False] * (len(steps) - 1) + [True]
    assert bare.snapshot().live.all()


def test_a_file_that_was_encoded_again_keeps_its_work_through_a_first_look(bare, media):
    frames = take(1, 150) + take(2, 150)
    bare.index(write_video(media / "a.mp4", frames))
    bare.baskets.add(bare.moments(["shot1_2"]))
    bare.index(write_video(media / "a.mp4", frames, encoder={"crf": "26"}), quick=True)
    bare.index()
    assert [(file.id, file.offline) for file in bare.files()] == [(1, False)]
    assert [clip.file for clip in bare.baskets.moments()] == [1]


def test_with_much_to_do_words_on_screen_are_read_last_and_come_to_the_same(tmp_path, library, monkeypatch):
    monkeypatch.setattr("hybrid.pipeline.passes._MUCH_TO_DO", 0)
    parts = {}

    def watch(step):
        if step.task == "Indexing" and step.state:
            parts.setdefault(step.state.partition(",")[0], {part for file in stepwise.files() for part in file.parts})

    with hybrid.Library(tmp_path / "stepwise", progress=watch) as stepwise:
        assert not stepwise.index(SAMPLES).partial
        assert list(parts) == ["first look", "pictures", "sound", "words on screen"]
        assert {"picture", "speech"} <= parts["words on screen"]
        assert "ocr" not in parts["sound"]
        assert (
            stepwise.snapshot().columns["screen.text"].tobytes()
            == library.snapshot().columns["screen.text"].tobytes()
            != b""
        )
