import contextlib

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
lazy import numpy as np

import hybrid
from hybrid import Example, evaluation
from hybrid.evaluation import Topic

NEEDS = [Topic("1", "a dam, from the air"), Topic("2", "café | not said:x")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "1 Find shots of a dam, from the air\n2 café | not said:x\n",
        "a dam, from the air\n\ncafé | not said:x",
        "1\ta dam, from the air\r\n2\tcafé | not said:x\r\n",
        'Topics 2024\n\nTopic,Query\n1,"a dam, from the air"\n2,café | not said:x\n,\n',
        "id;text\n1,0;a dam, from the air\n2.0;café | not said:x\n",
        '{"id": 1, "text": "a dam, from the air"}\n{"qid": "2", "query": "café | not said:x"}\n',
        "<top>\n<num> Number: 1\n<title> a dam,\nfrom the air\n<desc> x\n</top>"
        "<top><num>2</num><title>café | not said:x</title></top>",
    ],
)
def test_every_kind_of_topic_file_gives_the_same_topics(tmp_path, text, encoding):
    (tmp_path / "topics").write_bytes(text.encode(encoding))
    assert evaluation.read_topics(tmp_path / "topics") == NEEDS


def test_the_video_topics_of_2001_with_their_known_items(library, tmp_path):
    (tmp_path / "topics.xml").write_text(
        '<!DOCTYPE videoTopic SYSTEM "t.dtd">\n<videoTopic num="002"><textDescription text="A rocket &amp; its pad"/>\n'
        '<videoExample src="space.mp4" start="0h0m8s" stop="11.5s"/><!-- <imageExample src="off.jpg"/> -->\n'
        '<knownItem src="SPACE.MP4" start="00m12.5s" stop="0m16s"/></videoTopic>'
    )
    [topic] = evaluation.read_topics(tmp_path / "topics.xml")
    assert (topic.id, topic.text, topic.examples) == ("002", "A rocket & its pad", (Example("space.mp4", 8, 11.5),))
    assert evaluation.read_judgements(tmp_path / "topics.xml", library).relevance == {"002": {"shot3_4": 1}}


@pytest.mark.parametrize(
    "text",
    [
        "1 0 a 1\n1 0 b 0\n",
        "\ufeff1\t0\ta\t1\r\n\r\n1\t0\tb\t0",
        "topic;iter;shot;rel\n1;0;a;1,0\n1;0;b;0\n;;;\n",
        '"1","0","a","1"\n1,0,b,0',
        "sep=;\n1,0;0,0;a;1,0\n1 , 0 , b , 0\n",
        "# judged, twice; by both\n1, 0, a, 1\n1 0\tb   0,0\n",
    ],
)
def test_judgements_from_a_spreadsheet(tmp_path, text):
    (tmp_path / "qrels").write_text(text)
    assert evaluation.read_judgements(tmp_path / "qrels").relevance == {"1": {"a": 1, "b": 0}}


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (evaluation.read_judgements, "1 0 a 1\n1 0 b\n", "3 columns"),
        (evaluation.read_judgements, "1 0 a 1\n1 0 b yes\n", "not a whole number"),
        (evaluation.read_run, "1 Q0 a 1 0.5 x\n1 Q0 a 2 0.4 x\n", "listed twice"),
        (evaluation.read_run, "1 Q0 a 1 0.5 x\n1 Q0 b 2 nan x\n", "not a number"),
        (evaluation.read_topics, "1 a\n1 b\n", "appears twice"),
    ],
)
def test_a_malformed_line_gets_its_file_line_and_cause(tmp_path, read, text, cause):
    (tmp_path / "file").write_text(text)
    with pytest.raises(hybrid.UsageError, match=f"file, line 2: .*{cause}"):
        read(tmp_path / "file")


SCRAPS = [
    *'\n\t ,;"<>{}:@-#=\0',
    *"1 0 Q0 a 1e9 id text topic file start end <top> <num> <title> <!--".split(),
    *('<videoTopic num="1">', '<knownItem src="a" start="', '{"id":1,', '"text":'),
]
scrambled = st.lists(st.sampled_from(SCRAPS) | st.characters(codec="utf-8"), max_size=30).map("".join)


@example(text="\N{NO-BREAK SPACE}")
@given(text=scrambled)
def test_any_text_is_topics_judgements_a_run_or_a_named_mistake(tmp_path_factory, text):
    (path := tmp_path_factory.getbasetemp() / "scrambled").write_text(text, encoding="utf-8")
    with contextlib.suppress(hybrid.UsageError):
        assert all(topic.id and " " not in topic.id for topic in evaluation.read_topics(path))
    with contextlib.suppress(hybrid.UsageError):
        assert evaluation.read_judgements(path).relevance
    with contextlib.suppress(hybrid.UsageError):
        assert evaluation.read_run(path).rankings


def test_a_run_keeps_its_order_in_32_bit_floats():
    run = evaluation.Run("my run", {"1": [("a", 1.0), ("z", 1.0), ("b", 0.0), ("c", 0.0)]})
    lines = [line.split() for line in run.text().splitlines()]
    assert lines[0] == ["1", "Q0", "a", "1", "1.000000", "my_run"]
    assert (np.diff(np.float32([line[4] for line in lines])) < 0).all()


@pytest.mark.parametrize("written", ["shot1_2", "me@home.jpg", "a@b.mp4@1:20-1m35s", "talk.mp4@5", "talk.mp4@5-"])
def test_a_topic_writes_an_example_as_a_query_does(tmp_path, written):
    (tmp_path / "topics").write_text(f"1\ta dam\t{written}\n")
    [topic], [term] = evaluation.read_topics(tmp_path / "topics"), hybrid.terms_of(hybrid.parse(f"like:{written}"))
    assert topic.examples == term.examples


@pytest.mark.parametrize(
    "texts",
    [
        ["1960s cars", "3D printer"],
        ["3D printer"],
        ["4k drone footage", "2nd world war", "a cat"],
        ["B52 bomber", "F16 jet"],
        ["R2D2 toy", "50mm lens"],
        ["747 landing", "a cat"],
    ],
)
def test_a_first_word_with_a_digit_is_not_an_id(tmp_path, texts):
    (tmp_path / "topics").write_text("\n".join(texts))
    assert evaluation.read_topics(tmp_path / "topics") == [Topic(str(at), text) for at, text in enumerate(texts, 1)]


@pytest.mark.parametrize(("first", "second"), [("611", "612"), ("q1", "q2"), ("MB-01", "MB-02"), ("vt001:", "vt002:")])
def test_an_id_may_stand_before_such_a_word(tmp_path, first, second):
    (tmp_path / "topics").write_text(f"{first} 1960s cars\n{second} 3D printer\n")
    assert evaluation.read_topics(tmp_path / "topics") == [
        Topic(first.rstrip(":"), "1960s cars"),
        Topic(second.rstrip(":"), "3D printer"),
    ]
