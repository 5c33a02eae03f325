import pytest
from hypothesis import given
from hypothesis import strategies as st

import hybrid
from hybrid import Example, Group, Query, Stage, Term, parse, term
from hybrid.base.times import clock, parse_time

SCRAPS = [
    *" \"“”()|*,:@[]=-'\\\n",
    " | ",
    "said:",
    "like:",
    "0.5*",
    "top",
    "then",
    "within",
    "not",
    "more",
    "a",
    "é",
    "1",
    "1:20",
]
scrambled = st.lists(st.sampled_from(SCRAPS) | st.characters(), max_size=14).map("".join)
weights = st.sampled_from([1.0, 1.0, 0.5, 2.0, 0.0, 0.125])
options = st.sampled_from([(), (("min", "0.7"),), (("match", "all"), ("color", "2"))])
examples = st.lists(
    st.builds(Example, scrambled) | st.builds(Example, scrambled, st.just(80.0), st.sampled_from([80.0, 95.5])),
    min_size=1,
    max_size=3,
).map(tuple)
terms = (
    st.builds(Term, st.just(""), scrambled, st.just(()), weights)
    | st.builds(Term, st.sampled_from(["said", "concept", "file"]), scrambled, options, weights)
    | st.builds(Term, st.sampled_from(["looks", "like"]), examples, options, weights)
)
nodes = st.recursive(
    terms, lambda inner: st.builds(Group, st.lists(inner, min_size=2, max_size=3).map(tuple), weights), max_leaves=5
)
stages = (
    st.builds(Stage, st.sampled_from(hybrid.COMBINING), nodes)
    | st.builds(Stage, st.just("then"), nodes, st.sampled_from([0.5, 90.0]))
    | st.builds(Stage, st.sampled_from(["more", "less"]), examples)
    | st.builds(Stage, st.just("top"), st.integers(1, 999))
)


@given(nodes, st.lists(stages, max_size=3))
def test_any_tree_prints_as_text_that_parses_to_it(first, rest):
    query = Query((Stage("new", first), *rest))
    assert parse(str(query)) == query


@given(scrambled)
def test_any_text_is_a_query_that_prints_back_or_a_named_mistake(text):
    try:
        query = parse(text)
    except hybrid.QueryError:
        return
    assert parse(str(query)) == query


@pytest.mark.parametrize(
    "text",
    [
        "how do I not crop, then save?",
        "doesn't",
        "mid-20th",
        'a 5" nail',
        "note: 3*4",
        "https://example.org/a?b=c|d",
        "ROCKET (the big one)",
        "“curly quotes”",
        "東京の夜",
        "what she said: nothing",
    ],
)
def test_ordinary_text_is_plain_text(text):
    assert parse(text) == Query((Stage("new", Term("", text)),))


def test_the_syntax():
    text = 'dam 0.5*said:"a ""b""" looks[color=2]:"my talk.mp4"@1:20-1:35,shot1_2 at night | then seen:map within 1m'
    assert parse(text) == Query((
        Stage("new", Group((
            Term("", "dam at night"),
            Term("said", 'a "b"', weight=0.5),
            Term("looks", (Example("my talk.mp4", 80, 95), Example("shot1_2")), (("color", "2"),)),
        ))),
        Stage("then", Term("seen", "map"), 60),
    ))  # fmt: skip


def test_a_stage_that_begins_with_the_word_or_prints_back():
    query = term("said", "a") | Stage("avg", term("", "or") + term("said", "b"))
    assert parse(str(query)) == query


def test_operators_build_the_same_tree():
    built = 0.5 * term("concept", "sky") + term("like", "a b.jpg", match="all") | Stage("not", term("said", "x | y"))
    assert built == parse('0.5*concept:sky like[match=all]:"a b.jpg" | not said:"x | y"')


@pytest.mark.parametrize(
    ("text", "place", "message"),
    [
        ("said:cat | or said:dog", "or", "Did you mean any?"),
        ("rocket concept:skyy", "skyy", "Did you mean sky?"),
        ("rocket | top many", "many", "top needs a number"),
        ("like:spcae.mp4", "spcae", "Did you mean space.mp4?"),
        ("like:shot9_9", "shot9_9", "no shot shot9_9"),
        ("looks[colour=2]:shot1_1", "colour", "Did you mean color?"),
        ("after:yesterday", "yesterday", "A date is"),
        ("a | then b within soon", "within", "a query and a time"),
        ("cluster:1", "1", "no clusters yet"),
    ],
)
def test_a_mistake_is_pointed_at(library, text, place, message):
    with pytest.raises(hybrid.QueryError) as raised:
        library.search(text)
    assert message in str(raised.value)
    assert raised.value.start == text.index(place)


@pytest.mark.parametrize("text", ["a" * 20_001, "(" * 5000 + "said:a said:b" + ")" * 5000, "said:a " * 300])
def test_limits_are_refused(text):
    with pytest.raises(hybrid.QueryError, match="limit"):
        parse(text)


@given(st.integers(0, 10**8), st.text("0123456789:.,hms -e"))
def test_times_read_back_and_nothing_else_breaks_the_reader(thousandths, text):
    assert parse_time(clock(thousandths / 1000, 3)) == pytest.approx(thousandths / 1000)
    assert (seconds := parse_time(text)) is None or seconds >= 0
