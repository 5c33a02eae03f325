import math
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import AgglomerativeClustering

from indexes import postings
from indexes.columns import Columns, DamagedIndexError
from indexes.graph import Graph, build_graph
from indexes.grouping import grouped
from indexes.okapi import K1, B, Okapi, count_terms
from indexes.ranking import leaders
from indexes.vectors import VectorTable, encode


def test_rows_appear_only_when_committed_and_leftovers_are_overwritten(tmp_path):
    writer = Columns(tmp_path)
    writer.append({"a": np.arange(3)})
    writer.commit()
    writer.append({"a": np.array([99, 99])})
    assert Columns(tmp_path)["a"].tolist() == [0, 1, 2]

    after_a_kill = Columns(tmp_path)
    after_a_kill.append({"a": np.array([3])})
    after_a_kill.commit()
    assert Columns(tmp_path)["a"].tolist() == [0, 1, 2, 3]
    assert Columns(tmp_path).damaged() == []


def test_changed_and_missing_bytes_are_noticed(tmp_path):
    columns = Columns(tmp_path)
    columns.append({"a": np.arange(3, dtype=np.int8)})
    columns.commit()
    (tmp_path / "a.column").write_bytes(b"\1\1\1")
    with pytest.raises(DamagedIndexError, match="columns: a"):
        Columns(tmp_path)
    (tmp_path / "a.column").write_bytes(b"\1")
    with pytest.raises(DamagedIndexError):
        Columns(tmp_path)


def test_postings_find_every_place_in_sealed_runs_and_the_tail(tmp_path, monkeypatch):
    monkeypatch.setattr(postings, "_LONGEST_TAIL", 100)
    chance, columns = np.random.default_rng(0), Columns(tmp_path)
    for size in (150, 30, 200, 40):
        columns.append({"term": chance.integers(0, 20, size).astype(np.uint64)})
        postings.seal(columns, "term")
    assert columns.rows("term.runs") == 2
    for key in range(1, 22):
        assert postings.Postings(columns, "term").find(key).tolist() == np.flatnonzero(columns["term"] == key).tolist()


@given(
    st.lists(st.lists(st.integers(0, 5), min_size=1, max_size=30).filter(any), min_size=1, max_size=4),
    st.integers(1, 6),
    st.integers(1, 3),
    st.sampled_from([1, 20, 999]),
)
def test_okapi_agrees_with_the_formula_and_with_rank_bm25(tmp_path_factory, files, stride, overlap, longest_tail):
    columns, documents = Columns(tmp_path_factory.mktemp("okapi")), []
    for terms in files:
        spans = np.array([(first, min(first + stride * overlap, len(terms))) for first in range(0, len(terms), stride)])
        own = [[term for term in terms[first:last] if term] for first, last in spans]
        columns.append(
            {
                "token.window": np.arange(len(terms)) // stride + len(documents),
                "window.span": spans + columns.rows("token.term"),
                "window.length": np.array(list(map(len, own))),
                "token.term": np.array(terms, np.uint64),
            }
        )
        documents += own
        with mock.patch.object(postings, "_LONGEST_TAIL", longest_tail):
            postings.seal(columns, "token.term")
            count_terms(columns)
    index, lengths = Okapi(columns, np.ones(len(documents), bool)), columns["window.length"]

    def part(term, document):
        holding, count = sum(term in other for other in documents), document.count(term)
        weight = math.log(1 + (len(documents) - holding + 0.5) / (holding + 0.5))
        return weight * count * (K1 + 1) / (count + K1 * (1 - B + B * len(document) / lengths.mean()))

    expected = [part(1, document) + part(2, document) for document in documents]
    assert index.scores([1, 2])[0] == pytest.approx(expected)
    assert index.reference_scores([1, 2]) == pytest.approx(expected)


@given(st.integers(0, 99), st.integers(0, 3000), st.integers(1, 60))
def test_the_leaders_are_the_best_and_those_that_tie_with_the_last(seed, size, count):
    chance = np.random.default_rng(seed)
    scores, among = chance.integers(0, 200, size) / 200, chance.random(size) < 0.7
    last = np.sort(scores[among])[-count:].min(initial=1)
    assert leaders(scores, count, among).tolist() == np.flatnonzero(among & (scores >= last)).tolist()


def clustered(count, width=96):
    chance = np.random.default_rng(1)
    vectors = chance.normal(size=(count, 12)) @ chance.normal(size=(12, width)) + chance.normal(size=(count, width)) / 4
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


@pytest.mark.parametrize("count", [50, 50_000])
def test_byte_vectors_give_nearly_the_products_and_distances_of_floats(count):
    vectors = clustered(count)
    table = VectorTable(encode("v", vectors), "v")
    assert np.abs(table[:50] - vectors[:50]).max() < 0.005
    assert np.abs(table.products(vectors[:2]) - vectors @ vectors[:2].T).max() < 0.006
    assert np.abs(table.squared_distances(vectors[:1])[:, 0] - np.square(vectors - vectors[0]).sum(1)).max() < 0.012


def test_the_graph_proposes_the_nearest_and_every_later_row(tmp_path):
    vectors = clustered(3000)
    build_graph(VectorTable(encode("v", vectors[:2900]), "v"), tmp_path)
    proposed = set(Graph(tmp_path).propose(vectors[:1], 300, 3000).tolist())
    assert set(np.argsort(-vectors @ vectors[0])[:50].tolist()) | set(range(2900, 3000)) <= proposed
    assert Graph(tmp_path).propose(vectors[:1], 5000, 3000) is None

    with (tmp_path / "graph.hnsw").open("r+b") as file:
        file.write(b"\xff" * 16)
    with pytest.raises(DamagedIndexError):
        Graph(tmp_path)


@pytest.mark.parametrize("seed", range(5))
def test_groups_are_those_of_scikit_learns_average_linkage(seed):
    vectors = clustered(300 + seed)
    vectors[10:14] = vectors[3]
    theirs = AgglomerativeClustering(None, metric="cosine", linkage="average", distance_threshold=0.6).fit_predict(
        vectors
    )
    ours = grouped(vectors, 0.4)
    assert len({*zip(ours, theirs, strict=True)}) == len({*ours}) == len({*theirs}) > 5


def test_groups_reach_across_a_long_table():
    chance = np.random.default_rng(0)
    who = chance.integers(20, size=5000)
    vectors = np.eye(64)[who] + chance.normal(0, 0.06, (5000, 64))
    found = grouped(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), 0.5)
    assert len({*zip(found, who, strict=True)}) == len({*found}) == 20
