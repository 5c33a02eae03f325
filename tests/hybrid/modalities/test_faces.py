import shutil

import cv2
import numpy as np
import pytest

import hybrid
from tests.made import MODELS, SAMPLES, scenery, scores, write_video


def portrait(data, name):
    return cv2.resize(cv2.imread(data / f"faces/{name}.jpg", cv2.IMREAD_COLOR_RGB), (300, 360))


@pytest.fixture
def seen(tmp_path, media, data, model_copies):
    """Five photographs of two people, then a film: one of them, both, nobody, and the first from far off."""
    for name in ("person0_1", "person0_2", "person0_3", "person8_1", "person8_2"):
        shutil.copy(data / f"faces/{name}.jpg", media)
    scenes = [scenery(seed, (640, 360)) for seed in range(4)]
    scenes[0][:, 170:470] = portrait(data, "person0_4")
    scenes[1][:, :300], scenes[1][:, 340:] = portrait(data, "person0_5"), portrait(data, "person8_3")
    scenes[3][200:272, 100:160] = cv2.resize(portrait(data, "person0_4"), (60, 72), interpolation=cv2.INTER_AREA)
    write_video(media / "reel.mp4", [scene for scene in scenes for _ in range(25)])
    with hybrid.Library(tmp_path / "library", skip=MODELS, face_model=model_copies / "faces") as library:
        assert not library.index(media, with_="faces").partial
        yield library


def matching(library, query):
    return sorted(hit.shot for hit in library.search(query, None) if hit.match)


FIRST, SECOND = ["shot1_1", "shot2_1", "shot3_1", "shot6_1", "shot6_2"], ["shot4_1", "shot5_1", "shot6_2"]


def test_a_face_finds_its_person_and_faces_are_counted_and_framed(seen, data):
    assert matching(seen, "face:shot1_1") == matching(seen, f"face:{data}/faces/person0_7.jpg") == FIRST
    assert (matching(seen, "face[pick=1]:shot6_2"), matching(seen, "face[pick=2]:shot6_2")) == (FIRST, SECOND)
    counted = {count: matching(seen, f"faces:{count} file:reel.mp4") for count in ("0", "1", "2", "1+", "3+")}
    assert counted == {
        "0": ["shot6_3"],
        "1": ["shot6_1", "shot6_4"],
        "2": ["shot6_2"],
        "1+": ["shot6_1", "shot6_2", "shot6_4"],
        "3+": [],
    }
    assert (matching(seen, "framing:wide"), "shot6_1" in matching(seen, "framing:close")) == (["shot6_4"], True)
    for query, cause in (("face:shot6_3", "no face"), ("face[pick=3]:shot6_2", "only 2"), ("person:Ada", "No face is")):
        with pytest.raises(hybrid.QueryError, match=cause):
            seen.search(query)


def test_feedback_after_a_face_goes_by_the_face_that_was_found(seen):
    first, second = set(FIRST) - {"shot6_2"}, set(SECOND) - {"shot6_2"}
    # The shot of both people stands for whichever was asked for.
    for example, wanted, others in (("shot1_1", first, second), ("shot4_1", second, first)):
        before, after = scores(seen, f"face:{example}"), scores(seen, f"face:{example} | more shot6_2")
        assert min(after[shot] for shot in wanted) > 0.95 > 0.3 > max(after.get(shot, 0) for shot in others)
        assert before.keys() <= after.keys()
    after = scores(seen, "face:shot1_1 | any face:shot4_1 | more shot2_1 | less shot5_1")
    assert after["shot6_1"] > after["shot4_1"] + 0.2
    assert after["shot6_2"] > 0.9


def test_a_name_reaches_later_files_and_outlives_indexing_again_and_erasing(seen, media, data):
    assert [(one.name, one.faces) for one in seen.people.all()] == [("", 5), ("", 3)]
    seen.people.name(seen.people.faces_in("shot4_1")[0], "Ada Lovelace")
    assert matching(seen, "person:ada") == matching(seen, "Ada Lovelace") == SECOND
    shutil.copy(data / "faces/person8_4.jpg", media / "z.jpg")
    seen.index(again="shots")
    assert matching(seen, 'person:"Ada Lovelace"') == [*SECOND, "shot7_1"]

    vector = seen.snapshot().columns["face.vector"][0].tobytes()
    stored = seen.database.value("SELECT data FROM stretches JOIN parts ON id = part WHERE name = 'faces'")
    assert seen.erase("faces") == 7
    everything = b"".join(path.read_bytes() for path in seen.path.rglob("*") if path.is_file())
    assert (vector in everything, stored in everything) == (False, False)
    assert not seen.index().indexed
    with pytest.raises(hybrid.QueryError, match="--with faces"):
        seen.search("person:ada")
    seen.index(with_="faces")
    assert matching(seen, "person:ada") == [*SECOND, "shot7_1"]


def test_groups_are_merged_and_split(seen):
    people = seen.people
    first, second = people.all()
    people.name(second.face, "Ada")
    people.merge(first.face, second.face)
    assert [(one.name, one.faces) for one in people.all()] == [("Ada", 8)]
    people.split(people.faces_in("shot1_1"))
    people.split(people.faces_in("shot2_1"), "Bo")
    assert [(one.name, one.faces) for one in people.all()] == [("Ada", 6), ("Bo", 1), ("", 1)]
    people.name(people.faces_in("shot1_1")[0], "bo")
    assert matching(seen, "person:Bo") == ["shot1_1", "shot2_1"]
    people.name(people.faces_in("shot1_1")[0], "")
    assert list(seen.completions()["person"]) == ["Ada"]


def test_switching_faces_on_redoes_nothing_else(library, model_copies):
    before = library.database.rows("SELECT id FROM parts")
    library.index(SAMPLES, with_=["faces"], face_model=model_copies / "faces")
    assert library.database.rows("SELECT id FROM parts WHERE name != 'faces'") == before
    assert (library.status()["with"], library.status()["faces_skipped"]) == ("faces", 0)
    assert "shot1_2" in matching(library, "faces:0")


@pytest.mark.parametrize(
    ("query", "part"),
    [("face:shot1_1", "faces"), ("faces:2", "faces"), ("sound:rain", "sounds"), ("speaker:Ada", "speakers")],
)
def test_a_query_says_how_to_switch_on_what_it_needs(library, query, part):
    with pytest.raises(hybrid.QueryError, match=f"hybrid index --with {part}"):
        library.search(query)
    assert not library.query("applause").notes
    assert all(entry.state == "ready" for entry in library.overview())


def test_where_in_the_picture(library, media):
    cat, rocket = (
        cv2.resize(
            cv2.imdecode(np.frombuffer(library.picture_of(library.search(f"seen:{thing}")[0]), np.uint8), 1), (320, 240)
        )
        for thing in ("cat", "rocket")
    )
    for name, picture in (
        ("ab", np.hstack([cat, rocket])),
        ("ba", np.hstack([rocket, cat])),
        ("over", np.vstack([cat, rocket])),
    ):
        cv2.imwrite(media / f"{name}.png", picture)
    library.index(media, skip="ocr")
    for query, name in (("left]:cat", "ab"), ("right]:cat", "ba"), ("left]:rocket", "ba"), ("top]:cat", "over")):
        assert library.search(f"seen[at={query} file:*.png")[0].path.endswith(f"/{name}.png")
    assert library.search("seen[at=bottom]:cat file:over.png")[0].score < 0.1
