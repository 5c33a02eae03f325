import threading

import pytest
lazy from distributed import LocalCluster

import hybrid
from tests.made import MODELS, SAMPLES, beeps, sound_of, take, write_subtitles, write_video


@pytest.mark.parametrize("line", ["skip = true", "language = 5", "player = [1]", "jobs = 'many'", "window = 1.5"])
def test_a_setting_of_the_wrong_type_is_named(command, tmp_path, line):
    (tmp_path / "config/hybrid").mkdir(parents=True)
    (tmp_path / "config/hybrid/settings.toml").write_text(line)
    complaint = command("status", status=2, XDG_CONFIG_HOME=str(tmp_path / "config")).stderr
    assert line.split()[0] in complaint
    assert len(complaint.splitlines()) == 1


def test_a_lost_scheduler_is_named(bare, media):
    for seed in range(4):
        write_video(media / f"{seed}.mp4", take(seed, 40))
    with LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        closing = threading.Thread(target=cluster.close)
        bare.progress = lambda step: step.task == "Indexing" and not closing.ident and closing.start()
        with pytest.raises(hybrid.HybridError, match=r"scheduler.*was lost"):
            bare.index(media, cluster=cluster.scheduler_address)
        closing.join()


def test_a_recording_past_the_limit_is_refused(bare, media):
    path = write_video(media / "long.mkv", take(1, 3), times=[0, 1, 111 * 3600])
    assert "100 hours" in bare.index(path).failed[str(path)]


def test_auto_goes_back_to_identifying_the_language(bare, media):
    write_subtitles(media / "a.srt", "the dam is in the valley and we are not going to it")
    bare.index(media, language="fr")
    bare.index(media)
    assert bare.file(1).language == "fr"
    bare.index(media, language="auto")
    assert bare.file(1).language == "en"


def test_a_chosen_track_does_not_fail_files_that_have_one(tmp_path, media):
    speech = sound_of(SAMPLES / "morning.mp4", 0, 4)
    write_video(media / "one.mka", [], sounds=[speech])
    write_video(media / "two.mka", [], sounds=[beeps(4, 1), speech])
    with hybrid.Library(tmp_path / "library", skip="meaning") as library:
        assert not library.index(media, audio_track=2).failed
        assert sorted(hit.track or 1 for hit in library.search("said:coffee")) == [1, 2]


def test_the_shots_of_a_reference_are_listed_with_their_pictures(tmp_path, media):
    write_video(media / "a.mp4", take(1, 50) + take(2, 50))
    (tmp_path / "shots.csv").write_text("shot,file,start,end\nshot7_1,a.mp4,0,1\nshot7_2,a.mp4,1,4\n")
    with hybrid.Library(tmp_path / "library", skip=MODELS) as library:
        assert not library.index(media, shots=tmp_path / "shots.csv").failed
        assert [(shot.shot, shot.start) for shot in library.shots(1)] == [("shot7_1", 0), ("shot7_2", 1)]
        assert all(library.thumbnail(hit.file, hit.time) for hit in library.moments(["shot7_1", "shot7_2"]))
