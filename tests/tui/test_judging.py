from pathlib import Path

import pytest

from hybrid import evaluation
from tui.output import found_by


@pytest.fixture
def qrels(tmp_path):
    return tmp_path / "qrels"


@pytest.fixture
def opening(tmp_path, qrels):
    (tmp_path / "topics").write_text("611\ta cat\n612\tcoins\n613\ta dam\tmissing.jpg\n")
    return "escape", f"t{tmp_path / 'topics'}", "enter", str(qrels), "enter"


def ranking(library, query):
    return [shot for shot, _ in library.query(query).ranking(99)]


def run_of(qrels):
    return {topic: [shot for shot, _ in found] for topic, found in evaluation.read_run(f"{qrels}.run").rankings.items()}


async def test_a_burst_gives_a_judgement_for_each_key_under_the_files_ids(library, opened, opening, qrels):
    qrels.write_text("# mine\n1611\t0\telsewhere\t2\n")
    async with opened(library, size=(80, 24)) as user:
        await user.quit_after(*opening, "rrxr]xr")
    cats, coins = ranking(library, "a cat"), ranking(library, "coins")
    lines = [*zip(["1611"] * 4, cats, "1101", strict=False), *zip(["1612"] * 2, coins, "01", strict=False)]
    assert qrels.read_text() == "# mine\n1611\t0\telsewhere\t2\n" + "".join(f"{t}\t0\t{s}\t{g}\n" for t, s, g in lines)
    assert Path(f"{qrels}.times.csv").read_text("utf-8").count("\n") == 3


async def test_undo_takes_back_judgements_and_searches_of_this_topic_alone(library, opened, opening, qrels):
    cats, coins = ranking(library, "a cat"), ranking(library, "coins")
    async with opened(library) as user:
        await user.burst("said:dawn", "enter", *opening, "rx]rx+uu")
        await user.searched("coins")
        assert evaluation.read_judgements(qrels).relevance["612"] == {coins[0]: 1}
        await user.burst("uuuuU/", "up", "enter")
        await user.searched("coins")
        await user.burst("[ur")
        await user.sees("2 relevant, 0 not")
        await user.burst("t")
        await user.searched("said:dawn")
    assert evaluation.read_judgements(qrels).relevance == {"611": {cats[0]: 1, cats[1]: 1}, "612": {coins[0]: 1}}
    assert run_of(qrels) == {"611": cats, "612": coins}


async def test_a_topic_that_cannot_be_searched_has_no_hits_to_judge(library, opened, opening, qrels):
    async with opened(library) as user:
        await user.burst(*opening, "[r")
        await user.sees("Topic 613", "missing.jpg")
    assert (qrels.exists(), list(run_of(qrels))) == (False, ["611"])


async def test_a_refined_search_outlasts_turning_quitting_and_opening_again(library, opened, opening, qrels):
    refined = ranking(library, f"a cat | less {ranking(library, 'a cat')[0]}")
    async with opened(library) as user:
        await user.burst(*opening, "-][")
        await user.sees("a cat | less")
        await user.quit_after("]-")
    first = run_of(qrels)
    assert (first["611"], first["612"] == ranking(library, "coins")) == (refined, False)
    async with opened(library) as user:
        await user.quit_after(*opening, "]")
    assert run_of(qrels) == first


async def test_number_keys_grade_and_may_lower_a_grade(library, opened, opening, qrels):
    cats = ranking(library, "a cat")
    qrels.write_text(f"611 0 {cats[1]} 3\n")
    async with opened(library) as user:
        await user.burst(*opening, "21032u")
        await user.sees("✓2", "✓3", "3 relevant, 1 not")
    assert evaluation.read_judgements(qrels).relevance["611"] == dict(zip(cats, (2, 1, 0, 3), strict=False))


async def test_scores_are_hidden_while_judging_and_come_back_after(library, opened, opening):
    best = library.query("a cat", merge=False).hits(1)[0]
    scores = [f"{score:.2f}" for score in (best.score, *best.channels.values())]
    async with opened(library, size=(170, 48)) as user:
        await user.burst("a cat", "enter", *opening)
        await user.sees("Topic 611", "16 shots", " of 0:")
        assert [told for told in (*scores, "match", found_by(best)) if told in user.text()] == []
        await user.burst("t")
        await user.sees(scores[0], "matches")


async def test_a_shuffled_pool_is_judged_in_another_order(library, opened, opening, qrels):
    pool = sorted(ranking(library, "a cat"))
    qrels.write_text("".join(f"611 0 {shot} -1\n" for shot in pool))
    async with opened(library) as user:
        await user.burst(*opening, "z", "0123" * 4)
        await user.sees("0 left in the shuffled pool")
    grades = [evaluation.read_judgements(qrels).relevance["611"][shot] for shot in pool]
    assert sorted(grades) == sorted([0, 1, 2, 3] * 4)
    assert grades != [0, 1, 2, 3] * 4
