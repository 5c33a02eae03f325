import pytest
from PIL import Image

import hybrid
from hybrid.base.cache import made_once
from hybrid.modalities.picture.embeddings import embeddings
from hybrid.models.hub import weights_folder
from tests.made import SAMPLES, shots_in, write_subtitles


def test_the_gpu_path_makes_a_library_that_a_cpu_searches(tmp_path, media, library):
    """Run by torch on the CPU. It is also the reference that the 8-bit network must agree with."""
    Image.fromarray(next(hybrid.pictures_from(str(SAMPLES / "morning.mp4"), 7, 999))[2]).save(media / "cat.png")
    write_subtitles(media / "talk.srt", "The telescope sees distant galaxies")
    with hybrid.Library(tmp_path / "by-torch", device="torch-cpu", skip="ocr") as by_torch:
        assert not by_torch.index(media).failed
        assert shots_in(by_torch.search("concept:cat")) == ["shot1_1"]
        assert shots_in(by_torch.search("about:astronomy", 1)) == ["shot2_1"]
        theirs = embeddings(by_torch.snapshot().frames).table[:1][0]
    ours = embeddings(library.snapshot().frames).encoder.pictures(
        [next(hybrid.pictures_from(str(SAMPLES / "morning.mp4"), 7, 999))[2]]
    )[0]
    assert ours @ theirs > 0.98


def test_interrupted_preparation_heals_itself(tmp_path):
    def dies(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        made_once(tmp_path / "model", dies)
    folder = made_once(tmp_path / "model", lambda draft: (draft / "whole").touch())
    assert [path.name for path in folder.iterdir()] == ["whole"]


def test_changing_a_model_analyses_again_and_never_mixes_vectors(media, tmp_path):
    for name in ("a", "b"):
        write_subtitles(media / f"{name}.srt", f"The telescope {name} sees distant galaxies")
    same_weights_by_another_name = str(weights_folder("intfloat/e5-small-v2", print))
    with hybrid.Library(tmp_path / "library") as library:
        library.index(media)
        (media / "b.srt").rename(tmp_path / "unplugged.srt")
        assert library.index([], sentence_model=same_weights_by_another_name).indexed == [str(media / "a.srt")]
        assert [hit.shot for hit in library.search("about:astronomy") if hit.score] == ["shot1_1"]
        assert len(library.search("said:telescope")) == 2


def test_a_model_that_is_not_one_leaves_the_library_as_it_was(bare, media):
    with pytest.raises(hybrid.HybridError, match="could not be prepared"):
        bare.index(media, sentence_model=str(media))
    assert bare.status()["sentence_model"] == "intfloat/e5-small-v2"
