import os
import subprocess
import sys
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hybrid
from hybrid import evaluation


@pytest.fixture
def topics(tmp_path):
    (tmp_path / "topics").write_text("611 a dam\n612 a drone\n613 a cat\n")
    return tmp_path / "topics"


@pytest.fixture
def qrels(tmp_path):
    return tmp_path / "qrels"


def ranked(qrels, topic):
    return [shot for shot, _ in evaluation.read_run(f"{qrels}.run").rankings[topic]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "# by Zoë, café\n611 0 a 2\n611 0 b -1\n\n700  0  z  1",
            "# by Zoë, café\n611 0 a 2\n611 0 b 0\n611 0 c 1\n\n700  0  z  1\n612  0  d  1\n",
        ),
        (
            "topic;iter;shot;rel\r\n611,0;Q0;b;-1\r\n611,0;Q0;a;2,0\r\n;;;\r\n",
            "topic;iter;shot;rel\r\n611,0;Q0;b;0\r\n611,0;Q0;a;2,0\r\n611,0;Q0;c;1\r\n;;;\r\n612;Q0;d;1\r\n",
        ),
        ('"611","0","a","2"\n', '"611","0","a","2"\n"611","0","b","0"\n"611","0","c","1"\n"612","0","d","1"\n'),
        ("1611\t0\ta\t2\n", "1611\t0\ta\t2\n1611\t0\tb\t0\n1611\t0\tc\t1\n1612\t0\td\t1\n"),
        ("0611 0 a 2\n", "0611 0 a 2\n0611 0 b 0\n0611 0 c 1\n0612 0 d 1\n"),
        ("# to do", "# to do\n611 0 a 1\n611 0 b 0\n611 0 c 1\n612 0 d 1\n"),
    ],
)
def test_a_file_keeps_its_ids_comments_layout_and_encoding(topics, qrels, before, after, encoding):
    qrels.write_bytes(before.encode(encoding))
    qrels.chmod(0o660)
    session = evaluation.JudgingSession(topics, qrels)
    verdicts = [session.judge("a", True), session.judge("b", False), session.judge("c", True)]
    session.move(1)
    verdicts.append(session.judge("d", True))
    session.save()
    assert qrels.read_bytes() == after.encode(encoding)
    assert sys.platform == "win32" or qrels.stat().st_mode & 0o777 == 0o660
    for verdict in reversed(verdicts):
        session.undo(verdict)
    session.save()
    assert qrels.read_bytes().decode(encoding).rstrip() == before.rstrip()


def test_a_colleagues_topic_11_is_not_topic_1(tmp_path, qrels):
    (tmp_path / "topics").write_text("1 a dam\n")
    qrels.write_text("11 0 a 1\n")
    session = evaluation.JudgingSession(tmp_path / "topics", qrels)
    session.judge("a", False)
    session.save()
    assert qrels.read_text() == "11 0 a 1\n1 0 a 0\n"


JUDGE = """
import sys
from hybrid import evaluation
session, name = evaluation.JudgingSession(*sys.argv[1:3]), sys.argv[3]
print(flush=True), input()
for at in range(25):
    session.judge(f"{name}{at}", True)
    session.save()
session.move(int(sys.argv[4]))
session.found(session.topic.id, [(name, 0.5)])
session.save()
"""


def test_two_people_in_two_processes_lose_nothing(topics, qrels):
    people = [
        subprocess.Popen(
            [sys.executable, "-c", JUDGE, topics, qrels, *who], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        for who in ("a1", "b2")
    ]
    for person in people:
        person.stdout.readline()
    for person in people:
        person.stdin.write(b"\n")
        person.stdin.flush()
    for person in people:
        with person:
            assert person.wait() == 0
    everything = {f"{name}{at}" for name in "ab" for at in range(25)}
    assert evaluation.read_judgements(qrels).relevance == {"611": dict.fromkeys(everything, 1)}
    assert (set(ranked(qrels, "611")), ranked(qrels, "612"), ranked(qrels, "613")) == (everything, ["a"], ["b"])
    assert sorted(os.listdir(qrels.parent)) == ["qrels", "qrels.run", "qrels.times.csv", "topics"]


def test_the_times_of_two_people_add_up(topics, qrels, monkeypatch):
    monkeypatch.setattr(time, "monotonic", lambda: now)
    now, people = 0.0, []
    people += [evaluation.JudgingSession(topics, qrels) for _ in range(2)]
    for _ in range(50):
        now += 0.04
        for person in people:
            person.save()
    assert qrels.with_suffix(".times.csv").read_text() == "topic,seconds\n611,4.0\n"


def test_overruling_someone_is_said_and_can_be_undone(topics, qrels):
    ann, bob = (evaluation.JudgingSession(topics, qrels) for _ in range(2))
    hers = ann.judge("a", True)
    assert ann.save() == []
    his = bob.judge("a", False)
    assert bob.save() == ["Someone else graded a as 1 for topic 611. Undo restores it."]
    ann.undo(hers)
    ann.save()
    assert qrels.read_text() == "611 0 a 0\n"
    bob.undo(his)
    bob.save()
    assert qrels.read_text() == "611 0 a 1\n"


@pytest.mark.parametrize(
    ("ending", "text"),
    [
        (".run", "611 Q0 a 1 0.900000 mine\n"),
        (".run", "611 Q0 a 1 0.900000 interactive\n"),
        (".run", "#!/bin/sh\n"),
        (".times.csv", "topic,seconds,who\n611,3.0,Zoë\n"),
    ],
)
def test_someone_elses_file_beside_the_judgements_is_never_replaced(topics, qrels, ending, text):
    session = evaluation.JudgingSession(topics, qrels)
    (theirs := qrels.with_suffix(ending)).write_text(text, "utf-8")
    session.judge("a", True)
    for attempt in (session.save, lambda: evaluation.JudgingSession(topics, qrels)):
        with pytest.raises(hybrid.UsageError, match="never replaced"):
            attempt()
    assert (theirs.read_text("utf-8"), qrels.read_text()) == (text, "611 0 a 1\n")


def test_judgements_outlast_a_save_that_fails(topics, qrels):
    session = evaluation.JudgingSession(topics, qrels)
    session.judge("a", True)
    qrels.write_text("half a line")
    with pytest.raises(hybrid.UsageError, match="3 columns"):
        session.save()
    qrels.write_text("612 0 b 1\n")
    session.save()
    assert qrels.read_text() == "612 0 b 1\n611 0 a 1\n"


def test_a_killed_judge_does_not_lock_the_others_out(topics, qrels):
    dying = "import filelock, os, sys; (lock := filelock.SoftFileLock(sys.argv[1])).acquire(); os._exit(0)"
    subprocess.run([sys.executable, "-c", dying, qrels.with_name(".qrels.hybrid-lock")], check=True)
    assert qrels.with_name(".qrels.hybrid-lock").exists()
    evaluation.JudgingSession(topics, qrels).save()
    assert sorted(os.listdir(qrels.parent)) == ["qrels.times.csv", "topics"]


def test_looking_at_a_topic_again_leaves_its_run(topics, qrels):
    first = evaluation.JudgingSession(topics, qrels)
    first.found("611", [("a", 0.9), ("b", 0.8), ("c", 0.7)])
    first.save()
    later = evaluation.JudgingSession(topics, qrels)
    later.found("611", [("z", 0.9)], asked=False)
    verdict = later.judge("b", False)
    later.save()
    assert ranked(qrels, "611") == ["a", "c"]
    later.undo(verdict)
    later.save()
    assert ranked(qrels, "611") == ["a", "b", "c"]


@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(0, 1), st.sampled_from(["r", "x", "undo", "next", "save"]), st.integers(0, 2))))
def test_any_two_people_end_with_what_each_of_them_said(tmp_path_factory, steps):
    folder = tmp_path_factory.mktemp("judging")
    (folder / "topics").write_text("1 a dam\n2 a drone\n")
    people = [evaluation.JudgingSession(folder / "topics", folder / "qrels") for _ in range(2)]
    (folder / "qrels").write_text("9 0 kept 1\n")
    said = [[], []]
    for who, step, shot in steps:
        person = people[who]
        if step in ("r", "x"):
            said[who].append(
                (person.topic.id, f"s{who}{shot}", int(step == "r"), person.judge(f"s{who}{shot}", step == "r"))
            )
        elif step == "undo" and said[who]:
            person.undo(said[who].pop()[3])
        elif step == "next":
            person.move(1)
        elif step == "save":
            person.save()
    expected = {"9": {"kept": 1}}
    for person, own in zip(people, said, strict=True):
        person.save()
        for topic, shot, grade, _ in own:
            expected.setdefault(topic, {})[shot] = grade
    assert evaluation.read_judgements(folder / "qrels").relevance == expected
