import shutil

import numpy as np
import pytest
from PIL import Image

import hybrid
from hybrid.lexicon.concepts import shipped
from tests.made import MODELS, scenery, scores, shots_in, take, write_video

CATS = {"shot1_2", "shot1_4"}


def test_the_lexicon_is_a_hierarchy_that_covers_the_papers(library):
    names = [concept.name for concept in shipped()]
    assert len(names) == len(set(names)) > 300
    assert {row["kind"] for row in library.concepts.all()} == {"event", "scene", "object"}
    for name in "fire smoke launch greenery land outdoors rock sand sky water airplane boat rocket vehicle dam".split():
        library.snapshot().lexicon.named(name)
    assert set(scores(library, "concept:animal")) == CATS


def test_a_concept_is_added_and_removed_at_once(library):
    assert library.concepts.add("Deep Field", "a telescope image of distant galaxies") == "deep-field"
    assert shots_in(library.search("concept:deep-field")) == ["shot3_5"]
    library.concepts.remove("deep-field")
    with pytest.raises(hybrid.QueryError, match="no concept"):
        library.search("concept:deep-field")


def test_labels_teach_what_no_description_could(library):
    library.concepts.add("xyzzy")
    with pytest.raises(hybrid.UsageError, match="needs 1 shot"):
        library.concepts.train("xyzzy")
    library.concepts.label("xyzzy", ["shot2_2"])
    library.concepts.label("xyzzy", ["shot1_1", "shot3_2"], False)
    assert shots_in(library.concepts.proposals("xyzzy", 1, "likely")) == ["shot2_4"]
    library.concepts.train("xyzzy")
    labelled, alike, unrelated = library.query("concept[min=0]:xyzzy").ranking(3)
    assert (labelled[0], alike[0]) == ("shot2_2", "shot2_4")
    assert labelled[1] > 0.5 and alike[1] > 3 * unrelated[1]


def test_labels_and_detectors_travel_to_another_library(library, indexed_samples, tmp_path):
    library.concepts.add("tiddles")
    library.concepts.label("tiddles", ["shot1_2"], origin="confirmed", box=(0.1, 0.2, 0.8, 0.9))
    library.concepts.label("tiddles", ["shot1_1"], False)
    library.concepts.train("tiddles")
    (tmp_path / "labels.csv").write_text(library.concepts.labels_csv(), encoding="utf-16")
    library.concepts.export_detectors(["tiddles"], tmp_path / "detectors")
    with hybrid.Library(shutil.copytree(indexed_samples, tmp_path / "other")) as other:
        assert other.concepts.import_labels(tmp_path / "labels.csv") == 2
        assert other.concepts.labels() == library.concepts.labels()
        assert other.concepts.import_detectors(tmp_path / "detectors") == ["tiddles"]
        assert scores(other, "concept:tiddles") == scores(library, "concept:tiddles")
        with pytest.raises(hybrid.UsageError, match="cannot be read as a file of detectors"):
            other.concepts.import_detectors(tmp_path / "labels.csv")


def test_a_label_with_an_end_needs_a_start_in_any_of_a_spreadsheets_forms(library, tmp_path):
    (tmp_path / "labels.csv").write_text("concept,file,start,end\ncat,morning,5.5E+00,７．５\n", "utf-8")
    library.concepts.import_labels(tmp_path / "labels.csv")
    assert [(label.start, label.end) for label in library.concepts.labels()] == [(5.5, 7.5)]
    (tmp_path / "labels.csv").write_text("concept,file,start,end\ncat,morning,,7.5\n")
    with pytest.raises(hybrid.UsageError, match="line 2: start is ''"):
        library.concepts.import_labels(tmp_path / "labels.csv")


def test_a_bad_row_names_its_line_and_imports_nothing(library, tmp_path):
    (tmp_path / "labels.csv").write_text("Concept;Shot;Present\ncat;shot1_2;TRUE\ncat;shot9_9;no\n")
    with pytest.raises(hybrid.UsageError, match="line 3: there is no shot shot9_9"):
        library.concepts.import_labels(tmp_path / "labels.csv")
    assert library.concepts.labels() == []


def test_labels_outlive_a_change_of_shots(bare, media, tmp_path):
    bare.index(write_video(media / "a.mp4", take(1, 50) + take(2, 50)))
    bare.concepts.label("sky", ["shot1_2"])
    (tmp_path / "a.msb").write_text("0 24\n25 49\n50 74\n75 99\n")
    bare.index(media, shots=str(tmp_path / "a.msb"))
    assert list(bare.concepts.labels_by_shot("sky")) == ["shota_3", "shota_4"]


@pytest.fixture(scope="module")
def photographs(tmp_path_factory):
    """Sixty pictures, of which the even ones hold a striped red patch. The first forty are labelled."""
    folder = tmp_path_factory.mktemp("photographs")
    for number in range(60):
        picture = scenery(number) // np.uint8([2, 1, 1])
        if number % 2 == 0:
            picture[20:76, 40:120] = (250, 20, 20)
            picture[20:76:4, 40:120] = (150, 0, 0)
        Image.fromarray(picture).save(folder / f"{number:02}.png")
    with hybrid.Library(folder / "library", skip=MODELS) as library:
        library.index(folder)
        for name, parent in (("patch", "object"), ("patching", "event")):
            library.concepts.add(name, parent=parent)
            library.concepts.label(
                name,
                [f"shot{n + 1}_1" for n in range(0, 40, 2)],
                box=(0.25, 0.2, 0.75, 0.8) * (parent == "object") or None,
            )
            library.concepts.label(name, [f"shot{n + 1}_1" for n in range(1, 40, 2)], False)
        yield library


@pytest.mark.parametrize(
    ("name", "method", "options"),
    [
        ("patch", "gmm", {"fusion": "sum", "regions": False}),
        ("patch", "gmm", {"fusion": "product", "merge": "product"}),
        ("patch", "gmm", {"fusion": "max", "regions": False, "leave_one_out": True}),
        ("patching", "gmm", {}),
        ("patch", "svm", {"regions": False}),
        ("patch", "svm", {}),
    ],
)
def test_the_papers_detectors_learn_from_low_level_features(photographs, name, method, options):
    facts = photographs.concepts.train(name, method, **options)
    ranked = [int(shot[4:-2]) - 1 for shot in scores(photographs, f"concept[min=0]:{name}")]
    assert [number % 2 for number in ranked if number >= 40][:10] == [0] * 10
    assert facts["validity"] > 0.9
    alike = shots_in(photographs.search(f"like[models={name},metric=euclidean]:shot41_1", 10))
    assert all(int(shot[4:-2]) % 2 for shot in alike)


def test_too_few_labels_says_how_many_are_needed(library):
    library.concepts.label("cat", ["shot1_2"])
    with pytest.raises(hybrid.UsageError, match=r"needs 6 shots .* and has 1"):
        library.concepts.train("cat", "svm")


def test_a_concept_is_mined_in_model_space(library):
    shown = ["shot1_1", "shot1_5", "shot2_2", "shot2_4", "shot3_3", "shot3_4"]
    library.concepts.add("things")
    library.concepts.label("things", shown)
    assert library.concepts.train("things", "model-svm")["descriptors"] == ["models"]
    assert set(list(scores(library, "concept[min=0]:things"))[:6]) == set(shown)


@pytest.mark.parametrize(
    "options",
    [
        "decorrelate=yes",
        "validity=yes",
        "metric=euclidean",
        "select=frequent,size=30",
        "cat=5",
        "models=cat+rocket+sky",
    ],
)
def test_every_kind_of_model_vector_scores_in_its_own_way_and_finds_the_other_cat(library, options):
    # Validities are all alike until a detector has been measured, which takes labels in several files.
    library.concepts.add("picked")
    for shot, _ in library.query("file:*").ranking(99):
        library.concepts.label("picked", [shot], shot in {*CATS, "shot2_2", "shot3_5"})
    assert library.concepts.train("picked")["validity"] not in (None, 0.5)
    usual, found = (dict(library.query(query).ranking(99)) for query in ("like:shot1_2", f"like[{options}]:shot1_2"))
    assert set(list(found)[:2]) == CATS
    assert max(abs(found[shot] - usual[shot]) for shot in usual) > 0.001


def test_themes_are_named_searchable_and_mapped(library, tmp_path):
    themes = library.concepts.clusters(8)
    [cats] = [theme for theme in themes if "cat" in theme.concepts]
    assert set(scores(library, f"cluster:{cats.number}")) == CATS
    assert sum(theme.shots for theme in themes) == len(library.concepts.map()) == 16
    assert library.concepts.clusters() == themes
    library.concepts.save_map(tmp_path / "map.png")
    assert np.asarray(Image.open(tmp_path / "map.png")).std() > 3
